//! The arithmetic, bit and set operators, for every kind of value.
//!
//! Each takes its operands by value, and changes the left one in place if nothing else holds it.

#![expect(clippy::needless_pass_by_value, reason = "every operator has the same signature")]

use std::rc::Rc;

use dashu_base::EstimatedLog2;
use dashu_int::{IBig, UBig};

use crate::engine::number::{Num, floor_mod, has_too_many_digits};
use crate::runtime::limits::{MAX_NUMBER_BITS, afford, poll};
use crate::runtime::profile;
use crate::value::ops::mismatch::mismatch;
use crate::value::{Fault, List, Packed, Result, Slice, Value};

impl Value {
    /// A number, or a sum of unknowns, which stands for one.
    #[inline]
    pub fn is_scalar(&self) -> bool {
        self.is_number() || matches!(self, Value::Linear(_))
    }
}

#[cold]
pub fn too_large() -> Fault {
    Fault::new("this number would pass the limit of 2^26 bits (about 20 million digits)")
        .hint("if only its remainder matters, take `% m` at each step, or use `pow_mod`")
}

/// Refuses a number past the limit.
#[inline]
pub fn limited(number: Num) -> Result<Num> {
    match number {
        Num::Small(_) => Ok(number),
        Num::Big(_) if number.bits() > MAX_NUMBER_BITS => Err(too_large()),
        Num::Ratio(_) if number.bits() > MAX_NUMBER_BITS => {
            Err(too_large().hint("`round(x, 20)` at each step keeps a fraction short"))
        }
        _ => {
            poll()?;
            Ok(number)
        }
    }
}

/// The number that one or more valid digits spell.
pub fn spelt(digits: &str, base: u32) -> Result<Num> {
    if let Ok(n) = i64::from_str_radix(digits, base) {
        return Ok(Num::Small(n));
    }
    let digits = digits.trim_start_matches('0');
    if has_too_many_digits(digits.len(), base) {
        return Err(too_large());
    }
    limited(IBig::from(UBig::from_str_radix(digits, base).unwrap_or_default()).into())
}

pub fn power_of_ten(exponent: usize) -> Result<Num> {
    if has_too_many_digits(exponent, 10) {
        return Err(too_large());
    }
    limited(IBig::from(10).pow(exponent).into())
}

/// `n` times ten to the power of a whole number, as in `1.5e3`.
pub fn scaled(n: Num, tens: Num) -> Result<Num> {
    if n.is_zero() || tens.is_zero() {
        return Ok(n);
    }
    let scale = power(Value::Int(10), tens.into()).map_err(Fault::whole)?;
    product(&n, &scale.as_number().unwrap_or_default())
}

/// Multiplies, refusing beforehand what would pass the limit.
#[inline]
pub fn product(a: &Num, b: &Num) -> Result<Num> {
    if let (Num::Big(_), Num::Big(_)) = (a, b)
        && a.bits() + b.bits() > MAX_NUMBER_BITS + 1
    {
        return Err(too_large());
    }
    limited(a * b)
}

pub fn add(a: Value, b: Value) -> Result<Value> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Ok((&Num::Small(a) + &Num::Small(b)).into()),
        (Value::Point(a), Value::Point(b)) => Ok(Value::point(a.x() + b.x(), a.y() + b.y())),
        (Value::Packed(a), Value::Packed(b)) if a.len() == b.len() => {
            Ok(packed_pairwise(a, b, |a, b| a + b))
        }
        (Value::List(mut a), Value::List(mut b)) => {
            afford::<Value>(b.len())?;
            if a.len() < b.len() / 4
                && let Some(longer) = Rc::get_mut(&mut b)
            {
                longer.splice(0..0, a.as_slice());
                return Ok(Value::List(b));
            }
            if let Some(list) = Rc::get_mut(&mut a) {
                list.append(b.as_slice());
                return Ok(Value::List(a));
            }
            // Joining two lists of like size is no waste.
            profile::note_copy(if b.len() < a.len() / 4 { a.len() } else { 0 });
            let mut joined = a.copy_of(0..a.len(), b.len());
            joined.append(b.as_slice());
            Ok(joined.into())
        }
        (a, b) if a.is_text() && b.is_text() => {
            let tail = b.as_str().unwrap_or_default();
            afford::<u8>(tail.len())?;
            Ok(a.appended(tail))
        }
        (Value::Linear(sum), other) | (other, Value::Linear(sum)) if other.is_scalar() => {
            sum.plus(&other, &Num::ONE)
        }
        (Value::Range(range), by) | (by, Value::Range(range)) if let Some(by) = by.as_whole() => {
            Ok(range.shifted(&by).into())
        }
        (a, b) => match (a.as_number(), b.as_number()) {
            (Some(a), Some(b)) => Ok(limited(&a + &b)?.into()),
            _ => between_points("+", a, &b, add),
        },
    }
}

