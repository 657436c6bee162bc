//! Moving whole sets of points.

use super::coordinates::{
    Axis, Point, Points, coordinates, coordinates_like, coordinates_with, map_points, point_of,
};
use super::directions::turned;
use crate::engine::number::Num;
use crate::library::framework::{Builtin, Whole, builtin};
use crate::value::{Fault, Result, Set, Value};

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("shift(points, by)", shift)
        .doc("The set of the points with `by` added to each.")
        .example("{(0, 0), (1, 2)}.shift(right)", "{(1, 0), (2, 2)}"),
    builtin!("mirror(points, axis, at = 0)", mirror)
        .doc("The set of the points with each coordinate on `axis` mirrored in `at`.")
        .example(r#"{(1, 1), (4, 2)}.mirror("x", at: 5)"#, "{(6, 2), (9, 1)}"),
    builtin!("rotate(points, turns = 1)", rotate)
        .doc("The set of the points after quarter turns clockwise about the origin.")
        .example("{(2, 0), (3, 1)}.rotate()", "{(-1, 3), (0, 2)}"),
];

fn shift(points: Points, step: Point) -> Result<Set> {
    let by = step.read(coordinates)?;
    let shifted = |point: &Value| {
        if let (Value::Point(p), Value::Point(by)) = (point, &*step.value) {
            return Ok(Value::point(p.x() + by.x(), p.y() + by.y()));
        }
        Ok(point_of(coordinates_like(point, &by)?.iter().zip(&by).map(|(a, b)| a + b)))
    };
    points.read(|points| map_points(points, shifted))
}

fn mirror(points: Points, Axis(axis): Axis, at: Option<Num>) -> Result<Set> {
    let twice = at.map_or(Num::ZERO, |at| &at + &at);
    let mirrored = |point: &Value| {
        let mut point = coordinates_with(point, axis)?;
        point[axis] = &twice - &point[axis];
        Ok(point_of(point))
    };
    points.read(|points| map_points(points, mirrored))
}

/// The `turns` of a `rotate`, from 0 to 3.
pub fn quarter_turns(turns: Option<Whole>) -> u8 {
    turns.map_or(1, |Whole(turns)| turns.div_mod(&Num::Small(4)).1.saturated() as u8)
}

fn rotate(points: Points, turns: Option<Whole>) -> Result<Set> {
    let quarters = quarter_turns(turns);
    points.read(|points| {
        map_points(points, |point| turned(point, quarters))
            .map_err(|fault| with_cure_for_list(fault, points))
    })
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
