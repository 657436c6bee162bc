//! Sequences: recipes for items, which every pass works out afresh from the first.

use crate::runtime::stack::deeper;
use crate::value::{Items, Opaque, Result, Value};

pub struct Sequence(Box<dyn Fn() -> Result<Items>>);

impl Sequence {
    pub fn start(&self) -> Result<Items> {
        deeper(&self.0)
    }
}

impl Opaque for Sequence {
    fn kind(&self) -> &'static str {
        "sequence"
    }
}

impl Value {
    /// The sequence whose passes `start` begins.
    pub fn sequence(start: impl Fn() -> Result<Items> + 'static) -> Value {
        Value::object(Sequence(Box::new(start)))
    }

    #[inline]
    pub fn as_sequence(&self) -> Option<&Sequence> {
        self.as_object()
    }

    /// Whether `map` and its like give a sequence of it: it is one, or an endless range.
    #[inline]
    pub fn is_lazy(&self) -> bool {
        match self {
            Value::Range(range) => range.end.is_none(),
            other => other.as_sequence().is_some(),
        }
    }
}
