//! The same items, laid out another way.

use std::rc::Rc;

use super::making::set_of;
use super::{afford_distinct, known_len};
use crate::library::framework::args::Blamed;
use crate::library::framework::gather::{gather, listed, room_for};
use crate::library::{Args, Builtin};
use crate::runtime::limits::{afford, poll};
use crate::value::{Dict, Fault, Items, Range, Result, Rows, Runtime, Table, Value, equal};

pub static BUILTINS: &[Builtin] = &[
    Builtin::plain("reversed(items)", reversed)
        .one_by_one(backwards)
        .doc("The items from last to first. A text gives a text.")
        .example(r#"[(1..4).reversed(), "abc".reversed()]"#, r#"[[3, 2, 1], "cba"]"#),
    Builtin::streaming("enumerate(items)", enumerate)
        .one_by_one(numbered)
        .doc("`(index, item)` for each item, counting from 0.")
        .example(r#""ab".enumerate()"#, r#"[(0, "a"), (1, "b")]"#),
    Builtin::plain("zip(a, b, …)", |args| listed(zip(args)?))
        .one_by_one(zip)
        .doc("A tuple of the first items, one of the second, and so on, until the shortest ends.")
        .example(r#"zip(1.., "ab")"#, r#"[(1, "a"), (2, "b")]"#),
    Builtin::plain("transpose(rows)", transpose)
        .doc("The columns of rows that are equally long, as lists.")
        .example("[[1, 2, 3], [4, 5, 6]].transpose()", "[[1, 4], [2, 5], [3, 6]]"),
    Builtin::streaming("unique(items)", unique)
        .doc("The first of each different item.")
        .example("[3, 1, 3, 2, 1].unique()", "[3, 1, 2]"),
    Builtin::streaming("runs(items)", runs)
        .doc("The lists of equal items that stand together.")
        .example(
            r#""aabaa".runs().map(run => (run[0], run.len()))"#,
            r#"[("a", 2), ("b", 1), ("a", 2)]"#,
        ),
    Builtin::streaming("tally(items)", tally)
        .doc("A dict of how often each item occurs, with default 0.")
        .example(r#""abca".tally()"#, r#"{"a": 2, "b": 1, "c": 1}"#),
    Builtin::streaming("group_by(items, f)", group_by)
        .doc("A dict from each value of `f` to the list of the items that give it.")
        .example("(1..6).group_by(n => n % 2)", "{1: [1, 3, 5], 0: [2, 4]}"),
];

fn reversed(args: &mut Args) -> Result<Value> {
    if let Some(text) = args[0].as_str() {
        afford::<u8>(text.len())?;
        return Ok(text.chars().rev().collect::<String>().into());
    }
    let mut items = args.vec(0)?;
    items.reverse();
    Ok(items.into())
}

fn backwards(args: &mut Args) -> Result<Items> {
    if let ref all @ Items::Ints(ref ints) = args[0].items().blame(0)? {
        return Ok(Items::made(all.finite_len()?, ints.clone().rev().map(Value::Int)));
    }
    match &args[0] {
        Value::List(list) => Ok(Items::Backwards(Rc::clone(list), list.len())),
        _ => reversed(args)?.into_items(),
    }
}

fn enumerate(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let mut pairs = room_for(known_len(args)?)?;
    args.each(runtime, |_, item| {
        pairs.push(Value::pair(pairs.len().into(), item));
        Ok(())
    })?;
    Ok(pairs.into())
}

fn numbered(args: &mut Args) -> Result<Items> {
    let items = args.items(0)?;
    let len = items.finite_len().blame(0)?;
    Ok(Items::Zipped(Box::new([Items::Ints(0..i64::MAX), items]), len))
}

/// `zip` of more than two.
struct Abreast {
    sources: Vec<Items>,
    row: Vec<Value>,
}

impl Rows for Abreast {
    fn next_row(&mut self) -> Option<&[Value]> {
        for (part, source) in self.row.iter_mut().zip(&mut self.sources) {
            part.set(source.next()?);
        }
        Some(&self.row)
    }
}

fn zip(args: &mut Args) -> Result<Items> {
    let mut sources = Vec::with_capacity(args.0.len());
    for at in 0..args.0.len() {
        sources.push(args.items(at)?);
    }
    let len = sources.iter().filter_map(Items::total).min().ok_or_else(Range::endless).blame(0)?;
    Ok(match <Box<[Items; 2]>>::try_from(sources) {
        Ok(sides) => Items::Zipped(sides, len),
        Err(sources) => {
            Items::Rows(Box::new(Abreast { row: vec![Value::Unset; sources.len()], sources }), len)
        }
    })
}

fn transpose(args: &mut Args) -> Result<Value> {
    let rows = args.vec(0)?;
    let len_of = |row: &Value| row.items().and_then(|items| items.finite_len()).blame(0);
    let width = rows.first().map_or(Ok(0), len_of)?;
    afford::<Value>(width.saturating_mul(rows.len()))?;
    let mut columns = room_for(width)?;
    columns.resize_with(width, || Vec::with_capacity(rows.len()));
    for (y, row) in rows.into_iter().enumerate() {
        poll()?;
        let len = len_of(&row)?;
        if len != width {
            return Err(Fault::new(format!(
                "the rows must be equally long, but row 0 has length {width} and row {y} has {len}"
            ))
            .hint("`grid(text, pad: \" \").columns()` fills the short rows of a text")
            .about(&row)
            .argument(0));
        }
        columns.iter_mut().zip(row.into_items()?).for_each(|(column, item)| column.push(item));
    }
    gather(width, columns.into_iter().map(Value::from))
}

fn unique(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let set = set_of(args, runtime)?;
    gather(set.len(), set.keys().cloned())
}

fn runs(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    afford::<Value>(known_len(args)?)?;
    let (mut runs, mut run) = (Vec::new(), Vec::new());
    args.each(runtime, |_, item| {
        if !run.first().map_or(Ok(true), |first| equal(first, &item)).blame(0)? {
            runs.push(Value::from(std::mem::take(&mut run)));
        }
        run.push(item);
        Ok(())
    })?;
    runs.extend((!run.is_empty()).then(|| run.into()));
    Ok(runs.into())
}

fn tally(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    afford_distinct(args)?;
    let mut counts = Table::default();
    args.each(runtime, |_, item| {
        if let Value::Int(count) = counts.entry(item, || Value::Int(0)).blame(0)? {
            *count += 1;
        }
        Ok(())
    })?;
    Ok(Dict::new(counts, Some(Value::Int(0))).into())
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
