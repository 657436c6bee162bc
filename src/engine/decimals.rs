//! Logarithms, powers and the circle's functions, correctly rounded to a number of decimals.
//!
//! `dashu-float` rounds to significant bits, of an argument that is a binary fraction. So each
//! function here is first an estimate: an int within `ERROR` of the true value times `2^bits`.
//! Ziv's method then asks for more bits until all that the estimate allows rounds alike.

use dashu_base::{Abs, BitTest, UnsignedAbs};
use dashu_float::round::mode::HalfEven;
use dashu_float::{Context, FBig, FpResult, Repr};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::roots::exact_power;
use crate::runtime::limits::{Halt, MAX_NUMBER_BITS, poll};

const ERROR: u8 = 8;

/// Bits beyond those of the last place, for the first try.
const FIRST_GUARD: usize = 16;

#[derive(Debug)]
pub enum Failure {
    Halt(Halt),
    TooLarge,
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Failure {
        Failure::Halt(halt)
    }
}

type Result<T> = std::result::Result<T, Failure>;

/// Rounds results to multiples of one over this number. Halves go away from zero.
pub struct Scale(pub UBig);

impl Scale {
    pub fn pi(&self) -> Result<RBig> {
        self.irrational(|bits| estimate(bits, 2, |context| Ok(context.pi(None))))
    }

    pub fn sin(&self, x: &RBig) -> Result<RBig> {
        self.irrational(|bits| estimate(bits, 1, |context| context.sin(&cut_off(x, bits), None)))
    }

    pub fn cos(&self, x: &RBig) -> Result<RBig> {
        self.irrational(|bits| estimate(bits, 1, |context| context.cos(&cut_off(x, bits), None)))
    }

    pub fn atan(&self, x: &RBig) -> Result<RBig> {
        self.irrational(|bits| estimate(bits, 1, |context| context.atan(&cut_off(x, bits), None)))
    }

    /// `x` must be above 0.
    pub fn ln(&self, x: &RBig) -> Result<RBig> {
        self.irrational(|bits| ln(x, bits))
    }

    /// Both must be above 0, and `base` not 1.
    pub fn log(&self, x: &RBig, base: &RBig) -> Result<RBig> {
        // A divisor near 0 magnifies both errors, its own twice over.
        let spare = 2 * whole_bits(&(RBig::ONE / least_ln(base).abs())) + ln_bits(x) + 6;
        self.rounded(
            |bits| Ok((ln(x, bits + spare)? << bits) / ln(base, bits + spare)?),
            |half| Ok(exact_power(base, half, length(x))?.as_ref() == Some(x)),
        )
    }

    pub fn exp(&self, x: &RBig) -> Result<RBig> {
        match self.size_of_exp(x)? {
            Some(size) => self.irrational(|bits| exp(fixed(x, bits + size), bits, size)),
            None => Ok(RBig::ZERO),
        }
    }

    /// `x` must be above 0.
    pub fn pow(&self, x: &RBig, y: &RBig) -> Result<RBig> {
        let exponent = |bits: usize| -> Result<IBig> {
            let spare = whole_bits(y) + 3;
            Ok((ln(x, bits + spare)? * y.numerator() / y.denominator()) >> spare)
        };
        // An exponent that is far out would take long to estimate.
        if self.size_of_exp(&(least_ln(x) * y))?.is_none() {
            return Ok(RBig::ZERO);
        }
        let Some(size) = self.size_of_exp(&(RBig::from(exponent(4)?) / RBig::from(16)))? else {
            return Ok(RBig::ZERO);
        };
        // Any power that lies on a half is this short.
        match exact_power(x, y, size + self.0.bit_len() + 1)? {
            Some(exact) => Ok(self.over((exact * &self.0).round())),
            None => self.irrational(|bits| exp(exponent(bits + size)?, bits, size)),
        }
    }

