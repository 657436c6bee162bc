//! `let x = xs[i]`, `n = a + b` and their like, in one closure that calls nothing.

use std::mem::ManuallyDrop;

use super::fixed::{Address, Fixed, Name, fixing_leaf};
use super::operators::{Operator, with_operator};
use crate::eval::variables::Slot;
use crate::eval::{Builder, Frame, Machine, Stmt, closure};
use crate::ir::{Kind, Node, Place};
use crate::syntax::ast::BinaryOp;
use crate::value::Value;
use crate::value::access::{nearest_item, nearest_unshared};

/// A variable to fill, and the statement that does so in any case.
pub struct Store {
    pub slot: Slot,
    pub general: Stmt,
}

impl Store {
    /// `glance` gives an int, if that is what the value is and it can tell.
    fn of_ints(self, glance: impl Fn(&Machine, &Frame) -> Option<i64> + 'static) -> Stmt {
        let (at, general) = (Address::from(self.slot), self.general);
        closure(move |m, f| {
            if let Some(n) = glance(m, f)
                && let Some(old) = at.place(m, f)
                && old.is_inline()
            {
                std::mem::forget(std::mem::replace(old, Value::Int(n)));
                return Ok(());
            }
            general(m, f)
        })
    }

    fn of_operator<Op: Operator>(self, left: Name, right: impl Fixed) -> Stmt {
        self.of_ints(move |m, f| Op::ints(left.peek_int(m, f)?, right.peek_int(m, f)?))
    }
}

impl Builder<'_> {
    pub(super) fn fused_store(&mut self, store: Store, value: &Node) -> Stmt {
        match &value.unwrapped().kind {
            Kind::Read(place)
                if !place.may_lack_key
                    && let Some(root) = Name::unless_shared(self.variable(place)) =>
            {
                match &place.path[..] {
                    [] => store.of_ints(move |m, f| root.peek_int(m, f)),
                    [step] if let Some(key) = step.index().and_then(|key| self.leaf(key)) => {
                        fixing_leaf!(key => {
                        store.of_ints(move |m, f| match key.glance(m, f, |key| nearest_item(root.peek(m, f), key))? {
                            Value::Int(n) => Some(*n),
                            _ => None,
                        })
                    }, store.general)
                    }
                    _ => store.general,
                }
            }
            Kind::Binary(op, left, right)
                if !matches!(op, BinaryOp::Coalesce | BinaryOp::Divide | BinaryOp::Power)
                    && let (Some(left), Some(right)) = (self.name(left), self.leaf(right)) =>
            {
                with_operator!(*op, Op => fixing_leaf!(right => store.of_operator::<Op>(left, right), store.general))
            }
            _ => store.general,
        }
    }

    /// `xs[i] = n`, which is `general` for any other values.
    pub(super) fn item_store(&mut self, place: &Place, value: &Node, general: Stmt) -> Stmt {
        let ([step], Some(root)) = (&place.path[..], Name::unless_shared(self.variable(place)))
        else {
            return general;
        };
        let (Some(key), Some(value)) =
            (step.index().and_then(|key| self.name(key)), self.leaf(value))
        else {
            return general;
        };
        fixing_leaf!(value => closure(move |m, f| {
            if let Some(index) = key.peek_int(m, f)
                && let Some(n) = value.peek_int(m, f)
                && let Some(list) = root.at.place(m, f)
                && let Some(Value::Int(old)) = nearest_unshared(list, &ManuallyDrop::new(Value::Int(index)))
            {
                *old = n;
                return Ok(());
            }
            general(m, f)
        }), general)
    }

    /// A whole variable that is not shared.
    pub(super) fn name(&self, node: &Node) -> Option<Name> {
        let Kind::Read(place) = &node.kind else { return None };
        Name::unless_shared(self.variable(place)).filter(|_| place.path.is_empty())
    }
}
