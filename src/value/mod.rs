//! Values, and what the operators do with them.

mod collections;
mod fault;
mod ops;
pub mod parcel;
mod repr;
#[cfg(test)]
mod tests;
pub mod unknown;

use std::rc::Rc;

use dashu_int::IBig;
use dashu_ratio::RBig;

pub use collections::grid::{Grid, GridOrigin};
pub use collections::heap::Heap;
pub use collections::items::{Extent, Items, Rows};
pub use collections::list::List;
pub use collections::narrow::Slice;
pub use collections::range::Range;
pub use collections::record::{FieldName, Record, StepNotes};
pub use collections::sets::{Dict, Set, SetOrigin};
pub use collections::table::Table;
pub use fault::{Blame, Fault, Result};
pub use ops::equality::{equal, same_at_a_glance, same_inline, strictly_equal};
pub use ops::{access, arithmetic, decimals, order, parts, print, slips};
pub use repr::borrowed::Borrowed;
pub use repr::function::{Flow, Function, Runtime, Sealed, SharedVar, SideEffects, Sink, Target};
pub use repr::glyphs::{glyphs, look_alike};
pub use repr::object::{Object, Opaque};
pub use repr::refcount::{discard_all, unshared};
pub use repr::text::{Short, Text};
pub use repr::tuple::{Packed, Pair, Point, Tuple};

use crate::engine::number::Num;
use crate::runtime::stack::deeper;

/// Any value of a script.
///
/// Every payload is one word, so a value travels in two registers; that is why there is no
/// `Bool(bool)`. Numbers and tuples have one form each, so build them with `Value::from`,
/// `Value::tuple` and `Value::pair`.
#[derive(Default)]
pub enum Value {
    /// An empty slot or an argument left out. A script never sees it.
    #[default]
    Unset,
    /// What is left where a value was moved out or let go of. To read it is a bug in puz.
    Released,
    None,
    False,
    True,
    Int(i64),
    /// A tuple of two small ints.
    Point(Point),
    /// A tuple of three or four very small ints.
    Packed(Packed),
    /// A text of a few bytes that does not come from a file.
    Short(Short),
    Big(Rc<IBig>),
    Rat(Rc<RBig>),
    Text(Rc<Text>),
    Pair(Rc<Pair>),
    Tuple(Rc<Tuple>),
    List(Rc<List>),
    Set(Rc<Set>),
    Dict(Rc<Dict>),
    Record(Rc<Record>),
    Range(Rc<Range>),
    Grid(Rc<Grid>),
    Heap(Rc<Heap>),
    Function(Rc<Function>),
    Object(Rc<Object>),
    /// A sum of the unknowns of a `solve`.
    Linear(Rc<unknown::Linear>),
    /// Any other unknown, such as what comparing two gives.
    Unknown(Rc<unknown::Unknown>),
    /// The slot of a `var` that a function captures. A script never sees it.
    Shared(Rc<SharedVar>),
}

impl Value {
    /// Whether it owns nothing, so that dropping it does nothing.
    #[inline(always)]
    pub fn is_inline(&self) -> bool {
        matches!(
            self,
            Value::Unset
                | Value::Released
                | Value::None
                | Value::False
                | Value::True
                | Value::Int(_)
                | Value::Point(_)
                | Value::Packed(_)
                | Value::Short(_)
        )
    }

    /// The payload of an int, a point or a short text: two of one kind are equal if these are.
    #[inline(always)]
    fn word(&self) -> Option<u64> {
        Some(match self {
            Value::Int(n) => *n as u64,
            Value::Point(point) => point.word(),
            Value::Packed(packed) => packed.word(),
            Value::Short(short) => short.word(),
            _ => return None,
        })
    }

    /// Assignment for hot paths.
    #[inline(always)]
    pub fn set(&mut self, value: Value) {
        std::mem::replace(self, value).discard();
    }

    #[inline(always)]
    pub fn is_unset(&self) -> bool {
        matches!(self, Value::Unset)
    }

    #[inline(always)]
    pub fn is_released(&self) -> bool {
        matches!(self, Value::Released)
    }

    /// Whether a slot that holds this has no value for a script.
    #[inline(always)]
    pub fn is_vacant(&self) -> bool {
        matches!(self, Value::Unset | Value::Released)
    }

    #[inline(always)]
    pub fn is_none(&self) -> bool {
        matches!(self, Value::None)
    }

