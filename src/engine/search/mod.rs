//! Cheapest ways through states that the caller numbers 0, 1, 2, … as they turn up.
//!
//! A search keeps one parent for each state. A second way of the same cost is only appended to a
//! list, which nothing reads until someone asks about all the best ways.

mod best_ways;
mod bfs;
mod dijkstra;
mod queue;
#[cfg(test)]
mod tests;
mod toposort;

pub use best_ways::BestWays;
pub use bfs::bfs;
pub use dijkstra::dijkstra;
pub use toposort::{Ordering, toposort};

use crate::engine::number::Num;
use crate::runtime::limits::Halt;

pub type Node = u32;

/// The states to search. A new one takes the next free number.
pub trait Space {
    type Error: From<Halt>;

    /// Appends the nodes one step on.
    fn neighbors(&mut self, from: Node, nodes: &mut Vec<Node>) -> Result<(), Self::Error>;

    /// Appends the nodes one step on, each with what the step costs.
    fn priced_neighbors(
        &mut self,
        from: Node,
        steps: &mut Vec<(Node, Num)>,
    ) -> Result<(), Self::Error>;

    fn has_goal(&self) -> bool;

    /// The most that a way may cost.
    fn limit(&self) -> Option<Num>;

    /// Whether the states are known to be finite.
    fn is_finite(&self) -> bool;

    /// Takes an error from beyond the first goal, which matters only to all the best ways.
    fn put_off(&mut self, error: Self::Error);

    fn is_goal(&mut self, node: Node) -> Result<bool, Self::Error>;

    /// At most what is left to pay from `node` to a goal, if the space can tell.
    fn estimate(&mut self, node: Node) -> Result<Option<Num>, Self::Error>;
}

/// What a finished search knows.
pub struct Search {
    /// A start is its own parent.
    parents: Vec<Node>,
    /// `(node, another parent that is just as good)`.
    ties: Vec<(Node, Node)>,
    /// Those at the best cost.
    goals: Vec<Node>,
    costs: Costs,
    /// Whether every best way was found. Steps of cost 0 can make that impossible.
    is_complete: bool,
    /// How many nodes had been met when the last was settled.
    pub met: usize,
}

enum Costs {
    /// Nodes were settled in order. These are the ends of the runs of cost 0, 1, 2, …
    Layers(Vec<Node>),
    Each {
        costs: Vec<Num>,
        settled: Vec<Node>,
    },
}

impl Search {
    pub fn cost_of(&self, node: Node) -> Num {
        match &self.costs {
            Costs::Layers(ends) => Num::Small(ends.partition_point(|&end| end <= node) as i64),
            Costs::Each { costs, .. } => costs[node as usize].clone(),
        }
    }

    /// The nodes in the order they were settled.
    pub fn settled(&self) -> Vec<Node> {
        match &self.costs {
            Costs::Layers(_) => (0..self.parents.len() as Node).collect(),
            Costs::Each { settled, .. } => settled.clone(),
        }
    }

    /// Visits the nodes in the order they were settled, each with its cost.
    #[inline]
    pub fn each_settled<E>(
        &self,
        mut visit: impl FnMut(Node, Num) -> Result<(), E>,
    ) -> Result<(), E> {
        match &self.costs {
            Costs::Layers(ends) => {
                let starts = std::iter::once(&0).chain(ends);
                (0..).zip(starts.zip(ends)).try_for_each(|(cost, (&start, &end))| {
                    (start..end).try_for_each(|node| visit(node, Num::Small(cost)))
                })
            }
            Costs::Each { costs, settled } => {
                settled.iter().try_for_each(|&node| visit(node, costs[node as usize].clone()))
            }
        }
    }

    pub fn best_cost(&self) -> Option<Num> {
        self.goals.first().map(|&goal| self.cost_of(goal))
    }

    /// From a start to a goal.
    pub fn best_path(&self) -> Option<Vec<Node>> {
        let goal = *self.goals.first()?;
        let mut path: Vec<Node> =
            std::iter::successors(Some(goal), |&node| self.parent(node)).collect();
        path.reverse();
        Some(path)
    }

    /// `None` if the search gave up on finding them all.
    pub fn best_ways(&self) -> Option<BestWays<'_>> {
        self.is_complete.then(|| BestWays::of(self))
    }

    fn parent(&self, node: Node) -> Option<Node> {
        Some(self.parents[node as usize]).filter(|&parent| parent != node)
    }
}
