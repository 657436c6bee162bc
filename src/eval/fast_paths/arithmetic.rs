//! Arithmetic, with a closure for each operator and each shape of its operands.

use super::fixed::{Fixed, Int, before, fixing, fixing_leaf};
use super::operators::{HighBits, LowBits, Modulo, Multiply, Operator, apply, with_operator};
use crate::diagnostic::Span;
use crate::eval::operand::{Child, Shape};
use crate::eval::{Builder, Eval, Expr, Frame, Machine, Site, closure};
use crate::ir::{Kind, Node};
use crate::syntax::ast::BinaryOp;
use crate::value::Value;

struct Binary<L, R> {
    left: L,
    right: R,
    site: Box<Site>,
}

impl<L: Fixed, R: Fixed> Binary<L, R> {
    fn into_expr<Op: Operator>(self) -> Expr {
        closure(move |m, f| {
            if !R::IS_LEAF {
                return self.eval_after_int::<Op>(m, f);
            }
            if !L::IS_LEAF {
                return self.eval::<Op>(m, f);
            }
            // With no call on this path, the closure needs no stack frame.
            if let Some(a) = self.left.peek_int(m, f)
                && let Some(b) = self.right.peek_int(m, f)
            {
                if let Some(result) = Op::ints(a, b) {
                    return Ok(Value::Int(result));
                }
            } else if let Some(point) = Op::points(self.left.peek(m, f), self.right.peek(m, f)) {
                return Ok(point);
            }
            self.eval_apart::<Op>(m, f)
        })
    }

    #[inline(always)]
    fn eval<Op: Operator>(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        let a = self.left.eval(m, f)?;
        self.finish::<Op>(m, f, a)
    }

    /// An int needs no dropping, so there is less to keep while the right side runs.
    #[inline(always)]
    fn eval_after_int<Op: Operator>(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        let a = match self.left.peek_int(m, f) {
            Some(n) => Value::Int(n),
            None if L::IS_LEAF => return self.eval_apart::<Op>(m, f),
            None => self.left.eval(m, f)?,
        };
        match a {
            Value::Int(_) => self.finish::<Op>(m, f, a),
            _ => self.finish_apart::<Op>(m, f, a),
        }
    }

    #[inline(always)]
    fn finish<Op: Operator>(&self, m: &mut Machine, f: &mut Frame, a: Value) -> Eval<Value> {
        let b = self.right.eval(m, f)?;
        apply::<Op>(m, a, b, &self.site)
    }

    #[inline(never)]
    fn eval_apart<Op: Operator>(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        self.eval::<Op>(m, f)
    }

    #[inline(never)]
    fn finish_apart<Op: Operator>(&self, m: &mut Machine, f: &mut Frame, a: Value) -> Eval<Value> {
        self.finish::<Op>(m, f, a)
    }
}

impl Builder<'_> {
    pub(super) fn fast_binary(
        &mut self,
        op: BinaryOp,
        left: &Node,
        right: &Node,
        span: &Span,
    ) -> Expr {
        let site = Site::new(span, [&left.span, &right.span]);
        match (op, &left.kind) {
            _ if let Kind::Release { .. } = right.kind => {
                return with_operator!(op, Op => self.releasing::<Op>(left, right, site));
            }
            (BinaryOp::Modulo, Kind::Binary(BinaryOp::Multiply, a, b)) if right.is_leaf() => {
                return self.product_modulo(
                    [a, b, right],
                    Site::new(&left.span, [&a.span, &b.span]),
                    site,
                );
            }
            _ => {}
        }
        let (left, right) = (self.shape(left), self.shape(right));
        if let Shape::Const(Value::Int(n @ 1..)) = right
            && n.count_ones() == 1
        {
            let right = Int(n);
            match op {
                BinaryOp::Modulo => {
                    return fixing!(left => Binary { left, right, site }.into_expr::<LowBits>());
                }
                BinaryOp::FloorDivide => {
                    return fixing!(left => Binary { left, right, site }.into_expr::<HighBits>());
                }
                _ => {}
            }
        }
        with_operator!(op, Op => fixing!(left => fixing!(right => Binary { left, right, site }.into_expr::<Op>())))
    }

    /// `a * b % m`, whose product often passes 64 bits though its result never does.
    fn product_modulo(
        &mut self,
        nodes: [&Node; 3],
        product_site: Box<Site>,
        site: Box<Site>,
    ) -> Expr {
        let [a, b, modulus] = nodes.map(|node| self.operand(node));
        let glances = (self.name(nodes[0]), self.leaf(nodes[1]), nodes[2].constant());
        let general = closure(move |m, f| {
            let (a, b, modulus) = (a.eval(m, f)?, b.eval(m, f)?, modulus.eval(m, f)?);
            if let (&Value::Int(x), &Value::Int(y), &Value::Int(n @ 1..)) = (&a, &b, &modulus) {
                std::mem::forget((a, b, modulus));
                return Ok(Value::Int(match x.checked_mul(y) {
                    Some(product) => product.rem_euclid(n),
                    None => (i128::from(x) * i128::from(y)).rem_euclid(n.into()) as i64,
                }));
            }
            let product = apply::<Multiply>(m, a, b, &product_site)?;
            apply::<Modulo>(m, product, modulus, &site)
        });
        let (Some(a), Some(b), Some(&Value::Int(modulus @ 2..))) = glances else { return general };
        // Multiplying by the reciprocal gives the quotient, or one less.
        let (modulus, reciprocal) = (modulus as u64, u128::from(u64::MAX / modulus as u64));
        fixing_leaf!(b => before(general, move |m, f| {
            let product = u64::try_from(a.peek_int(m, f)?.checked_mul(b.peek_int(m, f)?)?).ok()?;
            let rest = product - ((u128::from(product) * reciprocal) >> 64) as u64 * modulus;
            Some(Value::Int(rest.min(rest.wrapping_sub(modulus)) as i64))
        }), general)
    }

    /// Only collections need anything let go of before they are joined.
    fn releasing<Op: Operator>(&mut self, left: &Node, right: &Node, site: Box<Site>) -> Expr {
        let (right, releases) = self.without_releases(right);
        let names = self.name(left).zip(self.name(right));
        let (left, right) = (self.operand(left), self.operand(right));
        let general = closure(move |m, f| {
            let (a, b) = (left.eval(m, f)?, right.eval(m, f)?);
            if !(a.is_inline() && b.is_inline()) {
                releases.run(m, f);
            }
            apply::<Op>(m, a, b, &site)
        });
        let Some((left, right)) = names else { return general };
        before(general, move |m, f| match (left.peek(m, f), right.peek(m, f)) {
            (&Value::Int(a), &Value::Int(b)) => Op::ints(a, b).map(Value::Int),
            (a, b) => Op::points(a, b),
        })
    }
}
