//! Comparisons of ints and of short texts.

use super::fixed::{Fixed, before, fixing, fixing_leaf};
use crate::eval::expr::conditions::{Relation, holds_from};
use crate::eval::operand::{Child, Operand, Shape};
use crate::eval::{Builder, Eval, Frame, Machine, Test, closure};
use crate::ir::Node;
use crate::syntax::ast::CompareOp;
use crate::value::{Value, same_at_a_glance, same_inline};

/// Which of less, equal and greater a comparison accepts, as bits 0, 1 and 2.
pub const fn accepted(op: CompareOp) -> u8 {
    match op {
        CompareOp::Less => 0b001,
        CompareOp::Equal => 0b010,
        CompareOp::LessOrEqual => 0b011,
        CompareOp::Greater => 0b100,
        CompareOp::NotEqual => 0b101,
        CompareOp::GreaterOrEqual => 0b110,
        CompareOp::In | CompareOp::NotIn => 0,
    }
}

#[inline(always)]
pub fn is_accepted(accepted: u8, a: i64, b: i64) -> bool {
    accepted >> (u8::from(a >= b) + u8::from(a > b)) & 1 == 1
}

#[inline(always)]
fn ints_hold<const ACCEPTED: u8>(a: i64, b: i64) -> bool {
    match ACCEPTED {
        0b001 => a < b,
        0b010 => a == b,
        0b011 => a <= b,
        0b100 => a > b,
        0b101 => a != b,
        _ => a >= b,
    }
}

struct Comparison<L, R> {
    left: L,
    right: R,
    relation: Relation,
}

impl<L: Fixed, R: Fixed> Comparison<L, R> {
    fn into_test(self) -> Test {
        match accepted(self.relation.op) {
            0b001 => self.accepting::<0b001>(),
            0b010 => self.accepting::<0b010>(),
            0b011 => self.accepting::<0b011>(),
            0b100 => self.accepting::<0b100>(),
            0b101 => self.accepting::<0b101>(),
            _ => self.accepting::<0b110>(),
        }
    }

    fn accepting<const ACCEPTED: u8>(self) -> Test {
        closure(move |m, f| {
            if !(L::IS_LEAF && R::IS_LEAF) {
                return self.eval::<ACCEPTED>(m, f);
            }
            if let Some(a) = self.left.peek_int(m, f)
                && let Some(b) = self.right.peek_int(m, f)
            {
                return Ok(ints_hold::<ACCEPTED>(a, b));
            }
            if let 0b010 | 0b101 = ACCEPTED
                && let Some(same) = same_inline(self.left.peek(m, f), self.right.peek(m, f))
            {
                return Ok(same == (ACCEPTED == 0b010));
            }
            self.eval_apart::<ACCEPTED>(m, f)
        })
    }

    #[inline(always)]
    fn eval<const ACCEPTED: u8>(&self, m: &mut Machine, f: &mut Frame) -> Eval<bool> {
        let a = self.left.eval(m, f)?;
        let b = self.right.eval(m, f)?;
        if let (&Value::Int(x), &Value::Int(y)) = (&a, &b) {
            std::mem::forget((a, b));
            return Ok(ints_hold::<ACCEPTED>(x, y));
        }
        if let (0b010 | 0b101, Some(same)) = (ACCEPTED, same_inline(&a, &b)) {
            std::mem::forget((a, b));
            return Ok(same == (ACCEPTED == 0b010));
        }
        self.relation.test(m, a, b)
    }

    #[inline(never)]
    fn eval_apart<const ACCEPTED: u8>(&self, m: &mut Machine, f: &mut Frame) -> Eval<bool> {
        self.eval::<ACCEPTED>(m, f)
    }
}

/// `c == "#"`, `x != none` and their like.
fn equality_with(relation: Relation, left: Operand, wanted: Value) -> Test {
    closure(move |m, f| {
        let value = left.eval(m, f)?;
        let same = match same_at_a_glance(&value, &wanted) {
            Some(same) => same,
            None if wanted.is_none() && !value.is_unknown_item() => value.is_none(),
            None => return relation.test(m, value, wanted.clone()),
        };
        value.discard();
        Ok(same == (relation.op == CompareOp::Equal))
    })
}

impl Builder<'_> {
    pub(super) fn comparison(&mut self, op: CompareOp, left: &Node, right: &Node) -> Test {
        let (relation, leaf) = (Relation::new(op, left, right), self.leaf(left));
        let (left, right) = (self.shape(left), self.shape(right));
        match right {
            Shape::Const(wanted)
                if matches!(op, CompareOp::Equal | CompareOp::NotEqual) && !wanted.is_number() =>
            {
                let general = equality_with(relation, left.into(), wanted.clone());
                let Some(leaf) = leaf.filter(|_| !wanted.is_none()) else { return general };
                fixing_leaf!(leaf => before(general, move |m, f| {
                    Some(same_at_a_glance(leaf.peek(m, f), &wanted)? == (op == CompareOp::Equal))
                }), general)
            }
            _ => {
                fixing!(left => fixing!(right => Comparison { left, right, relation }.into_test()))
            }
        }
    }

    /// `low <= x < high` and its like.
    pub(super) fn between(&mut self, first: &Node, links: &[(CompareOp, Node)]) -> Option<Test> {
        let [(low, _), (high, _)] = links else { return None };
        let [low @ 1..=7, high @ 1..=7] = [*low, *high].map(accepted) else { return None };
        let (first, links) = self.links(first, links);
        Some(closure(move |m, f| {
            let [(relation, middle, guarded), (last_relation, last, _)] = &*links else {
                return Ok(false);
            };
            let a = first.eval(m, f)?;
            let Value::Int(x) = a else { return holds_from(m, f, a, &links) };
            std::mem::forget(a);
            let b = middle.eval(m, f)?;
            let Value::Int(y) = b else {
                let rest =
                    |m: &mut Machine, f: &mut Frame| holds_from(m, f, b.clone(), &links[1..]);
                return match relation.test(m, Value::Int(x), b.clone()) {
                    Ok(holds) => Ok(holds && rest(m, f)?),
                    Err(unwind) => m.undecided_side(f, unwind, false, guarded, &rest),
                };
            };
            std::mem::forget(b);
            if !is_accepted(low, x, y) {
                return Ok(false);
            }
            match last.eval(m, f)? {
                c @ Value::Int(z) => {
                    std::mem::forget(c);
                    Ok(is_accepted(high, y, z))
                }
                c => last_relation.test(m, Value::Int(y), c),
            }
        }))
    }
}
