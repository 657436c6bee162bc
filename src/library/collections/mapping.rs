//! Applying a function to every item.

use super::known_len;
use crate::library::framework::args::Blamed;
use crate::library::framework::gather::room_for;
use crate::library::framework::sequences::{Kept, sequence_keeping, sequence_of};
use crate::library::{Args, Builtin, Intrinsic};
use crate::runtime::limits::afford;
use crate::value::{Items, Result, Runtime, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::adapting("map(items, f)", map)
        .intrinsic(Intrinsic::Map)
        .doc("`f` of each item.")
        .example("(1..4).map(n => n * n)", "[1, 4, 9]"),
    Builtin::adapting("filter(items, f)", filter)
        .intrinsic(Intrinsic::Filter)
        .doc("The items that pass `f`.")
        .example("(1..7).filter(n => n % 2 == 0)", "[2, 4, 6]"),
    Builtin::adapting("flat_map(items, f)", flat_map)
        .intrinsic(Intrinsic::FlatMap)
        .doc("The items of `f` of each item, in one list.")
        .example(r#"["1 2", "3"].flat_map(ints)"#, "[1, 2, 3]"),
    Builtin::adapting("flatten(items)", flatten)
        .doc("The items of each item, in one list. It removes one level.")
        .example("[[1, 2], [], [[3]]].flatten()", "[1, 2, [3]]"),
    Builtin::streaming("partition(items, f)", partition)
        .doc("`(those that pass, the others)`.")
        .example("(1..6).partition(n => n > 3)", "([4, 5], [1, 2, 3])"),
];

fn map(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    if args[0].is_function() {
        return Err(args.wrong(0, "items").hint("the items come first: `xs.map(f)`"));
    }
    if args[0].is_lazy() {
        return sequence_keeping(args, runtime, 1, mapped);
    }
    let f = args.function(1)?;
    let mut mapped = room_for(known_len(args)?)?;
    args.each(runtime, |runtime, item| {
        mapped.push(runtime.apply(&f, item).blame(1)?);
        Ok(())
    })?;
    Ok(mapped.into())
}

fn mapped(args: &mut Args, mut f: Kept) -> Result<Items> {
    let mut items = args.items(0)?;
    Ok(Items::made(items.extent().derived(), move || {
        items.pull()?.map(|item| f.call([item])).transpose()
    }))
}

fn filter(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    if args[0].is_function() {
        return Err(args.wrong(0, "items").hint("the items come first: `xs.filter(f)`"));
    }
    if args[0].is_lazy() {
        return sequence_keeping(args, runtime, 1, filtered);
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

fn filtered(args: &mut Args, mut f: Kept) -> Result<Items> {
    let mut items = args.items(0)?;
    Ok(Items::made(items.extent().derived(), move || {
        while let Some(item) = items.pull()? {
            if f.test(item.clone())? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }))
}

fn flat_map(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    if args[0].is_lazy() {
        return sequence_keeping(args, runtime, 1, |args, mut f| {
            Ok(chained(args.items(0)?, move |item| {
                let more = f.call([item])?;
                f.placed(more.into_items())
            }))
        });
    }
    let f = args.function(1)?;
    let mut all = Vec::new();
    args.each(runtime, |runtime, item| {
        runtime.apply(&f, item).and_then(|more| more.into_items()?.append_to(&mut all)).blame(1)
    })?;
    Ok(all.into())
}

fn flatten(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    if args[0].is_lazy() {
        return sequence_of(args, |args| Ok(chained(args.items(0)?, Value::into_items)));
    }
    let mut all = Vec::new();
    args.each(runtime, |_, item| {
        item.into_items().and_then(|more| more.append_to(&mut all)).blame(0)
    })?;
    Ok(all.into())
}

/// The items that `open` finds in each item, one after the other.
fn chained(mut outer: Items, mut open: impl FnMut(Value) -> Result<Items> + 'static) -> Items {
    let mut inner = Items::NONE;
    Items::made(outer.extent().derived(), move || {
        loop {
            if let Some(item) = inner.pull()? {
                return Ok(Some(item));
            }
            let Some(next) = outer.pull()? else { return Ok(None) };
            inner = open(next)?;
        }
    })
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
