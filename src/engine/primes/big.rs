//! Primes and factors of numbers past a machine word.

use dashu_base::{BitTest, Gcd, SquareRootRem};
use dashu_int::UBig;
use dashu_int::fast_div::ConstDivisor;

use super::{TRIAL_LIMIT, trial_divisors};
use crate::engine::modular::big_power;
use crate::runtime::limits::{Halt, poll};

/// The Baillie–PSW test. `n` must be above `TRIAL_LIMIT`.
pub fn is_prime(n: &UBig) -> Result<bool, Halt> {
    for divisor in trial_divisors() {
        poll()?;
        if n % divisor == 0 {
            return Ok(false);
        }
    }
    let ring = ConstDivisor::new(n.clone());
    Ok(passes_miller_rabin(n, &ring)? && passes_lucas(n, &ring)?)
}

/// An even number's odd part, and how often 2 divides it.
fn odd_part(even: UBig) -> (UBig, usize) {
    let twos = even.trailing_zeros().unwrap_or(0);
    (even >> twos, twos)
}

/// To base 2.
fn passes_miller_rabin(n: &UBig, ring: &ConstDivisor) -> Result<bool, Halt> {
    let (odd, twos) = odd_part(n - 1u8);
    let mut x = big_power(&ring.reduce(2), &odd)?;
    if x == ring.reduce(1) {
        return Ok(true);
    }
    let minus_one = ring.reduce(-1);
    for _ in 0..twos {
        poll()?;
        if x == minus_one {
            return Ok(true);
        }
        x = x.sqr();
    }
    Ok(false)
}

/// The extra strong Lucas test: Q is 1, and P the first for which P² - 4 has Jacobi symbol -1.
pub(super) fn passes_lucas(n: &UBig, ring: &ConstDivisor) -> Result<bool, Halt> {
    // A square has no such P.
    if n.sqrt_rem().1.is_zero() {
        return Ok(false);
    }
    // The symbol (d / n) depends only on n modulo 4d, and is 0 if they share a factor.
    let mut p = 3u64;
    loop {
        match jacobi(p * p - 4, n % (4 * (p * p - 4))) {
            -1 => break,
            0 => return Ok(false),
            _ => p += 1,
        }
    }
    let (p, two) = (ring.reduce(p), ring.reduce(2));
    let (odd, twos) = odd_part(n + 1u8);
    let (mut v, mut v_next) = (two.clone(), p.clone());
    for bit in (0..odd.bit_len()).rev() {
        poll()?;
        let between = &v * &v_next - &p;
        (v, v_next) =
            if odd.bit(bit) { (between, v_next.sqr() - &two) } else { (v.sqr() - &two, between) };
    }
    let u_is_zero = &v_next * &two == &v * &p;
    if u_is_zero && (v == two || v == -&two) {
        return Ok(true);
    }
    for _ in 1..twos {
        poll()?;
        if v.residue().is_zero() {
            return Ok(true);
        }
        v = v.sqr() - &two;
    }
    Ok(false)
}

/// `n` must be odd.
fn jacobi(mut a: u64, mut n: u64) -> i8 {
    let mut symbol = 1;
    a %= n;
    while a != 0 {
        let twos = a.trailing_zeros();
        a >>= twos;
        if (twos % 2 == 1 && matches!(n % 8, 3 | 5)) != (a % 4 == 3 && n % 4 == 3) {
            symbol = -symbol;
        }
        (a, n) = (n % a, a);
    }
    if n == 1 { symbol } else { 0 }
}

/// A proper divisor of a composite that has none below `TRIAL_LIMIT`.
pub fn divisor(n: &UBig) -> Result<UBig, Halt> {
    // Rho would take as long on a power of a large prime as on a product of different ones.
    for degree in 2..=(n.bit_len() / TRIAL_LIMIT.ilog2() as usize).min(64) {
        poll()?;
        let root = n.nth_root(degree);
        if root.pow(degree) == *n {
            return Ok(root);
        }
    }
    let ring = ConstDivisor::new(n.clone());
    let mut shift = 1;
    loop {
        if let Some(divisor) = rho(n, &ring, shift)? {
            return Ok(divisor);
        }
        shift += 1;
    }
}

/// `small::rho` for any size of number.
fn rho(n: &UBig, ring: &ConstDivisor, shift: u64) -> Result<Option<UBig>, Halt> {
    const BATCH: u64 = 128;
    let (zero, shift) = (ring.reduce(0), ring.reduce(shift));
    let (mut hare, mut stretch) = (ring.reduce(2), 1u64);
    loop {
        let tortoise = hare.clone();
        for _ in 0..stretch {
            let mut product = ring.reduce(1);
            let mut met = false;
            for _ in 0..BATCH {
                poll()?;
                hare = hare.sqr() + &shift;
                let longer = &product * (&hare - &tortoise);
                met = longer == zero;
                if met {
                    break;
                }
                product = longer;
            }
            let divisor = product.residue().gcd(n);
            if met || !divisor.is_one() {
                return Ok(Some(divisor).filter(|divisor| !divisor.is_one()));
            }
        }
        stretch *= 2;
    }
}
