//! The same items, laid out another way.

use std::rc::Rc;

use super::as_list;
use crate::engine::number::Num;
use crate::library::framework::{
    Blamed, Builtin, Gives, Intrinsic, Iterable, Iterated, LIST, LIST_OR_LAZY, Produced, TEXT,
    Variadic, Whole, builtin, gather, room_for,
};
use crate::runtime::limits::{afford, poll};
use crate::value::arithmetic::add;
use crate::value::{Extent, Fault, Items, Result, Rows, Value, unshared};

pub static BUILTINS: &[Builtin] = &[
    builtin!("reversed(items)", reversed)
        .doc("The items from last to first. For a text, it returns a text.")
        .example(r#"[(1..4).reversed(), "abc".reversed()]"#, r#"[[3, 2, 1], "cba"]"#),
    builtin!("enumerate(items)", enumerate)
        .intrinsic(Intrinsic::Enumerate)
        .doc("`(index, item)` for each item, counting from 0.")
        .example(r#""ab".enumerate()"#, r#"[(0, "a"), (1, "b")]"#),
    builtin!("zip(a, b, …)", zip)
        .doc("A tuple of the first items, one of the second, and so on, until the shortest ends.")
        .example(r#"zip(1.., "ab")"#, r#"[(1, "a"), (2, "b")]"#),
    builtin!("transpose(rows)", transpose)
        .doc("The columns of rows that are equally long, as lists.")
        .example("[[1, 2, 3], [4, 5, 6]].transpose()", "[[1, 4], [2, 5], [3, 6]]"),
    builtin!("roll(items, n)", roll)
        .doc(
            "The items moved `n` places to the right, with those that fall off coming round to \
             the front. A negative `n` moves them left. For a text, it returns a text.",
        )
        .example(r#"[[1, 2, 3].roll(1), "abc".roll(-1)]"#, r#"[[3, 1, 2], "bca"]"#),
];

fn reversed(mut items: Iterable, how: Iterated) -> Result<Produced<{ LIST | TEXT }>> {
    if let Some(text) = items.value.as_str() {
        afford::<u8>(text.len())?;
        let ascii = text.is_ascii().then(|| String::from_utf8(text.bytes().rev().collect()).ok());
        return Ok(Produced::Value(
            ascii.flatten().unwrap_or_else(|| text.chars().rev().collect()).into(),
        ));
    }
    // The items of a list that nothing else holds are moved, to be changed in place.
    let is_own = matches!(items.value, Value::List(list) if Rc::strong_count(list) == 1);
    if how.0 && !is_own && !items.value.is_lazy() {
        let all = items.read(Value::items)?;
        if let Items::Ints(ints) = &all {
            let ints = ints.clone();
            let at = move |index| Ok(ints.clone().nth_back(index).map(Value::Int));
            return Ok(Produced::Items(Items::indexed(all.extent(), at)));
        }
        if let (true, Some(len)) = (all.is_indexed(), all.settled_len()) {
            let at = move |index| if index < len { all.at(len - 1 - index) } else { Ok(None) };
            return Ok(Produced::Items(Items::indexed(Extent::Exactly(len), at)));
        }
    }
    let mut all = items.vec()?;
    all.reverse();
    Ok(Produced::Value(all.into()))
}

fn enumerate(mut items: Iterable) -> Result<Produced<LIST_OR_LAZY>> {
    const INDICES: Items = Items::Ints(0..i64::MAX);
    if items.value.is_lazy() {
        return items.adapted(|items| rows_of(vec![INDICES, items], true));
    }
    Ok(Produced::Items(Items::zipped([INDICES, items.items()?])))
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

fn zip(Variadic(mut sides): Variadic<Iterable>) -> Result<Produced<LIST_OR_LAZY>> {
    let is_nested = sides.iter().any(|side| side.value.as_sequence().is_some());
    if !sides.iter().all(|side| side.value.is_lazy()) {
        if let ([a, b], false) = (&mut sides[..], is_nested) {
            return Ok(Produced::Items(Items::zipped([a.items()?, b.items()?])));
        }
        let sides = sides.iter_mut().map(Iterable::items).collect::<Result<_>>()?;
        return Ok(Produced::Items(rows_of(sides, is_nested)));
    }
    let sides: Vec<Value> = sides.iter_mut().map(|side| side.value.take()).collect();
    Ok(Produced::Value(Value::sequence(move || {
        Ok(rows_of(sides.iter().map(Value::items).collect::<Result<_>>()?, is_nested))
    })))
}

/// Sequences may be nested to any depth, so rows of one must go through `Items::made`.
fn rows_of(sides: Vec<Items>, is_nested: bool) -> Items {
    let extent = Items::shortest(&sides);
    let sides = match <[Items; 2]>::try_from(sides) {
        Ok(two) if !is_nested => return Items::zipped(two),
        Ok(two) => two.into(),
        Err(more) => more,
    };
    let left = sides.iter().filter_map(Items::total).min().unwrap_or(usize::MAX);
    let mut rows = Abreast { row: vec![Value::Unset; sides.len()], sides, left };
    match extent {
        Extent::Exactly(count) if !is_nested => Items::Rows(Box::new(rows), count),
        _ => Items::made(extent, move || Ok(rows.next_row()?.map(Value::tuple_from))),
    }
}

fn transpose(mut rows: Iterable) -> Result<Vec<Value>> {
    let slot = rows.slot;
    let rows =
        rows.vec()?.into_iter().map(Value::stored).collect::<Result<Vec<_>>>().blame(slot)?;
    let len_of = |row: &Value| row.items().and_then(|items| items.must_end()).blame(slot);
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
            .argument(slot));
        }
        for (column, item) in columns.iter_mut().zip(row.into_items()?) {
            column.push(item?);
        }
    }
    gather(width, columns.into_iter().map(Value::from))
}

fn roll(mut items: Iterable, Whole(n): Whole) -> Result<Gives<{ LIST | TEXT }>> {
    let places = |len: usize| n.div_mod(&Num::from(len.max(1) as i64)).1.saturated() as usize;
    if let Some(len) = items.value.char_count() {
        let (text, cut) = (items.value, len - places(len));
        return add(text.substring(cut..len), text.substring(0..cut)).map(Gives);
    }
    let mut list = as_list(&mut items)?;
    if let Value::List(items) = &mut list {
        let places = places(items.len());
        unshared(items).roll(places);
    }
    Ok(Gives(list))
}
