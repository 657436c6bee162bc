//! Exact numbers: machine integers while they fit, big integers and fractions when they do not.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::rc::Rc;

use dashu_base::{BitTest, DivRem, EstimatedLog2, Gcd, Sign};
use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::runtime::limits::{MAX_NUMBER_BITS, on_long_fraction};

/// Each number has one form: `Big` never fits an `i64` and `Ratio` is never whole.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Num {
    Small(i64),
    Big(Rc<IBig>),
    Ratio(Rc<RBig>),
}

impl Num {
    pub const ZERO: Num = Num::Small(0);
    pub const ONE: Num = Num::Small(1);

    pub fn is_zero(&self) -> bool {
        matches!(self, Num::Small(0))
    }

    pub fn is_whole(&self) -> bool {
        !matches!(self, Num::Ratio(_))
    }

    pub fn is_negative(&self) -> bool {
        self.signum() < 0
    }

    pub fn signum(&self) -> i64 {
        let sign = match self {
            Num::Small(n) => return n.signum(),
            Num::Big(n) => n.sign(),
            Num::Ratio(r) => r.sign(),
        };
        if sign == Sign::Negative { -1 } else { 1 }
    }

    pub fn to_i64(&self) -> Option<i64> {
        match self {
            Num::Small(n) => Some(*n),
            _ => None,
        }
    }

    /// The nearest `i64` to the number rounded down.
    #[inline]
    pub fn saturated(&self) -> i64 {
        if let Num::Small(n) = *self {
            return n;
        }
        self.floor().to_i64().unwrap_or(if self.is_negative() { i64::MIN } else { i64::MAX })
    }

    /// The number rounded down.
    pub fn to_big(&self) -> IBig {
        self.as_big().into_owned()
    }

    /// The same, without copying one that is big already.
    #[inline]
    pub fn as_big(&self) -> Cow<'_, IBig> {
        match self {
            Num::Small(n) => Cow::Owned(IBig::from(*n)),
            Num::Big(n) => Cow::Borrowed(n),
            Num::Ratio(r) => Cow::Owned(r.floor()),
        }
    }

    pub fn to_ratio(&self) -> RBig {
        match self {
            Num::Ratio(r) => RBig::clone(r),
            whole => RBig::from(whole.to_big()),
        }
    }

    pub fn numerator(&self) -> Num {
        match self {
            Num::Ratio(r) => r.numerator().clone().into(),
            whole => whole.clone(),
        }
    }

    pub fn denominator(&self) -> Num {
        match self {
            Num::Ratio(r) => IBig::from(r.denominator().clone()).into(),
            _ => Num::ONE,
        }
    }

    /// The bits in the number's size, or in the longer half of a fraction.
    pub fn bits(&self) -> usize {
        match self {
            Num::Small(n) => (64 - n.unsigned_abs().leading_zeros()) as usize,
            Num::Big(n) => magnitude_bits(n),
            Num::Ratio(r) => magnitude_bits(r.numerator()).max(r.denominator().bit_len()),
        }
    }

    pub fn abs(&self) -> Num {
        if self.is_negative() { -self } else { self.clone() }
    }

    pub fn floor(&self) -> Num {
        match self {
            Num::Ratio(r) => r.floor().into(),
            whole => whole.clone(),
        }
    }

    /// The nearest int. Halves go away from zero.
    pub fn round(&self) -> Num {
        match self {
            Num::Ratio(r) => r.round().into(),
            whole => whole.clone(),
        }
    }

    pub fn ceil(&self) -> Num {
        match self {
            Num::Ratio(r) => r.ceil().into(),
            whole => whole.clone(),
        }
    }

    /// The quotient rounded down, and what is left. `divisor` must not be zero.
    #[inline]
    pub fn div_mod(&self, divisor: &Num) -> (Num, Num) {
        if let (Num::Small(a), Num::Small(b)) = (self, divisor)
            && let (Some(quotient), Some(rest)) = (floor_div(*a, *b), floor_mod(*a, *b))
        {
            return (Num::Small(quotient), Num::Small(rest));
        }
        self.wide_div_mod(divisor)
    }

    fn wide_div_mod(&self, divisor: &Num) -> (Num, Num) {
        if !(self.is_whole() && divisor.is_whole()) {
            let quotient = (self / divisor).floor();
            let rest = self - &(&quotient * divisor);
            return (quotient, rest);
        }
        let b = &*divisor.as_big();
        let (quotient, rest) = (&*self.as_big()).div_rem(b);
        if !rest.is_zero() && rest.sign() != b.sign() {
            ((quotient - IBig::ONE).into(), (rest + b).into())
        } else {
            (quotient.into(), rest.into())
        }
    }

    /// Of whole numbers; never negative, and 0 for two zeros.
    pub fn gcd(&self, other: &Num) -> Num {
        match (self, other) {
            (Num::Small(0), n) | (n, Num::Small(0)) => n.abs(),
            (Num::Small(1), _) => Num::ONE,
            (Num::Small(a), Num::Small(b)) => {
                // The binary method takes a step for each bit by which their sizes differ.
                let (a, b) = (a.unsigned_abs(), b.unsigned_abs());
                let (least, rest) = (a.min(b), a.max(b) % a.min(b));
                i128::from(if rest == 0 { least } else { least.gcd(rest) }).into()
            }
            (a, b) => IBig::from((&*a.as_big()).gcd(&*b.as_big())).into(),
        }
    }
}

