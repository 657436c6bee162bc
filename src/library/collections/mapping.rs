//! Applying a function to every item.

use crate::library::framework::{
    Blamed, Builtin, Callback, Gives, Intrinsic, Kept, LIST_OR_LAZY, Stream, TUPLE, builtin,
    room_for,
};
use crate::runtime::limits::afford;
use crate::value::{Items, List, Result, Value, unknown};

pub static BUILTINS: &[Builtin] = &[
    builtin!("map(items, f)", map)
        .taking_guarded_items()
        .intrinsic(Intrinsic::Map)
        .doc("What `f` returns for each item.")
        .example("(1..4).map(n => n * n)", "[1, 4, 9]"),
    builtin!("filter(items, f)", filter)
        .taking_guarded_items()
        .intrinsic(Intrinsic::Filter)
        .doc("The items for which `f` returns true.")
        .example("(1..7).filter(n => n % 2 == 0)", "[2, 4, 6]"),
    builtin!("flat_map(items, f)", flat_map)
        .intrinsic(Intrinsic::FlatMap)
        .doc("Calls `f` on each item, and joins the items that it returns in one list.")
        .example(r#"["1 2", "3"].flat_map(ints)"#, "[1, 2, 3]"),
    builtin!("flatten(items)", flatten)
        .doc("The items of each item, in one list. It removes one level.")
        .example("[[1, 2], [], [[3]]].flatten()", "[1, 2, [3]]"),
    builtin!("partition(items, f)", partition)
        .doc("`(the items for which f returns true, the others)`.")
        .example("(1..6).partition(n => n > 3)", "([4, 5], [1, 2, 3])"),
];

/// `f`, unless it was given before the items, as in other languages.
fn after_items<'a>(items: &Stream, f: Result<Callback<'a>>, name: &str) -> Result<Callback<'a>> {
    if items.value.is_function() {
        return Err(items.wrong("items").hint(format!("the items come first: `xs.{name}(f)`")));
    }
    f
}

fn map(mut items: Stream, f: Result<Callback>) -> Result<Gives<LIST_OR_LAZY>> {
    let f = after_items(&items, f, "map")?;
    if items.value.is_lazy() {
        return items.sequence_with(f, mapped).map(Gives);
    }
    items.admit_guarded();
    let mut mapped = room_for(items.known_len()?)?;
    items.each(|runtime, item| {
        mapped.push(f.apply(runtime, item)?);
        Ok(())
    })?;
    unknown::list_of(mapped).map(Gives)
}

fn mapped(mut items: Items, mut f: Kept) -> Items {
    Items::made(items.extent().derived(), move || {
        items.pull()?.map(|item| f.call([item])).transpose()
    })
}

fn filter(mut items: Stream, f: Result<Callback>) -> Result<Gives<LIST_OR_LAZY>> {
    let f = after_items(&items, f, "filter")?;
    if items.value.is_lazy() {
        return items.sequence_with(f, filtered).map(Gives);
    }
    items.admit_guarded();
    let mut kept = Vec::new();
    items.each(|runtime, item| {
        match f.verdict(runtime, item.clone(), false)? {
            Value::True => kept.push(item),
            Value::False => {}
            verdict => kept.push(unknown::if_passed(item, &verdict)?),
        }
        Ok(())
    })?;
    unknown::list_of(kept).map(Gives)
}

fn filtered(mut items: Items, mut f: Kept) -> Items {
    Items::made(items.extent().derived(), move || {
        while let Some(item) = items.pull()? {
            if f.test(item.clone())? {
                return Ok(Some(item));
            }
        }
        Ok(None)
    })
}

fn flat_map(mut items: Stream, f: Callback) -> Result<Gives<LIST_OR_LAZY>> {
    if items.value.is_lazy() {
        let opened = |items, mut f: Kept| {
            chained(items, move |item| {
                let more = f.call([item])?;
                f.placed(more.into_items())
            })
        };
        return items.sequence_with(f, opened).map(Gives);
    }
    let mut all = List::default();
    items.each(|runtime, item| append(&mut all, f.call(runtime, [item])?).blame(f.slot))?;
    unknown::list_of(all).map(Gives)
}

fn flatten(mut items: Stream) -> Result<Gives<LIST_OR_LAZY>> {
    if items.value.is_lazy() {
        return Ok(Gives(items.sequence(|items| chained(items, Value::into_items))));
    }
    let mut all = List::default();
    items.each(|_, item| append(&mut all, item))?;
    unknown::list_of(all).map(Gives)
}

/// A narrow list is copied as it is stored.
fn append(all: &mut List, more: Value) -> Result<()> {
    if let Value::List(list) = &more {
        afford::<Value>(list.len())?;
        all.append(list.as_slice());
        return Ok(());
    }
    if let Some(items) = more.guarded_items() {
        items.iter().for_each(|item| all.push(item.clone()));
        return Ok(());
    }
    let mut items = more.into_items()?;
    afford::<Value>(items.must_end()?)?;
    items.try_for_each(|item| item.map(|item| all.push(item)))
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

fn partition(mut items: Stream, f: Callback) -> Result<Gives<TUPLE>> {
    afford::<Value>(items.known_len()?)?;
    let (mut passed, mut others) = (Vec::new(), Vec::new());
    items.each(|runtime, item| {
        if f.test(runtime, item.clone())? { &mut passed } else { &mut others }.push(item);
        Ok(())
    })?;
    Ok(Gives(Value::pair(passed.into(), others.into())))
}
