//! Looking inside a value: indices, keys, slices, fields and `in`.
//!
//! A fault blames argument 0 for the collection and 1 for the index.

use std::rc::Rc;

use crate::engine::number::Num;
use crate::value::parts::{self, position, stretch};
use crate::value::{
    Borrowed, Dict, Fault, FieldName, Grid, List, Range, Result, Slice, Value, equal, unknown,
    unshared,
};

/// How many items a collection has, unless it is a range or no collection.
#[inline(always)]
pub fn stored_len(value: &Value) -> Option<usize> {
    Some(match value {
        Value::List(list) => list.len(),
        Value::Set(set) => set.len(),
        Value::Dict(dict) => dict.len(),
        Value::Heap(heap) => heap.len(),
        Value::Grid(grid) => grid.cells().len(),
        _ => return value.char_count().or_else(|| Some(value.as_seq()?.len())),
    })
}

/// `base[key]`, unless that is a slice or a fault, or takes more than looking it up.
#[inline(always)]
pub fn item<'a>(base: &'a Value, key: &Value) -> Option<Borrowed<'a>> {
    #[inline(never)]
    #[expect(clippy::needless_pass_by_value, reason = "so that they stay in registers")]
    fn otherwise<'a>(base: Borrowed<'a>, key: Borrowed) -> Option<Borrowed<'a>> {
        base.inside(|base| {
            if let Value::Dict(dict) = base {
                return dict.lookup(&key).ok()?.map(Value::borrowed);
            }
            let Value::Int(index) = *key else { return None };
            let at = match usize::try_from(index) {
                Ok(at) => at,
                Err(_) => position(index, stored_len(base)?)?,
            };
            match base {
                _ if base.is_text() => base.char_at(at).map(Borrowed::inline),
                _ if base.is_inline() => base.item_at(at).map(Borrowed::inline),
                _ => base.as_slice()?.get(at),
            }
        })
    }
    item_at_a_glance(base, key).or_else(|| otherwise(base.borrowed(), key.borrowed()))
}

/// The same for a list, a grid or a text, if it needs no call.
#[inline(always)]
pub fn item_at_a_glance<'a>(base: &'a Value, key: &Value) -> Option<Borrowed<'a>> {
    match key {
        &Value::Int(index) if base.is_text() => {
            base.ascii_at(index.try_into().ok()?).map(Borrowed::inline)
        }
        _ => listed_item(base, key),
    }
}

/// The same for a list or a grid.
#[inline(always)]
pub fn listed_item<'a>(base: &'a Value, key: &Value) -> Option<Borrowed<'a>> {
    match (base, key) {
        (Value::List(list), &Value::Int(index)) => list.own_item(index.try_into().ok()?),
        (Value::Grid(grid), Value::Point(at)) => grid.cells().own_item(grid.index(at.x(), at.y())?),
        _ => None,
    }
}

/// The list that holds an item or a cell, and its index there, if nothing else holds the collection.
#[inline(always)]
pub fn unshared_slot<'a>(base: &'a mut Value, key: &Value) -> Option<(&'a mut List, usize)> {
    match (base, key) {
        (Value::List(list), &Value::Int(index)) => {
            let at = if index < 0 { index + list.len() as i64 } else { index };
            Some((Rc::get_mut(list)?, at.try_into().ok()?))
        }
        (Value::Grid(grid), Value::Point(point)) => {
            let at = grid.index(point.x(), point.y())?;
            Some((Rc::get_mut(grid)?.cells_mut(), at))
        }
        _ => None,
    }
}

/// `base[key]` as a place to change, if nothing else holds the collection. A tuple's item must not
/// be given another kind of value.
#[inline]
pub fn unshared_item<'a>(base: &'a mut Value, key: &Value) -> Option<&'a mut Value> {
    match (base, key) {
        (Value::Dict(dict), _) => {
            let position = dict.position(key).ok()??;
            Some(Rc::get_mut(dict)?.value_at_mut(position))
        }
        (tuple @ (Value::Pair(_) | Value::Tuple(_)), &Value::Int(index)) => {
            let items = tuple.unshared_tuple()?;
            items.get_mut(position(index, items.len())?)
        }
        (base, _) => unshared_slot(base, key).and_then(|(list, at)| list.place(at)),
    }
}

#[inline(always)]
pub fn unshared_field(base: &mut Value, name: FieldName) -> Option<&mut Value> {
    if let Value::Record(record) = base { Rc::get_mut(record)?.get_mut(name) } else { None }
}

