//! Telling quickly that a state is none of those kept before, however large it is.

use std::cell::RefCell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::engine::cycle;
use crate::value::access::stored_len;
use crate::value::{Borrowed, Fault, FieldName, Result, Value, equal};

/// How far into a state a difference is followed.
const DEEPEST: usize = 8;

/// With `IS_EXACT`, a state repeats only if it would also behave the same, which a list and its
/// tuple do not.
#[derive(Clone)]
pub struct State<const IS_EXACT: bool> {
    pub value: Value,
    /// The way to where it last differed from another. A step changes little of a large state, so
    /// the next one nearly always differs there too.
    differed_at: RefCell<Vec<Way>>,
}

#[derive(Clone)]
enum Way {
    Position(usize),
    Field(FieldName),
    Key(Value),
}

type Two<'v> = (Borrowed<'v>, Borrowed<'v>);

impl Way {
    fn part_of<'v>(&self, whole: &'v Value) -> Option<Borrowed<'v>> {
        match (self, whole) {
            (Way::Position(at), Value::Grid(grid)) => grid.cells().item(*at),
            (Way::Position(at), _) => whole.as_slice()?.get(*at),
            (Way::Field(name), Value::Record(record)) => record.get(*name).map(Value::borrowed),
            (Way::Key(key), Value::Dict(dict)) => dict.get(key).ok()?.map(Value::borrowed),
            (Way::Key(key), Value::Set(set)) => {
                Some(Borrowed::inline(set.contains(key).ok()?.into()))
            }
            _ => None,
        }
    }

    fn parts_of<'v>(&self, (a, b): &Two<'v>) -> Option<Two<'v>> {
        a.inside(|a| self.part_of(a)).zip(b.inside(|b| self.part_of(b)))
    }

    /// The first way into `a` at which `b` has something else.
    fn to_difference(a: &Value, b: &Value) -> Option<Way> {
        let differs = |way: &Way| {
            way.part_of(a).zip(way.part_of(b)).is_some_and(|(a, b)| are_unequal(&a, &b))
        };
        match a {
            Value::Grid(grid) => (0..grid.cells().len()).map(Way::Position).find(differs),
            Value::Record(record) => {
                record.fields().map(|(name, _)| Way::Field(name)).find(differs)
            }
            Value::Dict(dict) => dict.keys().cloned().map(Way::Key).find(differs),
            Value::Set(set) => set.keys().cloned().map(Way::Key).find(differs),
            _ => (0..a.as_slice()?.len()).map(Way::Position).find(differs),
        }
    }
}

/// A hash of what lies near the ends of a value, down to `depth`. Its cost has a bound.
#[inline]
fn sketch(value: &Value, depth: u8) -> u64 {
    const END: usize = 64;
    let mixed =
        |so_far: u64, part: &Value| FxBuildHasher.hash_one((so_far, sketch(part, depth - 1)));
    match value {
        Value::Int(n) => *n as u64,
        Value::Big(n) => FxBuildHasher.hash_one(n.as_sign_words().1.first()),
        _ if let Some(text) = value.as_bytes() => {
            let (start, rest) = text.split_at(text.len().min(END));
            FxBuildHasher.hash_one((start, &rest[rest.len().saturating_sub(END)..], rest.len()))
        }
        _ if depth == 0 => 0,
        // Equal records may have their fields in different orders.
        Value::Record(record) => {
            record.fields().fold(0, |sum: u64, (_, field)| sum.wrapping_add(mixed(0, field)))
        }
        _ => value
            .with_slice(|items| {
                let ends = items.iter().take(4).chain(items.iter().skip(4).rev().take(4));
                ends.fold(items.len() as u64, |so_far, item| mixed(so_far, &item))
            })
            .unwrap_or_else(|| stored_len(value).unwrap_or(0) as u64),
    }
}

fn are_unequal(a: &Value, b: &Value) -> bool {
    matches!(equal(a, b), Ok(false))
}

impl<const IS_EXACT: bool> From<Value> for State<IS_EXACT> {
    #[inline]
    fn from(value: Value) -> Self {
        State { value, differed_at: RefCell::default() }
    }
}

impl<const IS_EXACT: bool> cycle::State for State<IS_EXACT> {
    type Error = Fault;

    #[inline]
    fn sketch(&self) -> u64 {
        sketch(&self.value, 2)
    }

    fn same(&self, other: &Self) -> Result<bool> {
        let (mut ways, (a, b)) = (self.differed_at.borrow_mut(), (&self.value, &other.value));
        let parts =
            ways.iter().try_fold((a.borrowed(), b.borrowed()), |two, way| way.parts_of(&two));
        if !ways.is_empty() && parts.is_some_and(|(a, b)| are_unequal(&a, &b)) {
            return Ok(false);
        }
        if IS_EXACT && a.is_same_allocation(b) {
            return Ok(true);
        }
        if equal(a, b)? {
            return Ok(!IS_EXACT || a.exact_hash().ok() == b.exact_hash().ok());
        }
        ways.clear();
        let mut two = (a.borrowed(), b.borrowed());
        while ways.len() < DEEPEST
            && stored_len(&two.0) == stored_len(&two.1)
            && let Some(way) = Way::to_difference(&two.0, &two.1)
            && let Some(parts) = way.parts_of(&two)
        {
            two = parts;
            ways.push(way);
        }
        Ok(false)
    }
}
