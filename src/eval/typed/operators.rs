//! Each operator on machine ints and on points.

use crate::engine::number::{Num, floor_div, floor_mod};
use crate::eval::expr::operators::{General, general};
use crate::eval::{Eval, Machine, Site};
use crate::syntax::ast::BinaryOp;
use crate::value::{self, Packed, Value};

pub trait Operator: 'static {
    const GENERAL: General;

    /// `None` leaves the case to `GENERAL`: an overflow, an error or a fraction.
    fn ints(a: i64, b: i64) -> Option<i64>;

    /// The same for ints a little past 64 bits, such as a hash function's.
    #[inline(always)]
    fn wide(_: i128, _: i128) -> Option<i128> {
        None
    }

    #[inline(always)]
    fn points(_: &Value, _: &Value) -> Option<Value> {
        None
    }

    #[inline(always)]
    fn packed(_: Packed, _: Packed) -> Option<Packed> {
        None
    }

    /// The result, if neither it nor an operand owns anything.
    #[inline(always)]
    fn inline(a: &Value, b: &Value) -> Option<Value> {
        if let (&Value::Int(a), &Value::Int(b)) = (a, b) {
            let Some(result) = Self::ints(a, b) else {
                std::hint::cold_path();
                return None;
            };
            return Some(Value::Int(result));
        }
        std::hint::cold_path();
        if let (&Value::Packed(a), &Value::Packed(b)) = (a, b) {
            return Self::packed(a, b).map(Value::Packed);
        }
        Self::points(a, b)
    }
}

macro_rules! operators {
    ($($name:ident: $ints:expr, $wide:expr $(, $points:expr $(, $packed:expr)?)?;)*) => {
        $(
            pub struct $name;

            impl Operator for $name {
                const GENERAL: General = general(BinaryOp::$name);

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

                    $(
                        #[inline(always)]
                        fn packed(a: Packed, b: Packed) -> Option<Packed> {
                            $packed(a, b)
                        }
                    )?
                )?
            }
        )*

        /// Evaluates `$body` with `$Op` as the `Operator` of `$op`, which is not `??`.
        macro_rules! with_operator {
            ($op:expr, $Op:ident => $body:expr) => {
                match $op {
                    $($crate::syntax::ast::BinaryOp::$name => {
                        type $Op = $crate::eval::typed::operators::$name;
                        $body
                    })*
                    $crate::syntax::ast::BinaryOp::Coalesce => unreachable!("`??` is a branch, not an operator"),
                }
            };
        }
    };
}

operators! {
    Add: i64::checked_add, i128::checked_add, two_points, Packed::checked_add;
    Subtract: i64::checked_sub, i128::checked_sub, two_points, Packed::checked_sub;
    Multiply: i64::checked_mul, i128::checked_mul, scaled_point;
    Divide: exact_quotient, |_, _| None;
    FloorDivide: floor_div, |a: i128, b| (b > 0).then(|| a.div_euclid(b));
    Modulo: modulo, wide_modulo, scaled_point;
    Power: small_power, |_, _| None;
    BitOr: |a, b| Some(a | b), |a, b| Some(a | b);
    BitXor: |a, b| Some(a ^ b), |a, b| Some(a ^ b);
    BitAnd: |a, b| Some(a & b), |a, b| Some(a & b);
    ShiftLeft: shifted_left, |a: i128, b| ((0..127).contains(&b) && a << b >> b == a).then(|| a << b);
    ShiftRight: |a: i64, b: i64| (b >= 0).then(|| a >> b.min(63)), |a: i128, b: i128| (b >= 0).then(|| a >> b.min(127));
}

#[allow(clippy::single_component_path_imports, reason = "it exports the macro")]
pub(in crate::eval) use with_operator;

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

/// A test for a power of two is far quicker than a division, and a sign needs mending.
#[inline(always)]
fn modulo(a: i64, b: i64) -> Option<i64> {
    match b {
        1.. if b & (b - 1) == 0 => Some(a & (b - 1)),
        1.. if a >= 0 => Some((a as u64 % b as u64) as i64),
        _ => floor_mod(a, b),
    }
}

/// `a * b % n`, whose product often passes 64 bits though its result never does.
#[inline(always)]
pub fn product_modulo(a: i64, b: i64, n: i64) -> Option<i64> {
    match a.checked_mul(b) {
        Some(product) => modulo(product, n),
        None => wide_modulo(i128::from(a) * i128::from(b), n.into()).map(|rest| rest as i64),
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

/// For operands that `inline` has no answer for.
#[inline(never)]
pub fn in_general<Op: Operator>(m: &mut Machine, a: Value, b: Value, site: &Site) -> Eval<Value> {
    if let Some(result) = as_wide(&a).zip(as_wide(&b)).and_then(|(a, b)| Op::wide(a, b)) {
        a.discard();
        b.discard();
        return Ok(Num::from(result).into());
    }
    m.check(Op::GENERAL(a, b), site)
}
