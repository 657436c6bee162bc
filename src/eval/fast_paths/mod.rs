//! Quicker closures for the common shapes of nodes that have no typed tree, or whose tree has
//! missed. The plain mode leaves them all out.
//!
//! Each answers what it can at a glance, and hands the rest to the same code as the general
//! closure, so that errors are worded in one place.

mod calls;
mod library_calls;
mod operations;
mod set_sizes;
mod writes;

use crate::eval::{Builder, Expr, Stmt, Test};
use crate::ir::{Kind, Node};
use crate::syntax::ast::BinaryOp;

impl Builder<'_> {
    pub(super) fn fast_value(&mut self, node: &Node) -> Option<Expr> {
        let span = &node.span;
        match &node.kind {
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
            _ => None,
        }
    }

    pub(super) fn fast_test(&mut self, node: &Node) -> Option<Test> {
        match &node.kind {
            Kind::Compare(left, links) if let [(op, right)] = &links[..] => {
                self.among_produced(node).or_else(|| Some(self.fast_comparison(*op, left, right)))
            }
            _ => None,
        }
    }

    pub(super) fn fast_effect(&mut self, node: &Node) -> Option<Stmt> {
        match &node.kind {
            Kind::Assign { place, op, value } => self.fast_assign(place, *op, value, &node.span),
            Kind::Change { overloads, place, args } => {
                self.fast_change(overloads, place, args, &node.span)
            }
            _ => None,
        }
    }
}
