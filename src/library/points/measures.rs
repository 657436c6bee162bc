//! Distances, lines, areas, bounds and connected regions.

use super::coordinates::{
    Coordinates, Point, Points, coordinates, coordinates_like, flat, point_of, points,
};
use super::directions::neighbors;
use crate::engine::groups::Groups;
use crate::engine::number::Num;
use crate::library::framework::{Builtin, Gives, NUMBER, Quick, TUPLE, builtin};
use crate::library::search::sets_of;
use crate::runtime::limits::{afford, poll};
use crate::value::arithmetic::{limited, product};
use crate::value::{Fault, Result, Set, Value, unknown};

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("manhattan(p, q?)", manhattan)
        .quick(Quick::One(|p| inline_distance(p, &Value::point(0, 0))))
        .quick(Quick::Two(inline_distance))
        .doc("The distance from `p` to `q` along the axes. Without `q`, from the origin.")
        .example("manhattan((1, 2), (4, -2))", "7"),
    builtin!("within(p, least, greatest)", within)
        .quick(Quick::Three(inline_within))
        .doc("Whether `p` lies in the box with these corners, both included.")
        .example("(6, 0).within((0, 0), (6, 6))", "true"),
    builtin!("segment(p, q)", segment)
        .doc("The whole-numbered points on the straight line from `p` to `q`, both included.")
        .example("segment((0, 0), (4, -2))", "[(0, 0), (2, -1), (4, -2)]"),
    builtin!("area(corners)", |corners: Points| corners.read(area))
        .doc(
            "The area of the polygon with these corners, taken in order either way round. Its \
             sides must not cross: a part that it goes round the other way would count against it.",
        )
        .example("area([(0, 0), (3, 0), (0, 1)])", "3/2"),
    builtin!("bounds(points)", |points: Points| points.read(bounds))
        .doc("The least and the greatest corner of the smallest box that holds the points.")
        .example("{(3, 0), (1, 5)}.bounds()", "((1, 0), (3, 5))"),
    builtin!("regions(points, diagonal = false)", |points: Points, diagonal: Option<bool>| points
        .read(|points| regions(points, diagonal.unwrap_or(false))))
    .doc(
        "The connected sets of points, as a flood fill finds them, in the order of their first \
         points.",
    )
    .example("[(0, 0), (2, 1), (1, 0)].regions()", "[{(0, 0), (1, 0)}, {(2, 1)}]"),
];

#[inline]
fn inline_distance(p: &Value, q: &Value) -> Option<Value> {
    Some(Value::Int(match (p, q) {
        (Value::Point(p), Value::Point(q)) => (p.x() - q.x()).abs() + (p.y() - q.y()).abs(),
        (Value::Packed(p), Value::Packed(q)) if p.len() == q.len() => {
            p.ints().iter().zip(q.ints()).map(|(a, b)| (a - b).abs()).sum()
        }
        _ => return None,
    }))
}

fn manhattan(p: Point, q: Option<Point>) -> Result<Gives<NUMBER>> {
    let other = q.as_ref().map(|q| &*q.value);
    if let Some(distance) = inline_distance(p.value, other.unwrap_or(&Value::point(0, 0))) {
        return Ok(Gives(distance));
    }
    if let Some(owner) = p.value.owner().or_else(|| other?.owner()) {
        return unknown::manhattan(owner, p.value, other).map(Gives);
    }
    let mut gaps = p.read(coordinates)?;
    if let Some(q) = q {
        gaps = differences(&gaps, &q.read(|q| coordinates_like(q, &gaps))?)?;
    }
    Ok(Gives(limited(gaps.iter().fold(Num::ZERO, |sum, gap| &sum + &gap.abs()))?.into()))
}

fn differences(from: &[Num], to: &[Num]) -> Result<Coordinates> {
    to.iter().zip(from).map(|(to, from)| limited(to - from)).collect()
}