/// `base[key]`
#[inline]
pub fn index(base: &Value, key: &Value) -> Result<Value> {
    known_index(base, key).or_else(|fault| unknown::index(base, key).unwrap_or(Err(fault)))
}

#[inline]
fn known_index(base: &Value, key: &Value) -> Result<Value> {
    if let Some(item) = item(base, key) {
        return Ok(item.clone());
    }
    let found = match (base, key) {
        (Value::Dict(_), _) => get(base, key)?,
        (Value::Grid(grid), _) if parts::is_rectangle(key) => return parts::grid_part(grid, key),
        (Value::Object(_), Value::Int(..0)) if base.is_lazy() => {
            return Err(Fault::new("a sequence has no back to count from")
                .hint("`.last()` gives its last item, and `.list()` all of them")
                .argument(1));
        }
        (_, Value::Range(range)) => {
            let range = range.unbroken().map_err(|fault| fault.argument(1))?;
            return slice(
                base.clone(),
                range.start.saturated(),
                range.end.as_ref().map(Num::saturated),
                false,
            );
        }
        (Value::Range(range), _) if let Some(back) = key.as_whole().filter(Num::is_negative) => {
            range.nth(&(&range.len().ok_or_else(Range::endless)? + &back)).map(Value::from)
        }
        (_, &Value::Int(back)) if back < 0 && !matches!(base, Value::Grid(_)) => {
            get(base, &Value::Int(back + stored_len(base).unwrap_or(0) as i64))?
        }
        _ => get(base, key)?,
    };
    found.ok_or_else(|| missing(base, key))
}

/// What `get` finds: nothing for a negative index, and a dict's default for a missing key.
#[inline(always)]
pub fn get(base: &Value, key: &Value) -> Result<Option<Value>> {
    match (base, key) {
        (Value::Grid(grid), Value::Point(point)) => {
            Ok(grid.get(point.x(), point.y()).as_deref().cloned())
        }
        (Value::Dict(dict), _) => Ok(dict.lookup(key).map_err(|fault| fault.argument(1))?.cloned()),
        _ => get_otherwise(base, key),
    }
}

fn get_otherwise(base: &Value, key: &Value) -> Result<Option<Value>> {
    match base {
        Value::Grid(grid) => {
            Ok(cell_index(grid, key)?.and_then(|at| grid.cells().item(at)).as_deref().cloned())
        }
        Value::Range(range) => {
            let at = key.as_whole().ok_or_else(|| not_an_index(key))?;
            Ok(range.nth(&at).map(Value::from))
        }
        _ if base.is_text() => Ok(base.char_at(plain_index(key)?)),
        _ if let Some(sequence) = base.as_sequence() => match key.as_whole() {
            Some(index) if index.is_negative() => Ok(None),
            _ => sequence.start()?.pull_after(plain_index(key)?),
        },
        _ if base.is_tuple() || matches!(base, Value::List(_)) => {
            Ok(base.item_at(plain_index(key)?))
        }
        _ => Err(not_indexable(base)),
    }
}

/// An index that is negative or too large is past the end of anything.
#[inline]
fn plain_index(key: &Value) -> Result<usize> {
    match key {
        Value::Int(n) => Ok(usize::try_from(*n).unwrap_or(usize::MAX)),
        Value::Big(_) => Ok(usize::MAX),
        _ => Err(not_an_index(key)),
    }
}

/// Where a point is among a grid's cells, if it is inside.
#[inline]
pub fn cell_index(grid: &Grid, point: &Value) -> Result<Option<usize>> {
    if let Some((x, y)) = point.as_xy() {
        return Ok(grid.index(x, y));
    }
    match point.as_seq().as_deref() {
        Some([x, y]) if x.as_whole().is_some() && y.as_whole().is_some() => Ok(None),
        _ => Err(Fault::expected("a point of two ints to find a grid's cell", point)
            .hint("write `g[x, y]`; `g.rows()` gives the rows")
            .argument(1)),
    }
}

/// `base[key]` as a place to change, in a list, dict or grid.
#[inline(always)]
pub fn index_mut<'a>(base: &'a mut Value, key: &Value) -> Result<&'a mut Value> {
    match base {
        Value::Dict(dict) => value_mut(unshared(dict), key),
        _ => slot_mut(base, key).map(|(list, at)| &mut list[at]),
    }
}