pub fn subtract(a: Value, b: Value) -> Result<Value> {
    let minus_one = Num::Small(-1);
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Ok((&Num::Small(a) - &Num::Small(b)).into()),
        (Value::Point(a), Value::Point(b)) => Ok(Value::point(a.x() - b.x(), a.y() - b.y())),
        (Value::Packed(a), Value::Packed(b)) if a.len() == b.len() => {
            Ok(packed_pairwise(a, b, |a, b| a - b))
        }
        (Value::Set(a), Value::Set(b)) => a.difference(&b),
        (Value::Linear(sum), other) if other.is_scalar() => sum.plus(&other, &minus_one),
        (other, Value::Linear(sum)) if other.is_number() => add(sum.scaled(&minus_one)?, other),
        (Value::Range(range), by) if let Some(by) = by.as_whole() => {
            Ok(range.shifted(&-&by).into())
        }
        (a, b) => match (a.as_number(), b.as_number()) {
            (Some(a), Some(b)) => Ok(limited(&a - &b)?.into()),
            _ => between_points("-", a, &b, subtract),
        },
    }
}

pub fn multiply(a: Value, b: Value) -> Result<Value> {
    match (a, b) {
        (Value::Linear(sum), Value::Point(by)) | (Value::Point(by), Value::Linear(sum)) => {
            Ok(Value::pair(sum.scaled(&by.x().into())?, sum.scaled(&by.y().into())?))
        }
        (Value::Point(point), Value::Int(n)) | (Value::Int(n), Value::Point(point))
            if i32::try_from(n).is_ok() =>
        {
            Ok(Value::point(point.x() * n, point.y() * n))
        }
        (Value::Packed(point), Value::Int(n)) | (Value::Int(n), Value::Packed(point))
            if i32::try_from(n).is_ok() =>
        {
            Ok(packed_pairwise(point, point, |a, _| a * n))
        }
        (Value::Linear(sum), by) | (by, Value::Linear(sum)) if let Some(by) = by.as_number() => {
            sum.scaled(&by)
        }
        (a, b) if let (Some(a), Some(b)) = (a.as_number(), b.as_number()) => {
            Ok(product(&a, &b)?.into())
        }
        (items, times) | (times, items)
            if (items.is_text() || matches!(items, Value::List(_)))
                && let Some(times) = times.as_whole() =>
        {
            repeat(&items, usize::try_from(times.saturated().max(0)).unwrap_or(usize::MAX))
        }
        (a, b) => scaling("*", a, &b, multiply),
    }
}

fn repeat(items: &Value, times: usize) -> Result<Value> {
    if let Some(text) = items.as_str() {
        afford::<u8>(text.len().saturating_mul(times))?;
        return Ok(text.repeat(times).into());
    }
    let items = items.as_slice().unwrap_or(Slice::Values(&[]));
    afford::<Value>(items.len().saturating_mul(times))?;
    Ok(List::repeated(items, times).into())
}

fn nonzero(divisor: Num) -> Result<Num> {
    if divisor.is_zero() {
        Err(Fault::new("division by zero").undefined().argument(1))
    } else {
        Ok(divisor)
    }
}

pub fn divide(a: Value, b: Value) -> Result<Value> {
    match (a, b.as_number()) {
        (Value::Linear(sum), Some(b)) if !b.is_zero() => sum.scaled(&(&Num::ONE / &b)),
        (a, Some(b)) if let Some(a) = a.as_number() => Ok(limited(&a / &nonzero(b)?)?.into()),
        (a, _) => scaling("/", a, &b, divide),
    }
}

