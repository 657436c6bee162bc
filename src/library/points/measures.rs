//! Distances, lines, areas, bounds and connected regions.

use super::coordinates::{Coordinates, coordinates, coordinates_like, flat, point_of, points};
use super::directions::neighbors;
use crate::engine::groups::Groups;
use crate::engine::number::Num;
use crate::library::framework::args::Blamed;
use crate::library::search::sets_of;
use crate::library::{Args, Builtin, Quick};
use crate::runtime::limits::{afford, poll};
use crate::value::arithmetic::{limited, product};
use crate::value::{Fault, Result, Set, Value, unknown};

pub(super) static BUILTINS: &[Builtin] = &[
    Builtin::plain("manhattan(p, q?)", manhattan)
        .quick(Quick::One(|p| inline_distance(p, &Value::point(0, 0))))
        .quick(Quick::Two(inline_distance))
        .doc("The distance from `p` to `q` along the axes. Without `q`, from the origin.")
        .example("manhattan((1, 2), (4, -2))", "7"),
    Builtin::plain("within(p, least, greatest)", within)
        .doc("Whether `p` lies in the box with these corners, both included.")
        .example("(6, 0).within((0, 0), (6, 6))", "true"),
    Builtin::plain("segment(p, q)", segment)
        .doc("The whole-numbered points on the straight line from `p` to `q`, both included.")
        .example("segment((0, 0), (4, -2))", "[(0, 0), (2, -1), (4, -2)]"),
    Builtin::plain("area(corners)", |args| area(&args[0]).blame(0))
        .doc(
            "The area of the polygon with these corners, taken in order either way round. Its \
             sides must not cross: a part that it goes round the other way would count against it.",
        )
        .example("area([(0, 0), (3, 0), (0, 1)])", "3/2"),
    Builtin::plain("bounds(points)", |args| bounds(&args[0]).blame(0))
        .doc("The least and the greatest corner of the smallest box that holds the points.")
        .example("{(3, 0), (1, 5)}.bounds()", "((1, 0), (3, 5))"),
    Builtin::plain("regions(points, diagonal = false)", |args| {
        regions(&args[0], args.flag(1)?).blame(0)
    })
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

fn manhattan(args: &mut Args) -> Result<Value> {
    let origin = Value::point(0, 0);
    if let Some(distance) = inline_distance(&args[0], if args.has(1) { &args[1] } else { &origin })
    {
        return Ok(distance);
    }
    if let Some(owner) = args.0.iter().find_map(Value::owner) {
        return unknown::manhattan(owner, &args[0], Some(&args[1]).filter(|_| args.has(1)));
    }
    let mut gaps = coordinates(&args[0]).blame(0)?;
    if args.has(1) {
        gaps = differences(&gaps, &coordinates_like(&args[1], &gaps).blame(1)?)?;
    }
    Ok(limited(gaps.iter().fold(Num::ZERO, |sum, gap| &sum + &gap.abs()))?.into())
}

fn differences(from: &[Num], to: &[Num]) -> Result<Coordinates> {
    to.iter().zip(from).map(|(to, from)| limited(to - from)).collect()
}

fn within(args: &mut Args) -> Result<Value> {
    if let [Value::Point(p), Value::Point(least), Value::Point(greatest)] = args.0 {
        let (xs, ys) = (least.x()..=greatest.x(), least.y()..=greatest.y());
        return Ok((xs.contains(&p.x()) && ys.contains(&p.y())).into());
    }
    let p = coordinates(&args[0]).blame(0)?;
    let least = coordinates_like(&args[1], &p).blame(1)?;
    let greatest = coordinates_like(&args[2], &p).blame(2)?;
    Ok((0..p.len()).all(|axis| least[axis] <= p[axis] && p[axis] <= greatest[axis]).into())
}

fn segment(args: &mut Args) -> Result<Value> {
    let mut at = coordinates(&args[0]).blame(0)?;
    let end = coordinates_like(&args[1], &at).blame(1)?;
    if let Some(index) = [&at, &end].iter().position(|point| !point.iter().all(Num::is_whole)) {
        return Err(args.wrong(index, "a point with whole coordinates"));
    }
    let span = differences(&at, &end)?;
    let steps = span.iter().fold(Num::ZERO, |divisor, length| divisor.gcd(length));
    let count = usize::try_from(steps.saturated()).unwrap_or(usize::MAX).saturating_add(1);
    afford::<Value>(count)?;
    let steps = steps.max(Num::ONE);
    let step: Coordinates = span.iter().map(|length| length / &steps).collect();
    if let ([Value::Point(p), Value::Point(_)], [Num::Small(dx), Num::Small(dy)]) =
        (&*args.0, &*step)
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
    Ok(line.into())
}

/// By the shoelace formula.
fn area(corners: &Value) -> Result<Value> {
    let corners: Vec<[Num; 2]> = points(corners)?.0.map(|p| flat(&p?)).collect::<Result<_>>()?;
    let mut doubled = Num::ZERO;
    for ([ax, ay], [bx, by]) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        poll()?;
        doubled = limited(&doubled + &(&product(ax, by)? - &product(ay, bx)?))?;
    }
    Ok((&doubled.abs() / &Num::Small(2)).into())
}

fn bounds(collection: &Value) -> Result<Value> {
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
    Ok(Value::pair(point_of(least), point_of(greatest)))
}

fn regions(collection: &Value, diagonal: bool) -> Result<Value> {
    let all = Set::of(points(collection)?.0.into_vec()?)?;
    let mut groups = Groups::new(all.len());
    for (index, point) in all.keys().enumerate() {
        poll()?;
        for neighbor in neighbors(point, diagonal)?.stored_items().unwrap_or_default() {
            if let Some(other) = all.position(neighbor)? {
                groups.join(index, other);
            }
        }
    }
    sets_of(groups, |index| all.at(index).0.clone())
}