    /// More than the bits before the point in `exp(x + 1)`; `None` if that rounds to 0.
    fn size_of_exp(&self, x: &RBig) -> Result<Option<usize>> {
        if *x < -RBig::from(self.0.bit_len() + 3) {
            return Ok(None);
        }
        // 1.4427 is just over the bits in e.
        let size = (x * RBig::from(14_427) / RBig::from(10_000)).ceil().max(IBig::ZERO) + 2_u8;
        let size = usize::try_from(size).ok().filter(|&size| size <= MAX_NUMBER_BITS);
        size.map(Some).ok_or(Failure::TooLarge)
    }

    fn over(&self, units: IBig) -> RBig {
        RBig::from_parts(units, self.0.clone())
    }

    /// For a value that never lies on a half: it is irrational, or else 0 or 1.
    fn irrational(&self, estimate: impl Fn(usize) -> Result<IBig>) -> Result<RBig> {
        self.rounded(estimate, |_| Ok(false))
    }

    /// No number of bits would settle a value that lies on a half, so `is_exactly` must tell.
    fn rounded(
        &self,
        estimate: impl Fn(usize) -> Result<IBig>,
        is_exactly: impl Fn(&RBig) -> Result<bool>,
    ) -> Result<RBig> {
        let mut guard = FIRST_GUARD;
        loop {
            poll()?;
            let bits = self.0.bit_len() + guard;
            let nearest = |n: IBig| (((n * &self.0) >> (bits - 1)) + 1_u8) >> 1;
            let middle = estimate(bits)?;
            let (low, high) = (nearest(&middle - ERROR), nearest(middle + ERROR));
            if low == high {
                return Ok(self.over(low));
            }
            if is_exactly(&(self.over(&low + &high) / RBig::from(2)))? {
                return Ok(self.over(if low < IBig::ZERO { low } else { high }));
            }
            guard *= 2;
        }
    }
}

/// `x` times `2^bits`, less than 1 off.
fn fixed(x: &RBig, bits: usize) -> IBig {
    (x.numerator() << bits) / x.denominator()
}

/// `x` with only so many bits after the point.
fn cut_off(x: &RBig, bits: usize) -> Repr<2> {
    Repr::new(fixed(x, bits), -(bits as isize))
}

/// The bits before the point.
fn whole_bits(x: &RBig) -> usize {
    x.trunc().unsigned_abs().bit_len()
}

/// The bits in the longer half of a fraction.
fn length(x: &RBig) -> usize {
    x.numerator().bit_len().max(x.denominator().bit_len())
}

/// No fewer than the bits before the point in `ln(x)`.
fn ln_bits(x: &RBig) -> usize {
    length(x).bit_len()
}

/// A number between 0 and `ln(x)`.
fn least_ln(x: &RBig) -> RBig {
    (x - RBig::ONE) / x.max(&RBig::ONE)
}

/// What `work` gives, which has at most `whole_bits` before the point, times `2^bits`.
fn estimate(
    bits: usize,
    whole_bits: usize,
    work: impl FnOnce(Context<HalfEven>) -> FpResult<FBig<HalfEven, 2>>,
) -> Result<IBig> {
    let result = work(Context::new(bits + whole_bits)).map_err(|_| Failure::TooLarge)?;
    let (digits, exponent) = result.value().into_repr().into_parts();
    let shift = exponent + bits as isize;
    Ok(if shift < 0 { digits >> shift.unsigned_abs() } else { digits << shift.unsigned_abs() })
}

fn ln(x: &RBig, bits: usize) -> Result<IBig> {
    estimate(bits, ln_bits(x), |context| {
        context.ln(context.div_int(x.numerator(), x.denominator())?.value().repr(), None)
    })
}

/// `x` has `size` more bits than the result, which has at most that many before the point.
fn exp(x: IBig, bits: usize, size: usize) -> Result<IBig> {
    estimate(bits, size, |context| context.exp(&Repr::new(x, -((bits + size) as isize)), None))
}
