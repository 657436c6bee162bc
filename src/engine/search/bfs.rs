//! Breadth-first search. Nodes are numbered in the order they are met, so they are their own queue.

use super::{Costs, Node, Search, Space};
use crate::runtime::limits::poll;

/// Searches from the nodes `0..starts`.
pub fn bfs<S: Space>(space: &mut S, starts: Node) -> Result<Search, S::Error> {
    let mut parents: Vec<Node> = (0..starts).collect();
    let (mut ties, mut goals, mut ends, mut steps) = (vec![], vec![], vec![], vec![]);
    let has_goal = space.has_goal();
    let most_steps = space.limit().map_or(i64::MAX, |limit| limit.floor().saturated());
    let mut layer = 0..starts;
    while !layer.is_empty() {
        ends.push(layer.end);
        if has_goal {
            for node in layer.clone() {
                if space.is_goal(node)? {
                    goals.push(node);
                }
            }
            if !goals.is_empty() {
                break;
            }
        }
        if ends.len() as i64 > most_steps {
            break;
        }
        for node in layer.clone() {
            poll()?;
            steps.clear();
            space.neighbors(node, &mut steps)?;
            for &next in &steps {
                if next as usize == parents.len() {
                    parents.push(node);
                } else if has_goal && next >= layer.end {
                    ties.push((next, node));
                }
            }
        }
        layer = layer.end..parents.len() as Node;
    }
    let met = parents.len();
    Ok(Search { parents, ties, goals, costs: Costs::Layers(ends), is_complete: true, met })
}
