//! Telling primes, and finding a number's prime factors.

mod big;
mod sieve;
mod small;
#[cfg(test)]
mod tests;

pub use sieve::Sieve;

use dashu_base::UnsignedAbs;
use dashu_int::{IBig, UBig};

use super::number::Num;
use crate::runtime::limits::{Halt, afford, poll};

/// Divisors below this are found by trying each.
const TRIAL_LIMIT: u64 = 256;

fn trial_divisors() -> impl Iterator<Item = u64> {
    [2].into_iter().chain((3..TRIAL_LIMIT).step_by(2))
}

/// `n` must be whole.
pub fn is_prime(n: &Num) -> Result<bool, Halt> {
    match n {
        _ if n.is_negative() => Ok(false),
        Num::Small(n) => Ok(small::is_prime(*n as u64)),
        _ => big::is_prime(&n.to_big().unsigned_abs()),
    }
}

/// In ascending order, with repeats. `n` must be a whole number of 1 or more.
pub fn factors(n: &Num) -> Result<Vec<Num>, Halt> {
    let mut found = Vec::new();
    match n {
        Num::Small(n) => small::factors(*n as u64, &mut found),
        _ => big_factors(n.to_big().unsigned_abs(), &mut found)?,
    }
    found.sort_unstable();
    Ok(found)
}

fn big_factors(mut n: UBig, found: &mut Vec<Num>) -> Result<(), Halt> {
    let twos = n.trailing_zeros().unwrap_or(0);
    afford::<Num>(twos)?;
    found.resize(twos, Num::Small(2));
    n >>= twos;
    for divisor in trial_divisors() {
        while &n % divisor == 0 {
            poll()?;
            found.push(Num::Small(divisor as i64));
            n /= divisor;
        }
    }
    let mut unsplit = vec![n];
    while let Some(n) = unsplit.pop() {
        if let Ok(n) = u64::try_from(&n) {
            small::factors(n, found);
        } else if big::is_prime(&n)? {
            found.push(IBig::from(n).into());
        } else {
            let divisor = big::divisor(&n)?;
            unsplit.extend([n / &divisor, divisor]);
        }
    }
    Ok(())
}
