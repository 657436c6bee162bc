//! The parts of a value that are stored nowhere as values: a stretch of a list or a text, a
//! character, a rectangle of a grid. They are read as copies, and replaced whole.
//!
//! A fault blames argument 0 for the collection and 1 for the index.

use std::ops::Range;

use crate::engine::number::Num;
use crate::runtime::limits::afford;
use crate::value::{Fault, Grid, List, Result, Slice, Value, unshared};

/// The position that an index names, counting a negative one from the end.
#[inline(always)]
pub fn position(index: i64, len: usize) -> Option<usize> {
    let from_start = if index < 0 { index + len as i64 } else { index };
    ((from_start as u64) < len as u64).then_some(from_start as usize)
}

/// The positions of `start..end`: negative ends count from the back, and both are clamped.
#[inline]
pub fn stretch(start: i64, end: Option<i64>, len: usize) -> Range<usize> {
    let len = len as i64;
    let clamp = |at: i64| (if at < 0 { at + len } else { at }).clamp(0, len) as usize;
    let start = clamp(start);
    start..clamp(end.unwrap_or(len)).max(start)
}

fn stretch_of(range: &crate::value::Range, len: usize) -> Result<Range<usize>> {
    let range = range.unbroken().map_err(|fault| fault.argument(1))?;
    Ok(stretch(range.start.saturated(), range.end.as_ref().map(Num::saturated), len))
}

/// Whether `key` asks a grid for more than one cell.
#[inline]
pub fn is_rectangle(key: &Value) -> bool {
    matches!(key.as_slice().map(Slice::wide), Some([Value::Range(_), _] | [_, Value::Range(_)]))
}

/// The columns and the rows of a rectangle.
fn rectangle(grid: &Grid, key: &Value) -> Result<[Range<usize>; 2]> {
    let Some([Value::Range(xs), Value::Range(ys)]) = key.stored_items() else {
        return Err(Fault::expected(
            "two ranges for a part of a grid, or two ints for a cell",
            key,
        )
        .hint("one column or row is a range too: `g[x..=x, 0..]`")
        .argument(1));
    };
    Ok([stretch_of(xs, grid.width())?, stretch_of(ys, grid.height())?])
}

pub fn grid_part(grid: &Grid, key: &Value) -> Result<Value> {
    let [xs, ys] = rectangle(grid, key)?;
    afford::<Value>(xs.len() * ys.len())?;
    let mut cells = Vec::with_capacity(xs.len() * ys.len());
    ys.clone().for_each(|y| grid.row(y).part(xs.clone()).append_to(&mut cells));
    Ok(Grid::new(xs.len(), ys.len(), cells).into())
}

/// Whether `base[key]` is such a part.
#[inline]
pub fn is_part(base: &Value, key: &Value) -> bool {
    match base {
        Value::List(_) => matches!(key, Value::Range(_)),
        Value::Grid(_) => is_rectangle(key),
        _ => base.is_text(),
    }
}

/// `base[key] = new` for a part. `missing` gives the error for a character that is not there.
pub fn replace(
    base: &mut Value,
    key: &Value,
    new: Value,
    missing: impl FnOnce(&Value) -> Fault,
) -> Result<()> {
    match (&mut *base, key) {
        (Value::List(list), Value::Range(range)) => {
            let place = stretch_of(range, list.len())?;
            let items = match new {
                Value::List(items) => items,
                other => List::from(other.into_vec()?).into(),
            };
            afford::<Value>(items.len())?;
            unshared(list).splice(place, items.as_slice());
        }
        (Value::Grid(grid), _) => {
            let [xs, ys] = rectangle(grid, key)?;
            let Value::Grid(part) = &new else {
                return Err(Fault::expected("a grid to put into this part of a grid", &new)
                    .hint(format!("`filled({}, {}, cell)` makes one", xs.len(), ys.len())));
            };
            if (part.width(), part.height()) != (xs.len(), ys.len()) {
                return Err(Fault::new(format!(
                    "this part is {} wide and {} high, but the grid for it is {} by {}",
                    xs.len(),
                    ys.len(),
                    part.width(),
                    part.height()
                )));
            }
            let (width, cells) = (grid.width(), unshared(grid).cells_mut());
            for (row, y) in ys.enumerate() {
                cells.splice(y * width + xs.start..y * width + xs.end, part.row(row));
            }
        }
        (text, _) => {
            let len = text.char_count().unwrap_or(0);
            let place = match key {
                Value::Range(range) => stretch_of(range, len)?,
                &Value::Int(index) if let Some(at) = position(index, len) => at..at + 1,
                _ => return Err(missing(text)),
            };
            let wrong = || Fault::expected("a text to put into a text", &new);
            let with = new.as_str().ok_or_else(|| wrong().hint("`str(x)` makes a text of it"))?;
            afford::<u8>(with.len())?;
            *text = text.take().replaced(place, with);
        }
    }
    Ok(())
}
