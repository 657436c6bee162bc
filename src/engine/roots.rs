//! Roots of whole numbers, and powers with a fraction as the exponent.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::runtime::limits::{Halt, poll};

/// The `k`th root, rounded down.
pub fn root(n: &UBig, k: usize) -> Result<UBig, Halt> {
    let bits = n.bit_len().div_ceil(k);
    if bits <= 1 {
        return Ok(UBig::from(!n.is_zero()));
    }
    if bits <= 48 {
        return (0..bits).rev().try_fold(UBig::ZERO, |root, bit| {
            poll()?;
            let more = &root + (UBig::ONE << bit);
            Ok(if more.pow(k) <= *n { more } else { root })
        });
    }
    // From just above, with half its bits right, Newton's method needs only a few steps.
    let mut guess = (root(&(n >> (bits / 2 * k)), k)? + 1_u8) << (bits / 2);
    loop {
        poll()?;
        let better = (&guess * (k - 1) + n / guess.pow(k - 1)) / k;
        if better >= guess {
            return Ok(guess);
        }
        guess = better;
    }
}

/// `x` to the power `y`, for `x` above 0, if that is a fraction. One whose top or bottom has more
/// than `most_bits` may be missed.
pub fn exact_power(x: &RBig, y: &RBig, most_bits: usize) -> Result<Option<RBig>, Halt> {
    let count = |n: &UBig| usize::try_from(n).unwrap_or(usize::MAX);
    let (times, k) = (count(&y.numerator().unsigned_abs()), count(y.denominator()));
    let of_whole = |n: &UBig| -> Result<Option<UBig>, Halt> {
        if n.is_one() || times == 0 {
            return Ok(Some(UBig::ONE));
        }
        if k >= n.bit_len() || ((n.bit_len() - 1) / k).saturating_mul(times) > most_bits {
            return Ok(None);
        }
        let root = root(n, k)?;
        Ok((root.pow(k) == *n).then(|| root.pow(times)))
    };
    let parts = of_whole(&x.numerator().unsigned_abs())?.zip(of_whole(x.denominator())?);
    Ok(parts.map(|(top, bottom)| {
        let (top, bottom) = if *y < RBig::ZERO { (bottom, top) } else { (top, bottom) };
        RBig::from_parts(top.into(), bottom)
    }))
}
