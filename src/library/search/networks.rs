//! Questions about a whole graph whose edges go both ways.

use super::graphs::whole_graph;
use crate::engine::graph::Graph;
use crate::engine::groups::Groups;
use crate::library::framework::args::Blamed;
use crate::library::{Args, Builtin};
use crate::runtime::limits::poll;
use crate::value::{Fault, Record, Result, Runtime, Set, Value};

pub(super) static BUILTINS: &[Builtin] = &[
    Builtin::plain("cliques(graph)", cliques)
        .doc(
            "The list of every set of nodes that are all neighbours, and that no other node can \
            join. `graph` is a dict of each node's neighbours. An edge counts once and goes both \
            ways, however it is listed, and a neighbour need not be a key.",
        )
        .example("{1: [2, 3], 2: [3], 3: [4]}.cliques()", "[{1, 2, 3}, {3, 4}]"),
    Builtin::plain("min_cut(graph)", min_cut)
        .doc(
            "The fewest `edges` whose loss parts a graph in two, and the two `sides`. The first \
            side has the first node, and the first end of each edge. The graph is read as by \
            `cliques`.",
        )
        .example(
            "{1: [2, 3], 2: [3], 3: [4]}.min_cut()",
            "(edges: [(3, 4)], sides: ({1, 2, 3}, {4}))",
        ),
    Builtin::streaming("spanning_tree(edges)", spanning_tree)
        .doc(
            "Of `(a, b, cost)` triples, the cheapest that connect all that can be connected, \
            cheapest first. Of equal costs, the earlier is taken.",
        )
        .example("spanning_tree([(1, 2, 9), (2, 3, 4), (1, 3, 5)])", "[(2, 3, 4), (1, 3, 5)]"),
];

fn number(nodes: &mut Set, node: &Value) -> Result<usize> {
    poll()?;
    Ok(nodes.find_or_add(node.clone(), || ())?.0)
}

/// The nodes, numbered by their positions, and the graph of those numbers.
fn read(graph: &Value) -> Result<(Set, Graph)> {
    let (nodes, edges) = whole_graph(graph)?;
    let graph = Graph::new(nodes.len(), &edges);
    Ok((nodes, graph))
}

fn set_of(nodes: &Set, numbers: impl IntoIterator<Item = usize>) -> Result<Value> {
    Ok(Set::of(numbers.into_iter().map(|number| nodes.at(number).0.clone()))?.into())
}

fn cliques(args: &mut Args) -> Result<Value> {
    let (nodes, graph) = read(&args[0]).blame(0)?;
    graph.cliques()?.into_iter().map(|clique| set_of(&nodes, clique)).collect()
}

fn min_cut(args: &mut Args) -> Result<Value> {
    let (nodes, graph) = read(&args[0]).blame(0)?;
    if nodes.len() < 2 {
        return Err(Fault::new("a graph needs two nodes to be cut in two").argument(0));
    }
    let is_far = graph.least_cut()?;
    let node = |number: usize| nodes.at(number).0.clone();
    let crossing = graph.edges().filter(|&(a, b)| !is_far[a] && is_far[b]);
    let edges = crossing.map(|(a, b)| Value::pair(node(a), node(b))).collect();
    let side = |far| set_of(&nodes, (0..nodes.len()).filter(|&number| is_far[number] == far));
    Ok(Record::of([("edges", edges), ("sides", Value::pair(side(false)?, side(true)?))]).into())
}

/// By Kruskal's method.
fn spanning_tree(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let (mut nodes, mut edges) = (Set::default(), Vec::new());
    let mut add = |edge: Value| {
        let (cost, a, b) = match edge.as_seq().as_deref() {
            Some([a, b, cost]) if let Some(cost) = cost.as_number() => {
                (cost, number(&mut nodes, a)?, number(&mut nodes, b)?)
            }
            _ => return Err(Fault::expected("`(a, b, cost)`, with a number as the cost", &edge)),
        };
        edges.push((cost, a, b, edge));
        Ok(())
    };
    args.each(runtime, |_, edge| add(edge).blame(0))?;
    edges.sort_by(|a, b| a.0.cmp(&b.0));
    poll()?;
    let mut groups = Groups::new(nodes.len());
    Ok(edges.into_iter().filter(|&(_, a, b, _)| groups.join(a, b)).map(|edge| edge.3).collect())
}
