//! Gathering the items that are alike.

use std::cmp::Reverse;
use std::rc::Rc;

use super::afford_distinct;
use super::making::set_of;
use crate::library::framework::{
    Blamed, Builtin, Callback, Gives, Iterable, Key, LIST_OR_LAZY, Produced, SET, Stream, builtin,
    gather,
};
use crate::runtime::limits::afford;
use crate::value::{Dict, Items, Result, Set, Table, Value, equal};

pub static BUILTINS: &[Builtin] = &[
    builtin!("unique(items, key = none)", unique)
        .doc("The first of each different item, without duplicates; or the first for each `key`.")
        .example("[[3, 1, 3, 2].unique(), [3, 1, 3, 2].unique(n => n % 2)]", "[[3, 1, 2], [3, 2]]"),
    builtin!("runs(items)", runs)
        .on_unknowns("`has_runs` states the lengths of the runs of unknown bools")
        .doc("The lists of equal items that stand together.")
        .example(
            r#""aabaa".runs().map(run => (run[0], run.len()))"#,
            r#"[("a", 2), ("b", 1), ("a", 2)]"#,
        ),
    builtin!("tally(items)", |items: Stream| Ok(Dict::new(tally(items)?, Some(Value::Int(0)))))
        .doc("Counts frequencies: a dict of how often each item occurs, with default 0.")
        .example(r#""abca".tally()"#, r#"{"a": 2, "b": 1, "c": 1}"#),
    builtin!("most_common(items)", most_common)
        .doc("`(item, count)` for each different item, most first. Ties keep the order first seen.")
        .example(r#""cabba".most_common()"#, r#"[("a", 2), ("b", 2), ("c", 1)]"#),
    builtin!("group_by(items, f)", group_by)
        .doc("A dict from each value of `f` to the list of the items with that value.")
        .example("(1..6).group_by(n => n % 2)", "{1: [1, 3, 5], 0: [2, 4]}"),
    builtin!("union(groups)", union)
        .doc("The set of the items that are in any of the groups.")
        .example("union([[3, 1], {2}, 1..3])", "{1, 2, 3}"),
    builtin!("intersection(groups)", intersection)
        .doc("The set of the items that are in all of the groups. No groups is an error.")
        .example(r#"["abc", "cbx"].intersection()"#, r#"{"b", "c"}"#),
];

fn unique(mut items: Stream, Key(key): Key) -> Result<Gives<LIST_OR_LAZY>> {
    Ok(Gives(match (items.value.is_lazy(), key) {
        (true, None) => items.sequence(|items| unseen(items, |seen, item| seen.add(item))),
        (true, Some(key)) => items.sequence_with(key, |items, mut key| {
            unseen(items, move |seen, item| {
                let is_new = seen.add(key.call([item])?);
                key.placed(is_new)
            })
        })?,
        (false, None) => {
            let set = set_of(items)?;
            gather(set.len(), set.keys().cloned())?.into()
        }
        (false, Some(key)) => {
            let (mut seen, mut firsts) = (Set::default(), Vec::new());
            items.each(|runtime, item| {
                if seen.add(key.call(runtime, [item.clone()])?).blame(key.slot)? {
                    firsts.push(item);
                }
                Ok(())
            })?;
            firsts.into()
        }
    }))
}

fn unseen(
    mut items: Items,
    mut is_new: impl FnMut(&mut Set, Value) -> Result<bool> + 'static,
) -> Items {
    let mut seen = Set::default();
    Items::made(items.extent().derived(), move || {
        while let Some(item) = items.pull()? {
            if is_new(&mut seen, item.clone())? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    })
}

fn runs(mut items: Iterable) -> Result<Produced<LIST_OR_LAZY>> {
    let (is_text, slot) = (items.value.is_text(), items.slot);
    if !is_text && !items.value.is_lazy() {
        afford::<Value>(items.known_len()?)?;
    }
    let runs = items.adapted(move |items| runs_in(items, slot))?;
    // Items other than characters may fail to compare.
    Ok(if is_text { runs } else { Produced::Value(runs.finished()?.0) })
}

fn runs_in(mut items: Items, slot: usize) -> Items {
    let mut next = None;
    Items::made(items.extent().derived(), move || {
        let Some(first) = next.take().map_or_else(|| items.pull(), |it| Ok(Some(it)))? else {
            return Ok(None);
        };
        let mut run = Vec::with_capacity(4);
        run.push(first);
        while let Some(item) = items.pull()? {
            if !equal(&run[0], &item).blame(slot)? {
                next = Some(item);
                break;
            }
            run.push(item);
        }
        Ok(Some(run.into()))
    })
}

fn tally(mut items: Stream) -> Result<Table<Value>> {
    afford_distinct(&items)?;
    let mut counts = Table::default();
    items.each(|_, item| {
        if let Value::Int(count) = counts.entry(item, || Value::Int(0))? {
            *count += 1;
        }
        Ok(())
    })?;
    Ok(counts)
}

fn most_common(items: Stream) -> Result<Vec<Value>> {
    let mut counts: Vec<(Value, Value)> = tally(items)?.iter().cloned().collect();
    counts.sort_by_key(|(_, count)| Reverse(if let Value::Int(n) = count { *n } else { 0 }));
    gather(counts.len(), counts.into_iter().map(|(a, b)| Value::pair(a, b)))
}

fn group_by(mut items: Stream, f: Callback) -> Result<Dict> {
    afford::<Value>(items.known_len()?)?;
    let mut groups = Dict::default();
    items.each(|runtime, item| {
        let key = f.call(runtime, [item.clone()])?;
        if let Value::List(group) = groups.entry(key, || Vec::new().into()).blame(f.slot)? {
            Rc::make_mut(group).push(item);
        }
        Ok(())
    })?;
    Ok(groups)
}

fn add_group(set: &mut Set, group: Value) -> Result<()> {
    if let (true, Value::Set(first)) = (set.is_empty(), &group) {
        *set = Table::clone(first).into();
        return Ok(());
    }
    let mut items = group.into_items()?;
    items.must_end()?;
    items.try_for_each(|item| set.add(item?).map(drop))
}

fn union(mut groups: Stream) -> Result<Set> {
    let mut all = Set::default();
    groups.each(|_, group| add_group(&mut all, group))?;
    Ok(all)
}

fn intersection(mut groups: Stream) -> Result<Gives<SET>> {
    let mut common: Option<Value> = None;
    groups.each(|_, group| {
        let group = if let Value::Set(_) = group {
            group
        } else {
            let mut set = Set::default();
            add_group(&mut set, group)?;
            set.into()
        };
        common = Some(match common.take() {
            Some(before) => crate::value::arithmetic::bit_and(before, group)?,
            None => group,
        });
        Ok(())
    })?;
    common.map(Gives).ok_or_else(|| {
        groups.fault("there are no groups, so what they have in common could be anything")
    })
}
