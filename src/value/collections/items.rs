//! The one way to go over items, which `for`, comprehensions and the library all use.
//!
//! Asking for an item may fail, as it may run a sequence's code, and always heeds the limits.

use std::rc::Rc;

use super::indexed::Lookup;
use crate::engine::number::Num;
use crate::runtime::limits::{afford, poll};
use crate::runtime::stack::deeper;
use crate::value::{Dict, Fault, Grid, List, Range, Result, Set, Value};

/// One pass over some items. It has a plain tag, which is quicker to match on than a hidden one.
#[repr(u64)]
pub enum Items {
    /// Endless if it ends at `i64::MAX`; see `Items::counting`.
    Ints(std::ops::Range<i64>),
    /// With how many there are.
    Steps(std::iter::StepBy<std::ops::Range<i64>>, usize),
    List(Rc<List>, usize),
    Tuple(Value, usize),
    /// The position is in bytes.
    Text(Value, usize),
    Set(Rc<Set>, usize),
    Dict(Rc<Dict>, usize),
    Keys(Rc<Dict>, usize),
    Values(Rc<Dict>, usize),
    /// Those of a grid of this size, with the next one.
    Points([usize; 2], [usize; 2]),
    /// The next cell's x and y.
    Grid(Rc<Grid>, usize, usize),
    /// `zip` of two, with how many more pairs there can be.
    Zipped(Box<[Items; 2]>, usize),
    /// Tuples or lists that are made one by one, with how many there are.
    Rows(Box<dyn Rows>, usize),
    /// Those that can be had by their index, with the next one's.
    Indexed(Lookup, usize, Extent),
    /// Any others that are made one by one.
    Made(Maker, Extent),
}

/// What is known of how many items there are, before any is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// A count past `usize` is `usize::MAX`.
    Exactly(usize),
    Unknown,
    /// `range` says that they are an endless range's own.
    Endless {
        range: bool,
    },
}

impl Extent {
    pub const ENDLESS: Extent = Extent::Endless { range: false };

    /// That of some of these items, or of others made from them.
    pub fn derived(self) -> Extent {
        if matches!(self, Extent::Endless { .. }) { Extent::ENDLESS } else { Extent::Unknown }
    }
}

/// A source of tuples or lists, which a pattern can take apart without their being made.
pub trait Rows {
    /// The parts of the next item.
    fn next_row(&mut self) -> Result<Option<&[Value]>>;

    /// What makes an item of its parts.
    fn maker(&self) -> fn(&[Value]) -> Value {
        Value::tuple_from
    }
}

/// Empty once it has given its last item.
pub struct Maker(Option<Box<dyn FnMut() -> Result<Option<Value>>>>);

impl Maker {
    /// Makers may be stacked on each other to any depth.
    #[inline(always)]
    fn next(&mut self) -> Result<Option<Value>> {
        let Some(make) = &mut self.0 else { return Ok(None) };
        let made = deeper(make);
        if let Ok(None) = made {
            *self = Maker(None);
        }
        made
    }
}

impl Drop for Maker {
    fn drop(&mut self) {
        deeper(|| self.0 = None);
    }
}

impl Value {
    #[inline]
    pub fn into_items(self) -> Result<Items> {
        Ok(match self {
            Value::List(list) => Items::List(list, 0),
            Value::Range(range) => Items::of_range(&range),
            Value::Set(set) => Items::Set(set, 0),
            Value::Dict(dict) => Items::Dict(dict, 0),
            Value::Grid(grid) => Items::Grid(grid, 0, 0),
            text if text.is_text() => Items::Text(text, 0),
            tuple if tuple.is_tuple() => Items::Tuple(tuple, 0),
            other => return other.as_sequence().ok_or_else(|| has_no_items(&other))?.start(),
        })
    }

    /// The items, leaving the value as it is.
    #[inline]
    pub fn items(&self) -> Result<Items> {
        self.clone().into_items()
    }

