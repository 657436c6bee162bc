//! A number's size, sign, nearest ints, top and bottom.

use crate::engine::number::Num;
use crate::library::framework::{
    Builtin, Gives, NUMBER, OneOf, POINT, Quick, TUPLE, Whole, builtin,
};
use crate::value::arithmetic::limited;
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
    builtin!("round(x)", |x: Num| Whole(x.round()))
        .doc("The nearest int. Halves go away from zero.")
        .example("[7/3, 5/2, -5/2].map(round)", "[2, 3, -3]"),
    builtin!("numerator(x)", |x: Num| Whole(x.numerator()))
        .doc("The numerator of the fraction in lowest terms, which carries the sign.")
        .example("numerator(-6/4)", "-3"),
    builtin!("denominator(x)", |x: Num| Whole(x.denominator()))
        .doc("The denominator of the fraction in lowest terms; 1 for an int.")
        .example("denominator(-6/4)", "2"),
];

fn item_by_item(
    x: &OneOf<{ NUMBER | POINT }>,
    apply: fn(&Num) -> Num,
    of_unknown: fn(&Owner, &Value) -> Result<Value>,
) -> Result<Gives<{ NUMBER | TUPLE }>> {
    if let Some(owner) = x.value.owner() {
        return of_unknown(owner, x.value).map(Gives);
    }
    let of = |value: &Value| {
        let n = value.as_number().ok_or_else(|| x.wrong("a number or a point"))?;
        limited(apply(&n)).map(Value::from)
    };
    match x.value.as_point() {
        Some(point) => Value::try_tuple(point.iter().map(of)),
        None => of(x.value),
    }
    .map(Gives)
}
