//! How the cells of a grid, or the nodes of a graph, hang together.

use std::rc::Rc;

use super::{claims, has_shape, places};
use crate::engine::groups::Groups;
use crate::engine::logic::{Claim, Graph, MACHINE_LIMIT, Shape};
use crate::library::framework::{
    Arg, BOOL, Blamed, Builtin, DICT, GRID, Gives, Intrinsic, ItemTest, OneOf, builtin,
};
use crate::library::points::directions::next_along_each_axis;
use crate::library::search::Next;
use crate::runtime::limits::poll;
use crate::value::{Fault, Grid, Result, Runtime, Set, Value, equal, unknown};

pub static BUILTINS: &[Builtin] = &[
    builtin!("connected(on, next?, only: what)", connected)
        .intrinsic(Intrinsic::Rule)
        .doc(
            "Whether the nodes that are true, or that match `only`, form at most one piece. `on` is \
             a grid, or a dict with the nodes for keys. `next` is as for `components`; without \
             it, the nodes are points that touch by a side.",
        )
        .example(r#"connected(grid("ab\nba"), only: "a")"#, "false"),
    builtin!("region_sizes(g)", |g: Arg<&Rc<Grid>>| summed(&g, vec![1; g.cells().len()]))
        .doc("A grid in which each cell holds the size of its region, as `regions(g)` finds them.")
        .example(r#"grid("aab\nacb").region_sizes().rows()"#, "[[3, 3, 2], [3, 1, 2]]"),
    builtin!("region_sums(g, weights)", region_sums)
        .doc(
            "A grid in which each cell holds the sum over its region of `weights`, a grid of \
             known ints from 0 up.",
        )
        .example(r#"grid("aab").region_sums(grid([[1, 2, 5]])).values()"#, "[3, 3, 5]"),
];

fn connected(
    cells: OneOf<{ GRID | DICT }>,
    next: Option<Next>,
    only: Option<ItemTest>,
    runtime: &mut dyn Runtime,
) -> Result<Gives<BOOL>> {
    let (nodes, mut values, only): (_, Vec<Value>, _) = match &*cells.value {
        Value::Grid(grid) => (
            Set::of((0..grid.cells().len()).map(|at| grid.point(at)))?,
            grid.cells().to_vec(),
            only.map(|what| what.among(grid.cells().as_slice().iter())),
        ),
        Value::Dict(dict) => {
            (Set::of(dict.keys().cloned())?, dict.values().cloned().collect(), only)
        }
        other => {
            let found = other.describe();
            return Err(cells.fault(format!("expected a grid or a dict of bools, found {found}")));
        }
    };
    if let Some(what) = only {
        values = values
            .iter()
            .map(|value| what.verdict(runtime, value, false))
            .collect::<Result<_>>()?;
    }
    let (on, owner) = claims(values.iter()).blame(cells.slot)?;
    let mut graph = Graph { nodes: on, edges: Vec::new(), places: places(&nodes) };
    for (from, node) in nodes.keys().enumerate() {
        poll()?;
        let mut join = |to: Value| {
            let to = nodes.position(&to)?.filter(|to| *to != from);
            graph.edges.extend(to.map(|to| (from.min(to), from.max(to), Claim::TRUE)));
            Ok(())
        };
        match &next {
            Some(next) => next.each_state(runtime, node, join)?,
            None if node.as_point().is_none() => {
                let fault = Fault::expected("the nodes to be points", node).argument(cells.slot);
                return Err(fault.hint("say which nodes touch: `connected(on, next)`"));
            }
            None => next_along_each_axis(node)?.into_iter().try_for_each(&mut join)?,
        }
    }
    graph.edges.sort_unstable();
    graph.edges.dedup();
    Ok(has_shape(graph, Shape::OnePiece, owner))
}

fn region_sums(grid: Arg<&Rc<Grid>>, weights: Arg<&Rc<Grid>>) -> Result<Grid> {
    let [size, wanted] = [&weights, &grid].map(|it| (it.width(), it.height()));
    if size != wanted {
        return Err(weights
            .fault(format!("the weights have the size {size:?}, but the grid has {wanted:?}")));
    }
    let mut total = 0_i64;
    let weight = |cell: &Value| match cell.as_whole().filter(|weight| !weight.is_negative()) {
        Some(weight) => {
            total = total.saturating_add(weight.saturated());
            Ok(weight.saturated())
        }
        None if cell.holds_unknown() => Err(weights.fault("the weights must be known")),
        None => Err(Fault::expected("each weight to be an int of 0 or more", cell)
            .hint("`int(…)` turns a bool or a digit into one")),
    };
    let all = weights.cells().iter().map(weight).collect::<Result<_>>().blame(weights.slot)?;
    if total >= MACHINE_LIMIT / 4 {
        return Err(
            weights.fault(format!("the weights must add up to less than {}", MACHINE_LIMIT / 4))
        );
    }
    summed(&grid, all)
}

fn summed(grid: &Arg<&Rc<Grid>>, weights: Vec<i64>) -> Result<Grid> {
    let (width, height) = (grid.width(), grid.height());
    let sums = if let Some(owner) = grid.cells().as_slice().wide().iter().find_map(Value::owner) {
        unknown::region_sums(owner, grid, weights).blame(grid.slot)?
    } else {
        let alike = |a: usize, b: usize| equal(&grid.cell(a), &grid.cell(b)).blame(grid.slot);
        let groups = Groups::of_grid(width, height, false, alike)?;
        groups.sums(&weights).into_iter().map(Value::Int).collect()
    };
    Ok(Grid::new(width, height, sums))
}