    /// All the items. Endless ones are an error.
    pub fn into_vec(self) -> Result<Vec<Value>> {
        match self {
            Value::List(list) => Ok(list.into_vec()),
            other => other.into_items()?.into_vec(),
        }
    }

    /// Whether going over it would move out items that could then be changed in place.
    pub fn owns_collections(&self) -> bool {
        let is_on_heap = |item: &Value| !item.is_inline();
        match self {
            Value::List(list) if Rc::strong_count(list) == 1 => {
                list.as_slice().wide().iter().any(is_on_heap)
            }
            Value::Dict(dict) if Rc::strong_count(dict) == 1 => dict.values().any(is_on_heap),
            _ => false,
        }
    }

    /// The same value with a sequence worked out into a list, for code that must know its length.
    pub fn stored(self) -> Result<Value> {
        Ok(if self.as_sequence().is_some() { self.into_vec()?.into() } else { self })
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
    pub const NONE: Items = Items::Ints(0..0);

    /// What `next` gives, until that is `None`.
    pub fn made(extent: Extent, next: impl FnMut() -> Result<Option<Value>> + 'static) -> Items {
        Items::Made(Maker(Some(Box::new(next))), extent)
    }

    /// The ints from `start`, if all that a run could reach fit in a word.
    #[inline(always)]
    pub fn counting(start: i64, end: Option<i64>) -> Option<Items> {
        match end {
            Some(end) => (end < i64::MAX).then_some(Items::Ints(start..end)),
            None => (start < i64::MAX / 2).then_some(Items::Ints(start..i64::MAX)),
        }
    }

    fn of_range(range: &Range) -> Items {
        let end = range.end.as_ref().map(Num::to_i64);
        if let (&Num::Small(start), None | Some(Some(_)), Num::Small(1)) =
            (&range.start, end, &range.step)
            && let Some(ints) = Items::counting(start, end.flatten())
        {
            return ints;
        }
        if let (&Num::Small(start), Some(Some(end)), Ok(step)) =
            (&range.start, end, usize::try_from(range.step.to_i64().unwrap_or(-1)))
        {
            let count = end.max(start).abs_diff(start).div_ceil(step as u64);
            return Items::Steps(
                (start..end).step_by(step),
                count.try_into().unwrap_or(usize::MAX),
            );
        }
        let extent = range.len().map_or(Extent::Endless { range: true }, |len| {
            Extent::Exactly(len.to_i64().and_then(|len| len.try_into().ok()).unwrap_or(usize::MAX))
        });
        let mut rest = range.clone();
        Items::made(extent, move || {
            let (has_more, following) = (!rest.is_empty(), &rest.start + &rest.step);
            Ok(has_more.then(|| std::mem::replace(&mut rest.start, following).into()))
        })
    }

    /// The pairs of two, as far as both go.
    pub fn zipped(sides: [Items; 2]) -> Items {
        let most = |side: &Items| side.total().unwrap_or(usize::MAX);
        let most = most(&sides[0]).min(most(&sides[1]));
        Items::Zipped(Box::new(sides), most)
    }

    /// The extent of taking an item from each in turn, until one has no more.
    pub fn shortest(sides: &[Items]) -> Extent {
        sides.iter().fold(Extent::ENDLESS, |shortest, side| match (shortest, side.extent()) {
            (Extent::Unknown, _) | (_, Extent::Unknown) => Extent::Unknown,
            (Extent::Exactly(a), Extent::Exactly(b)) => Extent::Exactly(a.min(b)),
            (_, Extent::Endless { .. }) => shortest,
            (_, exact) => exact,
        })
    }

    pub fn extent(&self) -> Extent {
        Extent::Exactly(match self {
            Items::Ints(ints) if ints.end == i64::MAX => return Extent::Endless { range: true },
            Items::Ints(ints) if ints.is_empty() => 0,
            Items::Ints(ints) => ints.end.abs_diff(ints.start).try_into().unwrap_or(usize::MAX),
            Items::List(list, _) => list.len(),
            Items::Tuple(tuple, _) => tuple.as_seq().map_or(0, |items| items.len()),
            Items::Text(text, _) => text.char_count().unwrap_or(0),
            Items::Set(set, _) => set.len(),
            Items::Dict(dict, _) | Items::Keys(dict, _) | Items::Values(dict, _) => dict.len(),
            Items::Points([width, height], _) => width * height,
            Items::Grid(grid, ..) => grid.cells().len(),
            Items::Zipped(sides, _) => return Items::shortest(&**sides),
            Items::Steps(_, count) | Items::Rows(_, count) => *count,
            Items::Made(_, extent) | Items::Indexed(.., extent) => return *extent,
        })
    }

    /// How many items there are, if that is known.
    #[inline(always)]
    pub fn total(&self) -> Option<usize> {
        match self {
            Items::List(list, _) => Some(list.len()),
            _ if let Extent::Exactly(count) = self.extent() => Some(count),
            _ => None,
        }
    }

    /// For code that will take every item: how many to make room for, or 0 if that is not known.
    pub fn must_end(&self) -> Result<usize> {
        match self.extent() {
            Extent::Exactly(count) => Ok(count),
            Extent::Unknown => Ok(0),
            Extent::Endless { range: true } => Err(Range::endless()),
            Extent::Endless { range: false } => {
                Err(Fault::new("this sequence never ends, so its items cannot all be taken")
                    .hint("stop at what you want, with `take`, `take_while` or `first`"))
            }
        }
    }

    pub fn into_vec(self) -> Result<Vec<Value>> {
        let mut all = Vec::new();
        self.append_to(&mut all)?;
        Ok(all)
    }

    pub fn append_to(mut self, all: &mut Vec<Value>) -> Result<()> {
        let more = self.must_end()?;
        if more > all.capacity() - all.len() {
            afford::<Value>(more.saturating_add(all.len()))?;
            all.reserve(more);
        }
        poll()?;
        match &self {
            Items::List(list, 0) => list.as_slice().append_to(all),
            Items::Set(set, 0) => all.extend(set.keys().cloned()),
            Items::Keys(dict, 0) => all.extend(dict.keys().cloned()),
            Items::Values(dict, 0) => all.extend(dict.values().cloned()),
            Items::Zipped(..) => {
                while let Some((first, second)) = self.pull_entry()? {
                    all.push(Value::pair(first, second));
                }
            }
            _ => {
                while let Some(item) = self.pull()? {
                    all.push(item);
                }
            }
        }
        Ok(())
    }

    /// The next item, or `None` after the last.
    #[inline(always)]
    pub fn pull(&mut self) -> Result<Option<Value>> {
        poll()?;
        let item = self.pull_at_a_glance();
        if item.is_unset() {
            std::mem::forget(item);
            return self.pull_otherwise();
        }
        Ok(Some(item))
    }

    /// The next of the usual kinds of items. For any others, and after the last, it is `Unset`.
    #[inline(always)]
    fn pull_at_a_glance(&mut self) -> Value {
        if let Items::List(list, at) = self {
            *at += 1;
            return list.pass_on(*at - 1).unwrap_or_default();
        }
        match self {
            Items::Ints(range) => range.next().map(Value::Int),
            Items::Steps(ints, _) => ints.next().map(Value::Int),
            Items::Set(set, at) => set.advance(at).map(|(item, ())| item.clone()),
            Items::Text(text, at)
                if let Some(&byte @ ..0x80) = text.as_bytes().and_then(|all| all.get(*at)) =>
            {
                *at += 1;
                Some(char::from(byte).into())
            }
            _ => None,
        }
        .unwrap_or_default()
    }

    #[inline(never)]
    fn pull_otherwise(&mut self) -> Result<Option<Value>> {
        Ok(match self {
            Items::Made(maker, _) => return maker.next(),
            Items::Indexed(lookup, at, _) => {
                *at += 1;
                lookup.at(*at - 1)?
            }
            Items::Keys(dict, at) => dict.advance(at).map(|(key, _)| key.clone()),
            Items::Values(dict, at) => {
                let value = dict.advance(at).map(|(_, value)| value.clone());
                value.inspect(|value| hand_over(dict, *at - 1, value))
            }
            Items::Points([width, height], [x, y]) => (*x < *width && *y < *height).then(|| {
                let point = Value::point(*x as i64, *y as i64);
                (*x, *y) = if *x + 1 == *width { (0, *y + 1) } else { (*x + 1, *y) };
                point
            }),
            Items::Tuple(tuple, at) => {
                *at += 1;
                tuple.item_at(*at - 1)
            }
            Items::Text(text, at) => {
                let next = text.as_str().and_then(|text| text.get(*at..)?.chars().next());
                next.inspect(|c| *at += c.len_utf8()).map(Value::from)
            }
            Items::Rows(rows, _) => {
                let make = rows.maker();
                rows.next_row()?.map(make)
            }
            _ => self.pull_entry()?.map(|(first, second)| Value::pair(first, second)),
        })
    }

    /// Passes over `count` items, and gives the next.
    pub fn pull_after(&mut self, count: usize) -> Result<Option<Value>> {
        if let Items::Indexed(_, at, _) = self {
            *at = at.saturating_add(count).min(usize::MAX - 1);
            return self.pull();
        }
        for _ in 0..count {
            let Some(skipped) = self.pull()? else { return Ok(None) };
            skipped.discard();
        }
        self.pull()
    }

    /// Whether each item is made of two values that `pull_entry` can give apart.
    #[inline(always)]
    pub fn gives_entries(&self) -> bool {
        matches!(self, Items::Dict(..) | Items::Grid(..) | Items::Zipped(..))
    }

    /// The two halves of the next item, without making it.
    #[inline(always)]
    pub fn pull_entry(&mut self) -> Result<Option<(Value, Value)>> {
        Ok(match self {
            Items::Dict(dict, at) => {
                let entry = dict.advance(at).map(|(key, value)| (key.clone(), value.clone()));
                entry.inspect(|(_, value)| hand_over(dict, *at - 1, value))
            }
            Items::Zipped(sides, left @ 1..) => {
                *left -= usize::from(*left < usize::MAX);
                poll()?;
                let mut pair = (sides[0].pull_at_a_glance(), Value::Unset);
                if pair.0.is_unset() {
                    let Some(first) = sides[0].pull_otherwise()? else { return Ok(None) };
                    pair.0.set(first);
                }
                pair.1.set(sides[1].pull_at_a_glance());
                if pair.1.is_unset() {
                    let Some(second) = sides[1].pull_otherwise()? else { return Ok(None) };
                    pair.1.set(second);
                }
                Some(pair)
            }
            Items::Grid(grid, x, y) => {
                grid.get(*x as i64, *y as i64).as_deref().cloned().map(|cell| {
                    let point = Value::point(*x as i64, *y as i64);
                    (*x, *y) = if *x + 1 == grid.width() { (0, *y + 1) } else { (*x + 1, *y) };
                    (point, cell)
                })
            }
            _ => None,
        })
    }
}

/// As with a list, a value is moved out of a dict that nothing else holds.
#[inline(always)]
fn hand_over(dict: &mut Rc<Dict>, position: usize, value: &Value) {
    if !value.is_inline()
        && let Some(own) = Rc::get_mut(dict)
    {
        own.value_at_mut(position).set(Value::None);
    }
}

impl Iterator for Items {
    type Item = Result<Value>;

    #[inline(always)]
    fn next(&mut self) -> Option<Result<Value>> {
        self.pull().transpose()
    }
}
