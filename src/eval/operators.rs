//! Arithmetic. Machine ints are handled here, and everything else by `value::arithmetic`.

use super::machine::Jump;
use super::operand::{Child, Fixed, Int, Shape, fixing};
use super::{Builder, Eval, Expr, Frame, Machine, Site, closure};
use crate::diagnostic::Span;
use crate::engine::number::{Num, floor_div, floor_mod};
use crate::ir::{Kind, Node};
use crate::syntax::ast::BinaryOp;
use crate::value::{self, Value, arithmetic};

pub type General = fn(Value, Value) -> value::Result<Value>;

pub trait Operator: 'static {
    const GENERAL: General;

    /// `None` leaves the case to `GENERAL`: an overflow, an error or a fraction.
    fn ints(a: i64, b: i64) -> Option<i64>;

    /// The same for ints a little past 64 bits, such as a hash function's.
    #[inline(always)]
    fn wide(_: i128, _: i128) -> Option<i128> {
        None
    }

    /// The other cases that are common enough to be worth a test.
    #[inline(always)]
    fn points(_: &Value, _: &Value) -> Option<Value> {
        None
    }
}

macro_rules! operators {
    ($($name:ident: $general:ident, $ints:expr, $wide:expr $(, $points:expr)?;)*) => {
        $(
            pub struct $name;

            impl Operator for $name {
                const GENERAL: General = arithmetic::$general;

                #[inline(always)]
                fn ints(a: i64, b: i64) -> Option<i64> {
                    $ints(a, b)
                }

                #[inline(always)]
                fn wide(a: i128, b: i128) -> Option<i128> {
                    $wide(a, b)
                }

                $(
                    #[inline(always)]
                    fn points(a: &Value, b: &Value) -> Option<Value> {
                        let ((ax, ay), (bx, by)) = $points(a, b)?;
                        value::Point::checked(Self::ints(ax, bx)?, Self::ints(ay, by)?).map(Value::Point)
                    }
                )?
            }
        )*

        /// Evaluates `$body` with `$Op` as the `Operator` of `$op`, which is not `??`.
        macro_rules! with_operator {
            ($op:expr, $Op:ident => $body:expr) => {
                match $op {
                    $($crate::syntax::ast::BinaryOp::$name => {
                        type $Op = $crate::eval::operators::$name;
                        $body
                    })*
                    $crate::syntax::ast::BinaryOp::Coalesce => unreachable!("`??` is a branch, not an operator"),
                }
            };
        }
    };
}

operators! {
    Add: add, i64::checked_add, i128::checked_add, two_points;
    Subtract: subtract, i64::checked_sub, i128::checked_sub, two_points;
    Multiply: multiply, i64::checked_mul, i128::checked_mul, scaled_point;
    Divide: divide, exact_quotient, |_, _| None;
    FloorDivide: floor_divide, floor_div, |a: i128, b| (b > 0).then(|| a.div_euclid(b));
    Modulo: modulo, floor_mod, wide_modulo, scaled_point;
    Power: power, small_power, |_, _| None;
    BitOr: bit_or, |a, b| Some(a | b), |a, b| Some(a | b);
    BitXor: bit_xor, |a, b| Some(a ^ b), |a, b| Some(a ^ b);
    BitAnd: bit_and, |a, b| Some(a & b), |a, b| Some(a & b);
    ShiftLeft: shift_left, shifted_left, |a: i128, b| ((0..127).contains(&b) && a << b >> b == a).then(|| a << b);
    ShiftRight: shift_right, |a: i64, b: i64| (b >= 0).then(|| a >> b.min(63)), |a: i128, b: i128| (b >= 0).then(|| a >> b.min(127));
}

#[allow(clippy::single_component_path_imports, reason = "it exports the macro")]
pub(super) use with_operator;

/// `%` by a power of two, which needs no division.
struct LowBits;

impl Operator for LowBits {
    const GENERAL: General = arithmetic::modulo;

    #[inline(always)]
    fn ints(a: i64, power_of_two: i64) -> Option<i64> {
        Some(a & (power_of_two - 1))
    }
}

/// `//` by a power of two.
struct HighBits;

impl Operator for HighBits {
    const GENERAL: General = arithmetic::floor_divide;

    #[inline(always)]
    fn ints(a: i64, power_of_two: i64) -> Option<i64> {
        Some(a >> power_of_two.trailing_zeros())
    }
}

type Coordinates = ((i64, i64), (i64, i64));

#[inline(always)]
fn two_points(a: &Value, b: &Value) -> Option<Coordinates> {
    let (Value::Point(a), Value::Point(b)) = (a, b) else { return None };
    Some(((a.x(), a.y()), (b.x(), b.y())))
}

