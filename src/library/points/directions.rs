//! Directions, turns and neighbours.

use smallvec::SmallVec;

use super::coordinates::{Point, coordinates, flat, point_of};
use crate::engine::number::Num;
use crate::library::framework::{Builtin, Gives, OneOf, Quick, TEXT, TUPLE, builtin};
use crate::runtime::limits::{afford, poll};
use crate::value::{Result, Value};

pub const UNKNOWN_POINT: &str =
    "take each known value in turn, as in `for q in g.points() { if p == q { … } }`";

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("up", || direction(UP)).doc("One step up the screen.").example("up", "(0, -1)"),
    builtin!("down", || direction(DOWN))
        .doc("One step down the screen.")
        .example("(3, 3) + 2 * down", "(3, 5)"),
    builtin!("left", || direction(LEFT)).doc("One step to the left.").example("left", "(-1, 0)"),
    builtin!("right", || direction(RIGHT))
        .doc("One step to the right.")
        .example("up + right", "(1, -1)"),
    builtin!("dirs4", || flat_neighbors(0, 0, false))
        .doc("The four straight directions, clockwise from `up`.")
        .example("dirs4", "[(0, -1), (1, 0), (0, 1), (-1, 0)]"),
    builtin!("dirs8", || flat_neighbors(0, 0, true))
        .doc("The straight and diagonal directions, clockwise from `up`.")
        .example("dirs8[..3]", "[(0, -1), (1, -1), (1, 0)]"),
    builtin!("heading(char)", heading_of)
        .quick(Quick::One(heading))
        .doc("The direction for one of `^v<>`, `UDLR` or `NSWE`, in either case.")
        .example(r#""^Rs".map(heading)"#, "[(0, -1), (1, 0), (0, 1)]"),
    builtin!("turn_left(d)", |d: Point| d.read(|d| turned(d, 3)).map(Gives::<TUPLE>))
        .quick(Quick::One(|d| turned_inline(d, 3)))
        .doc("The direction a quarter turn anticlockwise, as seen on the screen.")
        .example("up.turn_left() == left", "true"),
    builtin!("turn_right(d)", |d: Point| d.read(|d| turned(d, 1)).map(Gives::<TUPLE>))
        .quick(Quick::One(|d| turned_inline(d, 1)))
        .doc("The direction a quarter turn clockwise, as seen on the screen.")
        .example("up.turn_right() == right", "true"),
    builtin!("neighbors(p, diagonal = false)", neighbors_of_argument)
        .on_unknowns(UNKNOWN_POINT)
        .quick(Quick::One(|p| match p {
            Value::Point(p) => Some(flat_neighbors(p.x(), p.y(), false).into()),
            _ => None,
        }))
        .doc(
            "The points one step from `p`, in any dimension. In two they come in the order of \
             `dirs4` or `dirs8`.",
        )
        .example("(5, 5).neighbors()", "[(5, 4), (6, 5), (5, 6), (4, 5)]"),
];

const UP: (i64, i64) = (0, -1);
const RIGHT: (i64, i64) = (1, 0);
const DOWN: (i64, i64) = (0, 1);
const LEFT: (i64, i64) = (-1, 0);

/// `dirs8`, or else `dirs4`.
#[inline(always)]
pub fn steps(diagonal: bool) -> &'static [(i64, i64)] {
    if diagonal {
        &[UP, (1, -1), RIGHT, (1, 1), DOWN, (-1, 1), LEFT, (-1, -1)]
    } else {
        &[UP, RIGHT, DOWN, LEFT]
    }
}

fn step((x, y): (i64, i64)) -> Value {
    Value::point(x, y)
}

fn direction(way: (i64, i64)) -> Gives<TUPLE> {
    Gives(step(way))
}

fn heading_of(sign: OneOf<TEXT>) -> Result<Gives<TUPLE>> {
    heading(sign.value).map(Gives).ok_or_else(|| sign.wrong("one of ^v<>, UDLR or NSWE"))
}

fn heading(sign: &Value) -> Option<Value> {
    Some(step(match sign.as_char()?.to_ascii_uppercase() {
        '^' | 'U' | 'N' => UP,
        '>' | 'R' | 'E' => RIGHT,
        'V' | 'D' | 'S' => DOWN,
        '<' | 'L' | 'W' => LEFT,
        _ => return None,
    }))
}

