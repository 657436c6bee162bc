//! Arithmetic on remainders. Every number is whole, and every modulus at least 1.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::fast_div::ConstDivisor;
use dashu_int::modular::Reduced;
use dashu_int::{IBig, UBig};

use super::number::Num;
use crate::runtime::limits::{Halt, poll};

#[cfg(test)]
mod tests;

#[inline(always)]
pub(super) fn small_product(a: u64, b: u64, modulus: u64) -> u64 {
    match a.checked_mul(b) {
        Some(product) => product % modulus,
        None => (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64,
    }
}

pub(super) fn small_power(mut base: u64, mut exponent: u64, modulus: u64) -> u64 {
    let mut result = 1 % modulus;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = small_product(result, base, modulus);
        }
        base = small_product(base, base, modulus);
        exponent >>= 1;
    }
    result
}

/// Our own loop, so that it can be interrupted. `exponent` must be at least 1.
pub(super) fn big_power<'a>(base: &Reduced<'a>, exponent: &UBig) -> Result<Reduced<'a>, Halt> {
    let mut result = base.clone();
    for bit in (0..exponent.bit_len() - 1).rev() {
        poll()?;
        result = result.sqr();
        if exponent.bit(bit) {
            result *= base;
        }
    }
    Ok(result)
}

/// `exponent` must not be negative.
pub fn power(base: &Num, exponent: &Num, modulus: &Num) -> Result<Num, Halt> {
    let base = base.div_mod(modulus).1;
    if let (&Num::Small(base), &Num::Small(exponent), &Num::Small(modulus)) =
        (&base, exponent, modulus)
    {
        return Ok(Num::Small(small_power(base as u64, exponent as u64, modulus as u64) as i64));
    }
    if exponent.is_zero() || *modulus == Num::ONE {
        return Ok(Num::ONE.div_mod(modulus).1);
    }
    let ring = ConstDivisor::new(modulus.to_big().unsigned_abs());
    let result = big_power(&ring.reduce(base.to_big()), &exponent.to_big().unsigned_abs())?;
    Ok(IBig::from(result.residue()).into())
}

/// `(g, s, t)` with `g = gcd(a, b) = s * a + t * b`, for whole `a > 0` and `b >= 0`.
pub(super) fn bezout(a: &Num, b: &Num) -> Result<(Num, Num, Num), Halt> {
    let mut last = (b.clone(), Num::ZERO, Num::ONE);
    let mut next = (a.clone(), Num::ONE, Num::ZERO);
    while !next.0.is_zero() {
        poll()?;
        let (q, rest) = last.0.div_mod(&next.0);
        let after = (rest, &last.1 - &(&q * &next.1), &last.2 - &(&q * &next.2));
        last = std::mem::replace(&mut next, after);
    }
    Ok(last)
}

/// The number that gives 1 when multiplied by `n`, unless `n` shares a factor with the modulus.
pub fn inverse(n: &Num, modulus: &Num) -> Result<Option<Num>, Halt> {
    let (gcd, _, times) = bezout(modulus, &n.div_mod(modulus).1)?;
    Ok((gcd == Num::ONE).then(|| times.div_mod(modulus).1))
}

/// The ints that leave this remainder.
pub struct Congruence {
    pub remainder: Num,
    pub modulus: Num,
}

impl Congruence {
    pub const ANY: Congruence = Congruence { remainder: Num::ZERO, modulus: Num::ONE };

    /// The ints that meet both, if any do. Its remainder is the least that is not negative.
    pub fn and(&self, other: &Congruence) -> Result<Option<Congruence>, Halt> {
        let shared = self.modulus.gcd(&other.modulus);
        let (gap, misfit) = (&other.remainder - &self.remainder).div_mod(&shared);
        if !misfit.is_zero() {
            return Ok(None);
        }
        let period = other.modulus.div_mod(&shared).0;
        let inverse = inverse(&self.modulus.div_mod(&shared).0, &period)?.unwrap_or_default();
        let strides = (&gap * &inverse).div_mod(&period).1;
        let modulus = &self.modulus * &period;
        let remainder = (&self.remainder + &(&strides * &self.modulus)).div_mod(&modulus).1;
        Ok(Some(Congruence { remainder, modulus }))
    }
}
