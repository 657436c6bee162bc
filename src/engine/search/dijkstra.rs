//! Dijkstra's search, which is A* when the space gives estimates.

use std::cmp::Ordering;

use super::queue::Queue;
use super::{Costs, Node, Search, Space};
use crate::engine::number::Num;
use crate::runtime::limits::poll;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Waiting,
    Settled,
    /// Settled too early, on an estimate that was low in one place and sharp in the next.
    WaitingAgain,
}

#[derive(Default)]
struct Frontier {
    queue: Queue,
    parents: Vec<Node>,
    costs: Vec<Num>,
    progress: Vec<Progress>,
    /// Empty when the space gives none.
    estimates: Vec<Num>,
    ties: Vec<(Node, Node)>,
    /// For each node, how many ties were listed before its cost last fell. Those are void.
    ties_from: Vec<usize>,
}

impl Frontier {
    /// Adds the next node.
    #[inline]
    fn discover(&mut self, parent: Node, cost: Num, estimate: Option<Num>) {
        let node = self.parents.len() as Node;
        self.parents.push(parent);
        self.costs.push(cost);
        self.progress.push(Progress::Waiting);
        self.ties_from.push(0);
        // Nothing costs less than 0, and a goal must not jump the queue.
        self.estimates.extend(estimate.map(|estimate| estimate.max(Num::ZERO)));
        self.enqueue(node);
    }

    fn improve(&mut self, node: Node, parent: Node, cost: Num) {
        let index = node as usize;
        self.parents[index] = parent;
        self.costs[index] = cost;
        self.ties_from[index] = self.ties.len();
        if self.progress[index] == Progress::Settled {
            self.progress[index] = Progress::WaitingAgain;
        }
        self.enqueue(node);
    }

    #[inline]
    fn enqueue(&mut self, node: Node) {
        let cost = &self.costs[node as usize];
        let estimate = self.estimates.get(node as usize);
        self.queue.push(estimate.map_or_else(|| cost.clone(), |estimate| cost + estimate), node);
    }

    fn true_ties(&self) -> Vec<(Node, Node)> {
        let holds = |&(at, (node, _)): &(usize, (Node, Node))| at >= self.ties_from[node as usize];
        self.ties.iter().copied().enumerate().filter(holds).map(|(_, tie)| tie).collect()
    }
}

/// Searches from the nodes `0..starts`. No step may cost less than 0.
pub fn dijkstra<S: Space>(space: &mut S, starts: Node) -> Result<Search, S::Error> {
    let mut frontier = Frontier::default();
    for start in 0..starts {
        frontier.discover(start, Num::ZERO, space.estimate(start)?);
    }
    let (mut settled, mut goals, mut steps) = (vec![], vec![], vec![]);
    let (has_goal, mut has_free_step) = (space.has_goal(), false);
    let mut best: Option<Num> = None;
    while let Some((priority, node)) = frontier.queue.pop() {
        poll()?;
        // Going on at the best cost finds the other best ways, which free steps make endless.
        if best.as_ref().is_some_and(|best| has_free_step || priority > *best) {
            break;
        }
        match std::mem::replace(&mut frontier.progress[node as usize], Progress::Settled) {
            Progress::Settled => continue,
            Progress::Waiting => settled.push(node),
            Progress::WaitingAgain => {}
        }
        let cost = frontier.costs[node as usize].clone();
        if has_goal && space.is_goal(node)? {
            if best.as_ref() != Some(&cost) {
                goals.clear();
            }
            goals.push(node);
            best = Some(cost);
            continue;
        }
        steps.clear();
        space.priced_neighbors(node, &mut steps)?;
        for &(next, ref price) in &steps {
            has_free_step |= price.is_zero();
            let total = &cost + price;
            match frontier.costs.get(next as usize).map(|known| total.cmp(known)) {
                None => frontier.discover(node, total, space.estimate(next)?),
                Some(Ordering::Less) => frontier.improve(next, node, total),
                Some(Ordering::Equal) if has_goal => frontier.ties.push((next, node)),
                Some(_) => {}
            }
        }
    }
    Ok(Search {
        ties: frontier.true_ties(),
        parents: frontier.parents,
        goals,
        costs: Costs::Each { costs: frontier.costs, settled },
        has_free_step,
    })
}
