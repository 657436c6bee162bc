//! Counting items, and finding one.

use super::last_of;
use crate::library::framework::{
    BOOL, Blamed, Builtin, Callback, Fold, Gives, INT, Intrinsic, ItemTest, NONE, Quick, Stream,
    builtin,
};
use crate::library::text::places;
use crate::runtime::limits::poll;
use crate::value::unknown::{self, Tally};
use crate::value::{Fault, Flow, Grid, Result, Runtime, Value, same_at_a_glance};

pub static BUILTINS: &[Builtin] = &[
    builtin!("count(items, what?)", count)
        .quick(Quick::Two(count_alike))
        .fold(COUNT)
        .taking_guarded_items()
        .intrinsic(Intrinsic::Count)
        .doc(
            "How many items match `what`; without it, how many are not `false`. A grid counts its \
            cells. A text, given a text, counts where it occurs, without overlaps.",
        )
        .example(r#"[count(n > 1 for n in 0..5), "banana".count("an")]"#, "[3, 2]"),
    builtin!("any(items, f?)", finds::<true>)
        .stopping_early()
        .fold(finding::<true>())
        .quick(Quick::One(finds_among_bools::<true>))
        .taking_guarded_items()
        .intrinsic(Intrinsic::Quantifier)
        .doc(
            "Whether `f` returns true for some item, or some cell of a grid. Without `f` they are \
             bools. It stops at the first true one, so the items may be infinite.",
        )
        .example("any(n * n == 49 for n in 1..)", "true"),
    builtin!("all(items, f?)", finds::<false>)
        .stopping_early()
        .fold(finding::<false>())
        .quick(Quick::One(finds_among_bools::<false>))
        .taking_guarded_items()
        .intrinsic(Intrinsic::Quantifier)
        .doc(
            "Whether `f` returns true for every item, or every cell of a grid. Without `f` they are \
             bools. It stops at the first false one, so the items may be infinite.",
        )
        .example("[2, 4, 5].all(n => n % 2 == 0)", "false"),
    builtin!("first(items, f?)", first)
        .taking_guarded_items()
        .stopping_early()
        .fold(FIRST)
        .quick(Quick::One(|items| Some(items.as_slice()?.iter().next().as_deref().cloned().into())))
        .intrinsic(Intrinsic::First)
        .doc(
            "The first item, or the first for which `f` returns true; `none` if there is none. \
             It stops there, so the items may be infinite.",
        )
        .example("first(n for n in 1.. if n * n > 50)", "8"),
    builtin!("last(items)", last)
        .intrinsic(Intrinsic::Last)
        .quick(Quick::One(|items| {
            Some(items.as_slice()?.iter().next_back().as_deref().cloned().into())
        }))
        .doc("The last item, or `none`.")
        .example("[last(1..10), last([])]", "[9, none]"),
    builtin!("index_of(items, what)", index_of)
        .taking_guarded_items()
        .stopping_early()
        .quick(Quick::Two(index_among_alike))
        .doc(
            "The index of the first item that matches `what`, or `none`. In a text, it finds a \
             substring. It stops there, so the items may be infinite.",
        )
        .example(r#"[[5, 6, 7].index_of(7), "banana".index_of("na")]"#, "[2, 2]"),
];

fn count_alike(items: &Value, wanted: &Value) -> Option<Value> {
    let items = items.as_slice()?;
    let count: std::result::Result<i64, ()> = match wanted {
        Value::Set(set) => items.try_fold(0, |count, item| {
            Ok(count
                + i64::from(item.is_flat().then(|| set.contains(item).ok()).flatten().ok_or(())?))
        }),
        _ => items.try_fold(0, |count, item| {
            Ok(count + i64::from(same_at_a_glance(item, wanted).ok_or(())?))
        }),
    };
    count.ok().map(Value::Int)
}

fn index_among_alike(items: &Value, wanted: &Value) -> Option<Value> {
    for (index, item) in items.as_slice()?.iter().enumerate() {
        if same_at_a_glance(&item, wanted)? {
            return Some(index.into());
        }
    }
    Some(Value::None)
}

const COUNT: Fold =
    Fold { passes_over: Some(false), ..Fold::new(add_to_count, || Ok(Value::Int(0))) };

#[inline(always)]
fn add_to_count(count: &mut Value, item: Value) -> Result<Flow> {
    match (&mut *count, &item) {
        (_, Value::False) => {}
        (_, Value::Unknown(_)) | (Value::Linear(_), _) => unknown::add_count(count, &item)?,
        (Value::Int(count), _) => *count += 1,
        _ => count.set(Value::Int(1)),
    }
    item.discard();
    Ok(Flow::Continue)
}

/// Counts an item of any kind, which may be guarded.
#[inline(always)]
pub(super) fn count_if_there(count: &mut Value, item: &Value) -> Result<()> {
    let is_there =
        if item.is_guarded() { unknown::if_there(item, |_| Ok(Value::True))? } else { Value::True };
    add_to_count(count, is_there).map(drop)
}

fn count(mut items: Stream, what: Option<ItemTest>) -> Result<Gives<INT>> {
    let wanted = what.map(|what| what.wanted);
    items.admit_guarded();
    Ok(Gives(match (&*items.source.value, what) {
        (Value::Grid(grid), _) => count_cells(grid, what, items.runtime)?,
        (dict @ Value::Dict(_), _)
            if !wanted.is_some_and(Value::is_function) && dict.holds_unknown() =>
        {
            return Err(items
                .fault("the items of a dict are pairs, so its unknowns would not be counted")
                .hint("`.values()` gives what it holds"));
        }
        (Value::Range(range), None) if let Some(len) = range.len() => len.into(),
        (Value::Range(range), _) if let Some(n) = wanted.and_then(Value::as_number) => {
            Value::Int(range.contains(&n).into())
        }
        (text, Some(what))
            if let (Some(text), Some(part)) = (text.as_str(), what.wanted.as_str()) =>
        {
            occurrences(text, part).blame(what.slot)?
        }
        (_, None) => items.fold(COUNT)?,
        (_, Some(what)) => items.fold_with(COUNT, |runtime, count, item| {
            let verdict = what.verdict(runtime, &item, false)?;
            item.discard();
            add_to_count(count, verdict)
        })?,
    }))
}

fn count_cells(grid: &Grid, what: Option<ItemTest>, runtime: &mut dyn Runtime) -> Result<Value> {
    let what = what.map(|what| what.among(grid.cells().as_slice().iter()));
    let mut count = Value::Int(0);
    for cell in grid.cells().as_slice().iter() {
        poll()?;
        add_to_count(
            &mut count,
            what.as_ref()
                .map_or_else(|| Ok(cell.clone()), |what| what.verdict(runtime, &cell, false))?,
        )?;
    }
    Ok(count)
}

fn occurrences(text: &str, part: &str) -> Result<Value> {
    match part.as_bytes() {
        [] => Err(Fault::new("an empty text cannot be counted")
            .hint("`len` tells how many characters a text has")),
        &[byte] => Ok(memchr::memchr_iter(byte, text.as_bytes()).count().into()),
        _ => Ok(places(text, part).count().into()),
    }
}

pub(super) const ALL: Fold = finding::<false>();

/// Gives `SOUGHT` if some item is that, and otherwise the other bool.
const fn finding<const SOUGHT: bool>() -> Fold {
    Fold {
        may_stop: true,
        passes_over: Some(!SOUGHT),
        ..Fold::new(look_at::<SOUGHT>, || Ok((!SOUGHT).into()))
    }
}

#[inline(always)]
fn look_at<const SOUGHT: bool>(found: &mut Value, item: Value) -> Result<Flow> {
    match item.as_bool() {
        Some(verdict) if verdict != SOUGHT => {
            std::mem::forget(item);
            Ok(Flow::Continue)
        }
        Some(_) if found.is_unset() => {
            found.set(item);
            Ok(Flow::Stop)
        }
        _ => look_at_unknown(found, item, SOUGHT),
    }
}

#[cold]
fn look_at_unknown(found: &mut Value, item: Value, sought: bool) -> Result<Flow> {
    let Some(owner) = found.owner().or_else(|| item.owner()).cloned() else {
        let hint = "say what to test, as in `xs.any(x => x > 0)` or `all(x > 0 for x in xs)`";
        return Err(Fault::expected("each item to be a bool", &item).hint(hint));
    };
    Tally::Sought(sought).step(&owner, found, item)
}

fn finds_among_bools<const SOUGHT: bool>(items: &Value) -> Option<Value> {
    let decisive = items.as_slice()?.iter().find(|item| item.as_bool() != Some(!SOUGHT));
    decisive.map_or(Some(!SOUGHT), |item| item.as_bool()).map(Value::from)
}

fn finds<const SOUGHT: bool>(mut items: Stream, f: Option<Callback>) -> Result<Gives<BOOL>> {
    if let Value::Grid(grid) = &*items.value {
        *items.value = grid.cells().clone().into();
    }
    items.admit_guarded();
    let Some(f) = f else { return items.fold(finding::<SOUGHT>()).map(Gives) };
    let found = items.fold_with(finding::<SOUGHT>(), |runtime, found, item| {
        let verdict = f.verdict(runtime, item, !found.is_unset())?;
        look_at::<SOUGHT>(found, verdict)
    });
    found.map(Gives)
}

const FIRST: Fold = Fold { may_stop: true, ..Fold::new(take_first, || Ok(Value::None)) };

#[inline(always)]
fn take_first(found: &mut Value, item: Value) -> Result<Flow> {
    if (item.is_guarded() || !found.is_unset())
        && let Some(owner) = found.owner().or_else(|| item.owner()).cloned()
    {
        return Tally::First.step(&owner, found, item);
    }
    found.set(item);
    Ok(Flow::Stop)
}

#[inline(always)]
fn take_first_passing(found: &mut Value, item: Value, verdict: Value) -> Result<Flow> {
    match verdict {
        Value::False => Ok(Flow::Continue),
        Value::True => take_first(found, item),
        _ => take_first(found, unknown::if_passed(item, &verdict)?),
    }
}

fn first(mut items: Stream, f: Result<Option<Callback>>) -> Result<Value> {
    let f = f.map_err(|fault| {
        fault.hint("`take(n)` gives the first n items, and `index_of(x)` finds an item")
    })?;
    items.admit_guarded();
    let Some(f) = f else { return items.fold(FIRST) };
    items.fold_with(FIRST, |runtime, found, item| {
        let verdict = f.verdict(runtime, item.clone(), !found.is_unset())?;
        take_first_passing(found, item, verdict)
    })
}

fn last(mut items: Stream) -> Result<Value> {
    if let Some((items, len @ 1..)) = items.settled() {
        return items.pick(len - 1, len).map(Value::from);
    }
    Ok(match &*items.value {
        Value::Range(range) => last_of(range).blame(items.slot)?.into(),
        Value::List(list) => list.as_slice().iter().next_back().as_deref().cloned().into(),
        Value::Set(set) => set.keys().next_back().cloned().into(),
        Value::Dict(dict) => dict
            .iter()
            .next_back()
            .map(|(key, value)| Value::pair(key.clone(), value.clone()))
            .into(),
        text if let Some(text) = text.as_str() => text.chars().next_back().into(),
        _ => {
            let mut last = Value::None;
            items.each(|_, item| {
                last.set(item);
                Ok(())
            })?;
            last
        }
    })
}

fn index_of(mut items: Stream, what: ItemTest) -> Result<Gives<{ INT | NONE }>> {
    Ok(Gives(match (&*items.value, what.wanted) {
        (Value::Grid(_), _) => {
            return Err(items
                .fault("a grid's cells have points, not indices")
                .hint("`g.find(what)` gives the first point whose cell matches"));
        }
        (Value::Range(range), n) if let Some(n) = n.as_number() => {
            range.contains(&n).then(|| &(&n - &range.start) / &range.step).into()
        }
        (text, part) if let (Some(text), Some(part)) = (text.as_str(), part.as_str()) => {
            let found = match part.as_bytes() {
                &[byte] => memchr::memchr(byte, text.as_bytes()),
                [] => Some(0),
                _ => places(text, part).next(),
            };
            found.map(|at| text[..at].chars().count()).into()
        }
        _ => {
            items.admit_guarded();
            let mut count = Value::Int(0);
            items.fold_with(FIRST, |runtime, found, item| {
                let (verdict, index) =
                    (what.verdict(runtime, &item, !found.is_unset())?, count.clone());
                count_if_there(&mut count, &item)?;
                take_first_passing(found, index, verdict)
            })?
        }
    }))
}
