//! Gathering the items that are alike.

use std::cmp::Reverse;
use std::rc::Rc;

use super::making::set_of;
use super::{afford_distinct, known_len};
use crate::library::framework::args::Blamed;
use crate::library::framework::gather::{gather, listed};
use crate::library::framework::sequences::{listed_or_lazy, sequence_of, unless_lazy};
use crate::library::{Args, Builtin};
use crate::runtime::limits::afford;
use crate::value::{Dict, Fault, Items, Result, Runtime, Set, Table, Value, equal};

pub static BUILTINS: &[Builtin] = &[
    Builtin::adapting("unique(items)", unique)
        .doc("The first of each different item, without duplicates.")
        .example("[3, 1, 3, 2, 1].unique()", "[3, 1, 2]"),
    Builtin::plain("runs(items)", |args| listed_or_lazy(args, runs))
        .one_by_one(|args, _| if args[0].is_text() { unless_lazy(args, runs) } else { Ok(None) })
        .doc("The lists of equal items that stand together.")
        .example(
            r#""aabaa".runs().map(run => (run[0], run.len()))"#,
            r#"[("a", 2), ("b", 1), ("a", 2)]"#,
        ),
    Builtin::streaming("tally(items)", |args, runtime| {
        Ok(Dict::new(tally(args, runtime)?, Some(Value::Int(0))).into())
    })
    .doc("Counts frequencies: a dict of how often each item occurs, with default 0.")
    .example(r#""abca".tally()"#, r#"{"a": 2, "b": 1, "c": 1}"#),
    Builtin::streaming("most_common(items)", most_common)
        .doc("`(item, count)` for each different item, most first. Ties keep the order first seen.")
        .example(r#""cabba".most_common()"#, r#"[("a", 2), ("b", 2), ("c", 1)]"#),
    Builtin::streaming("group_by(items, f)", group_by)
        .doc("A dict from each value of `f` to the list of the items that give it.")
        .example("(1..6).group_by(n => n % 2)", "{1: [1, 3, 5], 0: [2, 4]}"),
    Builtin::streaming("union(groups)", union)
        .doc("The set of the items that are in any of the groups.")
        .example("union([[3, 1], {2}, 1..3])", "{1, 2, 3}"),
    Builtin::streaming("intersection(groups)", intersection)
        .doc("The set of the items that are in all of the groups. No groups is an error.")
        .example(r#"["abc", "cbx"].intersection()"#, r#"{"b", "c"}"#),
];

fn unique(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    if args[0].is_lazy() {
        return sequence_of(args, unseen);
    }
    let set = set_of(args, runtime)?;
    gather(set.len(), set.keys().cloned())
}

fn unseen(args: &mut Args) -> Result<Items> {
    let (mut items, mut seen) = (args.items(0)?, Set::default());
    Ok(Items::made(items.extent().derived(), move || {
        while let Some(item) = items.pull()? {
            if seen.add(item.clone())? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }))
}

fn runs(args: &mut Args) -> Result<Items> {
    if !args[0].is_lazy() {
        afford::<Value>(if args[0].is_text() { 0 } else { known_len(args)? })?;
    }
    let (mut items, mut run) = (args.items(0)?, Vec::new());
    Ok(Items::made(items.extent().derived(), move || {
        while let Some(item) = items.pull()? {
            let is_over = !run.first().map_or(Ok(true), |first| equal(first, &item)).blame(0)?;
            let over = is_over.then(|| std::mem::take(&mut run));
            run.push(item);
            if let Some(over) = over {
                return Ok(Some(over.into()));
            }
        }
        Ok((!run.is_empty()).then(|| std::mem::take(&mut run).into()))
    }))
}

fn tally(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Table<Value>> {
    afford_distinct(args)?;
    let mut counts = Table::default();
    args.each(runtime, |_, item| {
        if let Value::Int(count) = counts.entry(item, || Value::Int(0)).blame(0)? {
            *count += 1;
        }
        Ok(())
    })?;
    Ok(counts)
}

fn most_common(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let mut counts: Vec<(Value, Value)> = tally(args, runtime)?.iter().cloned().collect();
    counts.sort_by_key(|(_, count)| Reverse(if let Value::Int(n) = count { *n } else { 0 }));
    listed(Items::counted(counts.len(), counts.into_iter().map(|(a, b)| Value::pair(a, b))))
}

fn group_by(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let f = args.function(1)?;
    afford::<Value>(known_len(args)?)?;
    let mut groups = Dict::default();
    args.each(runtime, |runtime, item| {
        let key = runtime.apply(&f, item.clone()).blame(1)?;
        if let Value::List(group) = groups.entry(key, || Vec::new().into()).blame(1)? {
            Rc::make_mut(group).push(item);
        }
        Ok(())
    })?;
    Ok(groups.into())
}

fn add_group(set: &mut Set, group: Value) -> Result<()> {
    let mut items = group.into_items()?;
    items.must_end()?;
    items.try_for_each(|item| set.add(item?).map(drop))
}

fn union(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let mut all = Set::default();
    args.each(runtime, |_, group| add_group(&mut all, group).blame(0))?;
    Ok(all.into())
}

fn intersection(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let mut common: Option<Value> = None;
    args.each(runtime, |_, group| {
        let group = if let Value::Set(_) = group {
            group
        } else {
            let mut set = Set::default();
            add_group(&mut set, group).blame(0)?;
            set.into()
        };
        common = Some(match common.take() {
            Some(before) => crate::value::arithmetic::bit_and(before, group)?,
            None => group,
        });
        Ok(())
    })?;
    common.ok_or_else(|| {
        Fault::new("there are no groups, so what they have in common could be anything").argument(0)
    })
}
