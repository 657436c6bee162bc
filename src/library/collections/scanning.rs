//! Carrying a value along the items.

use crate::library::framework::{
    Builtin, Callback, Gives, Intrinsic, Iterable, Kept, LIST_OR_LAZY, Quick, Stream, builtin,
    room_for, wrong,
};
use crate::value::arithmetic::{add, subtract};
use crate::value::{Extent, Fault, Items, Result, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("reduce(items, start, f)", |items: Stream, start: Value, f: Result<Callback>| {
        reduce(items, Some(start), f)
    })
    .intrinsic(Intrinsic::Reduce)
    .doc(
        "Beginning with `start`, takes `f(so_far, item)` for each item, and returns the \
             last.",
    )
    .example("[1, 0, 1].reduce(0, (n, bit) => 2 * n + bit)", "5"),
    builtin!("reduce(items, f)", |items: Stream, f: Result<Callback>| reduce(items, None, f))
        .doc("The same, beginning with the first item. No items is an error.")
        .example("[10, 3, 2].reduce((a, b) => a - b)", "5"),
    builtin!("scan(items, start, f)", |items: Stream, start: Value, f: Result<Callback>| scan(
        items,
        Some(start),
        f
    ))
    .doc("Like `reduce`, but returns every value on the way, beginning with `start`.")
    .example("[3, 1, 4].scan(0, (total, n) => total + n)", "[0, 3, 4, 8]"),
    builtin!("scan(items, f)", |items: Stream, f: Result<Callback>| scan(items, None, f))
        .doc("The same, beginning with the first item.")
        .example("[3, 1, 4].scan(max)", "[3, 3, 4]"),
    builtin!("running_sums(items)", |items: Iterable| of_terms(items, running_sums))
        .quick(Quick::One(|items| {
            let mut sum = 0;
            of_ints(items, 0, |_, n| n.checked_add(sum).inspect(|more| sum = *more))
        }))
        .doc("The prefix sums: the sum up to and including each item, of numbers or points.")
        .example("running_sums([3, 1, 4])", "[3, 4, 8]"),
    builtin!("differences(items)", |items: Iterable| of_terms(items, differences))
        .quick(Quick::One(|items| of_ints(items, 1, |before, n| n.checked_sub(before))))
        .doc("Each item minus the one before, of numbers or points.")
        .example("differences([3, 1, 4])", "[-2, 3]"),
];

/// The function, or else what is wrong with the order of the arguments.
fn stepper<'a>(start: Option<&Value>, f: Result<Callback<'a>>) -> Result<Callback<'a>> {
    f.map_err(|fault| match start {
        None => fault.hint("the function comes last, after the start if there is one"),
        Some(Value::Function(_)) => fault.hint("the start comes before the function"),
        Some(_) => fault,
    })
}

fn reduce(mut items: Stream, mut so_far: Option<Value>, f: Result<Callback>) -> Result<Value> {
    let f = stepper(so_far.as_ref(), f)?;
    items.each(|runtime, item| {
        so_far = Some(match so_far.take() {
            Some(last) => f.call(runtime, [last, item])?,
            None => item,
        });
        Ok(())
    })?;
    so_far.ok_or_else(|| {
        items
            .fault("there are no items, so there is no first one to start from")
            .hint("give a start before the function: `xs.reduce(0, f)`")
    })
}

fn scan(
    mut items: Stream,
    start: Option<Value>,
    f: Result<Callback>,
) -> Result<Gives<LIST_OR_LAZY>> {
    let f = stepper(start.as_ref(), f)?;
    if items.value.is_lazy() {
        let scanned = move |items, mut f: Kept| {
            let start = start.clone().unwrap_or_default();
            running(items, start, move |so_far, item| f.call([so_far, item]))
        };
        return items.sequence_with(f, scanned).map(Gives);
    }
    let mut all = room_for(items.known_len()?.saturating_add(1))?;
    all.extend(start);
    items.each(|runtime, item| {
        let next = match all.last() {
            Some(last) => f.call(runtime, [Value::clone(last), item])?,
            None => item,
        };
        all.push(next);
        Ok(())
    })?;
    Ok(Gives(all.into()))
}

/// The values that `step` leads to, from `start` or else from the first item.
fn running(
    mut items: Items,
    mut so_far: Value,
    mut step: impl FnMut(Value, Value) -> Result<Value> + 'static,
) -> Items {
    let mut gives_start = !so_far.is_unset();
    Items::made(items.extent().derived(), move || {
        if !std::mem::take(&mut gives_start) {
            let Some(item) = items.pull()? else { return Ok(None) };
            let next = if so_far.is_unset() { item } else { step(so_far.take(), item)? };
            so_far.set(next);
        }
        Ok(Some(so_far.clone()))
    })
}

/// What `step` makes of each int of a list but the first `skipped`, and of the one before.
fn of_ints(
    items: &Value,
    skipped: usize,
    mut step: impl FnMut(i64, i64) -> Option<i64>,
) -> Option<Value> {
    let (items, mut before) = (items.as_slice()?, 0);
    let mut all = room_for(items.len()).ok()?;
    for (at, item) in items.iter().enumerate() {
        let Value::Int(n) = *item else { return None };
        if at >= skipped {
            all.push(Value::Int(step(before, n)?));
        }
        before = n;
    }
    Some(all.into())
}

fn of_terms(mut items: Iterable, adapt: fn(Items) -> Items) -> Result<Gives<LIST_OR_LAZY>> {
    let slot = items.slot;
    items.adapted(move |items| adapt(terms(items, slot)))?.finished()
}

/// The items as numbers or points, with a list of numbers as a point.
fn terms(mut items: Items, slot: usize) -> Items {
    let term = move |item: Value| match item.as_seq().as_deref() {
        Some(parts @ [_, ..]) if parts.iter().all(Value::is_scalar) => Ok(Value::tuple_from(parts)),
        _ if item.is_scalar() => Ok(item.clone()),
        _ => Err(wrong(&item, slot, "numbers or points")),
    };
    let extent = match items.extent() {
        Extent::Endless { .. } => Extent::ENDLESS,
        extent => extent,
    };
    Items::made(extent, move || items.pull()?.map(term).transpose())
}

fn running_sums(terms: Items) -> Items {
    running(terms, Value::Unset, |sum, term| add(sum, term).map_err(Fault::whole))
}

fn differences(mut items: Items) -> Items {
    let mut before = None;
    Items::made(items.extent().derived(), move || {
        while let Some(item) = items.pull()? {
            if let Some(before) = before.replace(item.clone()) {
                return subtract(item, before).map(Some).map_err(Fault::whole);
            }
        }
        Ok(None)
    })
}