pub fn floor_divide(a: Value, b: Value) -> Result<Value> {
    match (a.as_number(), b.as_number()) {
        (Some(a), Some(b)) => Ok(limited(a.div_mod(&nonzero(b)?).0)?.into()),
        _ => scaling("//", a, &b, floor_divide),
    }
}

pub fn modulo(a: Value, b: Value) -> Result<Value> {
    if let (Value::Point(a), Value::Point(b)) = (&a, &b)
        && let (Some(x), Some(y)) = (floor_mod(a.x(), b.x()), floor_mod(a.y(), b.y()))
    {
        return Ok(Value::point(x, y));
    }
    match (a.as_number(), b.as_number()) {
        (Some(Num::Big(a)), Some(Num::Small(b @ 1..))) => {
            let rest = &*a % b;
            Ok(Value::Int(if rest < 0 { rest + b } else { rest }))
        }
        (Some(a), Some(b)) => Ok(limited(a.div_mod(&nonzero(b)?).1)?.into()),
        _ => scaling("%", a, &b, modulo),
    }
}

pub fn negate(value: Value) -> Result<Value> {
    match value {
        Value::Point(point) => Ok(Value::point(-point.x(), -point.y())),
        _ if value.is_scalar() || is_point(&value) || value.is_unknown_item() => {
            multiply(value, Value::Int(-1))
        }
        _ => Err(Fault::expected("a number or a point after `-`", &value)),
    }
}

pub fn power(a: Value, b: Value) -> Result<Value> {
    let (Some(base), Some(exponent)) = (a.as_number(), b.as_number()) else {
        return mismatch("**", &a, &b);
    };
    if !exponent.is_whole() {
        let fault = Fault::expected("an int as the exponent", &b).argument(1);
        return Err(fault.hint(
            "`pow(x, y, 6)` and `sqrt(x, 6)` round to six decimals; \
             `isqrt(n)` and `iroot(n, k)` round a root down",
        ));
    }
    let base = if exponent.is_negative() {
        &Num::ONE / &nonzero(base).map_err(Fault::whole)?
    } else {
        base
    };
    let times = match base {
        Num::Small(-1..=1) if exponent.is_zero() => 0,
        Num::Small(-1..=1) => 2 + exponent.div_mod(&Num::Small(2)).1.saturated() as usize,
        _ => usize::try_from(exponent.abs().saturated()).unwrap_or(usize::MAX),
    };
    // The longer half of a fraction decides.
    let least_bits = |n: Num| if n.is_zero() { 0.0 } else { f64::from(n.as_big().log2_bounds().0) };
    if least_bits(base.numerator()).max(least_bits(base.denominator())) * times as f64
        > MAX_NUMBER_BITS as f64
    {
        return Err(too_large());
    }
    let result = match &base {
        Num::Ratio(ratio) => ratio.pow(times as isize).into(),
        whole => whole.as_big().pow(times).into(),
    };
    Ok(limited(result)?.into())
}

fn bitwise(symbol: &str, a: &Value, b: &Value, op: fn(&IBig, &IBig) -> IBig) -> Result<Value> {
    match (a.as_whole(), b.as_whole()) {
        (Some(a), Some(b)) => Ok(limited(op(&a.as_big(), &b.as_big()).into())?.into()),
        _ => mismatch(symbol, a, b),
    }
}

pub fn bit_or(a: Value, b: Value) -> Result<Value> {
    match (a, b) {
        (Value::Set(a), Value::Set(b)) => a.union(&b),
        (Value::Dict(a), Value::Dict(b)) => a.merged(&b),
        (a, b) => bitwise("|", &a, &b, |a, b| a | b),
    }
}

pub fn bit_xor(a: Value, b: Value) -> Result<Value> {
    match (a, b) {
        (Value::Set(a), Value::Set(b)) => a.either_but_not_both(&b),
        (a, b) => bitwise("^", &a, &b, |a, b| a ^ b),
    }
}

pub fn bit_and(a: Value, b: Value) -> Result<Value> {
    match (a, b) {
        (Value::Set(a), Value::Set(b)) => a.intersection(&b),
        (Value::Range(a), Value::Range(b)) => Ok(a.intersection(&b)?.into()),
        (a, b) => bitwise("&", &a, &b, |a, b| a & b),
    }
}

