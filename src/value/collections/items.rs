//! Going over the items of anything that `for` takes.

use std::rc::Rc;

use crate::engine::number::Num;
use crate::runtime::limits::{afford, poll};
use crate::value::{Dict, Fault, Grid, List, Range, Result, Set, Value};

/// With a plain tag, which is quicker to match on than one hidden in a payload.
#[repr(u64)]
pub enum Items {
    Ints(std::ops::Range<i64>),
    Stepped(std::iter::StepBy<std::ops::Range<i64>>),
    /// Any other range; its start moves on.
    Range(Box<Range>),
    List(Rc<List>, usize),
    Tuple(Value, usize),
    /// The position is in bytes.
    Text(Value, usize),
    Set(Rc<Set>, usize),
    Dict(Rc<Dict>, usize),
    /// Made one by one by a library function, with how many there are.
    Made(Box<dyn Iterator<Item = Value>>, usize),
    /// Likewise, where each is a tuple or a list.
    Rows(Box<dyn Rows>, usize),
    /// `zip` of two, with how many pairs there are.
    Zipped(Box<[Items; 2]>, usize),
    /// A list from its end; the next item is the one before the position.
    Backwards(Rc<List>, usize),
    /// The next cell's x and y.
    Grid(Rc<Grid>, usize, usize),
}

/// A source of tuples or lists, which a pattern can take apart without their being made.
pub trait Rows {
    /// The parts of the next item.
    fn next_row(&mut self) -> Option<&[Value]>;

    /// What makes an item of its parts.
    fn maker(&self) -> fn(&[Value]) -> Value {
        Value::tuple_from
    }
}

impl Value {
    #[inline]
    pub fn into_items(self) -> Result<Items> {
        Ok(match self {
            Value::List(list) => Items::List(list, 0),
            Value::Range(range) => match *range {
                Range {
                    start: Num::Small(start),
                    end: Some(Num::Small(end)),
                    step: Num::Small(1),
                } => Items::Ints(start..end),
                Range {
                    start: Num::Small(start),
                    end: Some(Num::Small(end)),
                    step: Num::Small(step),
                } if let (Ok(step), Ok(_)) =
                    (usize::try_from(step), usize::try_from(end.abs_diff(start))) =>
                {
                    Items::Stepped((start..end).step_by(step))
                }
                _ => Items::Range(Box::new(Range::clone(&range))),
            },
            Value::Set(set) => Items::Set(set, 0),
            Value::Dict(dict) => Items::Dict(dict, 0),
            Value::Grid(grid) => Items::Grid(grid, 0, 0),
            text if text.is_text() => Items::Text(text, 0),
            tuple if tuple.is_tuple() => Items::Tuple(tuple, 0),
            other => return Err(has_no_items(&other)),
        })
    }

    /// The items, leaving the value as it is.
    #[inline]
    pub fn items(&self) -> Result<Items> {
        self.clone().into_items()
    }

    /// All the items. An endless range is an error.
    pub fn into_vec(self) -> Result<Vec<Value>> {
        if let Value::List(list) = self {
            return Ok(list.into_vec());
        }
        let items = self.into_items()?;
        let len = items.finite_len()?;
        afford::<Value>(len)?;
        let mut all = Vec::with_capacity(len);
        for item in items {
            poll()?;
            all.push(item);
        }
        Ok(all)
    }
}

#[cold]
fn has_no_items(value: &Value) -> Fault {
    let fault = Fault::expected("items to go over (a list, set, dict, range, text or grid)", value);
    match value {
        Value::Int(n) => fault.hint(format!("to count up to it, use the range `0..{n}`")),
        Value::Heap(_) => fault.hint("`pop()` takes a heap's least item, and `min()` looks at it"),
        Value::Record(_) => fault.hint("a record has fields, read as `r.name`"),
        _ => fault,
    }
}

impl Items {
    /// The first `count` of `items`.
    pub fn made(count: usize, items: impl Iterator<Item = Value> + 'static) -> Items {
        Items::Made(Box::new(items.take(count)), count)
    }

