//! A number's size, sign, roundings, top and bottom.

use crate::engine::number::Num;
use crate::library::framework::{
    Arg, Blamed, Builtin, Gives, NUMBER, OneOf, POINT, Quick, TUPLE, Whole, builtin,
};
use crate::value::arithmetic::{limited, product, scaled};
use crate::value::unknown::{self, Owner};
use crate::value::{Result, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("abs(x)", |x: OneOf<{ NUMBER | POINT }>| item_by_item(&x, Num::abs, unknown::abs))
        .quick(Quick::One(|x| match *x {
            Value::Int(n) => n.checked_abs().map(Value::Int),
            Value::Point(p) => Some(Value::point(p.x().abs(), p.y().abs())),
            _ => None,
        }))
        .doc("The absolute value: a number without its sign; item by item on a point.")
        .example("[abs(-3), abs((2, -5))]", "[3, (2, 5)]"),
    builtin!("sign(x)", |x: OneOf<{ NUMBER | POINT }>| item_by_item(
        &x,
        |n| n.signum().into(),
        unknown::sign
    ))
    .quick(Quick::One(|x| match *x {
        Value::Int(n) => Some(Value::Int(n.signum())),
        Value::Point(p) => Some(Value::point(p.x().signum(), p.y().signum())),
        _ => None,
    }))
    .doc("-1, 0 or 1; item by item on a point, which returns one step that way.")
    .example("[sign(-3), sign((0, 7))]", "[-1, (0, 1)]"),
    builtin!("floor(x)", |x: Num| Whole(x.floor()))
        .doc("The number rounded down.")
        .example("floor(-7/2)", "-4"),
    builtin!("ceil(x)", |x: Num| Whole(x.ceil()))
        .doc("The number rounded up.")
        .example("ceil(7/2)", "4"),
    builtin!("round(x, places = 0)", round)
        .doc(
            "The nearest int, or the nearest number with that many decimals; item by item on a \
             point. Halves go away from zero, and `places` below 0 rounds to tens, hundreds and so on.",
        )
        .example("[round(7/3), round(-5/2), round(2/3, 2), round(1250, -2)]", "[2, -3, 67/100, 1300]"),
    builtin!("numerator(x)", |x: Num| Whole(x.numerator()))
        .doc("The numerator of the fraction in lowest terms, which carries the sign.")
        .example("numerator(-6/4)", "-3"),
    builtin!("denominator(x)", |x: Num| Whole(x.denominator()))
        .doc("The denominator of the fraction in lowest terms; 1 for an int.")
        .example("denominator(-6/4)", "2"),
];

fn round(
    x: OneOf<{ NUMBER | POINT }>,
    places: Option<Arg<Whole>>,
) -> Result<Gives<{ NUMBER | TUPLE }>> {
    let Some(places) = places else { return each_number(&x, |n| Ok(n.round())) };
    let scale = scaled(Num::ONE, places.0.clone()).blame(places.slot)?;
    each_number(&x, |n| limited(&product(n, &scale)?.round() / &scale))
}

fn item_by_item(
    x: &OneOf<{ NUMBER | POINT }>,
    apply: fn(&Num) -> Num,
    of_unknown: fn(&Owner, &Value) -> Result<Value>,
) -> Result<Gives<{ NUMBER | TUPLE }>> {
    match x.value.owner() {
        Some(owner) => of_unknown(owner, x.value).map(Gives),
        None => each_number(x, |n| limited(apply(n))),
    }
}

fn each_number(
    x: &OneOf<{ NUMBER | POINT }>,
    apply: impl Fn(&Num) -> Result<Num>,
) -> Result<Gives<{ NUMBER | TUPLE }>> {
    let of = |value: &Value| {
        let n = value.as_number().ok_or_else(|| x.wrong("a number or a point"))?;
        apply(&n).map(Value::from)
    };
    match x.value.as_point() {
        Some(point) => Value::try_tuple(point.iter().map(of)),
        None => of(x.value),
    }
    .map(Gives)
}
