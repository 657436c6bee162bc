//! Against trying every set of nodes.

use proptest::collection::vec;
use proptest::prelude::{Just, Strategy};
use proptest::proptest;

use super::Graph;
use crate::engine::seeded;

fn any_graph() -> impl Strategy<Value = (usize, Vec<(usize, usize)>)> {
    (2..10_usize).prop_flat_map(|nodes| (Just(nodes), vec((0..nodes, 0..nodes), 0..45)))
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn cliques_are_the_sets_that_just_their_own_nodes_fit((nodes, edges) in any_graph()) {
        let joined = |a, b| a == b || edges.contains(&(a, b)) || edges.contains(&(b, a));
        let mut expected: Vec<Vec<usize>> = (1..1_usize << nodes)
            .map(|set| (0..nodes).filter(|node| set >> node & 1 == 1).collect::<Vec<_>>())
            .filter(|set| (0..nodes).all(|a| set.contains(&a) == set.iter().all(|&b| joined(a, b))))
            .collect();
        expected.sort();
        assert_eq!(Graph::new(nodes, &edges).cliques().unwrap(), expected);
    }

    #[test]
    fn no_cut_has_fewer_edges_than_the_least(
        (nodes, mut edges) in any_graph(),
        bridges in vec((0..5_usize, 5..10_usize), 0..4),
        has_halves: bool,
    ) {
        // In most random graphs, the least cut just takes off one node.
        if has_halves {
            edges = (0..100).map(|n| (n / 10, n % 10)).filter(|(a, b)| a / 5 == b / 5).chain(bridges).collect();
        }
        let nodes = if has_halves { 10 } else { nodes };
        let graph = Graph::new(nodes, &edges);
        let size = |set: usize| graph.edges().filter(|(a, b)| set >> a & 1 > set >> b & 1).count();
        let is_far = graph.least_cut().unwrap();
        let found: usize = (0..nodes).map(|node| usize::from(is_far[node]) << node).sum();
        assert!(found != 0 && !is_far[0]);
        assert_eq!(Some(size(found)), (1..1 << (nodes - 1)).map(size).min());
    }
}
