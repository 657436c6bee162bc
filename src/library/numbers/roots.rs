//! Roots, rounded to ints or to decimals.

use dashu_base::{BitTest, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::at_least;
use crate::engine::number::Num;
use crate::library::framework::args::Blamed;
use crate::library::{Args, Builtin};
use crate::runtime::limits::poll;
use crate::value::arithmetic::{power_of_ten, product};
use crate::value::{Result, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::plain("isqrt(n)", |args| Ok(square_root(&at_least(args, 0, 0)?).into()))
        .doc("The square root, rounded down.")
        .example("isqrt(99)", "9"),
    Builtin::plain("iroot(n, k)", iroot)
        .doc("The `k`th root, rounded down. `n` may be negative if `k` is odd.")
        .example("[iroot(1000, 3), iroot(999, 3)]", "[10, 9]"),
    Builtin::plain("sqrt(x, places)", sqrt)
        .doc("The square root, rounded to that many decimals, as an exact number. Halves go up.")
        .example(r#"f"{sqrt(5, 4):.4}""#, "2.2361"),
];

fn square_root(n: &Num) -> Num {
    match n {
        Num::Small(n) => Num::Small(n.isqrt()),
        big => IBig::from(big.to_big().unsigned_abs().sqrt()).into(),
    }
}

fn sqrt(args: &mut Args) -> Result<Value> {
    let x = args[0].as_number().filter(|x| !x.is_negative());
    let x = x.ok_or_else(|| args.wrong(0, "a number of 0 or more"))?;
    let scale = power_of_ten(args.count(1)?).blame(1)?;
    let twice = &scale + &scale;
    let halves = square_root(&product(&x, &product(&twice, &twice)?)?.floor());
    Ok((&(&halves + &Num::ONE).div_mod(&Num::Small(2)).0 / &scale).into())
}

fn iroot(args: &mut Args) -> Result<Value> {
    let is_odd = !at_least(args, 1, 1)?.div_mod(&Num::Small(2)).1.is_zero();
    let (n, k) = (if is_odd { args.whole(0)? } else { at_least(args, 0, 0)? }, args.count(1)?);
    let size = n.to_big().unsigned_abs();
    let root = if n.is_negative() {
        -IBig::from(root(&(size - 1_u8), k)? + 1_u8)
    } else {
        root(&size, k)?.into()
    };
    Ok(Num::from(root).into())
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
