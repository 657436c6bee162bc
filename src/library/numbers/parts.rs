//! A number's size, sign, nearest ints and digits.

use dashu_base::{SquareRoot, UnsignedAbs};
use dashu_int::IBig;

use super::at_least;
use crate::engine::number::Num;
use crate::library::framework::gather::gather;
use crate::library::{Args, Builtin, Quick};
use crate::runtime::limits::poll;
use crate::value::{Result, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::plain("abs(x)", |args| item_by_item(args, Num::abs))
        .quick(Quick::One(|x| match *x {
            Value::Int(n) => n.checked_abs().map(Value::Int),
            Value::Point(p) => Some(Value::point(p.x().abs(), p.y().abs())),
            _ => None,
        }))
        .doc("A number without its sign; item by item on a point.")
        .example("[abs(-3), abs((2, -5))]", "[3, (2, 5)]"),
    Builtin::plain("sign(x)", |args| item_by_item(args, |n| n.signum().into()))
        .quick(Quick::One(|x| match *x {
            Value::Int(n) => Some(Value::Int(n.signum())),
            Value::Point(p) => Some(Value::point(p.x().signum(), p.y().signum())),
            _ => None,
        }))
        .doc("-1, 0 or 1; item by item on a point, which gives one step that way.")
        .example("[sign(-3), sign((0, 7))]", "[-1, (0, 1)]"),
    Builtin::plain("floor(x)", |args| Ok(args.number(0)?.floor().into()))
        .doc("The number rounded down.")
        .example("floor(-7/2)", "-4"),
    Builtin::plain("ceil(x)", |args| Ok(args.number(0)?.ceil().into()))
        .doc("The number rounded up.")
        .example("ceil(7/2)", "4"),
    Builtin::plain("round(x)", |args| Ok(args.number(0)?.round().into()))
        .doc("The nearest int. Halves go away from zero.")
        .example("[7/3, 5/2, -5/2].map(round)", "[2, 3, -3]"),
    Builtin::plain("isqrt(n)", isqrt)
        .doc("The square root, rounded down.")
        .example("isqrt(99)", "9"),
    Builtin::plain("numerator(x)", |args| Ok(args.number(0)?.numerator().into()))
        .doc("The top of the fraction in lowest terms, which carries the sign.")
        .example("numerator(-6/4)", "-3"),
    Builtin::plain("denominator(x)", |args| Ok(args.number(0)?.denominator().into()))
        .doc("The bottom of the fraction in lowest terms; 1 for an int.")
        .example("denominator(-6/4)", "2"),
    Builtin::plain("digits(n, base = 10)", digits)
        .doc("The digits of an int that is not negative, as ints, the most significant first.")
        .example("[digits(120), digits(6, base: 2)]", "[[1, 2, 0], [1, 1, 0]]"),
    Builtin::plain("popcount(n)", popcount)
        .quick(Quick::One(|n| match *n {
            Value::Int(n @ 0..) => Some(Value::Int(n.count_ones().into())),
            _ => None,
        }))
        .doc("How many bits are 1 in an int that is not negative.")
        .example("popcount(0b1011)", "3"),
];

fn item_by_item(args: &Args, apply: fn(&Num) -> Num) -> Result<Value> {
    let of = |value: &Value| value.as_number().map(|n| Value::from(apply(&n)));
    of(&args[0])
        .or_else(|| Some(Value::tuple(args[0].as_point()?.iter().filter_map(of))))
        .ok_or_else(|| args.wrong(0, "a number or a point"))
}

fn isqrt(args: &mut Args) -> Result<Value> {
    Ok(match at_least(args, 0, 0)? {
        Num::Small(n) => Value::Int(n.isqrt()),
        big => Num::from(IBig::from(big.to_big().unsigned_abs().sqrt())).into(),
    })
}

fn digits(args: &mut Args) -> Result<Value> {
    let mut rest = at_least(args, 0, 0)?;
    let base = if args.has(1) { at_least(args, 1, 2)? } else { Num::Small(10) };
    let mut digits = Vec::new();
    match (&rest, &base) {
        (&Num::Small(n), &Num::Small(10)) => small_digits(n as u64, 10, &mut digits),
        (&Num::Small(n), &Num::Small(base)) => small_digits(n as u64, base as u64, &mut digits),
        (Num::Big(n), &Num::Small(base @ ..=36)) => {
            let written = n.in_radix(base as _).to_string();
            let values = written.chars().filter_map(|digit| digit.to_digit(36));
            return gather(written.len(), values.map(|digit| Value::Int(digit.into())));
        }
        _ => {
            while digits.is_empty() || !rest.is_zero() {
                poll()?;
                let digit;
                (rest, digit) = rest.div_mod(&base);
                digits.push(digit.into());
            }
        }
    }
    digits.reverse();
    Ok(digits.into())
}

/// The least significant first. Inlined, so that dividing by a constant becomes a multiplication.
#[inline(always)]
fn small_digits(mut n: u64, base: u64, digits: &mut Vec<Value>) {
    let len = n.checked_ilog(base).unwrap_or(0) + 1;
    *digits = Vec::with_capacity(len as usize);
    digits.extend((0..len).map(|_| {
        let digit = n % base;
        n /= base;
        Value::Int(digit as i64)
    }));
}

fn popcount(args: &mut Args) -> Result<Value> {
    Ok(at_least(args, 0, 0)?.to_big().unsigned_abs().count_ones().into())
}
