//! Quicker closures for the common shapes of nodes. The plain mode leaves them all out.
//!
//! Each answers what it can at a glance, and hands the rest to the same code as the general
//! closure, so that errors are worded in one place.

mod arithmetic;
mod calls;
mod comparisons;
mod fixed;
mod int_tests;
mod library_calls;
mod membership;
mod operators;
mod reads;
mod set_sizes;
mod slices;
mod stores;
mod tuples;
mod writes;

use crate::eval::{Builder, Expr, Stmt, Test, closure};
use crate::ir::{Kind, Node, Pattern};
use crate::syntax::ast::{BinaryOp, CompareOp};
use crate::value::Value;

impl Builder<'_> {
    pub(super) fn fast_value(&mut self, node: &Node) -> Option<Expr> {
        let span = &node.span;
        match &node.kind {
            Kind::Read(place) if !place.may_lack_key => self.fast_read(place),
            Kind::Tuple(items) => self.fast_tuple(items),
            Kind::Binary(op, left, right) if *op != BinaryOp::Coalesce => {
                Some(self.fast_binary(*op, left, right, span))
            }
            Kind::CallFn { function, args, slots } => {
                Some(self.fast_call_fn(*function, args, slots, span))
            }
            Kind::CallValue { callee, args, passing } => {
                self.fast_call_value(callee, args, passing, span)
            }
            Kind::CallLibrary { overloads, args } => self.fast_library_call(node, overloads, args),
            Kind::Change { overloads, place, args } => {
                self.fast_change(overloads, place, args, span)
            }
            Kind::Match { subject, arms } => self.match_slice(subject, arms, Builder::operand),
            _ => None,
        }
    }

    pub(super) fn fast_test(&mut self, node: &Node) -> Option<Test> {
        if let Some(truth) = node.constant().and_then(Value::as_bool) {
            return Some(closure(move |_, _| Ok(truth)));
        }
        let Kind::Compare(first, links) = &node.kind else { return None };
        let general = match &links[..] {
            [(op @ (CompareOp::In | CompareOp::NotIn), second)] => {
                self.among_produced(node).unwrap_or_else(|| self.membership(*op, first, second))
            }
            [(op, second)] => self.comparison(*op, first, second),
            _ => self.between(first, links)?,
        };
        Some(self.at_a_glance(first, links, general))
    }

    pub(super) fn fast_effect(&mut self, node: &Node) -> Option<Stmt> {
        match &node.kind {
            Kind::Match { subject, arms } => self.match_slice(subject, arms, Builder::stmt),
            Kind::Let(pattern, value) => self.fast_let(pattern, value),
            Kind::Assign { place, op, value } => self.fast_assign(place, *op, value, &node.span),
            Kind::Change { overloads, place, args } => {
                self.fast_change(overloads, place, args, &node.span)
            }
            _ => None,
        }
    }

    /// A `let` clause.
    pub(super) fn binding(&mut self, pattern: &Pattern, value: &Node) -> Stmt {
        let fast = if self.is_plain { None } else { self.fast_let(pattern, value) };
        fast.unwrap_or_else(|| self.let_statement(pattern, value))
    }
}