#[inline(always)]
fn turned_inline(point: &Value, quarters: u8) -> Option<Value> {
    let Value::Point(point) = point else { return None };
    Some(step((0..quarters).fold((point.x(), point.y()), |(x, y), _| (-y, x))))
}

/// A flat point, turned clockwise about the origin.
#[inline]
pub(super) fn turned(point: &Value, quarters: u8) -> Result<Value> {
    match turned_inline(point, quarters) {
        Some(turned) => Ok(turned),
        None => Ok(point_of((0..quarters).fold(flat(point)?, |[x, y], _| [-&y, x]))),
    }
}

#[inline(always)]
fn flat_neighbors(x: i64, y: i64, diagonal: bool) -> Vec<Value> {
    steps(diagonal).iter().map(|(dx, dy)| Value::point(x + dx, y + dy)).collect()
}

fn neighbors_of_argument(p: Point, diagonal: Result<Option<bool>>) -> Result<Vec<Value>> {
    // Before the flag, so that a wrong grid is blamed rather than the point after it.
    if !matches!(p.value, Value::Point(_)) && p.value.as_point().is_none() {
        return Err(p.wrong("a point or a grid"));
    }
    neighbors(p.value, diagonal?.unwrap_or(false))
}

/// The list of the points around a point.
pub fn neighbors(point: &Value, diagonal: bool) -> Result<Vec<Value>> {
    if let Value::Point(point) = point {
        return Ok(flat_neighbors(point.x(), point.y(), diagonal));
    }
    let centre = coordinates(point)?;
    if let [x, y] = &centre[..] {
        let moved = |&(dx, dy): &(i64, i64)| point_of([x + &dx.into(), y + &dy.into()]);
        return Ok(steps(diagonal).iter().map(moved).collect());
    }
    let dimensions = centre.len();
    let count = if diagonal { 3_usize.saturating_pow(dimensions as u32) } else { 2 * dimensions };
    afford::<Value>(count.saturating_mul(dimensions))?;
    afford::<u8>(centre.iter().map(|c| c.bits() / 4).sum())?;
    let choices: SmallVec<[[Value; 3]; 4]> =
        centre.iter().map(|c| [c - &Num::ONE, c.clone(), c + &Num::ONE].map(Value::from)).collect();
    let mut found = Vec::with_capacity(count);
    if diagonal {
        all_around(&choices, count, &mut found)?;
    } else {
        along_axes(&choices, &mut found)?;
    }
    Ok(found)
}

/// `choices` holds each coordinate less one, as it is, and plus one.
fn along_axes(choices: &[[Value; 3]], found: &mut Vec<Value>) -> Result<()> {
    let mut point: SmallVec<[Value; 4]> = choices.iter().map(|choice| choice[1].clone()).collect();
    for (axis, [less, same, more]) in choices.iter().enumerate() {
        poll()?;
        for moved in [less, more] {
            point[axis].set(moved.clone());
            found.push(Value::tuple_from(&point));
        }
        point[axis].set(same.clone());
    }
    Ok(())
}

/// Counts through all `count` choices like an odometer. The middle one is the centre itself.
fn all_around(choices: &[[Value; 3]], count: usize, found: &mut Vec<Value>) -> Result<()> {
    let mut point: SmallVec<[Value; 4]> = choices.iter().map(|choice| choice[0].clone()).collect();
    for number in 0..count {
        poll()?;
        if number != count / 2 {
            found.push(Value::tuple_from(&point));
        }
        let mut digits = number + 1;
        for (coordinate, choice) in point.iter_mut().zip(choices).rev() {
            coordinate.set(choice[digits % 3].clone());
            if digits % 3 != 0 {
                break;
            }
            digits /= 3;
        }
    }
    Ok(())
}

/// The neighbours of a point that are 1 further along one axis.
pub fn next_along_each_axis(point: &Value) -> Result<Vec<Value>> {
    let coordinates = coordinates(point)?;
    let moved = |axis| {
        point_of((0..).zip(&coordinates).map(|(at, n)| n + &Num::Small((at == axis).into())))
    };
    Ok((0..coordinates.len()).map(moved).collect())
}
