//! Propagators on graphs whose nodes and edges may or may not be there.
//!
//! Each looks only at the surroundings of what has changed, so that a step of the search costs
//! about the same on a board of any size.

mod connected;
mod loops;
mod regions;

pub use connected::Connected;
pub use loops::Loops;
pub use regions::Regions;

use super::Lit;
use super::assignment::{Assignment, Propagated};
use super::theory::{Propagator, Watched, Woken};

/// Near a change, a piece is followed for at most so many nodes.
const NEAR: usize = if cfg!(test) { 4 } else { 200 };

/// A neighbour, and the edge to it.
type Link = (u32, Lit);

pub struct Network {
    /// Where each node's links start.
    starts: Vec<u32>,
    links: Vec<Link>,
}

impl Network {
    pub fn new(node_count: usize, edges: &[(usize, usize, Lit)]) -> Network {
        let mut starts = vec![0; node_count + 1];
        edges.iter().flat_map(|edge| [edge.0, edge.1]).for_each(|end| starts[end] += 1);
        (1..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut links = vec![(0, super::TRUE); 2 * edges.len()];
        for &(a, b, edge) in edges.iter().rev() {
            for (from, to) in [(a, b), (b, a)] {
                starts[from] -= 1;
                links[starts[from] as usize] = (to as u32, edge);
            }
        }
        Network { starts, links }
    }

    fn nodes(&self) -> std::ops::Range<u32> {
        0..self.starts.len() as u32 - 1
    }

    #[inline]
    fn around(&self, node: u32) -> &[Link] {
        &self.links[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// Each edge, at each of its ends.
    fn ends(&self) -> impl Iterator<Item = (u32, Lit)> {
        self.nodes().flat_map(|node| self.around(node).iter().map(move |link| (node, link.1)))
    }

    /// The nodes to start from, and for how many nodes to go on.
    fn scope(&self, woken: Woken) -> (Vec<u32>, usize) {
        match woken {
            Woken::Everywhere => (self.nodes().collect(), usize::MAX),
            Woken::At(nodes) => (nodes.to_vec(), NEAR),
        }
    }
}

/// The nodes that a breadth-first walk has reached.
struct Flood {
    reached: Vec<u32>,
    /// For each node, the number of the last walk that reached it, and the link that leads back.
    visits: Vec<(u64, Link)>,
    walks: u64,
}

impl Flood {
    fn new(network: &Network) -> Flood {
        let visits = vec![(0, (0, super::TRUE)); network.nodes().len()];
        Flood { reached: Vec::new(), visits, walks: 0 }
    }

    fn begin(&mut self) {
        self.walks += 1;
        self.reached.clear();
    }

    #[inline]
    fn reach(&mut self, node: u32, back: Link) {
        self.visits[node as usize] = (self.walks, back);
        self.reached.push(node);
    }

    #[inline]
    fn has(&self, node: u32) -> bool {
        self.visits[node as usize].0 == self.walks
    }

    /// Whether a walk after the one with this number has reached the node.
    fn has_since(&self, walk: u64, node: u32) -> bool {
        self.visits[node as usize].0 > walk
    }

    fn back(&self, node: u32) -> Link {
        self.visits[node as usize].1
    }

    /// Walks along the links that pass. Gives false if it stopped at a node that `is_enough`.
    #[inline]
    fn spread(
        &mut self,
        network: &Network,
        start: u32,
        passes: impl Fn(Link) -> bool,
        mut is_enough: impl FnMut(u32) -> bool,
    ) -> bool {
        self.begin();
        self.reach(start, (start, super::TRUE));
        if is_enough(start) {
            return false;
        }
        let mut done = 0;
        while let Some(&node) = self.reached.get(done) {
            done += 1;
            for &(next, edge) in network.around(node) {
                if !self.has(next) && passes((next, edge)) {
                    self.reach(next, (node, edge));
                    if is_enough(next) {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// Walks along the true edges for up to `most` nodes. Gives whether that was all of them.
    fn follow(&mut self, network: &Network, now: &Assignment, start: u32, most: usize) -> bool {
        let mut count = 0;
        self.spread(
            network,
            start,
            |link| now.is_true(link.1),
            |_| {
                count += 1;
                count >= most
            },
        )
    }

    /// The links from what has been reached to the rest.
    fn border(&self, network: &Network) -> impl Iterator<Item = Link> {
        let links = self.reached.iter().flat_map(|node| network.around(*node));
        links.copied().filter(|link| !self.has(link.0))
    }
}

/// If `condition`, the literals pass a test. It is only made once they are all settled.
pub struct Settled<Test> {
    pub condition: Lit,
    pub lits: Vec<Lit>,
    /// Is given the truth of each.
    pub test: Test,
}

impl<Test: Fn(&[bool]) -> bool> Propagator for Settled<Test> {
    fn watches(&self) -> Vec<(Watched, u32)> {
        Vec::new()
    }

    fn propagate(&mut self, now: &mut Assignment, _: Woken) -> Propagated {
        let truths: Vec<bool> = self.lits.iter().map(|lit| now.is_true(*lit)).collect();
        if self.lits.iter().any(|lit| now.is_open(*lit)) || (self.test)(&truths) {
            return Ok(());
        }
        let reason = now.store(self.lits.iter().zip(truths).map(|(lit, truth)| lit.is(truth)));
        now.imply(!self.condition, reason)
    }

    fn is_costly(&self) -> bool {
        true
    }
}
