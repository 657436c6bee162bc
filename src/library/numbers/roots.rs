//! Roots and whole logarithms.

use dashu_base::{SquareRoot, UnsignedAbs};
use dashu_int::IBig;

use crate::engine::number::Num;
use crate::engine::roots::root;
use crate::library::framework::{
    Arg, AtLeast, Blamed, Builtin, NUMBER, Natural, Positive, Whole, builtin, parameter,
};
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
    builtin!("ilog(n, base)", ilog)
        .doc("The logarithm, rounded down: the greatest `k` with `base ** k <= n`.")
        .example("[ilog(1000, 10), ilog(999, 10)]", "[3, 2]"),
];

fn ilog(n: Positive, base: AtLeast<2>) -> usize {
    n.0.to_big().unsigned_abs().ilog(&base.0.to_big().unsigned_abs())
}

fn square_root(n: &Num) -> Num {
    match n {
        Num::Small(n) => Num::Small(n.isqrt()),
        big => IBig::from(big.to_big().unsigned_abs().sqrt()).into(),
    }
}

pub struct NotNegative(pub Num);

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
