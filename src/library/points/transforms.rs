//! Moving whole sets of points.

use super::coordinates::{
    axis, coordinates, coordinates_like, coordinates_with, map_points, point_of,
};
use super::directions::turned;
use crate::engine::number::Num;
use crate::library::framework::args::Blamed;
use crate::library::{Args, Builtin};
use crate::value::{Fault, Result, Value};

pub(super) static BUILTINS: &[Builtin] = &[
    Builtin::plain("shift(points, by)", shift)
        .doc("The set of the points with `by` added to each.")
        .example("{(0, 0), (1, 2)}.shift(right)", "{(1, 0), (2, 2)}"),
    Builtin::plain("mirror(points, axis, at = 0)", mirror)
        .doc("The set of the points with each coordinate on `axis` mirrored in `at`.")
        .example(r#"{(1, 1), (4, 2)}.mirror("x", at: 5)"#, "{(6, 2), (9, 1)}"),
    Builtin::plain("rotate(points, turns = 1)", rotate)
        .doc("The set of the points after quarter turns clockwise about the origin.")
        .example("{(2, 0), (3, 1)}.rotate()", "{(-1, 3), (0, 2)}"),
];

fn shift(args: &mut Args) -> Result<Value> {
    let by = coordinates(&args[1]).blame(1)?;
    let shifted = map_points(&args[0], |point| {
        if let (Value::Point(p), Value::Point(by)) = (point, &args[1]) {
            return Ok(Value::point(p.x() + by.x(), p.y() + by.y()));
        }
        Ok(point_of(coordinates_like(point, &by)?.iter().zip(&by).map(|(a, b)| a + b)))
    });
    Ok(shifted.blame(0)?.into())
}

fn mirror(args: &mut Args) -> Result<Value> {
    let axis = axis(&args[1]).blame(1)?;
    let at = args.optional(2, Args::number)?.unwrap_or_default();
    let twice = &at + &at;
    let mirrored = map_points(&args[0], |point| {
        let mut point = coordinates_with(point, axis)?;
        point[axis] = &twice - &point[axis];
        Ok(point_of(point))
    });
    Ok(mirrored.blame(0)?.into())
}

/// The `turns` of a `rotate`, from 0 to 3.
pub fn quarter_turns(args: &Args) -> Result<u8> {
    let turns = args.optional(1, Args::whole)?.unwrap_or(Num::ONE);
    Ok(turns.div_mod(&Num::Small(4)).1.saturated() as u8)
}

fn rotate(args: &mut Args) -> Result<Value> {
    let quarters = quarter_turns(args)?;
    let rotated = map_points(&args[0], |point| turned(point, quarters));
    Ok(rotated.map_err(|fault| with_cure_for_list(fault, &args[0])).blame(0)?.into())
}

/// Elsewhere, `rotate` moves a list's items round.
#[cold]
fn with_cure_for_list(fault: Fault, given: &Value) -> Fault {
    match given {
        Value::List(items) if items.iter().all(|item| item.as_seq().is_none()) => fault
            .hint("`xs.roll(n)` moves items round to the right; `rotate` turns points and grids"),
        _ => fault,
    }
}
