//! The unknowns of a `solve` as values, and what the operators make of them.
//!
//! An unknown number is a `Linear`. Any other is an `Unknown`. A tuple, list, record or grid whose
//! shape is known is an ordinary one with unknowns inside, even if an unknown chose it.
//!
//! Nothing here is tried before the ordinary operation has failed.

mod access;
mod arithmetic;
mod compare;
mod distinct;
mod domain;
mod linear;
mod lists;
mod owner;
mod refusals;
mod regions;
mod select;
mod slips;
mod tally;
mod truth;

pub use access::{field, get, index};
pub use arithmetic::{abs, as_int, cross, dot, from_digits, manhattan, operate, sign};
pub use compare::{Leniency, contains, less, same};
pub use distinct::all_differ;
pub use domain::Domain;
pub use linear::Linear;
pub use lists::{End, if_passed, if_there, list_of, prefix, slice};
pub use owner::Owner;
pub use refusals::{Need, not_known_yet, refused};
pub use regions::region_sums;
pub use slips::{domain_without, refuse_other_kinds};
pub use tally::{Tally, add_count, extreme_by, finish, recover, summand};

use super::Value;
use crate::engine::logic::Claim;
use crate::runtime::limits::poll;
use crate::runtime::stack::deeper;

#[derive(Clone)]
pub struct Unknown {
    sort: Sort,
    pub owner: Owner,
}

#[derive(Clone)]
enum Sort {
    Bool(truth::Truth),
    /// One of several values that are not all numbers, all bools or all of one shape.
    Item(select::Item),
    /// A list of unknown length, some of whose items are guarded.
    List(Vec<Value>),
    /// An item that is there if the claim holds. A script never sees it.
    Guarded(Claim, Value),
    /// The items that a function has been fed so far. A script never sees it.
    Tally(tally::Pending),
}

impl Drop for Unknown {
    fn drop(&mut self) {
        match &mut self.sort {
            Sort::Item(item) => super::free_all(item.cases.iter_mut().map(|(_, value)| value)),
            Sort::List(items) => super::free_all(items),
            Sort::Guarded(_, item) => super::free_all([item]),
            Sort::Bool(_) | Sort::Tally(_) => {}
        }
    }
}

impl Value {
    pub fn is_unknown(&self) -> bool {
        matches!(self, Value::Linear(_) | Value::Unknown(_))
    }

    pub fn is_unknown_bool(&self) -> bool {
        matches!(self.sort(), Some(Sort::Bool(_)))
    }

    /// Whether it is a bool, known or not, or stands in for a value that there cannot be.
    pub fn may_be_bool(&self) -> bool {
        match self.sort() {
            Some(Sort::Item(item)) => item.cases.is_empty(),
            _ => self.is_unknown_bool() || self.as_bool().is_some(),
        }
    }

    /// Whether it is a number, known or not, or an unknown that is one unless it is `none`.
    #[inline]
    pub fn may_be_number(&self) -> bool {
        self.is_scalar()
            || self.is_unknown_item() && self.is_always(|it| it.is_scalar() || it.is_none())
    }

    /// Whether it is an unknown that may turn out to be of any kind, or none.
    #[inline]
    pub fn is_unknown_item(&self) -> bool {
        matches!(self.sort(), Some(Sort::Item(_)))
    }

    /// Whether it passes the test, or every value that it may be as an unknown item does.
    #[inline]
    pub fn is_always(&self, test: impl Fn(&Value) -> bool) -> bool {
        match self.sort() {
            Some(Sort::Item(item)) => item.cases.iter().all(|(_, value)| test(value)),
            _ => test(self),
        }
    }

    /// Whether it is an unknown, or a collection with one inside.
    pub fn holds_unknown(&self) -> bool {
        self.owner().is_some()
    }

    /// The block of the first unknown that it is or holds.
    pub fn owner(&self) -> Option<&Owner> {
        fn first<'a>(values: impl Iterator<Item = &'a Value>) -> Option<&'a Owner> {
            poll().ok()?;
            deeper(|| values.filter(|value| !value.is_inline()).find_map(Value::owner))
        }
        match self {
            Value::Linear(sum) => Some(&sum.owner),
            Value::Unknown(unknown) => Some(&unknown.owner),
            Value::Dict(dict) => first(dict.values()),
            Value::Record(record) => first(record.fields().map(|(_, value)| value)),
            Value::Grid(grid) => first(grid.cells().as_slice().wide().iter()),
            _ => first(self.as_slice()?.wide().iter()),
        }
    }

    #[inline]
    fn sort(&self) -> Option<&Sort> {
        if let Value::Unknown(unknown) = self { Some(&unknown.sort) } else { None }
    }
}
