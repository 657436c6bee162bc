//! Applying a function to every item.

use super::known_len;
use crate::library::framework::args::Blamed;
use crate::library::framework::gather::room_for;
use crate::library::{Args, Builtin};
use crate::runtime::limits::{afford, poll};
use crate::value::{Result, Runtime, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::streaming("map(items, f)", map)
        .doc("`f` of each item.")
        .example("(1..4).map(n => n * n)", "[1, 4, 9]"),
    Builtin::streaming("filter(items, f)", filter)
        .doc("The items that pass `f`.")
        .example("(1..7).filter(n => n % 2 == 0)", "[2, 4, 6]"),
    Builtin::streaming("flat_map(items, f)", flat_map)
        .doc("The items of `f` of each item, in one list.")
        .example(r#"["1 2", "3"].flat_map(ints)"#, "[1, 2, 3]"),
    Builtin::streaming("flatten(items)", flatten)
        .doc("The items of each item, in one list. It removes one level.")
        .example("[[1, 2], [], [[3]]].flatten()", "[1, 2, [3]]"),
    Builtin::streaming("partition(items, f)", partition)
        .doc("`(those that pass, the others)`.")
        .example("(1..6).partition(n => n > 3)", "([4, 5], [1, 2, 3])"),
    Builtin::streaming("reduce(items, start, f)", reduce)
        .doc("Beginning with `start`, takes `f(so_far, item)` for each item, and gives the last.")
        .example("[1, 0, 1].reduce(0, (n, bit) => 2 * n + bit)", "5"),
    Builtin::streaming("scan(items, start, f)", scan)
        .doc("Like `reduce`, but gives every value on the way, beginning with `start`.")
        .example("[3, 1, 4].scan(0, (total, n) => total + n)", "[0, 3, 4, 8]"),
];

fn map(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    if args[0].is_function() {
        return Err(args.wrong(0, "items").hint("the items come first: `xs.map(f)`"));
    }
    let f = args.function(1)?;
    let mut mapped = room_for(known_len(args)?)?;
    args.each(runtime, |runtime, item| {
        mapped.push(runtime.apply(&f, item).blame(1)?);
        Ok(())
    })?;
    Ok(mapped.into())
}

fn filter(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    if args[0].is_function() {
        return Err(args.wrong(0, "items").hint("the items come first: `xs.filter(f)`"));
    }
    let f = args.function(1)?;
    let mut kept = Vec::new();
    args.each(runtime, |runtime, item| {
        if runtime.test(&f, item.clone()).blame(1)? {
            kept.push(item);
        }
        Ok(())
    })?;
    Ok(kept.into())
}

fn append(all: &mut Vec<Value>, more: Value) -> Result<()> {
    let items = more.into_items()?;
    let len = items.finite_len()?;
    if len > all.capacity() - all.len() {
        afford::<Value>(len.saturating_add(all.len()))?;
        all.reserve(len);
    }
    for item in items {
        poll()?;
        all.push(item);
    }
    Ok(())
}

fn flat_map(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let f = args.function(1)?;
    let mut all = Vec::new();
    args.each(runtime, |runtime, item| {
        runtime.apply(&f, item).and_then(|more| append(&mut all, more)).blame(1)
    })?;
    Ok(all.into())
}

fn flatten(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let mut all = Vec::new();
    args.each(runtime, |_, item| append(&mut all, item).blame(0))?;
    Ok(all.into())
}

fn partition(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let f = args.function(1)?;
    afford::<Value>(known_len(args)?)?;
    let (mut passed, mut others) = (Vec::new(), Vec::new());
    args.each(runtime, |runtime, item| {
        if runtime.test(&f, item.clone()).blame(1)? { &mut passed } else { &mut others }.push(item);
        Ok(())
    })?;
    Ok(Value::pair(passed.into(), others.into()))
}

/// The `f` of `reduce` and `scan`.
fn stepper(args: &Args) -> Result<Value> {
    args.function(2).map_err(|fault| {
        if args[1].is_function() {
            fault.hint("the start comes before the function")
        } else {
            fault
        }
    })
}

fn reduce(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let f = stepper(args)?;
    let mut so_far = args.take(1);
    args.each(runtime, |runtime, item| {
        let next = runtime.call_with(&f, [so_far.take(), item]).blame(2)?;
        so_far.set(next);
        Ok(())
    })?;
    Ok(so_far)
}

fn scan(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let f = stepper(args)?;
    let mut all = room_for(known_len(args)?.saturating_add(1))?;
    let mut so_far = args.take(1);
    args.each(runtime, |runtime, item| {
        let next = runtime.call_with(&f, [so_far.clone(), item]).blame(2)?;
        all.push(std::mem::replace(&mut so_far, next));
        Ok(())
    })?;
    all.push(so_far);
    Ok(all.into())
}
