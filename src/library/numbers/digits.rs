//! From an int to its digits, and back.

use dashu_base::UnsignedAbs;

use crate::engine::number::Num;
use crate::library::framework::{
    AtLeast, Blamed, Builtin, COLLECTION, Gives, INT, Natural, OneOf, Quick, RANGE, builtin,
    gather, room_for,
};
use crate::runtime::limits::poll;
use crate::value::arithmetic::{limited, product};
use crate::value::{Fault, Result, Value, unknown};

pub static BUILTINS: &[Builtin] = &[
    builtin!("digits(n, base = 10)", digits)
        .quick(Quick::One(|n| match *n {
            Value::Int(n @ 0..) => Some(small_digits(n as u64, 10).into()),
            _ => None,
        }))
        .doc("The digits of an int that is not negative, as ints, the most significant first.")
        .example("[digits(120), digits(6, base: 2)]", "[[1, 2, 0], [1, 1, 0]]"),
    builtin!("from_digits(digits, base = 10)", from_digits)
        .quick(Quick::One(|digits| small_from_digits(&digits.as_seq()?, 10)))
        .doc(
            "The int with these digits, the most significant first; 0 for none. A digit may be \
            any int, a negative one too.",
        )
        .example("[from_digits([4, 0, 2]), from_digits([1, -2], base: 5)]", "[402, 3]"),
    builtin!("popcount(n)", |n: Natural| n.0.to_big().unsigned_abs().count_ones())
        .quick(Quick::One(|n| match *n {
            Value::Int(n @ 0..) => Some(Value::Int(n.count_ones().into())),
            _ => None,
        }))
        .doc("How many bits are 1 in an int that is not negative.")
        .example("popcount(0b1011)", "3"),
];

fn base_or_ten(base: Option<AtLeast<2>>) -> Num {
    base.map_or(Num::Small(10), |AtLeast(base)| base)
}

fn digits(AtLeast(n): Natural, base: Option<AtLeast<2>>) -> Result<Vec<Value>> {
    let base = base_or_ten(base);
    match (&n, &base) {
        (&Num::Small(n), &Num::Small(base)) => Ok(small_digits(n as u64, base as u64)),
        (Num::Big(n), &Num::Small(base @ ..=36)) => {
            let written = n.in_radix(base as _).to_string();
            let values = written.chars().filter_map(|digit| digit.to_digit(36));
            gather(written.len(), values.map(|digit| Value::Int(digit.into())))
        }
        _ => digits_by_halves(n, base),
    }
}

/// Inlined, so that dividing by a constant becomes a multiplication.
#[inline(always)]
fn small_digits(mut n: u64, base: u64) -> Vec<Value> {
    let len = n.checked_ilog(base).unwrap_or(0) + 1;
    let next = |_| {
        let digit = n % base;
        n /= base;
        Value::Int(digit as i64)
    };
    let mut digits: Vec<Value> = (0..len).map(next).collect();
    digits.reverse();
    digits
}

fn digits_by_halves(n: Num, base: Num) -> Result<Vec<Value>> {
    let mut powers = vec![base];
    while let Some(last) = powers.last().filter(|last| 2 * (last.bits() - 1) <= n.bits()) {
        poll()?;
        powers.push(last * last);
    }
    let mut parts = vec![n];
    for power in powers.iter().rev() {
        let mut halves = room_for(2 * parts.len())?;
        for part in parts {
            poll()?;
            let (high, low) = part.div_mod(power);
            if !(halves.is_empty() && high.is_zero()) {
                halves.push(high);
            }
            halves.push(low);
        }
        parts = halves;
    }
    gather(parts.len(), parts.into_iter().map(Value::from))
}

fn small_from_digits(digits: &[Value], base: i64) -> Option<Value> {
    let append = |n: i64, digit: &Value| match *digit {
        Value::Int(digit) => n.checked_mul(base)?.checked_add(digit),
        _ => None,
    };
    digits.iter().try_fold(0, append).map(Value::Int)
}

fn from_digits(
    mut source: OneOf<{ COLLECTION | RANGE }>,
    base: Option<AtLeast<2>>,
) -> Result<Gives<INT>> {
    let (mut power, digits) = (base_or_ten(base), source.vec()?);
    if let Some(small) = power.to_i64().and_then(|base| small_from_digits(&digits, base)) {
        return Ok(Gives(small));
    }
    if digits.iter().any(Value::is_unknown) {
        return unknown::from_digits(digits, &power).map(Gives).blame(source.slot);
    }
    let mut parts = room_for(digits.len())?;
    for digit in digits.iter().rev() {
        parts.push(digit.as_whole().ok_or_else(|| no_digit(digit)).blame(source.slot)?);
    }
    while parts.pop_if(|highest| highest.is_zero()).is_some() {}
    // Neighbours are joined round by round, so that the numbers multiplied are of like size.
    while parts.len() > 1 {
        let joined = |pair: &[Num]| match pair {
            [low, high] => limited(low + &product(high, &power)?),
            _ => Ok(pair[0].clone()),
        };
        parts = parts.chunks(2).map(joined).collect::<Result<_>>()?;
        poll()?;
        if parts.len() > 1 {
            power = product(&power, &power)?;
        }
    }
    Ok(Gives(parts.pop().unwrap_or_default().into()))
}

#[cold]
fn no_digit(item: &Value) -> Fault {
    let fault = Fault::expected("each digit to be an int", item);
    match item {
        Value::True | Value::False => fault.hint("`xs.map(int)` turns bools into 1 and 0"),
        _ if item.is_text() => fault.hint("`int(text)` reads the digits of a text, in any base"),
        _ => fault,
    }
}
