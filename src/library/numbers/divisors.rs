//! Divisors, primes and remainders.

use crate::engine::modular::{self, Congruence};
use crate::engine::number::Num;
use crate::engine::primes;
use crate::library::framework::{
    Arg, AtLeast, Builtin, COLLECTION, DICT, Positive, Quick, RANGE, Stream, Variadic, Whole,
    builtin, room_for,
};
use crate::runtime::limits::poll;
use crate::value::arithmetic::{limited, product};
use crate::value::{Fault, Result, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("gcd(items)", |items: Stream<{ COLLECTION | RANGE }>| of_items(items, Num::ZERO, gcd))
        .doc("The greatest common divisor of ints, never negative; 0 for no items.")
        .example("[12, 18, 30].gcd()", "6"),
    builtin!("gcd(a, b, …)", |all: Variadic<Whole>| of_arguments(&all.0, gcd))
        .quick(Quick::Two(|a, b| Some(a.as_whole()?.gcd(&b.as_whole()?).into())))
        .doc("The greatest common divisor of the arguments.")
        .example("gcd(12, -18)", "6"),
    builtin!("lcm(items)", |items: Stream<{ COLLECTION | RANGE }>| of_items(items, Num::ONE, lcm))
        .doc("The least common multiple of ints, never negative; 1 for no items.")
        .example("(1..=10).lcm()", "2520"),
    builtin!("lcm(a, b, …)", |all: Variadic<Whole>| of_arguments(&all.0, lcm))
        .doc("The least common multiple of the arguments.")
        .example("lcm(4, 6)", "12"),
    builtin!("pow_mod(base, exponent, modulus)", pow_mod)
        .doc(
            "`base ** exponent % modulus`, without the huge number. A negative exponent returns \
             the modular inverse.",
        )
        .example("[pow_mod(2, 10**18, 1000), pow_mod(3, -1, 7)]", "[376, 5]"),
    builtin!("is_prime(n)", |n: Whole| Ok(primes::is_prime(&n.0)?))
        .doc(
            "Whether an int is prime. Past 2^64 this is the Baillie–PSW test, which no known \
            number fools.",
        )
        .example("(0..12).filter(is_prime)", "[2, 3, 5, 7, 11]"),
    builtin!("factors(n)", factors)
        .doc("The primes whose product is `n`, in ascending order, with repeats.")
        .example("factors(360)", "[2, 2, 2, 3, 3, 5]"),
    builtin!("divisors(n)", divisors)
        .doc("Every int that divides `n`, from 1 up to `n` itself.")
        .example("divisors(28)", "[1, 2, 4, 7, 14, 28]"),
    builtin!("crt(pairs)", crt)
        .doc(
            "The Chinese remainder theorem: the least `x >= 0` that leaves each remainder of the \
             `(remainder, modulus)` pairs, or `none`. The moduli may share factors.",
        )
        .example("crt([(2, 3), (3, 5), (2, 7)])", "23"),
];

type Combine = fn(&Num, &Num) -> Result<Num>;

fn gcd(a: &Num, b: &Num) -> Result<Num> {
    Ok(a.gcd(b))
}

fn lcm(a: &Num, b: &Num) -> Result<Num> {
    if a.is_zero() { Ok(Num::ZERO) } else { Ok(product(a, &b.div_mod(&a.gcd(b)).0)?.abs()) }
}

fn of_items(
    mut items: Stream<{ COLLECTION | RANGE }>,
    mut so_far: Num,
    combine: Combine,
) -> Result<Whole> {
    items.each(|_, item| {
        let n = item.as_whole().ok_or_else(|| Fault::expected("each item to be an int", &item))?;
        so_far = combine(&so_far, &n)?;
        Ok(())
    })?;
    Ok(Whole(so_far))
}

fn of_arguments(all: &[Whole], combine: Combine) -> Result<Whole> {
    all[1..].iter().try_fold(all[0].0.clone(), |so_far, n| combine(&so_far, &n.0)).map(Whole)
}

fn pow_mod(base: Arg<Whole>, Whole(exponent): Whole, AtLeast(modulus): Positive) -> Result<Whole> {
    let factor = if exponent.is_negative() {
        modular::inverse(&base.0, &modulus)?.ok_or_else(|| no_inverse(&base, &modulus))?
    } else {
        base.value.0
    };
    Ok(Whole(modular::power(&factor, &exponent.abs(), &modulus)?))
}

#[cold]
fn no_inverse(base: &Arg<Whole>, modulus: &Num) -> Fault {
    let [shared, n, modulus] =
        [base.0.gcd(modulus), base.0.clone(), modulus.clone()].map(Value::from);
    base.fault(format!("{n:?} has no inverse modulo {modulus:?}")).hint(format!(
        "only a base that shares no factor with the modulus has one, and these share {shared:?}"
    ))
}

fn factors(n: Positive) -> Result<Vec<Value>> {
    Ok(primes::factors(&n.0)?.into_iter().map(Value::from).collect())
}

fn divisors(n: Positive) -> Result<Vec<Value>> {
    let factors = primes::factors(&n.0)?;
    let powers = factors.chunk_by(Num::eq);
    let mut all =
        room_for(powers.clone().fold(1, |n: usize, run| n.saturating_mul(run.len() + 1)))?;
    all.push(Num::ONE);
    for run in powers {
        // Each new divisor is the prime times the one a whole round before it.
        for earlier in 0..all.len() * run.len() {
            poll()?;
            all.push(&all[earlier] * &run[0]);
        }
    }
    all.sort_unstable();
    Ok(all.into_iter().map(Value::from).collect())
}

fn crt(mut pairs: Stream<{ COLLECTION | DICT }>) -> Result<Option<Whole>> {
    let mut all = Some(Congruence::ANY);
    pairs.each(|_, item| {
        let next = congruence(&item)?;
        if let Some(so_far) = &all {
            limited(so_far.modulus.clone())?;
            all = so_far.and(&next)?;
        }
        Ok(())
    })?;
    all.map(|all| limited(all.remainder).map(Whole)).transpose()
}

fn congruence(pair: &Value) -> Result<Congruence> {
    if let Some([remainder, modulus]) = pair.as_seq().as_deref()
        && let (Some(remainder), Some(modulus)) = (remainder.as_whole(), modulus.as_whole())
        && modulus.signum() > 0
    {
        return Ok(Congruence { remainder, modulus });
    }
    Err(Fault::expected("a `(remainder, modulus)` pair of ints, with a modulus of 1 or more", pair))
}
