//! Roots, rounded to ints or to decimals.

use dashu_base::{BitTest, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::engine::number::Num;
use crate::library::framework::{
    Arg, Blamed, Builtin, NUMBER, Natural, Positive, Whole, builtin, parameter,
};
use crate::runtime::limits::poll;
use crate::value::Result;
use crate::value::arithmetic::{power_of_ten, product};

pub static BUILTINS: &[Builtin] = &[
    builtin!("isqrt(n)", |n: Natural| Whole(square_root(&n.0)))
        .doc("The square root, rounded down.")
        .example("isqrt(99)", "9"),
    builtin!("iroot(n, k)", iroot)
        .doc("The `k`th root, rounded down. `n` may be negative if `k` is odd.")
        .example("[iroot(1000, 3), iroot(999, 3)]", "[10, 9]"),
    builtin!("sqrt(x, places)", sqrt)
        .doc("The square root, rounded to that many decimals, as an exact number. Halves go up.")
        .example(r#"f"{sqrt(5, 4):.4}""#, "2.2361"),
];

fn square_root(n: &Num) -> Num {
    match n {
        Num::Small(n) => Num::Small(n.isqrt()),
        big => IBig::from(big.to_big().unsigned_abs().sqrt()).into(),
    }
}

struct NotNegative(Num);

parameter!(NotNegative: NUMBER, "a number of 0 or more", |value| {
    value.as_number().filter(|x| !x.is_negative()).map(NotNegative)
});

fn sqrt(NotNegative(x): NotNegative, places: Arg<Natural>) -> Result<Num> {
    let scale = power_of_ten(places.count()).blame(places.slot)?;
    let twice = &scale + &scale;
    let halves = square_root(&product(&x, &product(&twice, &twice)?)?.floor());
    Ok(&(&halves + &Num::ONE).div_mod(&Num::Small(2)).0 / &scale)
}

fn iroot(n: Arg<Whole>, k: Positive) -> Result<Whole> {
    if k.0.div_mod(&Num::Small(2)).1.is_zero() {
        Natural::of(&n.0.clone().into()).blame(n.slot)?;
    }
    let (n, k) = (n.value.0, k.count());
    let size = n.to_big().unsigned_abs();
    let root = if n.is_negative() {
        -IBig::from(root(&(size - 1_u8), k)? + 1_u8)
    } else {
        root(&size, k)?.into()
    };
    Ok(Whole(root.into()))
}

fn root(n: &UBig, k: usize) -> Result<UBig> {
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
