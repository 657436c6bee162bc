//! Operators on ints and points, with a node for each operator and each shape of its operands.

use std::marker::PhantomData;

use super::operators::{Operator, product_modulo, with_operator};
use super::terms::{Term, inline_node, shaped};
use super::{Part, Typer};
use crate::eval::{Frame, Machine};
use crate::ir::{Kind, Node};
use crate::syntax::ast::BinaryOp;
use crate::value::{Borrowed, Packed, Point, Value};

struct Binary<Op, L, R>(L, R, PhantomData<Op>);

impl<Op: Operator, L: Part, R: Part> Part for Binary<Op, L, R> {
    const GLANCES: bool = L::IS_LEAF && R::IS_LEAF;

    #[inline(always)]
    fn get<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Borrowed<'a>> {
        // A leaf is read last, so that it need not be kept during a call.
        let (a, b) = if L::IS_LEAF {
            self.1.get(m, f).and_then(|b| Some((self.0.get(m, f)?, b)))?
        } else {
            (self.0.get(m, f)?, self.1.get(m, f)?)
        };
        Op::inline(&a, &b).map(Borrowed::inline)
    }

    #[inline(always)]
    fn glance<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Value> {
        Op::inline(&*self.0.get(m, f)?, &*self.1.get(m, f)?)
    }
}

pub(super) fn binary(op: BinaryOp, left: Term, right: Term) -> Term {
    with_operator!(op, Op => shaped!(left => match right.leaf.as_constant() {
        Some(&Value::Int(right)) => Term::of(Binary::<Op, _, _>(left, right, PhantomData)),
        _ => shaped!(right => Term::of(Binary::<Op, _, _>(left, right, PhantomData))),
    }))
}

struct Pair<X, Y>(X, Y);

impl<X: Part, Y: Part> Part for Pair<X, Y> {
    const GLANCES: bool = X::IS_LEAF && Y::IS_LEAF;

    #[inline(always)]
    fn get<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Borrowed<'a>> {
        Some(Borrowed::inline(Value::Point(Point::checked(self.0.int(m, f)?, self.1.int(m, f)?)?)))
    }

    #[inline(always)]
    fn glance<'a>(&'a self, m: &'a Machine, f: &'a Frame) -> Option<Value> {
        self.get(m, f).as_deref().cloned()
    }
}

fn packed<const N: usize>(items: [Term; N]) -> Term {
    inline_node!(items, |items, m, f| {
        let mut ints = [0; N];
        for (int, item) in ints.iter_mut().zip(items) {
            *int = item.int(m, f)?;
        }
        Some(Borrowed::inline(Value::Packed(Packed::checked(&ints)?)))
    })
}

impl Typer<'_, '_> {
    pub(super) fn binary(&mut self, op: BinaryOp, left: &Node, right: &Node) -> Option<Term> {
        Some(match (op, &left.kind) {
            (BinaryOp::Modulo, Kind::Binary(BinaryOp::Multiply, a, b)) => {
                let terms = [self.scalar(a)?, self.scalar(b)?, self.scalar(right)?];
                inline_node!(terms, |[a, b, n], m, f| {
                    product_modulo(a.int(m, f)?, b.int(m, f)?, n.int(m, f)?).map(Borrowed::int)
                })
            }
            _ => binary(op, self.scalar(left)?, self.scalar(right)?),
        })
    }

    pub(super) fn tuple(&mut self, items: &[Node]) -> Option<Term> {
        let mut int = |item: &Node| match item.constant() {
            None | Some(Value::Int(_)) => self.scalar(item),
            Some(_) => None,
        };
        Some(match items {
            [x, y] => {
                let (x, y) = (int(x)?, int(y)?);
                shaped!(x => shaped!(y => Term::of(Pair(x, y))))
            }
            [x, y, z] => packed([int(x)?, int(y)?, int(z)?]),
            [x, y, z, w] => packed([int(x)?, int(y)?, int(z)?, int(w)?]),
            _ => return None,
        })
    }
}
