//! Logarithms, powers and angles, as exact numbers with a given number of decimals.

#[cfg(test)]
mod tests;

use dashu_base::UnsignedAbs;
use dashu_ratio::RBig;

use super::roots::NotNegative;
use crate::engine::decimals::{Failure, Scale};
use crate::engine::number::Num;
use crate::library::framework::{Arg, Builtin, INT, NUMBER, Natural, builtin, parameter};
use crate::value::arithmetic::{limited, power_of_ten, too_large};
use crate::value::{Fault, Result};

pub static BUILTINS: &[Builtin] = &[
    builtin!("log(x, places, base: b)", log)
        .doc("The logarithm, rounded to that many decimals. It is natural, unless a base is given.")
        .example("[log(2, 3) == 0.693, log(1000, 3, base: 10)]", "[true, 3]"),
    builtin!("exp(x, places)", |x: Num, places: Scale| exact(places.exp(&x.to_ratio())))
        .doc("e to the power `x`, rounded to that many decimals.")
        .example(r#"f"{exp(1, 5):.5}""#, "2.71828"),
    builtin!("pow(x, y, places)", pow)
        .doc(
            "`x`, which is 0 or more, to any power `y`, rounded to that many decimals. For a \
             remainder, see `pow_mod`.",
        )
        .example(r#"f"{pow(2, 1/3, 4):.4}""#, "1.2599"),
    builtin!("sin(x, places)", |x: Num, places: Scale| exact(places.sin(&x.to_ratio())))
        .doc("The sine of an angle in radians, rounded to that many decimals.")
        .example("sin(pi(20) / 6, 10)", "1/2"),
    builtin!("cos(x, places)", |x: Num, places: Scale| exact(places.cos(&x.to_ratio())))
        .doc("The cosine of an angle in radians, rounded to that many decimals.")
        .example("cos(pi(20), 10)", "-1"),
    builtin!("atan(x, places)", |x: Num, places: Scale| exact(places.atan(&x.to_ratio())))
        .doc("The angle in radians whose tangent is `x`, rounded to that many decimals.")
        .example("round(atan(1, 20) * 180 / pi(20))", "45"),
    builtin!("pi(places)", |places: Scale| exact(places.pi()))
        .doc("π, rounded to that many decimals.")
        .example(r#"f"{pi(4):.4}""#, "3.1416"),
];

parameter!(Scale: INT, |places| {
    Ok(Scale(power_of_ten(Natural::of(places)?.count())?.to_big().unsigned_abs()))
});

struct AboveZero(RBig);

parameter!(AboveZero: NUMBER, "a number above 0", |value| {
    value.as_number().filter(|x| x.signum() > 0).map(|x| AboveZero(x.to_ratio()))
});

fn exact(result: std::result::Result<RBig, Failure>) -> Result<Num> {
    match result {
        Ok(result) => limited(result.into()),
        Err(Failure::Halt(halt)) => Err(halt.into()),
        Err(Failure::TooLarge) => Err(too_large()),
    }
}

fn log(AboveZero(x): AboveZero, places: Scale, base: Option<Arg<AboveZero>>) -> Result<Num> {
    match base {
        None => exact(places.ln(&x)),
        Some(base) if base.0.is_one() => Err(base.fault("there is no logarithm to the base 1")),
        Some(base) => exact(places.log(&x, &base.0)),
    }
}

fn pow(NotNegative(x): NotNegative, y: Num, places: Result<Scale>) -> Result<Num> {
    let places = places.map_err(|fault| fault.hint("for a remainder, write `pow_mod(a, b, m)`"))?;
    match (x.is_zero(), y.signum()) {
        (false, _) => exact(places.pow(&x.to_ratio(), &y.to_ratio())),
        (true, 0) => Ok(Num::ONE),
        (true, 1) => Ok(Num::ZERO),
        (true, _) => Err(Fault::new("division by zero").undefined()),
    }
}
