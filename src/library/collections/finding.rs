//! Counting items, and finding one.

use super::last_of;
use crate::engine::number::Num;
use crate::library::framework::args::Blamed;
use crate::library::framework::item_test::ItemTest;
use crate::library::{Args, Builtin, Fold, Intrinsic, Quick};
use crate::runtime::limits::poll;
use crate::value::unknown::{self, Tally};
use crate::value::{Fault, Flow, Grid, Result, Runtime, Value, same_inline};

pub static BUILTINS: &[Builtin] = &[
    Builtin::streaming("count(items, what?)", count)
        .quick(Quick::Two(count_alike))
        .fold(COUNT)
        .taking_guarded_items()
        .intrinsic(Intrinsic::Count)
        .doc(
            "How many items match `what`; without it, how many are not `false`. A grid counts its \
            cells. A text, given a text, counts where it occurs, without overlaps.",
        )
        .example(r#"[count(n > 1 for n in 0..5), "banana".count("an")]"#, "[3, 2]"),
    Builtin::streaming("any(items, f?)", finds::<true>)
        .fold(finding::<true>())
        .quick(Quick::One(finds_among_bools::<true>))
        .taking_guarded_items()
        .intrinsic(Intrinsic::Quantifier)
        .doc("Whether some item passes `f`. Without `f` the items are bools.")
        .example("any(n * n == 49 for n in 1..)", "true"),
    Builtin::streaming("all(items, f?)", finds::<false>)
        .fold(finding::<false>())
        .quick(Quick::One(finds_among_bools::<false>))
        .taking_guarded_items()
        .intrinsic(Intrinsic::Quantifier)
        .doc("Whether every item passes `f`. Without `f` the items are bools.")
        .example("[2, 4, 5].all(n => n % 2 == 0)", "false"),
    Builtin::streaming("first(items, f?)", first)
        .fold(FIRST)
        .quick(Quick::One(|items| Some(items.stored_items()?.first().cloned().into())))
        .intrinsic(Intrinsic::First)
        .doc("The first item, or the first that passes `f`; `none` if there is none.")
        .example("first(n for n in 1.. if n * n > 50)", "8"),
    Builtin::streaming("last(items)", last)
        .quick(Quick::One(|items| Some(items.stored_items()?.last().cloned().into())))
        .doc("The last item, or `none`.")
        .example("[last(1..10), last([])]", "[9, none]"),
    Builtin::streaming("index_of(items, what)", index_of)
        .quick(Quick::Two(index_among_alike))
        .doc(
            "The index of the first item that matches `what`, or `none`. In a text, a text is \
            found as a part.",
        )
        .example(r#"[[5, 6, 7].index_of(7), "banana".index_of("na")]"#, "[2, 2]"),
];

fn count_alike(items: &Value, wanted: &Value) -> Option<Value> {
    let mut items = items.stored_items()?.iter();
    let count = match wanted {
        Value::Set(set) => items.try_fold(0, |count, item| {
            Some(count + i64::from(set.get_at_a_glance(item)?.is_some()))
        }),
        _ => items.try_fold(0, |count, item| Some(count + i64::from(same_inline(item, wanted)?))),
    };
    count.map(Value::Int)
}

fn index_among_alike(items: &Value, wanted: &Value) -> Option<Value> {
    for (index, item) in items.stored_items()?.iter().enumerate() {
        if same_inline(item, wanted)? {
            return Some(index.into());
        }
    }
    Some(Value::None)
}

const COUNT: Fold = Fold::new(add_to_count, || Ok(Value::Int(0)));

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

fn count(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    match (&args[0], &args[1]) {
        (Value::Grid(grid), _) => count_cells(args, grid, runtime),
        (dict @ Value::Dict(_), what) if !what.is_function() && dict.holds_unknown() => {
            Err(Fault::new("the items of a dict are pairs, so its unknowns would not be counted")
                .hint("`.values()` gives what it holds")
                .argument(0))
        }
        (Value::Range(range), Value::Unset) if let Some(len) = range.len() => Ok(len.into()),
        (Value::Range(range), n) if let Some(n) = n.as_number() => {
            Ok(Value::Int(range.contains(&n).into()))
        }
        (text, part) if let (Some(text), Some(part)) = (text.as_str(), part.as_str()) => {
            occurrences(text, part).blame(1)
        }
        (_, Value::Unset) => args.fold(runtime, COUNT),
        _ => {
            let (what, mut count) = (ItemTest::new(args, 1), Value::Int(0));
            args.each(runtime, |runtime, item| {
                add_to_count(&mut count, what.verdict(runtime, &item)?)?;
                item.discard();
                Ok(())
            })?;
            Ok(count)
        }
    }
}

fn count_cells(args: &Args, grid: &Grid, runtime: &mut dyn Runtime) -> Result<Value> {
    let what = args.has(1).then(|| ItemTest::in_grid(args, 1, grid));
    let mut count = Value::Int(0);
    for cell in grid.cells() {
        poll()?;
        add_to_count(
            &mut count,
            what.as_ref().map_or_else(|| Ok(cell.clone()), |what| what.verdict(runtime, cell))?,
        )?;
    }
    Ok(count)
}

fn occurrences(text: &str, part: &str) -> Result<Value> {
    match part.as_bytes() {
        [] => Err(Fault::new("an empty text cannot be counted")
            .hint("`len` tells how many characters a text has")),
        &[byte] => Ok(memchr::memchr_iter(byte, text.as_bytes()).count().into()),
        _ => Ok(text.matches(part).count().into()),
    }
}

/// Gives `SOUGHT` if some item is that, and otherwise the other bool.
const fn finding<const SOUGHT: bool>() -> Fold {
    Fold { may_stop: true, ..Fold::new(look_at::<SOUGHT>, || Ok((!SOUGHT).into())) }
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
        return Err(Fault::expected("each item to be a bool", &item).hint(hint).argument(0));
    };
    Tally::Sought(sought).step(&owner, found, item)
}

fn finds_among_bools<const SOUGHT: bool>(items: &Value) -> Option<Value> {
    for item in items.stored_items()? {
        if item.as_bool()? == SOUGHT {
            return Some(SOUGHT.into());
        }
    }
    Some((!SOUGHT).into())
}

fn finds<const SOUGHT: bool>(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let Some(f) = args.optional(1, Args::function)? else {
        return args.fold(runtime, finding::<SOUGHT>());
    };
    let mut found = Value::Unset;
    match args.each_until(runtime, |runtime, item| {
        let verdict = if found.is_unset() {
            runtime.verdict(&f, item)
        } else {
            runtime.verdict_under_guard(&f, item)
        };
        look_at::<SOUGHT>(&mut found, verdict.blame(1)?)
    }) {
        Ok(()) => finding::<SOUGHT>().finish(found),
        Err(fault) => unknown::recover(found, fault),
    }
}

const FIRST: Fold = Fold {
    step: |found, item| {
        found.set(item);
        Ok(Flow::Stop)
    },
    otherwise: || Ok(Value::None),
    adds_ints: false,
    may_stop: true,
};

fn first(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let f = args.optional(1, Args::function).map_err(|fault| {
        fault.hint("`take(n)` gives the first n items, and `index_of(x)` finds an item")
    })?;
    let mut found = Value::None;
    args.each_until(runtime, |runtime, item| {
        if let Some(f) = &f
            && !runtime.test(f, item.clone()).blame(1)?
        {
            return Ok(Flow::Continue);
        }
        found = item;
        Ok(Flow::Stop)
    })?;
    Ok(found)
}

fn last(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    Ok(match &args[0] {
        Value::Range(range) => last_of(range)?.into(),
        Value::List(list) => list.last().cloned().into(),
        Value::Set(set) => set.keys().next_back().cloned().into(),
        Value::Dict(dict) => dict
            .iter()
            .next_back()
            .map(|(key, value)| Value::pair(key.clone(), value.clone()))
            .into(),
        text if let Some(text) = text.as_str() => text.chars().next_back().into(),
        _ => {
            let mut last = Value::None;
            args.each(runtime, |_, item| {
                last.set(item);
                Ok(())
            })?;
            last
        }
    })
}

fn index_of(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    match (&args[0], &args[1]) {
        (Value::Grid(_), _) => Err(Fault::new("a grid's cells have points, not indices")
            .hint("`g.find(what)` gives the first point whose cell matches")
            .argument(0)),
        (Value::Range(range), n) if let Some(n) = n.as_number() => {
            let index: Option<Num> = range.contains(&n).then(|| &(&n - &range.start) / &range.step);
            Ok(index.into())
        }
        (text, part) if let (Some(text), Some(part)) = (text.as_str(), part.as_str()) => {
            let found = match part.as_bytes() {
                &[byte] => memchr::memchr(byte, text.as_bytes()),
                _ => text.find(part),
            };
            Ok(found.map(|at| text[..at].chars().count()).into())
        }
        _ => {
            let what = ItemTest::new(args, 1);
            let (mut index, mut found) = (0i64, false);
            args.each_until(runtime, |runtime, item| {
                found = what.matches(runtime, &item)?;
                index += 1;
                Ok(if found { Flow::Stop } else { Flow::Continue })
            })?;
            Ok(found.then_some(index - 1).into())
        }
    }
}
