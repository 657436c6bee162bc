//! Dijkstra's search, which is A* when the space gives estimates.

use std::cmp::Ordering;

use super::queue::Queue;
use super::{Costs, Node, Search, Space};
use crate::engine::number::Num;
use crate::runtime::limits::{afford, memory_limit, poll};

/// How many states even a small search tries at the best cost, where steps may cost nothing.
const PATIENCE: usize = 50_000;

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

/// A search on its way.
struct Run<'a, S> {
    space: &'a mut S,
    frontier: Frontier,
    settled: Vec<Node>,
    goals: Vec<Node>,
    /// No priority above this is worth taking: the limit, and then the best cost.
    bound: Option<Num>,
    has_free_step: bool,
    steps: Vec<(Node, Num)>,
}

impl<S: Space> Run<'_, S> {
    /// Settles nodes until none is left within the bound, which gives true, or until `pauses`.
    #[inline(always)]
    fn go_on(&mut self, pauses: impl Fn(&Self) -> bool) -> Result<bool, S::Error> {
        let has_goal = self.space.has_goal();
        while !pauses(self) {
            poll()?;
            let frontier = &mut self.frontier;
            let Some((priority, node)) = frontier.queue.pop() else { return Ok(true) };
            if self.bound.as_ref().is_some_and(|bound| priority > *bound) {
                return Ok(true);
            }
            match std::mem::replace(&mut frontier.progress[node as usize], Progress::Settled) {
                Progress::Settled => continue,
                Progress::Waiting => self.settled.push(node),
                Progress::WaitingAgain => {}
            }
            let cost = frontier.costs[node as usize].clone();
            if has_goal && self.space.is_goal(node)? {
                if self.bound.as_ref() != Some(&cost) {
                    self.goals.clear();
                }
                self.goals.push(node);
                self.bound = Some(cost);
                continue;
            }
            self.steps.clear();
            self.space.priced_neighbors(node, &mut self.steps)?;
            for &(next, ref price) in &self.steps {
                self.has_free_step |= price.is_zero();
                let total = &cost + price;
                match frontier.costs.get(next as usize).map(|known| total.cmp(known)) {
                    None => frontier.discover(node, total, self.space.estimate(next)?),
                    Some(Ordering::Less) => frontier.improve(next, node, total),
                    Some(Ordering::Equal) if has_goal => frontier.ties.push((next, node)),
                    Some(_) => {}
                }
            }
        }
        Ok(false)
    }

    /// Goes on at the best cost, where steps of cost 0 may lead to endless states. A script that
    /// wants only one way must not hang or fail for that, so this may give up, and gives false.
    #[cold]
    fn find_other_ways(&mut self) -> Result<bool, S::Error> {
        let most =
            if self.space.is_finite() { usize::MAX } else { 5 * self.settled.len() + PATIENCE };
        let is_crowded = || afford::<u8>(memory_limit() / 2).is_err();
        let had_room = !is_crowded();
        self.go_on(|run| run.settled.len() > most || had_room && is_crowded()).or_else(|error| {
            poll()?;
            self.space.put_off(error);
            Ok(false)
        })
    }
}

/// Searches from the nodes `0..starts`. No step may cost less than 0.
pub fn dijkstra<S: Space>(space: &mut S, starts: Node) -> Result<Search, S::Error> {
    let mut frontier = Frontier::default();
    for start in 0..starts {
        frontier.discover(start, Num::ZERO, space.estimate(start)?);
    }
    let (settled, goals, steps, bound) = (vec![], vec![], vec![], space.limit());
    let mut run = Run { space, frontier, settled, goals, bound, has_free_step: false, steps };
    let is_done = run.go_on(|run| run.has_free_step && !run.goals.is_empty())?;
    let (met, settled_count) = (run.frontier.parents.len(), run.settled.len());
    let is_complete = is_done || run.find_other_ways()?;
    let Run { frontier, mut settled, goals, .. } = run;
    // How far the search got after that is no part of its costs.
    settled.truncate(settled_count);
    Ok(Search {
        ties: frontier.true_ties(),
        parents: frontier.parents,
        goals,
        costs: Costs::Each { costs: frontier.costs, settled },
        is_complete,
        met,
    })
}
