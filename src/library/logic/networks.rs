//! Rules about how the true nodes or edges of a graph hang together.

use rustc_hash::FxHashSet;

use super::claims;
use crate::engine::logic::{Claim, Graph};
use crate::library::framework::{
    BOOL, Blamed, Builtin, DICT, GRID, Gives, Intrinsic, OneOf, builtin,
};
use crate::library::search::Next;
use crate::runtime::limits::poll;
use crate::value::{Fault, Result, Runtime, Set, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("connected(on, next?)", connected)
        .intrinsic(Intrinsic::Rule)
        .doc(
            "Whether the nodes that are true form at most one piece. `on` is a grid of bools, or a \
             dict from node to bool. `next` is as for `components`; without it, the nodes are \
             points that touch by a side.",
        )
        .example("connected({(0, 0): true, (0, 1): false, (1, 1): true})", "false"),
    builtin!("one_loop(edges)", |edges: OneOf<DICT>| edges.read(one_loop).map(Gives::<BOOL>))
        .intrinsic(Intrinsic::Rule)
        .doc(
            "Whether the edges that are true form exactly one closed loop. `edges` is a dict from \
             `(a, b)` to bool, with no edge twice and none from a node to itself.",
        )
        .example("one_loop({(1, 2): true, (2, 3): true, (3, 1): true, (3, 4): false})", "true"),
];

fn connected(
    cells: OneOf<{ GRID | DICT }>,
    next: Option<Next>,
    runtime: &mut dyn Runtime,
) -> Result<Gives<BOOL>> {
    let (nodes, bools): (_, Vec<&Value>) = match &*cells.value {
        Value::Grid(grid) => (
            Set::of((0..grid.cells().len()).map(|at| grid.point(at)))?,
            grid.cells().iter().collect(),
        ),
        Value::Dict(dict) => (Set::of(dict.keys().cloned())?, dict.values().collect()),
        other => {
            let found = other.describe();
            return Err(cells.fault(format!("expected a grid or a dict of bools, found {found}")));
        }
    };
    let (on, owner) = claims(bools.into_iter()).blame(cells.slot)?;
    let mut graph = Graph { nodes: on, edges: Vec::new() };
    for (from, node) in nodes.keys().enumerate() {
        poll()?;
        let mut join = |to: Value| {
            graph
                .edges
                .extend(nodes.position(&to)?.map(|to| (from.min(to), from.max(to), Claim::TRUE)));
            Ok(())
        };
        match &next {
            Some(next) => next.each_state(runtime, node, join)?,
            None => {
                next_along_each_axis(node)
                    .blame(cells.slot)?
                    .into_iter()
                    .try_for_each(&mut join)?;
            }
        }
    }
    graph.edges.sort_unstable();
    graph.edges.dedup();
    let Some(owner) = owner else {
        return Ok(Gives(graph.is_one_piece(&|claim| claim == Claim::TRUE).into()));
    };
    let claim = owner.model().connected(graph);
    Ok(Gives(owner.truth(claim)))
}

fn next_along_each_axis(node: &Value) -> Result<Vec<Value>> {
    let point = node.as_point().ok_or_else(|| {
        Fault::expected("the nodes to be points", node)
            .hint("say which nodes touch: `connected(on, next)`")
    })?;
    let moved = |axis| {
        let step = |(at, n): (usize, &Value)| {
            crate::value::arithmetic::add(n.clone(), Value::Int((at == axis).into()))
        };
        Value::try_tuple(point.iter().enumerate().map(step))
    };
    (0..point.len()).map(moved).collect()
}

fn one_loop(edges: &Value) -> Result<Value> {
    let Value::Dict(dict) = edges else {
        let found = edges.describe();
        return Err(Fault::new(format!("expected a dict from edges to bools, found {found}")));
    };
    let (on, owner) = claims(dict.values().collect::<Vec<_>>().into_iter())?;
    let (mut nodes, mut seen, mut edges) = (Set::default(), FxHashSet::default(), Vec::new());
    for (edge, on) in dict.keys().zip(on) {
        poll()?;
        let ends = edge.as_seq().filter(|ends| ends.len() == 2);
        let ends = ends.ok_or_else(|| Fault::expected("an edge: a pair of nodes", edge))?;
        nodes.add_all(ends.iter().cloned())?;
        let (a, b) =
            (nodes.position(&ends[0])?.unwrap_or(0), nodes.position(&ends[1])?.unwrap_or(0));
        if a == b {
            return Err(Fault::new(format!("the edge {edge:?} goes from a node to itself")));
        }
        if !seen.insert((a.min(b), a.max(b))) {
            let fault = Fault::new(format!("the edge {edge:?} is given twice"));
            return Err(fault.hint("an edge has no direction, so give each one way round only"));
        }
        edges.push((a, b, on));
    }
    let Some(owner) = owner else { return Ok(is_one_loop(nodes.len(), edges).into()) };
    let claim = owner.model().one_loop(nodes.len(), edges);
    Ok(owner.truth(claim))
}

fn is_one_loop(node_count: usize, edges: Vec<(usize, usize, Claim)>) -> bool {
    let mut degrees = vec![0; node_count];
    for &(a, b, _) in edges.iter().filter(|edge| edge.2 == Claim::TRUE) {
        degrees[a] += 1;
        degrees[b] += 1;
    }
    let nodes = degrees.iter().map(|degree| Claim::known(*degree > 0)).collect();
    degrees.contains(&2)
        && degrees.iter().all(|degree| matches!(degree, 0 | 2))
        && Graph { nodes, edges }.is_one_piece(&|claim| claim == Claim::TRUE)
}