fn magnitude_bits(n: &IBig) -> usize {
    let words = n.as_sign_words().1;
    words.last().map_or(0, |top| 8 * size_of_val(words) - top.leading_zeros() as usize)
}

/// Whether so many digits, the first not 0, surely pass the limit on a number. Reading millions
/// of them is slow, so their count gets the first say.
pub fn has_too_many_digits(count: usize, base: u32) -> bool {
    count.saturating_sub(1) as f64 * f64::from(base.log2_bounds().0) > MAX_NUMBER_BITS as f64
}

/// Division that rounds down; `None` for a zero divisor or an overflow.
#[inline(always)]
pub fn floor_div(a: i64, b: i64) -> Option<i64> {
    let quotient = a.checked_div(b)?;
    Some(if (a ^ b) < 0 && quotient * b != a { quotient - 1 } else { quotient })
}

/// The remainder with the divisor's sign; `None` for a zero divisor or an overflow.
#[inline(always)]
pub fn floor_mod(a: i64, b: i64) -> Option<i64> {
    let rest = a.checked_rem(b)?;
    Some(if (rest ^ b) < 0 && rest != 0 { rest + b } else { rest })
}

/// `-`, and the signs and short dashes that a web page or a word processor sets in its place.
#[inline]
pub fn is_minus(c: char) -> bool {
    matches!(c, '-' | '\u{2212}' | '\u{2010}'..='\u{2013}' | '\u{fe63}' | '\u{ff0d}')
}

impl Default for Num {
    fn default() -> Num {
        Num::ZERO
    }
}

impl From<i64> for Num {
    fn from(n: i64) -> Num {
        Num::Small(n)
    }
}

impl From<i128> for Num {
    fn from(n: i128) -> Num {
        i64::try_from(n).map_or_else(|_| Num::Big(Rc::new(n.into())), Num::Small)
    }
}

impl From<IBig> for Num {
    fn from(n: IBig) -> Num {
        i64::try_from(&n).map_or_else(|_| Num::Big(Rc::new(n)), Num::Small)
    }
}

impl From<RBig> for Num {
    fn from(r: RBig) -> Num {
        if r.denominator().is_one() { r.into_parts().0.into() } else { Num::Ratio(Rc::new(r)) }
    }
}

fn as_ratios<T>(a: &Num, b: &Num, work: impl FnOnce(&RBig, &RBig) -> T) -> T {
    /// About two thousand digits.
    const LONG_BITS: usize = 6600;
    fn ratio(n: &Num) -> Cow<'_, RBig> {
        if let Num::Ratio(r) = n { Cow::Borrowed(r) } else { Cow::Owned(n.to_ratio()) }
    }
    let is_long = a.bits().max(b.bits()) > LONG_BITS;
    let work = || work(&ratio(a), &ratio(b));
    if is_long { on_long_fraction(work) } else { work() }
}

macro_rules! ring_operator {
    ($Trait:ident, $method:ident, $checked:ident) => {
        impl $Trait for &Num {
            type Output = Num;

            #[inline]
            fn $method(self, other: &Num) -> Num {
                #[inline(never)]
                fn wide(a: &Num, b: &Num) -> Num {
                    match (a, b) {
                        (Num::Small(a), Num::Small(b)) => {
                            i128::from(*a).$method(i128::from(*b)).into()
                        }
                        (Num::Big(a), Num::Big(b)) => (&**a).$method(&**b).into(),
                        (Num::Big(a), Num::Small(b)) => (&**a).$method(IBig::from(*b)).into(),
                        (Num::Small(a), Num::Big(b)) => IBig::from(*a).$method(&**b).into(),
                        _ => as_ratios(a, b, |a, b| a.$method(b)).into(),
                    }
                }
                if let (Num::Small(a), Num::Small(b)) = (self, other)
                    && let Some(result) = a.$checked(*b)
                {
                    return Num::Small(result);
                }
                wide(self, other)
            }
        }
    };
}

ring_operator!(Add, add, checked_add);
ring_operator!(Sub, sub, checked_sub);
ring_operator!(Mul, mul, checked_mul);

/// Exact division. The divisor must not be zero.
impl Div for &Num {
    type Output = Num;

    fn div(self, divisor: &Num) -> Num {
        match (self, divisor) {
            (Num::Small(a), Num::Small(b)) if a.checked_rem(*b) == Some(0) => Num::Small(a / b),
            _ => as_ratios(self, divisor, |a, b| a / b).into(),
        }
    }
}

impl Neg for &Num {
    type Output = Num;

    fn neg(self) -> Num {
        &Num::ZERO - self
    }
}

impl Ord for Num {
    #[inline(always)]
    fn cmp(&self, other: &Num) -> Ordering {
        #[inline(never)]
        fn otherwise(a: &Num, b: &Num) -> Ordering {
            match (a, b) {
                (Num::Big(a), Num::Big(b)) => a.cmp(b),
                (Num::Big(_), Num::Small(_)) => a.signum().cmp(&0),
                (Num::Small(_), Num::Big(_)) => 0.cmp(&b.signum()),
                _ => as_ratios(a, b, RBig::cmp),
            }
        }
        match (self, other) {
            (Num::Small(a), Num::Small(b)) => a.cmp(b),
            _ => otherwise(self, other),
        }
    }
}

impl PartialOrd for Num {
    fn partial_cmp(&self, other: &Num) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Num {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Num::Small(n) => n.fmt(out),
            Num::Big(n) => n.fmt(out),
            Num::Ratio(r) => write!(out, "{}/{}", r.numerator(), r.denominator()),
        }
    }
}