    #[inline(always)]
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Value::False => Some(false),
            Value::True => Some(true),
            _ => None,
        }
    }

    #[inline]
    pub fn as_number(&self) -> Option<Num> {
        match self {
            Value::Int(n) => Some(Num::Small(*n)),
            Value::Big(n) => Some(Num::Big(Rc::clone(n))),
            Value::Rat(r) => Some(Num::Ratio(Rc::clone(r))),
            _ => None,
        }
    }

    #[inline]
    pub fn as_whole(&self) -> Option<Num> {
        self.as_number().filter(Num::is_whole)
    }

    #[inline]
    pub fn is_number(&self) -> bool {
        matches!(self, Value::Int(_) | Value::Big(_) | Value::Rat(_))
    }

    /// Whether it holds no other value.
    #[inline]
    pub fn is_flat(&self) -> bool {
        self.is_inline() || self.is_text() || self.is_number()
    }

    /// Whether it is a list or a grid that does not store its items as values.
    #[inline]
    pub fn is_narrow(&self) -> bool {
        match self {
            Value::List(list) => list.is_narrow(),
            Value::Grid(grid) => grid.cells().is_narrow(),
            _ => false,
        }
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Value::Function(_))
    }

    /// What `kind` gives.
    pub fn kind(&self) -> &'static str {
        match self {
            Value::Unset | Value::None | Value::Shared(_) => "none",
            Value::Released => "value that puz has lost (a bug: please report it)",
            Value::False | Value::True => "bool",
            Value::Int(_) | Value::Big(_) => "int",
            Value::Rat(_) => "rat",
            Value::Short(_) | Value::Text(_) => "text",
            Value::Point(_) | Value::Packed(_) | Value::Pair(_) | Value::Tuple(_) => "tuple",
            Value::List(_) => "list",
            Value::Set(_) => "set",
            Value::Dict(_) => "dict",
            Value::Record(_) => "record",
            Value::Range(_) => "range",
            Value::Grid(_) => "grid",
            Value::Heap(_) => "heap",
            Value::Function(_) => "function",
            Value::Object(object) => object.kind(),
            Value::Unknown(_) if self.is_unknown_bool() => "unknown bool",
            Value::Unknown(_) if self.guarded_items().is_some() => "list of unknown length",
            Value::Linear(_) | Value::Unknown(_) => "unknown",
        }
    }

    /// The kind as a sentence needs it: "an int", "none".
    pub fn a_kind(&self) -> String {
        match self.kind() {
            "none" => "none".into(),
            kind if kind.starts_with(['i', 'u']) => format!("an {kind}"),
            kind => format!("a {kind}"),
        }
    }

    /// The kind and a glimpse of the value, for errors: `the text "abc"`.
    pub fn describe(&self) -> String {
        match self {
            Value::None => "none".into(),
            Value::Released
            | Value::Function(_)
            | Value::Object(_)
            | Value::Grid(_)
            | Value::Linear(_)
            | Value::Unknown(_) => self.a_kind(),
            _ => format!("the {} {}", self.kind(), print::preview(self)),
        }
    }
}

/// Frees values that may be nested to any depth. Every container's `Drop` goes through this.
#[inline]
fn free_all<'a>(values: impl IntoIterator<Item = &'a mut Value>) {
    let mut owning = values.into_iter().filter(|value| !value.is_inline());
    if let Some(first) = owning.next() {
        deeper(|| {
            first.take().discard();
            owning.for_each(|value| value.take().discard());
        });
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&print::preview(self))
    }
}

impl From<bool> for Value {
    #[inline(always)]
    fn from(truth: bool) -> Value {
        if truth { Value::True } else { Value::False }
    }
}

impl From<i64> for Value {
    #[inline(always)]
    fn from(n: i64) -> Value {
        Value::Int(n)
    }
}

/// For lengths and indices.
impl From<usize> for Value {
    #[inline(always)]
    fn from(n: usize) -> Value {
        Value::Int(n as i64)
    }
}

impl From<Num> for Value {
    #[inline]
    fn from(number: Num) -> Value {
        match number {
            Num::Small(n) => Value::Int(n),
            Num::Big(n) => Value::Big(n),
            Num::Ratio(r) => Value::Rat(r),
        }
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline]
    fn from(maybe: Option<T>) -> Value {
        maybe.map_or(Value::None, Into::into)
    }
}

macro_rules! from_payload {
    ($($kind:ident)*) => {$(
        impl From<$kind> for Value {
            #[inline]
            fn from(payload: $kind) -> Value {
                Value::$kind(Rc::new(payload))
            }
        }
    )*};
}

from_payload!(List Record Range Grid Heap Function);
