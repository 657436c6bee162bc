//! Arithmetic, `??` and `?.`.

use crate::diagnostic::Span;
use crate::eval::machine::Jump;
use crate::eval::operand::Child;
use crate::eval::{Builder, Expr, Site, closure};
use crate::ir::Node;
use crate::syntax::ast::BinaryOp;
use crate::value::{self, Value, arithmetic};

pub type General = fn(Value, Value) -> value::Result<Value>;

/// What an operator does with any two values.
pub const fn general(op: BinaryOp) -> General {
    match op {
        BinaryOp::Add => arithmetic::add,
        BinaryOp::Subtract => arithmetic::subtract,
        BinaryOp::Multiply => arithmetic::multiply,
        BinaryOp::Divide => arithmetic::divide,
        BinaryOp::FloorDivide => arithmetic::floor_divide,
        BinaryOp::Modulo => arithmetic::modulo,
        BinaryOp::Power => arithmetic::power,
        BinaryOp::BitOr => arithmetic::bit_or,
        BinaryOp::BitXor => arithmetic::bit_xor,
        BinaryOp::BitAnd => arithmetic::bit_and,
        BinaryOp::ShiftLeft => arithmetic::shift_left,
        BinaryOp::ShiftRight => arithmetic::shift_right,
        BinaryOp::Coalesce => |a, b| Ok(if a.is_none() { b } else { a }),
    }
}

impl Builder<'_> {
    pub fn binary(&mut self, op: BinaryOp, left: &Node, right: &Node, span: &Span) -> Expr {
        if op == BinaryOp::Coalesce {
            return self.coalesce(left, right);
        }
        let (site, operator) = (Site::new(span, [&left.span, &right.span]), general(op));
        let (left, right) = (self.operand(left), self.operand(right));
        closure(move |m, f| {
            let result = operator(left.eval(m, f)?, right.eval(m, f)?);
            m.check(result, &site)
        })
    }

    fn coalesce(&mut self, left: &Node, right: &Node) -> Expr {
        let guarded = Box::new(self.guarded(&left.span, [right]));
        let (left, right) = (self.operand(left), self.operand(right));
        closure(move |m, f| {
            let value = left.eval(m, f)?;
            if value.is_unknown_item() {
                return m.undecided_fallback(f, &value, &guarded, &|m, f| right.eval(m, f));
            }
            if !value.is_none() {
                return Ok(value);
            }
            value.discard();
            right.eval(m, f)
        })
    }

    pub fn negate(&mut self, operand: &Node, span: &Span) -> Expr {
        let (operand, site) = (self.operand(operand), Site::new(span, []));
        closure(move |m, f| match operand.eval(m, f)? {
            value @ Value::Int(n) if n != i64::MIN => {
                value.discard();
                Ok(Value::Int(-n))
            }
            other => m.check(arithmetic::negate(other), &site),
        })
    }

    pub fn optional(&mut self, base: &Node) -> Expr {
        let base = self.operand(base);
        closure(move |m, f| match base.eval(m, f)? {
            Value::None => Err(m.leave(Jump::SkipChain)),
            value => Ok(value),
        })
    }

    pub fn optional_chain(&mut self, chain: &Node) -> Expr {
        let chain = self.expr(chain);
        closure(move |m, f| match chain(m, f) {
            Err(_) if m.jump == Jump::SkipChain => Ok(Value::None),
            outcome => outcome,
        })
    }
}