/// Two points, or a point and an int that serves for both of its coordinates.
#[inline(always)]
fn scaled_point(a: &Value, b: &Value) -> Option<Coordinates> {
    match (a, b) {
        (Value::Point(a), &Value::Int(n)) => Some(((a.x(), a.y()), (n, n))),
        (&Value::Int(n), Value::Point(b)) => Some(((n, n), (b.x(), b.y()))),
        _ => two_points(a, b),
    }
}

fn wide_modulo(a: i128, b: i128) -> Option<i128> {
    (b > 0).then(|| if b.count_ones() == 1 { a & (b - 1) } else { a.rem_euclid(b) })
}

#[inline(always)]
fn as_wide(value: &Value) -> Option<i128> {
    match value {
        Value::Int(n) => Some((*n).into()),
        Value::Big(n) => (&**n).try_into().ok(),
        _ => None,
    }
}

#[inline(always)]
fn exact_quotient(a: i64, b: i64) -> Option<i64> {
    (a.checked_rem(b)? == 0).then(|| a / b)
}

#[inline(always)]
fn small_power(a: i64, b: i64) -> Option<i64> {
    a.checked_pow(b.try_into().ok()?)
}

#[inline(always)]
fn shifted_left(a: i64, b: i64) -> Option<i64> {
    ((0..64).contains(&b) && a << b >> b == a).then(|| a << b)
}

#[inline(always)]
pub fn apply<Op: Operator>(m: &mut Machine, a: Value, b: Value, site: &Site) -> Eval<Value> {
    #[inline(never)]
    fn otherwise<Op: Operator>(m: &mut Machine, a: Value, b: Value, site: &Site) -> Eval<Value> {
        if let Some(point) = Op::points(&a, &b) {
            std::mem::forget((a, b));
            return Ok(point);
        }
        in_general::<Op>(m, a, b, site)
    }
    #[inline(never)]
    fn in_general<Op: Operator>(m: &mut Machine, a: Value, b: Value, site: &Site) -> Eval<Value> {
        if let Some(result) = as_wide(&a).zip(as_wide(&b)).and_then(|(a, b)| Op::wide(a, b)) {
            a.discard();
            b.discard();
            return Ok(Num::from(result).into());
        }
        m.check(Op::GENERAL(a, b), site)
    }
    if let (&Value::Int(x), &Value::Int(y)) = (&a, &b)
        && let Some(result) = Op::ints(x, y)
    {
        std::mem::forget((a, b));
        return Ok(Value::Int(result));
    }
    otherwise::<Op>(m, a, b, site)
}

struct Binary<L, R> {
    left: L,
    right: R,
    site: Box<Site>,
}

impl<L: Fixed, R: Fixed> Binary<L, R> {
    fn into_expr<Op: Operator>(self) -> Expr {
        closure(move |m, f| {
            if !(L::IS_LEAF && R::IS_LEAF) {
                return self.eval::<Op>(m, f);
            }
            // With no call on this path, the closure needs no stack frame.
            if let (Some(a), Some(b)) = (self.left.peek_int(m, f), self.right.peek_int(m, f)) {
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
        let b = self.right.eval(m, f)?;
        apply::<Op>(m, a, b, &self.site)
    }

    #[inline(never)]
    fn eval_apart<Op: Operator>(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        self.eval::<Op>(m, f)
    }
}

impl Builder<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, left: &Node, right: &Node, span: &Span) -> Expr {
        let site = Site::new(span, [&left.span, &right.span]);
        match (op, &left.kind) {
            (BinaryOp::Coalesce, _) => return self.coalesce(left, right),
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
        closure(move |m, f| {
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
        })
    }

    fn coalesce(&mut self, left: &Node, right: &Node) -> Expr {
        let (left, right) = (self.operand(left), self.operand(right));
        closure(move |m, f| {
            let value = left.eval(m, f)?;
            if !value.is_none() {
                return Ok(value);
            }
            value.discard();
            right.eval(m, f)
        })
    }

    pub(super) fn negate(&mut self, operand: &Node, span: &Span) -> Expr {
        let (operand, site) = (self.operand(operand), Site::new(span, []));
        closure(move |m, f| match operand.eval(m, f)? {
            value @ Value::Int(n) if n != i64::MIN => {
                value.discard();
                Ok(Value::Int(-n))
            }
            other => m.check(arithmetic::negate(other), &site),
        })
    }

    pub(super) fn optional(&mut self, base: &Node) -> Expr {
        let base = self.operand(base);
        closure(move |m, f| match base.eval(m, f)? {
            Value::None => Err(m.leave(Jump::SkipChain)),
            value => Ok(value),
        })
    }

    pub(super) fn optional_chain(&mut self, chain: &Node) -> Expr {
        let chain = self.expr(chain);
        closure(move |m, f| match chain(m, f) {
            Err(_) if m.jump == Jump::SkipChain => Ok(Value::None),
            outcome => outcome,
        })
    }
}
