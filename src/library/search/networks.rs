//! Questions about a whole graph whose edges go both ways.

use super::graphs::Numbered;
use crate::engine::graph::Graph;
use crate::engine::groups::Groups;
use crate::library::framework::{Arg, Builtin, COLLECTION, Stream, builtin};
use crate::runtime::limits::poll;
use crate::value::{Fault, Record, Result, Set, Value};

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("cliques(graph)", cliques)
        .doc(
            "The list of every set of nodes that are all neighbours, and that no other node can \
            join. `graph` is a dict of each node's neighbours. An edge counts once and goes both \
            ways, however it is listed, and a neighbour need not be a key.",
        )
        .example("{1: [2, 3], 2: [3], 3: [4]}.cliques()", "[{1, 2, 3}, {3, 4}]"),
    builtin!("min_cut(graph)", min_cut)
        .doc(
            "The fewest `edges` whose removal splits a graph in two, and the two `sides`. The \
             first side has the first node, and the first end of each edge. The graph is read as \
             by `cliques`.",
        )
        .example(
            "{1: [2, 3], 2: [3], 3: [4]}.min_cut()",
            "(edges: [(3, 4)], sides: ({1, 2, 3}, {4}))",
        ),
    builtin!("spanning_tree(edges)", spanning_tree)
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

fn set_of(nodes: &Set, numbers: impl IntoIterator<Item = usize>) -> Result<Value> {
    Ok(Set::of(numbers.into_iter().map(|number| nodes.at(number).0.clone()))?.into())
}

fn cliques((nodes, edges): Numbered) -> Result<Vec<Value>> {
    let cliques = Graph::new(nodes.len(), &edges).cliques()?;
    cliques.into_iter().map(|clique| set_of(&nodes, clique)).collect()
}

fn min_cut(Arg { value: (nodes, edges), slot }: Arg<Numbered>) -> Result<Record> {
    if nodes.len() < 2 {
        return Err(Fault::new("a graph needs two nodes to be cut in two").argument(slot));
    }
    let graph = Graph::new(nodes.len(), &edges);
    let is_far = graph.least_cut()?;
    let node = |number: usize| nodes.at(number).0.clone();
    let crossing = graph.edges().filter(|&(a, b)| !is_far[a] && is_far[b]);
    let edges = crossing.map(|(a, b)| Value::pair(node(a), node(b))).collect();
    let side = |far| set_of(&nodes, (0..nodes.len()).filter(|&number| is_far[number] == far));
    Ok(Record::of([("edges", edges), ("sides", Value::pair(side(false)?, side(true)?))]))
}

/// By Kruskal's method.
fn spanning_tree(mut triples: Stream<COLLECTION>) -> Result<Vec<Value>> {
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
    triples.each(|_, edge| add(edge))?;
    edges.sort_by(|a, b| a.0.cmp(&b.0));
    poll()?;
    let mut groups = Groups::new(nodes.len());
    Ok(edges.into_iter().filter(|&(_, a, b, _)| groups.join(a, b)).map(|edge| edge.3).collect())
}
