//! The types of results.

use super::call::IntoValue;
use super::gather::listed;
use super::kinds::{
    ANY, BOOL, DICT, GRID, HEAP, INT, Kinds, LIST, NONE, NUMBER, RANGE, RECORD, SET, TEXT,
};
use super::parameters::Whole;
use crate::engine::number::Num;
use crate::value::{Dict, Grid, Heap, Items, Range, Record, Result, Set, Value};

/// Makes types results: their kinds, and how each becomes a value.
macro_rules! results {
    ($($type:ty: $kinds:expr, $convert:expr;)*) => {$(
        impl $crate::library::framework::IntoValue for $type {
            const KINDS: $crate::library::framework::Kinds = $kinds;

            #[inline(always)]
            fn into_value(
                self,
                _: Option<&mut $crate::value::Items>,
            ) -> $crate::value::Result<$crate::value::Value> {
                Ok(self).map($convert)
            }
        }
    )*};
}
pub(in crate::library) use results;

results! {
    Value: ANY, Value::from;
    (): NONE, |()| Value::None;
    bool: BOOL, Value::from;
    i64: INT, Value::from;
    usize: INT, Value::from;
    Whole: INT, |Whole(n)| n.into();
    Num: NUMBER, Value::from;
    String: TEXT, Value::from;
    &'static str: TEXT, Value::from;
    Vec<Value>: LIST, Value::from;
    Set: SET, Value::from;
    Dict: DICT, Value::from;
    Record: RECORD, Value::from;
    Range: RANGE, Value::from;
    Grid: GRID, Value::from;
    Heap: HEAP, Value::from;
}

/// A value that is known to be of these kinds.
pub struct Gives<const KINDS: Kinds>(pub Value);

impl<const KINDS: Kinds> IntoValue for Gives<KINDS> {
    const KINDS: Kinds = KINDS;

    #[inline(always)]
    fn into_value(self, _: Option<&mut Items>) -> Result<Value> {
        Ok(self.0)
    }
}

/// A result whose list is never built if the caller goes straight over it.
pub enum Produced<const KINDS: Kinds = LIST> {
    /// Those of the list. Making them must show no effect and no error of the script's.
    Items(Items),
    Value(Value),
}

impl<const KINDS: Kinds> Produced<KINDS> {
    /// For items that must all be made before any is used.
    pub fn finished(self) -> Result<Gives<KINDS>> {
        self.into_value(None).map(Gives)
    }
}

impl<const KINDS: Kinds> IntoValue for Produced<KINDS> {
    const KINDS: Kinds = KINDS;
    const PRODUCES: bool = true;

    #[inline]
    fn into_value(self, wanted: Option<&mut Items>) -> Result<Value> {
        match (self, wanted) {
            (Produced::Items(items), Some(wanted)) => {
                *wanted = items;
                Ok(Value::Unset)
            }
            (Produced::Items(items), None) => listed(items).map(Value::from),
            (Produced::Value(value), _) => Ok(value),
        }
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    const KINDS: Kinds = T::KINDS | NONE;

    #[inline(always)]
    fn into_value(self, _: Option<&mut Items>) -> Result<Value> {
        self.map_or(Ok(Value::None), |some| some.into_value(None))
    }
}

impl<T: IntoValue> IntoValue for Result<T> {
    const KINDS: Kinds = T::KINDS;
    const PRODUCES: bool = T::PRODUCES;

    #[inline(always)]
    fn into_value(self, items: Option<&mut Items>) -> Result<Value> {
        self?.into_value(items)
    }
}
