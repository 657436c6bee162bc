//! The types of the random programs. They say enough for a program to run without an error.

use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub enum Type {
    Int,
    /// An int or a fraction.
    Number,
    /// An int or `none`.
    Maybe,
    Bool,
    Text,
    Range,
    /// 0 or 1.
    Bit,
    /// "a" or "b".
    Name,
    /// A point of two bits.
    Spot,
    /// Of ints.
    Heap,
    List(Rc<Type>),
    Set(Rc<Type>),
    /// With names as its keys, and a default.
    Dict(Rc<Type>),
    /// A list of two items.
    Two(Rc<Type>),
    /// A dict of both names.
    Table(Rc<Type>),
    /// Two cells wide and high.
    Grid(Rc<Type>),
    Tuple(Rc<Type>, Rc<Type>),
    /// With the fields `p` and `q`.
    Record(Rc<Type>, Rc<Type>),
    /// From int to int. Like the next, it is only held by a `let`.
    Function,
    /// Of ints, maybe endless.
    Sequence,
}

/// How a part of a value is reached.
#[derive(Clone)]
pub enum Way {
    Fixed(&'static str),
    ByKey(Type),
}

impl Type {
    pub fn list(&self) -> Type {
        Type::List(Rc::new(self.clone()))
    }

    /// The places that a value of it surely has.
    pub fn parts(&self) -> Vec<(Way, &Type)> {
        match self {
            Type::Two(item) => vec![(Way::ByKey(Type::Bit), item), (Way::Fixed("[-1]"), item)],
            Type::Dict(item) | Type::Table(item) => vec![(Way::ByKey(Type::Name), item)],
            Type::Grid(item) => vec![(Way::ByKey(Type::Spot), item)],
            Type::Tuple(a, b) => vec![(Way::Fixed("[0]"), a), (Way::Fixed("[1]"), b)],
            Type::Record(p, q) => vec![(Way::Fixed(".p"), p), (Way::Fixed(".q"), q)],
            Type::Spot => vec![(Way::Fixed(".x"), &Type::Bit), (Way::Fixed("[1]"), &Type::Bit)],
            _ => Vec::new(),
        }
    }

    pub fn is_data(&self) -> bool {
        !matches!(self, Type::Function | Type::Sequence)
    }
}
