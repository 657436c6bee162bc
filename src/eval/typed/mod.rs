//! The typed tree: a quicker twin of each largest expression that only looks at values, and makes
//! nothing but ints, bools and small tuples. The plain mode leaves it out.
//!
//! It counts no references, drops nothing and cannot fail. A node that meets a kind that it does
//! not know, an overflow or an error gives `None`, a miss. The general closures then start the
//! expression afresh, which is safe as it has done nothing, and keeps errors in one place.

mod arithmetic;
mod calls;
mod logic;
pub mod operators;
mod reads;
mod roots;
mod terms;

pub use roots::{Patience, typed_assignment, typed_expr, typed_store, typed_test};
pub use terms::Address;

use super::{Builder, Frame, Machine};
use crate::ir::{Kind, Node};
use crate::syntax::ast::BinaryOp;
use crate::value::{Borrowed, Value};
use terms::{Leaf, Term};

/// A deeper expression has several typed trees. No stack is checked within one.
const DEEPEST: usize = 16;

/// Builds one typed tree. Each method gives `None` for a node that cannot be part of one.
struct Typer<'a, 'b> {
    builder: &'a Builder<'b>,
    depth: usize,
    /// The variables that the general closures would move a collection out of.
    moved: Vec<Address>,
}

impl<'a, 'b> Typer<'a, 'b> {
    fn new(builder: &'a Builder<'b>) -> Option<Self> {
        (!builder.is_plain).then_some(Typer { builder, depth: 0, moved: Vec::new() })
    }

    fn nested<T>(&mut self, build: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let built = if self.depth <= DEEPEST { build(self) } else { None };
        self.depth -= 1;
        built
    }

    /// Something that an operation is given. It is not changed there, so nothing else need let go
    /// of it first.
    fn operand(&mut self, node: &Node) -> Option<Term> {
        match &node.unwrapped().kind {
            Kind::Release { value, needs_value: true, .. } => self.term(value),
            _ => self.term(node),
        }
    }

    /// An operand that misses unless it owns nothing, so that its last use has nothing to move.
    fn scalar(&mut self, node: &Node) -> Option<Term> {
        let moved = self.moved.len();
        let term = self.operand(node)?;
        if term.is_leaf() {
            self.moved.truncate(moved);
        }
        Some(term)
    }

    fn term(&mut self, node: &Node) -> Option<Term> {
        let node = node.unwrapped();
        self.nested(|typer| match &node.kind {
            Kind::Const(value) => Some(Leaf::constant(value.clone()).into()),
            Kind::Read(place) if !place.may_lack_key => typer.read(place),
            Kind::Index(base, key) => typer.index(base, key),
            Kind::Field(base, name) => typer.field(base, *name),
            Kind::Tuple(items) => typer.tuple(items),
            Kind::Negate(operand) => {
                let minus_one = Leaf::constant(Value::Int(-1)).into();
                Some(arithmetic::binary(BinaryOp::Multiply, typer.scalar(operand)?, minus_one))
            }
            Kind::Binary(BinaryOp::Coalesce, left, right) => typer.coalesce(left, right),
            Kind::Binary(op, left, right) => typer.binary(*op, left, right),
            Kind::Not(_) | Kind::And(..) | Kind::Or(..) | Kind::Compare(..) => typer.truth(node),
            Kind::If { branches, otherwise } => typer.branches(branches, otherwise),
            Kind::CallLibrary { overloads, args } => typer.call_library(node, overloads, args),
            _ => None,
        })
    }
}

/// A part of the typed tree, whose shape may be fixed in its parent's type.
trait Part: 'static {
    /// Whether `get` calls nothing.
    const IS_LEAF: bool = false;
    /// Whether it has a `glance`.
    const GLANCES: bool = false;

    /// It may be a vacant value, which is a miss for whatever would keep or compare it.
    fn get<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Borrowed<'a>>;

    #[inline(always)]
    fn int<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<i64> {
        if let Value::Int(n) = *self.get(m, f)? { Some(n) } else { None }
    }

    /// Its value in the usual case, if that needs no call and leaves no variable to be moved.
    #[inline(always)]
    fn glance<'a>(&'a self, _: &'a Machine, _: &'a Frame) -> Option<Value> {
        None
    }

    /// The same for a bool.
    #[inline(always)]
    fn glance_at_test<'a>(&'a self, _: &'a Machine, _: &'a Frame) -> Option<bool> {
        None
    }
}
