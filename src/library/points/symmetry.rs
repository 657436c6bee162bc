//! Every way to turn or mirror a set of points.

use super::coordinates::{Coordinates, Points, point_list, point_of};
use crate::library::framework::{Blamed, Builtin, builtin, gather};
use crate::value::{Fault, Result, Set, Value};

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("rotations(points)", |points: Points| rotations(points.value.take())
        .blame(points.slot))
    .doc(
        "The 4 turns of 2-D points about the origin, clockwise, or the 24 of 3-D points. \
             Each is a list in the order of `points`, which come first as they are.",
    )
    .example("rotations([(2, 1)])", "[[(2, 1)], [(-1, 2)], [(-2, -1)], [(1, -2)]]"),
    builtin!("symmetries(points)", |points: Points| symmetries(points.value.take())
        .blame(points.slot))
    .doc(
        "The list of the different sets that turning and mirroring give, in two or three \
            dimensions, the shape itself first. Each has its least corner at the origin.",
    )
    .example("{(4, 4), (5, 4)}.symmetries()", "[{(0, 0), (1, 0)}, {(0, 0), (0, 1)}]"),
];

/// For each new coordinate, the axis that it comes from and whether its sign changes.
type Turn = Vec<(usize, bool)>;

/// The turn that changes nothing is first.
fn turns(dimensions: usize) -> Vec<Turn> {
    if dimensions == 2 {
        let quarters = [(0, false, false), (1, true, false), (0, true, true), (1, false, true)];
        return quarters.map(|(first, x, y)| vec![(first, x), (1 - first, y)]).into();
    }
    let orders = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [2, 1, 0], [1, 0, 2]];
    let mut turns = Vec::new();
    for (index, [a, b, c]) in orders.into_iter().enumerate() {
        for (x, y) in [(false, false), (true, false), (false, true), (true, true)] {
            // Each change of sign mirrors, and so does an order from the second half.
            turns.push(vec![(a, x), (b, y), (c, x ^ y ^ (index >= 3))]);
        }
    }
    turns
}

fn turned(point: &Coordinates, turn: &Turn) -> Coordinates {
    let moved =
        |&(axis, flips): &(usize, bool)| if flips { -&point[axis] } else { point[axis].clone() };
    turn.iter().map(moved).collect()
}

/// The points, and their dimension.
fn shape(points: Value) -> Result<(Vec<Coordinates>, usize)> {
    let points = point_list(points)?;
    match points.first() {
        Some(first) if !(2..=3).contains(&first.len()) => {
            Err(Fault::expected("a point of two or three numbers", &point_of(first.clone())))
        }
        first => {
            let dimensions = first.map_or(2, Coordinates::len);
            Ok((points, dimensions))
        }
    }
}

fn rotations(points: Value) -> Result<Vec<Value>> {
    let (points, dimensions) = shape(points)?;
    let all = |turn| gather(points.len(), points.iter().map(|point| point_of(turned(point, turn))));
    turns(dimensions).iter().map(|turn| all(turn).map(Value::from)).collect()
}

fn symmetries(points: Value) -> Result<Vec<Value>> {
    let (points, dimensions) = shape(points)?;
    let mut shapes = Set::default();
    for is_mirrored in [false, true] {
        for mut turn in turns(dimensions) {
            turn[0].1 ^= is_mirrored;
            let moved = || points.iter().map(|point| turned(point, &turn));
            let least =
                |a: Coordinates, b| a.into_iter().zip(b).map(|(a, b)| Ord::min(a, b)).collect();
            let corner = moved().reduce(least).unwrap_or_default();
            let shifted =
                |point: Coordinates| point_of(point.iter().zip(&corner).map(|(a, b)| a - b));
            shapes.add(Set::of(moved().map(shifted))?.into())?;
        }
    }
    Ok(shapes.keys().cloned().collect())
}
