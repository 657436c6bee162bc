//! Graphs: building them, splitting them into components, and ordering their nodes.

use super::next::Next;
use crate::engine::groups::Groups;
use crate::engine::search::{self, Ordering};
use crate::library::framework::args::Blamed;
use crate::library::{Args, Builtin};
use crate::runtime::limits::poll;
use crate::value::print::preview;
use crate::value::{Dict, Fault, Result, Runtime, Set, Table, Value};

pub(super) static BUILTINS: &[Builtin] = &[
    Builtin::streaming("graph(edges, both_ways = true)", graph)
        .doc("A dict of each node's set of neighbours, from `(a, b)` pairs.")
        .example("graph([(1, 2), (2, 3)])", "{1: {2}, 2: {1, 3}, 3: {2}}"),
    Builtin::calling("components(nodes, next)", components)
        .doc(
            "The connected sets of nodes, with edges taken both ways. What `next` gives outside \
             `nodes` is ignored, and a dict's nodes are its keys.",
        )
        .example("components(1..=4, {1: [3], 4: [3]})", "[{1, 3, 4}, {2}]"),
    Builtin::calling("toposort(nodes, next)", toposort)
        .doc(
            "The nodes with each before its `next`, always taking the earliest that is ready. A \
             cycle is an error that shows it. What `next` gives outside `nodes` is ignored, and a \
             dict's nodes are its keys.",
        )
        .example("toposort([1, 2, 3], {3: [1]})", "[2, 3, 1]"),
];

/// How many nodes of a cycle an error shows.
const SHOWN_NODES: usize = 20;

fn graph(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let both_ways = args.optional(1, Args::bool)?.unwrap_or(true);
    let mut neighbors: Table<Set> = Table::default();
    let mut add = |edge: &Value| {
        let ends = edge.as_seq();
        let Some([a, b]) = ends.as_deref() else {
            return Err(Fault::expected("an edge: a pair of nodes", edge));
        };
        neighbors.entry(a.clone(), Set::default)?.add(b.clone())?;
        let back = neighbors.entry(b.clone(), Set::default)?;
        if both_ways {
            back.add(a.clone())?;
        }
        Ok(())
    };
    args.each(runtime, |_, edge| add(&edge).blame(0))?;
    let mut graph = Table::with_capacity(neighbors.len());
    for position in 0..neighbors.len() {
        let set = std::mem::take(neighbors.value_at_mut(position));
        graph.insert(neighbors.at(position).0.clone(), set.into())?;
    }
    Ok(Dict::new(graph, None).into())
}

/// The first argument's nodes, numbered by their positions.
fn nodes(args: &mut Args) -> Result<Set> {
    match &args[0] {
        Value::Dict(graph) => Set::of(graph.keys().cloned()),
        Value::Grid(_) => Err(args.wrong(0, "nodes").hint("`g.points()` gives a grid's points")),
        _ => Set::of(args.vec(0)?),
    }
    .blame(0)
}

/// Visits each edge that stays among the nodes.
fn each_edge(
    nodes: &Set,
    next: &Next,
    runtime: &mut dyn Runtime,
    mut visit: impl FnMut(usize, usize),
) -> Result<()> {
    for (from, node) in nodes.keys().enumerate() {
        poll()?;
        next.each_state(runtime, node, |to| {
            if let Some(to) = nodes.position(&to)? {
                visit(from, to);
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// The list of the groups, each as a set of what its members stand for.
pub fn sets_of(groups: Groups, item: impl Fn(usize) -> Value) -> Result<Value> {
    let set = |members: Vec<usize>| Ok(Value::from(Set::of(members.into_iter().map(&item))?));
    groups.into_members()?.into_iter().map(set).collect()
}

fn components(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let (nodes, next) = (nodes(args)?, Next::new(args)?);
    let mut groups = Groups::new(nodes.len());
    each_edge(&nodes, &next, runtime, |from, to| _ = groups.join(from, to))?;
    sets_of(groups, |position| nodes.at(position).0.clone())
}

fn toposort(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let (nodes, next) = (nodes(args)?, Next::new(args)?);
    let mut edges = vec![Vec::new(); nodes.len()];
    each_edge(&nodes, &next, runtime, |from, to| edges[from].push(to))?;
    let node = |position: usize| nodes.at(position).0;
    match search::toposort(&edges)? {
        Ordering::Sorted(order) => Ok(order.into_iter().map(node).cloned().collect()),
        Ordering::Cycle(cycle) => {
            let mut shown: Vec<String> =
                cycle.iter().take(SHOWN_NODES).map(|&position| preview(node(position))).collect();
            if cycle.len() > SHOWN_NODES {
                shown.push(format!("{} more", cycle.len() - SHOWN_NODES));
            }
            shown.push(preview(node(cycle[0])));
            let fault = Fault::new("these nodes have no order, as they hold a cycle")
                .detail(shown.join(" -> "))
                .argument(1);
            Err(match cycle.len() {
                2 => fault.hint("`graph(edges)` goes both ways, unless given `both_ways: false`"),
                _ => fault,
            })
        }
    }
}