    /// How many items there are in all, if none has been taken yet; `None` if they never end.
    /// A count past `usize` is `usize::MAX`.
    #[inline(always)]
    pub fn total(&self) -> Option<usize> {
        if let Items::List(list, _) = self { Some(list.len()) } else { self.total_otherwise() }
    }

    fn total_otherwise(&self) -> Option<usize> {
        let clamp = |n: u64| usize::try_from(n).unwrap_or(usize::MAX);
        Some(match self {
            Items::Ints(range) if range.is_empty() => 0,
            Items::Ints(range) => clamp(range.end.abs_diff(range.start)),
            Items::Range(range) => range.len()?.to_i64().map_or(usize::MAX, |n| clamp(n as u64)),
            Items::Stepped(ints) => ints.size_hint().0,
            Items::Made(_, count)
            | Items::Rows(_, count)
            | Items::Zipped(_, count)
            | Items::Backwards(_, count) => *count,
            Items::List(list, _) => list.len(),
            Items::Tuple(tuple, _) => tuple.as_seq().map_or(0, |items| items.len()),
            Items::Text(text, _) => text.char_count().unwrap_or(0),
            Items::Set(set, _) => set.len(),
            Items::Dict(dict, _) => dict.len(),
            Items::Grid(grid, ..) => grid.cells().len(),
        })
    }

    pub fn finite_len(&self) -> Result<usize> {
        self.total().ok_or_else(Range::endless)
    }

    /// Whether each item is made of two values that `next_entry` can give apart.
    #[inline(always)]
    pub fn gives_entries(&self) -> bool {
        matches!(self, Items::Dict(..) | Items::Grid(..) | Items::Zipped(..))
    }

    /// The two halves of the next item, without making it.
    #[inline(always)]
    pub fn next_entry(&mut self) -> Option<(Value, Value)> {
        match self {
            Items::Dict(dict, at) => {
                dict.advance(at).map(|(key, value)| (key.clone(), value.clone()))
            }
            Items::Zipped(sides, _) => Some((sides[0].next()?, sides[1].next()?)),
            Items::Grid(grid, x, y) => {
                let cell = grid.get(*x as i64, *y as i64)?.clone();
                let point = Value::point(*x as i64, *y as i64);
                (*x, *y) = if *x + 1 == grid.width() { (0, *y + 1) } else { (*x + 1, *y) };
                Some((point, cell))
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn next_otherwise(&mut self) -> Option<Value> {
        match self {
            Items::Stepped(ints) => ints.next().map(Value::Int),
            Items::Made(items, _) => items.next(),
            Items::Range(range) if !range.is_empty() => {
                let following = &range.start + &range.step;
                Some(std::mem::replace(&mut range.start, following).into())
            }
            Items::Text(text, at) => {
                let c = text.as_str()?.get(*at..)?.chars().next()?;
                *at += c.len_utf8();
                Some(c.into())
            }
            Items::Rows(rows, _) => {
                let make = rows.maker();
                rows.next_row().map(make)
            }
            Items::Backwards(list, at) => {
                *at = at.checked_sub(1)?;
                list.get(*at).cloned()
            }
            _ => self.next_entry().map(|(first, second)| Value::pair(first, second)),
        }
    }
}

impl Iterator for Items {
    type Item = Value;

    #[inline(always)]
    fn next(&mut self) -> Option<Value> {
        if let Items::List(list, at) = self {
            *at += 1;
            return list.pass_on(*at - 1);
        }
        match self {
            Items::Ints(range) => range.next().map(Value::Int),
            Items::Set(set, at) => set.advance(at).map(|(item, ())| item.clone()),
            Items::Tuple(tuple, at) => {
                *at += 1;
                tuple.item_at(*at - 1)
            }
            Items::Text(text, at) if let Some(&byte @ ..0x80) = text.as_bytes()?.get(*at) => {
                *at += 1;
                Some(char::from(byte).into())
            }
            _ => self.next_otherwise(),
        }
    }
}