/// The list that holds `base[key]`, ready to change, and its index there.
#[inline(always)]
fn slot_mut<'a>(base: &'a mut Value, key: &Value) -> Result<(&'a mut List, usize)> {
    let at = match (&*base, key) {
        (Value::List(list), Value::Int(n)) => position(*n, list.len()),
        (Value::List(_), Value::Big(_)) => None,
        (Value::List(_), _) => return Err(not_an_index(key)),
        (Value::Grid(grid), _) => cell_index(grid, key)?,
        _ => return Err(unchangeable(base)),
    };
    let Some(at) = at else { return Err(missing(base, key)) };
    match base {
        Value::List(list) => Ok((unshared(list), at)),
        Value::Grid(grid) => Ok((unshared(grid).cells_mut(), at)),
        _ => Err(unchangeable(base)),
    }
}

/// `base[key] = new`, for a part, or an item of a list or a grid.
pub fn replace(base: &mut Value, key: &Value, new: Value) -> Result<()> {
    if !parts::is_part(base, key) {
        return slot_mut(base, key).map(|(list, at)| list.set(at, new));
    }
    parts::replace(base, key, new, |text| {
        plain_index(key).err().unwrap_or_else(|| missing(text, key))
    })
}

/// `dict[key]` as a place to change.
#[inline(always)]
fn value_mut<'a>(dict: &'a mut Dict, key: &Value) -> Result<&'a mut Value> {
    dict.lookup_mut(key).map_err(|fault| fault.argument(1))?.ok_or_else(|| missing_key(key))
}

/// `base[start..end]`: negative ends count from the back, and both are clamped. A slice that
/// `is_fleeting` is let go of before anything is changed.
#[inline(always)]
pub fn slice(base: Value, start: i64, end: Option<i64>, is_fleeting: bool) -> Result<Value> {
    let Value::List(list) = base else { return slice_otherwise(base, start, end) };
    let range = stretch(start, end, list.len());
    Ok(list.slice(range, is_fleeting))
}

fn slice_otherwise(base: Value, start: i64, end: Option<i64>) -> Result<Value> {
    let len = base.char_count().or_else(|| Some(base.as_seq()?.len()));
    let len = len.ok_or_else(|| {
        let fault = Fault::expected("a text, list or tuple to slice", &base).argument(0);
        match base {
            Value::Grid(_) => fault.hint("a part of a grid takes two ranges: `g[x0..x1, y0..y1]`"),
            Value::Object(_) if base.is_lazy() => fault.hint("write `.drop(a).take(n)`"),
            _ => fault,
        }
    })?;
    let range = stretch(start, end, len);
    let sliced = match base.as_seq() {
        Some(items) => Value::tuple_from(&items[range]),
        None => base.substring(range),
    };
    base.discard();
    Ok(sliced)
}

/// `base.name`
pub fn field(base: &Value, name: FieldName) -> Result<Value> {
    let otherwise = || unknown::field(base, name).unwrap_or_else(|| Err(no_field(base, name)));
    known_field(base, name).map_or_else(otherwise, Ok)
}

/// A record's field, or a point's coordinate.
#[inline]
pub fn known_field(base: &Value, name: FieldName) -> Option<Value> {
    match base {
        Value::Record(record) => record.get(name).cloned(),
        _ => coordinate(base, name).and_then(|axis| Some(base.as_seq()?[axis].clone())),
    }
}

/// The index of the coordinate that a field names, if `base` is a point that has it.
pub fn coordinate(base: &Value, name: FieldName) -> Option<usize> {
    let items = base.as_seq().filter(|items| items.iter().all(Value::may_be_number))?;
    name.axis().filter(|&axis| axis < items.len())
}

/// `item in collection`
#[inline(always)]
pub fn contains(collection: &Value, item: &Value) -> Result<bool> {
    match collection {
        Value::Set(set) => set.contains(item),
        Value::Dict(dict) => dict.contains(item),
        Value::Grid(grid) if let Value::Point(point) = item => {
            Ok(grid.index(point.x(), point.y()).is_some())
        }
        _ => contains_otherwise(collection, item),
    }
}

