//! Graphs: building them, splitting them into components, and ordering their nodes.

use super::next::{Next, each_state_in};
use crate::engine::groups::Groups;
use crate::engine::search::{self, Ordering};
use crate::library::framework::args::Blamed;
use crate::library::{Args, Builtin};
use crate::runtime::limits::poll;
use crate::value::print::preview;
use crate::value::{Dict, Fault, Result, Runtime, Set, Table, Value, equal};

pub(super) static BUILTINS: &[Builtin] = &[
    Builtin::streaming("graph(edges, both_ways = true)", graph)
        .doc("A dict of each node's set of neighbours, from `(a, b)` pairs.")
        .example("graph([(1, 2), (2, 3)])", "{1: {2}, 2: {1, 3}, 3: {2}}"),
    Builtin::calling("components(graph)", components)
        .doc(
            "The connected sets of nodes, with edges taken both ways. `graph` is a dict of each \
             node's neighbours, and a neighbour need not be a key.",
        )
        .example("{1: [3], 2: [], 4: [3]}.components()", "[{1, 3, 4}, {2}]"),
    Builtin::calling("components(nodes, next)", components)
        .doc(
            "The same among `nodes`, of which a dict gives its keys. What `next` gives outside them \
             is ignored, but `components(g, g)` is `components(g)`.",
        )
        .example("components(1..=4, n => [n + 3])", "[{1, 4}, {2}, {3}]"),
    Builtin::calling("toposort(graph)", toposort)
        .doc(
            "A topological sort: the nodes with each before its neighbours, always taking the \
             earliest that is ready: the keys in order, then those that are only neighbours. A \
             cycle is an error that shows it.",
        )
        .example("{2: [1], 3: [2]}.toposort()", "[3, 2, 1]"),
    Builtin::calling("toposort(nodes, next)", toposort)
        .doc("The same among `nodes`, which are read with `next` as by `components`.")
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

/// Nodes, numbered by their positions, and the edges between those numbers.
pub(super) type Numbered = (Set, Vec<(usize, usize)>);

/// Reads a dict of each node's neighbours.
pub(super) fn whole_graph(graph: &Value) -> Result<Numbered> {
    let Value::Dict(graph) = graph else {
        return Err(Fault::expected("a dict of each node's neighbours", graph)
            .hint("`graph(edges)` makes one from pairs"));
    };
    let (mut nodes, mut edges) = (Set::of(graph.keys().cloned())?, Vec::new());
    for (from, (node, neighbors)) in graph.iter().enumerate() {
        each_state_in(neighbors, node, |neighbor| {
            poll()?;
            edges.push((from, nodes.find_or_add(neighbor, || ())?.0));
            Ok(())
        })?;
    }
    Ok((nodes, edges))
}

/// Reads `(graph)` or `(nodes, next)` into what `start` makes for that many nodes. The edges that
/// `next` gives are not stored, as they may be many times the nodes.
fn read_graph<T>(
    args: &mut Args,
    runtime: &mut dyn Runtime,
    start: fn(usize) -> T,
    add_edge: impl Fn(&mut T, usize, usize),
) -> Result<(Set, T)> {
    let whole = |graph: &Value| -> Result<(Set, T)> {
        let (nodes, edges) = whole_graph(graph)?;
        let mut built = start(nodes.len());
        edges.into_iter().for_each(|(from, to)| add_edge(&mut built, from, to));
        Ok((nodes, built))
    };
    let nodes = match &args.0[..] {
        [graph] => return whole(graph).blame(0),
        [graph @ Value::Dict(_), next] if equal(graph, next).unwrap_or(false) => {
            return whole(graph).blame(1);
        }
        [Value::Dict(graph), _] => Set::of(graph.keys().cloned()),
        [Value::Grid(_), _] => {
            Err(args.wrong(0, "nodes").hint("`g.points()` gives a grid's points"))
        }
        _ => Set::of(args.vec(0)?),
    };
    let (nodes, next) = (nodes.blame(0)?, Next::new(args)?);
    let mut built = start(nodes.len());
    for (from, node) in nodes.keys().enumerate() {
        poll()?;
        next.each_state(runtime, node, |to| {
            nodes.position(&to)?.into_iter().for_each(|to| add_edge(&mut built, from, to));
            Ok(())
        })?;
    }
    Ok((nodes, built))
}

/// The list of the groups, each as a set of what its members stand for.
pub fn sets_of(groups: Groups, item: impl Fn(usize) -> Value) -> Result<Value> {
    let set = |members: Vec<usize>| Ok(Value::from(Set::of(members.into_iter().map(&item))?));
    groups.into_members()?.into_iter().map(set).collect()
}

fn components(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let (nodes, groups) =
        read_graph(args, runtime, Groups::new, |groups, from, to| _ = groups.join(from, to))?;
    sets_of(groups, |position| nodes.at(position).0.clone())
}

fn toposort(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let start = |count| vec![Vec::new(); count];
    let (nodes, after) = read_graph(args, runtime, start, |after, from, to| after[from].push(to))?;
    let node = |position: usize| nodes.at(position).0;
    match search::toposort(&after)? {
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
                .argument(args.0.len() - 1);
            Err(match cycle.len() {
                2 => fault.hint("`graph(edges)` goes both ways, unless given `both_ways: false`"),
                _ => fault,
            })
        }
    }
}
