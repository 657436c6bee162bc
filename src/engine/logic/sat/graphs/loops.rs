//! Keeps the true edges from closing a loop, or from closing one that leaves out a true node.

use super::{Flood, Network};
use crate::engine::logic::sat::assignment::{Assignment, Propagated};
use crate::engine::logic::sat::theory::{EVERYWHERE, Propagator, Watched, Woken};
use crate::engine::logic::sat::{Lit, TRUE};

pub struct Loops {
    condition: Lit,
    /// If there is to be one loop, the literal for its passing through each node.
    visits: Option<Vec<Lit>>,
    network: Network,
    flood: Flood,
}

impl Loops {
    pub fn new(condition: Lit, visits: Option<Vec<Lit>>, network: Network) -> Loops {
        Loops { condition, visits, flood: Flood::new(&network), network }
    }

    /// The true literal for which the flooded piece may have no loop.
    fn objection(&self, now: &Assignment) -> Option<Lit> {
        let Some(visits) = &self.visits else { return Some(TRUE) };
        let mut others = (0..).zip(visits).filter(|(node, _)| !self.flood.has(*node));
        others.find(|(_, visit)| now.is_true(**visit)).map(|(_, visit)| *visit)
    }

    /// The edges of the flood's tree between two nodes.
    fn path(&self, ends: [u32; 2]) -> Vec<Lit> {
        let [mut a, mut b] = ends.map(|mut node| {
            let mut way = Vec::new();
            while node != self.flood.reached[0] {
                way.push((node, self.flood.back(node).1));
                node = self.flood.back(node).0;
            }
            way
        });
        while !a.is_empty() && a.last() == b.last() {
            a.pop();
            b.pop();
        }
        a.into_iter().chain(b).map(|step| step.1).collect()
    }

    /// Rules out the other edges between the nodes of the flood's tree.
    fn forbid_chords(&self, now: &mut Assignment) -> Propagated {
        let flood = &self.flood;
        for &node in &flood.reached {
            for &(other, edge) in self.network.around(node) {
                if other < node
                    && flood.has(other)
                    && !now.is_true(!edge)
                    && flood.back(node).0 != other
                    && flood.back(other).0 != node
                    && let Some(objection) = self.objection(now)
                {
                    let causes = self.path([node, other]).into_iter().chain([objection]);
                    now.imply_if(self.condition, causes, &[!edge])?;
                }
            }
        }
        Ok(())
    }
}

impl Propagator for Loops {
    fn watches(&self) -> Vec<(Watched, u32)> {
        let edges = self.network.ends().map(|(node, edge)| (Watched::Lit(edge), node));
        edges.chain([(Watched::Lit(self.condition), EVERYWHERE)]).collect()
    }

    fn propagate(&mut self, now: &mut Assignment, woken: Woken) -> Propagated {
        let ((starts, most), before) = (self.network.scope(woken), self.flood.walks);
        for start in starts {
            if !self.flood.has_since(before, start) && !now.is_true(!self.condition) {
                self.flood.follow(&self.network, now, start, most);
                self.forbid_chords(now)?;
            }
        }
        Ok(())
    }

    fn is_costly(&self) -> bool {
        true
    }
}
