//! The same items, laid out another way.

use super::known_len;
use crate::engine::number::Num;
use crate::library::framework::args::Blamed;
use crate::library::framework::gather::{gather, listed, room_for};
use crate::library::framework::sequences::{sequence_of, unless_lazy};
use crate::library::{Args, Builtin, Intrinsic};
use crate::runtime::limits::{afford, poll};
use crate::value::arithmetic::add;
use crate::value::{Extent, Fault, Items, Result, Rows, Runtime, Value, unshared};

pub static BUILTINS: &[Builtin] = &[
    Builtin::plain("reversed(items)", reversed)
        .one_by_one(backwards)
        .doc("The items from last to first. A text gives a text.")
        .example(r#"[(1..4).reversed(), "abc".reversed()]"#, r#"[[3, 2, 1], "cba"]"#),
    Builtin::adapting("enumerate(items)", enumerate)
        .one_by_one(|args, _| unless_lazy(args, numbered))
        .intrinsic(Intrinsic::Enumerate)
        .doc("`(index, item)` for each item, counting from 0.")
        .example(r#""ab".enumerate()"#, r#"[(0, "a"), (1, "b")]"#),
    Builtin::plain("zip(a, b, …)", |args| {
        if are_lazy(args) { sequence_of(args, zip) } else { listed(zip(args)?) }
    })
    .one_by_one(|args, _| if are_lazy(args) { Ok(None) } else { zip(args).map(Some) })
    .doc("A tuple of the first items, one of the second, and so on, until the shortest ends.")
    .example(r#"zip(1.., "ab")"#, r#"[(1, "a"), (2, "b")]"#),
    Builtin::plain("transpose(rows)", transpose)
        .doc("The columns of rows that are equally long, as lists.")
        .example("[[1, 2, 3], [4, 5, 6]].transpose()", "[[1, 4], [2, 5], [3, 6]]"),
    Builtin::plain("roll(items, n)", roll)
        .doc(
            "The items moved `n` places to the right, with those that fall off coming round to \
            the front. A negative `n` moves them left. A text gives a text.",
        )
        .example(r#"[[1, 2, 3].roll(1), "abc".roll(-1)]"#, r#"[[3, 1, 2], "bca"]"#),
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

fn backwards(args: &mut Args, _: &mut dyn Runtime) -> Result<Option<Items>> {
    Ok(match &args[0] {
        Value::List(list) => {
            let (mut list, len) = (list.clone(), list.len());
            Some(Items::counted(len, (0..len).rev().map_while(move |at| list.pass_on(at))))
        }
        range @ Value::Range(_) if let ref all @ Items::Ints(ref ints) = range.items()? => {
            Some(Items::counted(all.must_end().blame(0)?, ints.clone().rev().map(Value::Int)))
        }
        _ => None,
    })
}

fn enumerate(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    if args[0].is_lazy() {
        return sequence_of(args, |args| {
            let (mut items, mut indices) = (args.items(0)?, (0..).map(Value::Int));
            Ok(Items::made(items.extent().derived(), move || {
                Ok(indices.next().zip(items.pull()?).map(|(index, item)| Value::pair(index, item)))
            }))
        });
    }
    let mut pairs = room_for(known_len(args)?)?;
    args.each(runtime, |_, item| {
        pairs.push(Value::pair(pairs.len().into(), item));
        Ok(())
    })?;
    Ok(pairs.into())
}

fn numbered(args: &mut Args) -> Result<Items> {
    Ok(Items::zipped([Items::Ints(0..i64::MAX), args.items(0)?]))
}

fn are_lazy(args: &Args) -> bool {
    args.0.iter().all(Value::is_lazy)
}

/// `zip` of more than two.
struct Abreast {
    sides: Vec<Items>,
    row: Vec<Value>,
    /// How many more rows there can be.
    left: usize,
}

impl Rows for Abreast {
    fn next_row(&mut self) -> Result<Option<&[Value]>> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        for (part, side) in self.row.iter_mut().zip(&mut self.sides) {
            let Some(item) = side.pull()? else { return Ok(None) };
            part.set(item);
        }
        Ok(Some(&self.row))
    }
}

fn zip(args: &mut Args) -> Result<Items> {
    let is_nested = args.0.iter().any(|side| side.as_sequence().is_some());
    let sides: Vec<Items> = (0..args.0.len()).map(|at| args.items(at)).collect::<Result<_>>()?;
    let extent = Items::shortest(&sides);
    let sides = match <[Items; 2]>::try_from(sides) {
        Ok(two) if !is_nested => return Ok(Items::zipped(two)),
        Ok(two) => two.into(),
        Err(more) => more,
    };
    let left = sides.iter().filter_map(Items::total).min().unwrap_or(usize::MAX);
    let mut rows = Abreast { row: vec![Value::Unset; sides.len()], sides, left };
    Ok(match extent {
        Extent::Exactly(count) if !is_nested => Items::Rows(Box::new(rows), count),
        _ => Items::made(extent, move || Ok(rows.next_row()?.map(Value::tuple_from))),
    })
}

fn transpose(args: &mut Args) -> Result<Value> {
    let rows = args.vec(0)?.into_iter().map(Value::stored).collect::<Result<Vec<_>>>().blame(0)?;
    let len_of = |row: &Value| row.items().and_then(|items| items.must_end()).blame(0);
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
        for (column, item) in columns.iter_mut().zip(row.into_items()?) {
            column.push(item?);
        }
    }
    gather(width, columns.into_iter().map(Value::from))
}

fn roll(args: &mut Args) -> Result<Value> {
    let n = args.whole(1)?;
    let places = |len: usize| n.div_mod(&Num::from(len.max(1) as i64)).1.saturated() as usize;
    if let Some(len) = args[0].char_count() {
        let (text, cut) = (&args[0], len - places(len));
        return add(text.substring(cut..len), text.substring(0..cut));
    }
    let mut list = args.take(0);
    if !matches!(list, Value::List(_)) {
        list = list.into_vec().blame(0)?.into();
    }
    if let Value::List(items) = &mut list {
        let places = places(items.len());
        unshared(items).roll(places);
    }
    Ok(list)
}
