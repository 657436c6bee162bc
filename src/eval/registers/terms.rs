//! Expressions on registers.

use super::{Allocator, Register, Sort, State};
use crate::eval::frames::fill;
use crate::eval::typed::operators::{Operator, product_modulo, with_operator};
use crate::eval::variables::Slot;
use crate::ir::{Kind, Node, VarId};
use crate::library::{Intrinsic, Overload, Quick};
use crate::syntax::ast::BinaryOp;
use crate::value::Value;

/// A child, whose shape may be fixed in its parent's type. After a miss it gives any int.
pub(super) trait Part: 'static {
    fn get(&self, s: &mut State) -> i64;
}

/// A register plus a constant. A call costs more than most nodes do, and so `n`, `7` and `n - 1`
/// need none.
#[derive(Clone, Copy)]
pub(super) struct Offset(Register, i64);

impl Part for Offset {
    #[inline(always)]
    fn get(&self, s: &mut State) -> i64 {
        s.checked(s[self.0].checked_add(self.1))
    }
}

impl Part for i64 {
    #[inline(always)]
    fn get(&self, _: &mut State) -> i64 {
        *self
    }
}

type Closure = Box<dyn Fn(&mut State) -> i64>;

impl Part for Closure {
    #[inline(always)]
    fn get(&self, s: &mut State) -> i64 {
        self(s)
    }
}

pub(super) enum Term {
    Leaf(Offset),
    Node(Closure),
}

impl Part for Term {
    #[inline(always)]
    fn get(&self, s: &mut State) -> i64 {
        match self {
            Term::Leaf(leaf) => leaf.get(s),
            Term::Node(node) => node(s),
        }
    }
}

/// Evaluates `$body` with each `Term` replaced by a `Part` of its own shape.
macro_rules! shaped {
    ($child:ident => $body:expr) => {
        match $child {
            Term::Leaf($child) => $body,
            Term::Node($child) => $body,
        }
    };
    ($left:ident, $right:ident => $body:expr) => {
        shaped!($left => match $right.constant() {
            Some($right) => $body,
            None => shaped!($right => $body),
        })
    };
}

pub(super) use shaped;

impl From<Register> for Term {
    fn from(register: Register) -> Term {
        Term::Leaf(Offset(register, 0))
    }
}

impl From<i64> for Term {
    fn from(n: i64) -> Term {
        Term::Leaf(Offset(Register::Zero, n))
    }
}

impl Term {
    pub fn node(run: impl Fn(&mut State) -> i64 + 'static) -> Term {
        Term::Node(Box::new(run))
    }

    /// A node that misses where `run` gives nothing.
    pub fn checked(run: impl Fn(&mut State) -> Option<i64> + 'static) -> Term {
        Term::node(move |s| {
            let result = run(s);
            s.checked(result)
        })
    }

    pub fn constant(&self) -> Option<i64> {
        if let Term::Leaf(Offset(Register::Zero, n)) = *self { Some(n) } else { None }
    }

    pub fn binary(op: BinaryOp, left: Term, right: Term) -> Term {
        match (op, &left, right.constant()) {
            (BinaryOp::Add, &Term::Leaf(Offset(register, 0)), Some(n)) => {
                Term::Leaf(Offset(register, n))
            }
            (BinaryOp::Subtract, _, Some(n @ 0..)) => {
                Term::binary(BinaryOp::Add, left, (-n).into())
            }
            (BinaryOp::Modulo, _, Some(n @ 1..)) if n.count_ones() == 1 => {
                Term::binary(BinaryOp::BitAnd, left, (n - 1).into())
            }
            _ => with_operator!(op, Op => shaped!(left, right => {
                Term::checked(#[inline(always)] move |s| Op::ints(left.get(s), right.get(s)))
            })),
        }
    }
}

fn quick<const N: usize>(
    (args, sort): ([Term; N], Sort),
    fast_path: impl Fn(&[Value; N]) -> Option<Value> + 'static,
) -> Term {
    Term::checked(move |s| {
        let mut values = std::mem::ManuallyDrop::new([const { Value::Unset }; N]);
        for at in 0..N {
            fill(&mut values[at], Value::Int(args[at].get(s)));
        }
        let result = fast_path(&values)?;
        let found = sort.read(&result);
        result.discard();
        found
    })
}

impl Allocator<'_, '_> {
    /// The guess for a value that is only kept.
    pub(super) fn sort_of(&self, node: &Node) -> Sort {
        match &node.unwrapped().kind {
            Kind::Not(_)
            | Kind::And(..)
            | Kind::Or(..)
            | Kind::Compare(..)
            | Kind::Const(Value::True | Value::False) => Sort::Bool,
            Kind::Release { value, .. } => self.sort_of(value),
            Kind::Read(place) if let Some((_, name)) = self.find(place.var, false) => name.sort,
            _ => Sort::Int,
        }
    }

