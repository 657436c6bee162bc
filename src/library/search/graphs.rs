//! Graphs: building them, splitting them into components, and ordering their nodes.

use super::next::{Next, each_state_in};
use crate::engine::groups::Groups;
use crate::engine::search::{self, Ordering};
use crate::library::framework::{
    Arg, Blamed, Builtin, DICT, Iterable, PAIRS, Stream, builtin, parameter,
};
use crate::runtime::limits::poll;
use crate::value::print::preview;
use crate::value::{Dict, Fault, Result, Runtime, Set, Table, Value, equal};

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("graph(edges, both_ways = true)", graph)
        .doc("A dict of each node's set of neighbours, from `(a, b)` pairs.")
        .example("graph([(1, 2), (2, 3)])", "{1: {2}, 2: {1, 3}, 3: {2}}"),
    builtin!("components(graph)", |graph: Arg<Numbered>| components(Edges::Listed(graph)))
        .doc(
            "The connected sets of nodes, with edges taken both ways. `graph` is a dict of each \
             node's neighbours, and a neighbour need not be a key.",
        )
        .example("{1: [3], 2: [], 4: [3]}.components()", "[{1, 3, 4}, {2}]"),
    builtin!(
        "components(nodes, next)",
        |nodes: Iterable, next: Result<Next>, runtime: &mut dyn Runtime| components(Edges::among(
            nodes, next, runtime
        )?)
    )
    .doc(
        "The same among `nodes`, of which a dict returns its keys. What `next` returns \
             outside them is ignored, but `components(g, g)` is `components(g)`.",
    )
    .example("components(1..=4, n => [n + 3])", "[{1, 4}, {2}, {3}]"),
    builtin!("toposort(graph)", |graph: Arg<Numbered>| toposort(Edges::Listed(graph)))
        .doc(
            "A topological sort: the nodes with each before its neighbours, always taking the \
             earliest that is ready: the keys in order, then those that are only neighbours. A \
             cycle is an error that shows it.",
        )
        .example("{2: [1], 3: [2]}.toposort()", "[3, 2, 1]"),
    builtin!(
        "toposort(nodes, next)",
        |nodes: Iterable, next: Result<Next>, runtime: &mut dyn Runtime| toposort(Edges::among(
            nodes, next, runtime
        )?)
    )
    .doc("The same among `nodes`, which are read with `next` as by `components`.")
    .example("toposort([1, 2, 3], {3: [1]})", "[2, 3, 1]"),
];

/// How many nodes of a cycle an error shows.
const SHOWN_NODES: usize = 20;

fn graph(mut edges: Stream<PAIRS>, both_ways: Option<bool>) -> Result<Dict> {
    let both_ways = both_ways.unwrap_or(true);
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
    edges.each(|_, edge| add(&edge))?;
    let mut graph = Table::with_capacity(neighbors.len());
    for position in 0..neighbors.len() {
        let set = std::mem::take(neighbors.value_at_mut(position));
        graph.insert(neighbors.at(position).0.clone(), set.into())?;
    }
    Ok(Dict::new(graph, None))
}

/// Nodes, numbered by their positions, and the edges between those numbers.
pub(super) type Numbered = (Set, Vec<(usize, usize)>);

parameter!(Numbered: DICT, whole_graph);

/// Reads a dict of each node's neighbours.
fn whole_graph(graph: &Value) -> Result<Numbered> {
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

/// A graph's nodes and edges. Those that `next` gives are not stored, as they may be many times
/// the nodes.
enum Edges<'a> {
    Listed(Arg<Numbered>),
    Asked(Set, Next<'a>, &'a mut dyn Runtime),
}

impl<'a> Edges<'a> {
    fn among(
        mut nodes: Iterable,
        next: Result<Next<'a>>,
        runtime: &'a mut dyn Runtime,
    ) -> Result<Edges<'a>> {
        let all = match (&*nodes.value, &next) {
            (graph @ Value::Dict(_), &Ok(Next { value, slot }))
                if equal(graph, value).unwrap_or(false) =>
            {
                return Ok(Edges::Listed(Arg { value: whole_graph(graph).blame(slot)?, slot }));
            }
            (Value::Dict(graph), _) => Set::of(graph.keys().cloned()),
            (Value::Grid(_), _) => {
                Err(nodes.wrong("nodes").hint("`g.points()` gives a grid's points"))
            }
            _ => Set::of(nodes.vec()?),
        };
        Ok(Edges::Asked(all.blame(nodes.slot)?, next?, runtime))
    }

    /// The number of nodes, and the slot of the argument that gives the edges.
    fn size_and_slot(&self) -> (usize, usize) {
        match self {
            Edges::Listed(graph) => (graph.0.len(), graph.slot),
            Edges::Asked(nodes, next, _) => (nodes.len(), next.slot),
        }
    }

    /// Visits each edge, and gives the nodes.
    fn each(self, mut visit: impl FnMut(usize, usize)) -> Result<Set> {
        match self {
            Edges::Listed(Arg { value: (nodes, edges), .. }) => {
                edges.into_iter().for_each(|(from, to)| visit(from, to));
                Ok(nodes)
            }
            Edges::Asked(nodes, next, runtime) => {
                for (from, node) in nodes.keys().enumerate() {
                    poll()?;
                    next.each_among(runtime, node, &nodes, |to| visit(from, to))?;
                }
                Ok(nodes)
            }
        }
    }
}

/// The list of the groups, each as a set of what its members stand for.
pub fn sets_of(groups: Groups, item: impl Fn(usize) -> Value) -> Result<Vec<Value>> {
    let set = |members: Vec<usize>| Ok(Value::from(Set::of(members.into_iter().map(&item))?));
    groups.into_members()?.into_iter().map(set).collect()
}

fn components(edges: Edges) -> Result<Vec<Value>> {
    let mut groups = Groups::new(edges.size_and_slot().0);
    let nodes = edges.each(|from, to| _ = groups.join(from, to))?;
    sets_of(groups, |position| nodes.at(position).0.clone())
}

fn toposort(edges: Edges) -> Result<Vec<Value>> {
    let (size, slot) = edges.size_and_slot();
    let mut after = vec![Vec::new(); size];
    let nodes = edges.each(|from, to| after[from].push(to))?;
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
                .argument(slot);
            Err(match cycle.len() {
                2 => fault.hint("`graph(edges)` goes both ways, unless given `both_ways: false`"),
                _ => fault,
            })
        }
    }
}