fn inline_within(p: &Value, least: &Value, greatest: &Value) -> Option<Value> {
    let (Value::Point(p), Value::Point(least), Value::Point(greatest)) = (p, least, greatest)
    else {
        return None;
    };
    let (xs, ys) = (least.x()..=greatest.x(), least.y()..=greatest.y());
    Some((xs.contains(&p.x()) && ys.contains(&p.y())).into())
}

fn within(p: Coordinates, least: Point, greatest: Point) -> Result<bool> {
    let like_p = |corner: Point| corner.read(|corner| coordinates_like(corner, &p));
    let (least, greatest) = (like_p(least)?, like_p(greatest)?);
    Ok((0..p.len()).all(|axis| least[axis] <= p[axis] && p[axis] <= greatest[axis]))
}

fn segment(p: Point, q: Point) -> Result<Vec<Value>> {
    let mut at = p.read(coordinates)?;
    let end = q.read(|q| coordinates_like(q, &at))?;
    if let Some((point, _)) =
        [(&p, &at), (&q, &end)].iter().find(|it| !it.1.iter().all(Num::is_whole))
    {
        return Err(point.wrong("a point with whole coordinates"));
    }
    let span = differences(&at, &end)?;
    let steps = span.iter().fold(Num::ZERO, |divisor, length| divisor.gcd(length));
    let count = usize::try_from(steps.saturated()).unwrap_or(usize::MAX).saturating_add(1);
    afford::<Value>(count)?;
    let steps = steps.max(Num::ONE);
    let step: Coordinates = span.iter().map(|length| length / &steps).collect();
    if let (Value::Point(p), Value::Point(_), [Num::Small(dx), Num::Small(dy)]) =
        (&*p.value, &*q.value, &*step)
    {
        return Ok((0..count as i64)
            .map(|i| Value::point(p.x() + i * dx, p.y() + i * dy))
            .collect());
    }
    let mut line = Vec::with_capacity(count);
    for _ in 0..count {
        poll()?;
        let next = at.iter().zip(&step).map(|(coordinate, step)| coordinate + step).collect();
        line.push(point_of(std::mem::replace(&mut at, next)));
    }
    Ok(line)
}

/// By the shoelace formula.
fn area(corners: &Value) -> Result<Num> {
    let corners: Vec<[Num; 2]> = points(corners)?.0.map(|p| flat(&p?)).collect::<Result<_>>()?;
    let mut doubled = Num::ZERO;
    for ([ax, ay], [bx, by]) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        poll()?;
        doubled = limited(&doubled + &(&product(ax, by)? - &product(ay, bx)?))?;
    }
    Ok(&doubled.abs() / &Num::Small(2))
}

fn bounds(collection: &Value) -> Result<Gives<TUPLE>> {
    let (mut items, _) = points(collection)?;
    let first = items.pull()?.ok_or_else(|| Fault::new("there are no points, so no bounds"))?;
    let mut least = coordinates(&first)?;
    let mut greatest = least.clone();
    while let Some(point) = items.pull()? {
        if let (
            Value::Point(p),
            [Num::Small(left), Num::Small(top)],
            [Num::Small(right), Num::Small(bottom)],
        ) = (&point, &mut *least, &mut *greatest)
        {
            (*left, *right) = (p.x().min(*left), p.x().max(*right));
            (*top, *bottom) = (p.y().min(*top), p.y().max(*bottom));
            continue;
        }
        for (axis, coordinate) in coordinates_like(&point, &least)?.into_iter().enumerate() {
            if coordinate < least[axis] {
                least[axis] = coordinate;
            } else if coordinate > greatest[axis] {
                greatest[axis] = coordinate;
            }
        }
    }
    Ok(Gives(Value::pair(point_of(least), point_of(greatest))))
}

fn regions(collection: &Value, diagonal: bool) -> Result<Vec<Value>> {
    let all = Set::of(points(collection)?.0.into_vec()?)?;
    let mut groups = Groups::new(all.len());
    for (index, point) in all.keys().enumerate() {
        poll()?;
        for neighbor in neighbors(point, diagonal)? {
            if let Some(other) = all.position(&neighbor)? {
                groups.join(index, other);
            }
        }
    }
    sets_of(groups, |index| all.at(index).0.clone())
}
