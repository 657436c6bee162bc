//! The number theory that the solver needs beyond what `Num` candidates.

use dashu_int::IBig;

use crate::engine::number::Num;

/// `a / b` for whole numbers where `b` divides `a`, without the gcd that a fraction would cost.
#[inline]
pub fn quotient(a: &Num, b: &Num) -> Num {
    match (a, b) {
        (_, Num::Small(1)) => a.clone(),
        (Num::Big(a), Num::Big(b)) => (&**a / &**b).into(),
        (Num::Big(a), Num::Small(b)) => (&**a / IBig::from(*b)).into(),
        _ => a / b,
    }
}

/// `a / b` rounded down.
pub fn floor_quotient(a: &Num, b: &Num) -> Num {
    a.div_mod(b).0
}

/// `a / b` rounded up.
pub fn ceil_quotient(a: &Num, b: &Num) -> Num {
    let (quotient, rest) = a.div_mod(b);
    if rest.is_zero() { quotient } else { &quotient + &Num::ONE }
}

/// `a * x + b * y`.
#[inline]
pub fn mix(a: &Num, x: &Num, b: &Num, y: &Num) -> Num {
    match (x, y) {
        (Num::Big(x), Num::Big(y)) if a.is_whole() && b.is_whole() => {
            (&*a.as_big() * &**x + &*b.as_big() * &**y).into()
        }
        _ => &(a * x) + &(b * y),
    }
}

/// The least positive number that makes all of `numbers` whole.
pub fn common_denominator<'a>(numbers: impl IntoIterator<Item = &'a Num>) -> Num {
    numbers.into_iter().filter(|n| !n.is_whole()).fold(Num::ONE, |common, n| {
        let denominator = n.denominator();
        &common * &quotient(&denominator, &denominator.gcd(&common))
    })
}

/// The gcd of whole numbers, or 0 if all are 0.
pub fn common_divisor<'a>(numbers: impl IntoIterator<Item = &'a Num>) -> Num {
    let mut common = Num::ZERO;
    for n in numbers {
        common = common.gcd(n);
        if common == Num::ONE {
            break;
        }
    }
    common
}

/// A rough size, only ever used to choose among steps that are all correct.
#[inline]
pub fn roughly(n: &Num) -> f64 {
    match n {
        Num::Small(n) => *n as f64,
        Num::Big(n) => n.to_f64().value(),
        Num::Ratio(r) => r.to_f64_fast(),
    }
}
