//! What lies next to a point of a grid, in line with it, or in its region.

use std::rc::Rc;

use crate::library::framework::{Arg, Blamed, Builtin, builtin, gather};
use crate::library::points::coordinates::{Point, Points, flat_and_whole, points};
use crate::library::points::directions::{UNKNOWN_POINT, next_along_each_axis, steps};
use crate::runtime::limits::poll;
use crate::value::access::cell_index;
use crate::value::{Fault, Grid, Result, Set, Value, equal};

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("ray(g, p, d)", ray)
        .on_unknowns(UNKNOWN_POINT)
        .doc("The points `p + d`, `p + 2 * d`, … for as long as they are inside the grid.")
        .example(r#"grid("abc").ray((0, 0), right)"#, "[(1, 0), (2, 0)]"),
    builtin!("edges(g)", edges_of_grid)
        .doc(
            "The pairs of its points that are side by side: for each point in reading order, the \
             pair with its right neighbour and then that with the one below.",
        )
        .example(r#"grid("abc").edges()"#, "[((0, 0), (1, 0)), ((1, 0), (2, 0))]"),
    builtin!("edges(points)", |points: Points| points.read(edges_of_points))
        .doc("The same among some points, in their order.")
        .example("edges({(0, 0), (0, 1), (1, 2)})", "[((0, 0), (0, 1))]"),
    builtin!("region(g, p)", region)
        .on_unknowns(super::queries::UNKNOWN_REGIONS)
        .doc("The one of its `regions` that has the point.")
        .example(r#"grid("aab\nacb").region((2, 1))"#, "{(2, 0), (2, 1)}"),
];

fn ray(grid: &Rc<Grid>, p: Point, d: Point) -> Result<Vec<Value>> {
    let (mut at, step) = (p.read(flat_and_whole)?, d.read(flat_and_whole)?);
    if step.iter().all(crate::engine::number::Num::is_zero) {
        return Err(d.fault("a ray needs a direction, but this is (0, 0)"));
    }
    let next = || {
        at = [&at[0] + &step[0], &at[1] + &step[1]];
        Some(grid.point(grid.index(at[0].saturated(), at[1].saturated())?))
    };
    gather(0, std::iter::from_fn(next))
}

fn edges_of_grid(grid: &Rc<Grid>) -> Result<Vec<Value>> {
    let edges = grid.sides().map(|(a, b)| Value::pair(grid.point(a), grid.point(b)));
    gather(2 * grid.cells().len(), edges)
}

fn edges_of_points(collection: &Value) -> Result<Vec<Value>> {
    let (all, mut edges) = (Set::of(points(collection)?.0.into_vec()?)?, Vec::new());
    for point in all.keys() {
        poll()?;
        for next in next_along_each_axis(point)? {
            if all.contains(&next)? {
                edges.push(Value::pair(point.clone(), next));
            }
        }
    }
    Ok(edges)
}

fn region(grid: Arg<&Rc<Grid>>, p: Point) -> Result<Set> {
    let start = p.read(|p| {
        let outside = || Fault::new(format!("the point {p:?} is outside the grid"));
        cell_index(&grid, p).map_err(Fault::whole)?.ok_or_else(outside)
    })?;
    let (mut members, mut seen) = (vec![start], rustc_hash::FxHashSet::from_iter([start]));
    let mut done = 0;
    while let Some(&cell) = members.get(done) {
        poll()?;
        done += 1;
        let (x, y) = ((cell % grid.width()) as i64, (cell / grid.width()) as i64);
        for next in steps(false).iter().filter_map(|(dx, dy)| grid.index(x + dx, y + dy)) {
            if equal(&grid.cell(cell), &grid.cell(next)).blame(grid.slot)? && seen.insert(next) {
                members.push(next);
            }
        }
    }
    members.sort_unstable();
    Set::of(members.into_iter().map(|cell| grid.point(cell)))
}