#[inline(never)]
fn contains_otherwise(collection: &Value, item: &Value) -> Result<bool> {
    if item.is_unknown() {
        return Err(unknown::refused(item));
    }
    match collection {
        Value::Grid(grid) => match cell_index(grid, item) {
            Ok(at) => Ok(at.is_some()),
            Err(fault) => Err(fault.whole().hint(
                "`in` asks whether a point is inside a grid; `g.find(cell)` looks for a cell",
            )),
        },
        Value::Range(range) => Ok(item.as_number().is_some_and(|n| range.contains(&n))),
        _ if let Some(text) = collection.as_str() => match item.as_str() {
            Some(part) if let [byte] = *part.as_bytes() => Ok(match text.len() {
                ..16 => text.bytes().any(|other| other == byte),
                _ => memchr::memchr(byte, text.as_bytes()).is_some(),
            }),
            Some(part) => Ok(text.contains(part)),
            None => Ok(false),
        },
        _ if let Some(sequence) = collection.as_sequence() => {
            for candidate in sequence.start()? {
                if equal(&candidate?, item)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
        _ => collection.with_slice(|items| is_among(items, item)).ok_or_else(|| {
            Fault::expected("a list, set, dict, range, text or grid after `in`", collection)
                .argument(1)
        })?,
    }
}

#[inline]
fn is_among(items: Slice, item: &Value) -> Result<bool> {
    if let Some(found) = items.position_of(item) {
        return Ok(found.is_some());
    }
    for candidate in items.iter() {
        if equal(&candidate, item)? {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cold]
pub fn not_an_index(key: &Value) -> Fault {
    let fault = Fault::expected("an int as the index", key).argument(1);
    match key {
        Value::Rat(_) => fault.hint("`/` is exact; `//` divides and rounds down"),
        Value::True | Value::False => fault.hint("`int(…)` makes 1 or 0 of a bool"),
        Value::Point(_) => fault.hint("a point finds a cell in a grid: `grid(rows)` makes one"),
        _ => fault,
    }
}

#[cold]
fn not_indexable(base: &Value) -> Fault {
    let fault = Fault::expected("a list, tuple, text, dict or grid to index", base).argument(0);
    match base {
        Value::Set(_) => {
            fault.hint("a set has no indices: try `x in s`, `s.first()` or `s.list()`")
        }
        Value::Record(_) => fault.hint("a record's fields are read as `r.name`"),
        Value::Function(_) => fault.hint("a function is called with round brackets: `f(x)`"),
        _ => fault,
    }
}

#[cold]
fn unchangeable(base: &Value) -> Fault {
    match base {
        _ if base.is_lazy() || matches!(base, Value::Range(_)) => {
            Fault::new(format!("the items of {} cannot be changed", base.a_kind()))
                .hint("`list(…)` gives a list that can")
                .argument(0)
        }
        _ => not_indexable(base),
    }
}

#[cold]
fn missing_key(key: &Value) -> Fault {
    Fault::new(format!("the dict has no key {key:?}"))
        .hint(
            "`d.get(key)` gives none instead, and `dict(default: 0)` makes a dict that reads as 0",
        )
        .about(key)
        .argument(1)
}

#[cold]
fn missing(base: &Value, key: &Value) -> Fault {
    let message = match base {
        Value::Dict(_) => return missing_key(key),
        Value::Grid(grid) => {
            format!(
                "{key:?} is outside this grid, which is {} wide and {} high",
                grid.width(),
                grid.height()
            )
        }
        Value::Range(_) => format!("there is no index {key:?} in the range {base:?}"),
        Value::Object(_) => format!("there is no index {key:?} in this sequence"),
        _ => {
            let len = stored_len(base).unwrap_or(0);
            format!("there is no index {key:?} in this {} of length {len}", base.kind())
        }
    };
    Fault::new(message).hint("`.get(…)` gives none instead").about(base).argument(1)
}

#[cold]
pub fn no_field(base: &Value, name: FieldName) -> Fault {
    let name = name.as_str();
    match base {
        Value::Record(record) => {
            let names: Vec<&str> = record.fields().map(|(name, _)| name.as_str()).collect();
            Fault::new(format!("this record has no field `{name}`"))
                .hint(format!("its fields are {}", names.join(", ")))
        }
        Value::None => Fault::new(format!("this is none, so it has no field `{name}`"))
            .hint(format!("`?.{name}` gives none instead, and `??` a value to use in its place"))
            .about(base),
        Value::Dict(_) => Fault::new(format!("a dict has no field `{name}`"))
            .hint(format!("a key is read as `d[\"{name}\"]`")),
        _ => Fault::new(format!("{} has no field `{name}`", base.describe())).hint(
            "records have fields, and a point has x, y, z and w as far as its dimension goes",
        ),
    }
}
