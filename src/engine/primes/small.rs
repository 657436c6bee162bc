//! Primes and factors of numbers that fit a machine word.

use dashu_base::Gcd;

use super::trial_divisors;
use crate::engine::modular::{small_power, small_product};
use crate::engine::number::Num;

const FIRST_PRIMES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];

/// The Miller–Rabin test, with bases that are proved to leave no false prime.
pub fn is_prime(n: u64) -> bool {
    if let Some(&prime) = FIRST_PRIMES.iter().find(|&&prime| n.is_multiple_of(prime)) {
        return n == prime;
    }
    let bases: &[u64] = match n {
        ..1681 => return n > 1,
        1681..1_373_653 => &[2, 3],
        1_373_653..4_759_123_141 => &[2, 7, 61],
        _ => &FIRST_PRIMES,
    };
    let twos = (n - 1).trailing_zeros();
    bases.iter().all(|&base| {
        let first = small_power(base, (n - 1) >> twos, n);
        let squares = std::iter::successors(Some(first), |&x| Some(small_product(x, x, n)));
        first == 1 || squares.take(twos as usize).any(|x| x == n - 1)
    })
}

/// Adds the prime factors of `n`, which is at least 1, in any order.
pub fn factors(mut n: u64, found: &mut Vec<Num>) {
    for divisor in trial_divisors() {
        if divisor * divisor > n {
            break;
        }
        while n.is_multiple_of(divisor) {
            found.push(Num::Small(divisor as i64));
            n /= divisor;
        }
    }
    if n > 1 {
        split(n, found);
    }
}

fn split(n: u64, found: &mut Vec<Num>) {
    if is_prime(n) {
        found.push(i128::from(n).into());
    } else if let Some(divisor) = (1..n).find_map(|shift| rho(n, shift)) {
        split(divisor, found);
        split(n / divisor, found);
    }
}

/// One try of Pollard's rho, in Brent's form, at a proper divisor of a composite.
fn rho(n: u64, shift: u64) -> Option<u64> {
    const BATCH: u64 = 32;
    let next =
        |x: u64| ((u128::from(x) * u128::from(x) + u128::from(shift)) % u128::from(n)) as u64;
    let (mut hare, mut stretch) = (2, 1);
    loop {
        let tortoise = hare;
        for _ in 0..stretch {
            // One gcd serves a batch of differences, since a shared factor stays in the product.
            let mut product = 1;
            for _ in 0..BATCH {
                hare = next(hare);
                match small_product(product, hare.abs_diff(tortoise), n) {
                    0 => return Some(product.gcd(n)).filter(|&divisor| divisor > 1),
                    longer => product = longer,
                }
            }
            if product.gcd(n) > 1 {
                return Some(product.gcd(n));
            }
        }
        stretch *= 2;
    }
}
