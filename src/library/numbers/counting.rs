//! Counting orders and choices, and going on with a row of counts.

use super::balanced::BalancedProduct;
use crate::engine::number::Num;
use crate::library::framework::{
    AtLeast, Blamed, Builtin, COLLECTION, Natural, OneOf, RANGE, Whole, builtin, room_for,
};
use crate::runtime::limits::{MAX_NUMBER_BITS, poll};
use crate::value::arithmetic::{limited, product, too_large};
use crate::value::{Fault, Result, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("factorial(n)", factorial)
        .doc("The product of the ints from 1 to `n`.")
        .example("[factorial(0), factorial(5)]", "[1, 120]"),
    builtin!("choose(n, k)", choose)
        .doc(
            "The binomial coefficient: in how many ways `k` of `n` things can be picked; 0 unless \
             `k` is from 0 to `n`.",
        )
        .example("choose(6, 2)", "15"),
    builtin!("extrapolate(values, at)", extrapolate)
        .doc(
            "The value at index `at` of the polynomial of least degree that goes through \
            `values[0]`, `values[1]` and so on. `at` is any number: -1 lies before the first.",
        )
        .example("[0, 1, 8, 27].extrapolate(10)", "1000"),
];

/// Refuses at once a product of `count` factors of about this many bits each.
fn within_limit(count: i64, bits: usize) -> Result<usize> {
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    if count.saturating_mul(bits) > MAX_NUMBER_BITS { Err(too_large()) } else { Ok(count) }
}

fn factorial(n: Natural) -> Result<Whole> {
    let n = n.0.saturated();
    // n! is at least (n / e)^n.
    within_limit(n, (n / 3).max(1).ilog2() as usize)?;
    BalancedProduct::of((2..=n).map(Num::Small)).map(Whole)
}

fn choose(AtLeast(n): Natural, Whole(k): Whole) -> Result<Whole> {
    let k = (&n - &k).min(k);
    if k.signum() <= 0 {
        return Ok(Whole(Num::Small(k.is_zero().into())));
    }
    if let (&Num::Small(n), &Num::Small(k)) = (&n, &k)
        && let Some(ways) =
            (0..k).try_fold(1_i64, |ways, i| Some(ways.checked_mul(n - i)? / (i + 1)))
    {
        return Ok(Whole(Num::Small(ways)));
    }
    // The result is at least (n / k)^k.
    let k = within_limit(k.saturated(), (n.div_mod(&k).0.bits() - 1).max(1))?;
    let mut factors = room_for(k)?;
    factors.extend((0..k).map(|below| &n - &Num::Small(below as i64)));
    // k! is cancelled prime by prime, so that no number on the way is larger than the result.
    let mut is_composite = vec![false; k + 1];
    for prime in 2..=k {
        if is_composite[prime] {
            continue;
        }
        poll()?;
        is_composite.iter_mut().step_by(prime).for_each(|mark| *mark = true);
        let powers = std::iter::successors(Some(prime), |power| power.checked_mul(prime));
        for power in powers.take_while(|&power| power <= k) {
            let first = n.div_mod(&Num::Small(power as i64)).1.saturated() as usize;
            for factor in factors[first..].iter_mut().step_by(power).take(k / power) {
                *factor = factor.div_mod(&Num::Small(prime as i64)).0;
            }
        }
    }
    BalancedProduct::of(factors).map(Whole)
}

/// By Newton's forward differences.
fn extrapolate(mut values: OneOf<{ COLLECTION | RANGE }>, at: Num) -> Result<Num> {
    let number = |item: &Value| item.as_number().ok_or_else(|| Fault::expected("a number", item));
    let mut row: Vec<Num> =
        values.vec()?.iter().map(number).collect::<Result<_>>().blame(values.slot)?;
    if row.is_empty() {
        return Err(values.fault("there are no values to go on from"));
    }
    let (mut total, mut weight, mut order) = (Num::ZERO, Num::ONE, Num::ZERO);
    while !row.iter().all(Num::is_zero) {
        poll()?;
        total = limited(&total + &product(&weight, &row[0])?)?;
        row = row.windows(2).map(|pair| limited(&pair[1] - &pair[0])).collect::<Result<_>>()?;
        weight = product(&weight, &(&at - &order))?;
        order = &order + &Num::ONE;
        weight = &weight / &order;
    }
    Ok(total)
}