fn shift_operands(a: &Value, b: &Value) -> Result<Option<(Num, usize)>> {
    let (Some(n), Some(by)) = (a.as_whole(), b.as_whole()) else {
        return Ok(None);
    };
    if by.is_negative() {
        return Err(Fault::expected("a shift of 0 or more", b).argument(1));
    }
    Ok(Some((n, by.saturated().min(MAX_NUMBER_BITS as i64 + 1) as usize)))
}

pub fn shift_left(a: Value, b: Value) -> Result<Value> {
    let Some((n, by)) = shift_operands(&a, &b)? else { return mismatch("<<", &a, &b) };
    if !n.is_zero() && n.bits() + by > MAX_NUMBER_BITS {
        return Err(too_large());
    }
    Ok(Num::from(&*n.as_big() << by).into())
}

pub fn shift_right(a: Value, b: Value) -> Result<Value> {
    let Some((n, by)) = shift_operands(&a, &b)? else { return mismatch(">>", &a, &b) };
    Ok(Num::from(&*n.as_big() >> by).into())
}

/// A non-empty tuple of numbers or unknowns.
#[inline]
fn is_point(value: &Value) -> bool {
    match value {
        Value::Point(_) | Value::Packed(_) => true,
        Value::List(_) => false,
        _ => value
            .stored_items()
            .is_some_and(|items| !items.is_empty() && items.iter().all(Value::may_be_number)),
    }
}

#[inline(always)]
fn packed_pairwise(a: Packed, b: Packed, op: impl Fn(i64, i64) -> i64) -> Value {
    let (left, right) = (a.ints(), b.ints());
    let ints: [i64; 4] = std::array::from_fn(|i| op(left[i], right[i]));
    let packed = if a.len() == 3 { Packed::checked(&ints[..3]) } else { Packed::checked(&ints) };
    packed.map_or_else(
        || Value::tuple(ints[..a.len()].iter().copied().map(Value::Int)),
        Value::Packed,
    )
}

type Operator = fn(Value, Value) -> Result<Value>;

pub fn by_symbol(symbol: &str) -> Operator {
    match symbol {
        "+" => add,
        "-" => subtract,
        "*" => multiply,
        "/" => divide,
        "//" => floor_divide,
        "%" => modulo,
        "**" => power,
        "&" => bit_and,
        "|" => bit_or,
        "^" => bit_xor,
        "<<" => shift_left,
        _ => shift_right,
    }
}

/// Applies an operator item by item to two points.
fn between_points(symbol: &str, a: Value, b: &Value, op: Operator) -> Result<Value> {
    if !(is_point(&a) && is_point(b)) {
        return mismatch(symbol, &a, b);
    }
    if let (Value::Pair(_), Some(right)) = (&a, b.as_seq())
        && let [b0, b1] = &*right
        && let Value::Pair(left) = a
    {
        let [a0, a1] = left.split();
        return Ok(Value::pair(op(a0, b0.clone())?, op(a1, b1.clone())?));
    }
    let (Some(left), Some(right)) = (a.as_seq(), b.as_seq()) else { return Ok(Value::None) };
    if left.len() != right.len() {
        let message = format!("`{symbol}` needs points of one dimension, not {a:?} and {b:?}");
        return Err(Fault::new(message));
    }
    Value::try_tuple(left.iter().zip(right.iter()).map(|(a, b)| op(a.clone(), b.clone())))
}

/// Applies an operator to a point and a number, or to two points.
fn scaling(symbol: &str, a: Value, b: &Value, op: Operator) -> Result<Value> {
    let each =
        |point: &Value, apply: &dyn Fn(Value) -> Result<Value>| match point.as_seq().as_deref() {
            Some([x, y]) => Ok(Value::pair(apply(x.clone())?, apply(y.clone())?)),
            items => Value::try_tuple(items.unwrap_or_default().iter().cloned().map(apply)),
        };
    if is_point(&a) && b.is_scalar() {
        each(&a, &|item| op(item, b.clone()))
    } else if a.is_scalar() && is_point(b) {
        each(b, &|item| op(a.clone(), item))
    } else {
        between_points(symbol, a, b, op)
    }
}
