//! A number's size, sign, nearest ints, top and bottom.

use crate::engine::number::Num;
use crate::library::{Args, Builtin, Quick};
use crate::value::arithmetic::limited;
use crate::value::unknown::{self, Owner};
use crate::value::{Result, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::plain("abs(x)", |args| item_by_item(args, Num::abs, unknown::abs))
        .quick(Quick::One(|x| match *x {
            Value::Int(n) => n.checked_abs().map(Value::Int),
            Value::Point(p) => Some(Value::point(p.x().abs(), p.y().abs())),
            _ => None,
        }))
        .doc("The absolute value: a number without its sign; item by item on a point.")
        .example("[abs(-3), abs((2, -5))]", "[3, (2, 5)]"),
    Builtin::plain("sign(x)", |args| item_by_item(args, |n| n.signum().into(), unknown::sign))
        .quick(Quick::One(|x| match *x {
            Value::Int(n) => Some(Value::Int(n.signum())),
            Value::Point(p) => Some(Value::point(p.x().signum(), p.y().signum())),
            _ => None,
        }))
        .doc("-1, 0 or 1; item by item on a point, which gives one step that way.")
        .example("[sign(-3), sign((0, 7))]", "[-1, (0, 1)]"),
    Builtin::plain("floor(x)", |args| Ok(args.number(0)?.floor().into()))
        .doc("The number rounded down.")
        .example("floor(-7/2)", "-4"),
    Builtin::plain("ceil(x)", |args| Ok(args.number(0)?.ceil().into()))
        .doc("The number rounded up.")
        .example("ceil(7/2)", "4"),
    Builtin::plain("round(x)", |args| Ok(args.number(0)?.round().into()))
        .doc("The nearest int. Halves go away from zero.")
        .example("[7/3, 5/2, -5/2].map(round)", "[2, 3, -3]"),
    Builtin::plain("numerator(x)", |args| Ok(args.number(0)?.numerator().into()))
        .doc("The top of the fraction in lowest terms, which carries the sign.")
        .example("numerator(-6/4)", "-3"),
    Builtin::plain("denominator(x)", |args| Ok(args.number(0)?.denominator().into()))
        .doc("The bottom of the fraction in lowest terms; 1 for an int.")
        .example("denominator(-6/4)", "2"),
];

fn item_by_item(
    args: &Args,
    apply: fn(&Num) -> Num,
    of_unknown: fn(&Owner, &Value) -> Result<Value>,
) -> Result<Value> {
    if let Some(owner) = args[0].owner() {
        return of_unknown(owner, &args[0]);
    }
    let of = |value: &Value| {
        let n = value.as_number().ok_or_else(|| args.wrong(0, "a number or a point"))?;
        limited(apply(&n)).map(Value::from)
    };
    args[0].as_point().map_or_else(|| of(&args[0]), |point| Value::try_tuple(point.iter().map(of)))
}
