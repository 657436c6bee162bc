//! Divisors, primes and remainders.

use super::at_least;
use crate::engine::modular::{self, Congruence};
use crate::engine::number::Num;
use crate::engine::primes;
use crate::library::framework::args::Blamed;
use crate::library::framework::gather::room_for;
use crate::library::{Args, Builtin};
use crate::runtime::limits::poll;
use crate::value::arithmetic::{limited, product};
use crate::value::{Fault, Result, Runtime, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::streaming("gcd(items)", |args, runtime| of_items(args, runtime, Num::ZERO, gcd))
        .doc("The greatest common divisor of ints, never negative; 0 for no items.")
        .example("[12, 18, 30].gcd()", "6"),
    Builtin::plain("gcd(a, b, …)", |args| of_arguments(args, gcd))
        .doc("The greatest common divisor of the arguments.")
        .example("gcd(12, -18)", "6"),
    Builtin::streaming("lcm(items)", |args, runtime| of_items(args, runtime, Num::ONE, lcm))
        .doc("The least common multiple of ints, never negative; 1 for no items.")
        .example("(1..=10).lcm()", "2520"),
    Builtin::plain("lcm(a, b, …)", |args| of_arguments(args, lcm))
        .doc("The least common multiple of the arguments.")
        .example("lcm(4, 6)", "12"),
    Builtin::plain("pow_mod(base, exponent, modulus)", pow_mod)
        .doc(
            "`base ** exponent % modulus`, without the huge number. A negative exponent gives the \
             modular inverse.",
        )
        .example("[pow_mod(2, 10**18, 1000), pow_mod(3, -1, 7)]", "[376, 5]"),
    Builtin::plain("is_prime(n)", |args| Ok(primes::is_prime(&args.whole(0)?)?.into()))
        .doc(
            "Whether an int is prime. Past 2^64 this is the Baillie–PSW test, which no known \
            number fools.",
        )
        .example("(0..12).filter(is_prime)", "[2, 3, 5, 7, 11]"),
    Builtin::plain("factors(n)", factors)
        .doc("The primes whose product is `n`, in ascending order, with repeats.")
        .example("factors(360)", "[2, 2, 2, 3, 3, 5]"),
    Builtin::plain("divisors(n)", divisors)
        .doc("Every int that divides `n`, from 1 up to `n` itself.")
        .example("divisors(28)", "[1, 2, 4, 7, 14, 28]"),
    Builtin::streaming("crt(pairs)", crt)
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
    args: &mut Args,
    runtime: &mut dyn Runtime,
    mut so_far: Num,
    combine: Combine,
) -> Result<Value> {
    args.each(runtime, |_, item| {
        let n = item.as_whole().ok_or_else(|| Fault::expected("each item to be an int", &item));
        so_far = combine(&so_far, &n.blame(0)?)?;
        Ok(())
    })?;
    Ok(so_far.into())
}

fn of_arguments(args: &Args, combine: Combine) -> Result<Value> {
    let first = args.whole(0)?;
    Ok((1..args.0.len()).try_fold(first, |so_far, at| combine(&so_far, &args.whole(at)?))?.into())
}

fn pow_mod(args: &mut Args) -> Result<Value> {
    let (mut base, exponent, modulus) = (args.whole(0)?, args.whole(1)?, at_least(args, 2, 1)?);
    if exponent.is_negative() {
        base = modular::inverse(&base, &modulus)?.ok_or_else(|| {
            let shared = Value::from(base.gcd(&modulus));
            Fault::new(format!("{:?} has no inverse modulo {:?}", args[0], args[2]))
                .hint(format!("only a base that shares no factor with the modulus has one, and these share {shared:?}"))
                .argument(0)
        })?;
    }
    Ok(modular::power(&base, &exponent.abs(), &modulus)?.into())
}

fn factors(args: &mut Args) -> Result<Value> {
    Ok(primes::factors(&at_least(args, 0, 1)?)?.into_iter().map(Value::from).collect())
}

fn divisors(args: &mut Args) -> Result<Value> {
    let factors = primes::factors(&at_least(args, 0, 1)?)?;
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

fn crt(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let mut all = Some(Congruence::ANY);
    args.each(runtime, |_, item| {
        let next = congruence(&item).blame(0)?;
        if let Some(so_far) = &all {
            limited(so_far.modulus.clone())?;
            all = so_far.and(&next)?;
        }
        Ok(())
    })?;
    Ok(all.map(|all| limited(all.remainder)).transpose()?.into())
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