    pub(super) fn int(&mut self, node: &Node) -> Option<Term> {
        self.term(node, Sort::Int)
    }

    pub(super) fn ints<const N: usize>(&mut self, nodes: &[Node]) -> Option<[Term; N]> {
        nodes.iter().map(|node| self.int(node)).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    pub(super) fn term(&mut self, node: &Node, sort: Sort) -> Option<Term> {
        let node = node.unwrapped();
        self.nested(|it| match (&node.kind, sort) {
            (Kind::Const(value), _) => sort.read(value).map(Term::from),
            (Kind::Read(place), _) if place.path.is_empty() => it.variable(place.var, sort),
            (Kind::Read(place), _) if !place.may_lack_key => it.read(place, sort),
            // A collection that another name still holds is not changed, but missed.
            (Kind::Release { value, .. }, _) => it.term(value, sort),
            (Kind::If { branches, otherwise }, _) => {
                it.branches(branches, otherwise, &mut |it, body| it.term(body, sort))
            }
            (Kind::CallFn { .. } | Kind::CallValue { .. }, _) => it.call(node, sort),
            (Kind::CallLibrary { args, .. }, Sort::Int) if node.intrinsic() == Some(Intrinsic::Len) => {
                it.hold(args[0].variable()?)?;
                it.register(args[0].variable()?, Sort::Length).map(Term::from)
            }
            (Kind::CallLibrary { overloads, args }, _) => it.call_library(overloads, args, sort),
            (Kind::Negate(operand), Sort::Int) => {
                Some(Term::binary(BinaryOp::Multiply, it.int(operand)?, (-1).into()))
            }
            (Kind::Binary(BinaryOp::Modulo, product, n), Sort::Int)
                if let Kind::Binary(BinaryOp::Multiply, a, b) = &product.kind =>
            {
                let (a, b, n) = (it.int(a)?, it.int(b)?, it.int(n)?);
                Some(shaped!(a => shaped!(b, n => {
                    Term::checked(#[inline(always)] move |s| product_modulo(a.get(s), b.get(s), n.get(s)))
                })))
            }
            (Kind::Binary(op, left, right), Sort::Int) if *op != BinaryOp::Coalesce => {
                Some(Term::binary(*op, it.int(left)?, it.int(right)?))
            }
            (Kind::And(left, right), Sort::Bool) => {
                Some(it.test(left)?.choosing(it.term(right, sort)?, 0.into()))
            }
            (Kind::Or(left, right), Sort::Bool) => {
                Some(it.test(left)?.choosing(1.into(), it.term(right, sort)?))
            }
            (Kind::Not(_) | Kind::Compare(..), Sort::Bool) => {
                Some(it.test(node)?.choosing(1.into(), 0.into()))
            }
            _ => None,
        })
    }

    fn variable(&mut self, var: VarId, sort: Sort) -> Option<Term> {
        match self.builder.slot(var) {
            Slot::Global(slot) if self.held.is_none() => {
                Some(Term::checked(move |s| sort.read(s.m.globals.get(slot)?)))
            }
            _ => self.register(var, sort).map(Term::from),
        }
    }

    /// An `if` whose bodies `build` makes.
    pub(super) fn branches(
        &mut self,
        branches: &[(Node, Node)],
        otherwise: &Node,
        build: &mut dyn FnMut(&mut Self, &Node) -> Option<Term>,
    ) -> Option<Term> {
        let [(test, body), rest @ ..] = branches else { return build(self, otherwise) };
        let (test, body) = (self.test(test)?, build(self, body)?);
        Some(test.choosing(body, self.nested(|it| it.branches(rest, otherwise, build))?))
    }

    fn call_library(&mut self, overloads: &[Overload], args: &[Node], sort: Sort) -> Option<Term> {
        Some(match overloads.iter().find_map(|overload| overload.quick)? {
            Quick::One(run) => quick((self.ints(args)?, sort), move |[a]| run(a)),
            Quick::Two(run) => quick((self.ints(args)?, sort), move |[a, b]| run(a, b)),
            Quick::Three(run) => quick((self.ints(args)?, sort), move |[a, b, c]| run(a, b, c)),
        })
    }
}
