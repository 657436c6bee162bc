//! Carrying a value along the items.

use super::known_len;
use crate::library::framework::args::Blamed;
use crate::library::framework::gather::room_for;
use crate::library::framework::sequences::{Kept, listed_or_lazy, sequence_keeping};
use crate::library::{Args, Builtin, Intrinsic};
use crate::value::arithmetic::{add, subtract};
use crate::value::{Extent, Fault, Items, Result, Runtime, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::streaming("reduce(items, start, f)", reduce)
        .intrinsic(Intrinsic::Reduce)
        .doc("Beginning with `start`, takes `f(so_far, item)` for each item, and gives the last.")
        .example("[1, 0, 1].reduce(0, (n, bit) => 2 * n + bit)", "5"),
    Builtin::streaming("reduce(items, f)", reduce)
        .doc("The same, beginning with the first item. No items is an error.")
        .example("[10, 3, 2].reduce((a, b) => a - b)", "5"),
    Builtin::adapting("scan(items, start, f)", scan)
        .doc("Like `reduce`, but gives every value on the way, beginning with `start`.")
        .example("[3, 1, 4].scan(0, (total, n) => total + n)", "[0, 3, 4, 8]"),
    Builtin::adapting("scan(items, f)", scan)
        .doc("The same, beginning with the first item.")
        .example("[3, 1, 4].scan(max)", "[3, 3, 4]"),
    Builtin::plain("running_sums(items)", |args| listed_or_lazy(args, running_sums))
        .doc("The prefix sums: the sum up to and with each item, of numbers or points.")
        .example("running_sums([3, 1, 4])", "[3, 4, 8]"),
    Builtin::plain("differences(items)", |args| listed_or_lazy(args, differences))
        .doc("Each item less the one before, of numbers or points.")
        .example("differences([3, 1, 4])", "[-2, 3]"),
];

/// The index of the function, which comes last.
fn stepper(args: &Args) -> Result<usize> {
    let last = args.0.len() - 1;
    args.function(last).map(|_| last).map_err(|fault| match last {
        1 => fault.hint("the function comes last, after the start if there is one"),
        _ if args[1].is_function() => fault.hint("the start comes before the function"),
        _ => fault,
    })
}

/// `Unset` where the first item is the start.
fn start(args: &mut Args) -> Value {
    if args.0.len() > 2 { args.take(1) } else { Value::Unset }
}

fn reduce(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let at = stepper(args)?;
    let (f, mut so_far) = (args.take(at), start(args));
    args.each(runtime, |runtime, item| {
        let next = match so_far.take() {
            Value::Unset => item,
            last => runtime.call_with(&f, [last, item]).blame(at)?,
        };
        so_far.set(next);
        Ok(())
    })?;
    if so_far.is_unset() {
        return Err(Fault::new("there are no items, so there is no first one to start from")
            .hint("give a start before the function: `xs.reduce(0, f)`")
            .argument(0));
    }
    Ok(so_far)
}

fn scan(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let at = stepper(args)?;
    if args[0].is_lazy() {
        return sequence_keeping(args, runtime, at, scanned);
    }
    let mut all = room_for(known_len(args)?.saturating_add(1))?;
    let f = args.take(at);
    all.extend(Some(start(args)).filter(|start| !start.is_unset()));
    args.each(runtime, |runtime, item| {
        let next = match all.last() {
            Some(last) => runtime.call_with(&f, [Value::clone(last), item]).blame(at)?,
            None => item,
        };
        all.push(next);
        Ok(())
    })?;
    Ok(all.into())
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

fn scanned(args: &mut Args, mut f: Kept) -> Result<Items> {
    Ok(running(args.items(0)?, start(args), move |so_far, item| f.call([so_far, item])))
}

/// The items as numbers or points, with a list of numbers as a point.
fn terms(args: &mut Args) -> Result<Items> {
    let mut items = args.items(0)?;
    let term = |item: Value| match item.as_seq().as_deref() {
        Some(parts @ [_, ..]) if parts.iter().all(Value::is_scalar) => Ok(Value::tuple_from(parts)),
        _ if item.is_scalar() => Ok(item.clone()),
        _ => Err(Fault::expected("numbers or points", &item).argument(0)),
    };
    let extent = match items.extent() {
        Extent::Endless { .. } => Extent::ENDLESS,
        extent => extent,
    };
    Ok(Items::made(extent, move || items.pull()?.map(term).transpose()))
}

fn running_sums(args: &mut Args) -> Result<Items> {
    Ok(running(terms(args)?, Value::Unset, |sum, term| add(sum, term).map_err(Fault::whole)))
}

fn differences(args: &mut Args) -> Result<Items> {
    let (mut items, mut before) = (terms(args)?, None);
    Ok(Items::made(items.extent().derived(), move || {
        while let Some(item) = items.pull()? {
            if let Some(before) = before.replace(item.clone()) {
                return subtract(item, before).map(Some).map_err(Fault::whole);
            }
        }
        Ok(None)
    }))
}
