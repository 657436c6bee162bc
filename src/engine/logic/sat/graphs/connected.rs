//! Keeps the true nodes of a graph in one piece.

use super::{Flood, Link, Network};
use crate::engine::groups::Groups;
use crate::engine::logic::sat::Lit;
use crate::engine::logic::sat::assignment::{Assignment, Propagated};
use crate::engine::logic::sat::theory::{EVERYWHERE, Propagator, Watched, Woken};

pub struct Connected {
    condition: Lit,
    nodes: Vec<Lit>,
    network: Network,
    flood: Flood,
    /// A node that was true, and set early, when one was last looked for.
    anchor: u32,
}

fn is_passable(nodes: &[Lit], now: &Assignment, (next, edge): Link) -> bool {
    !now.is_true(!edge) && !now.is_true(!nodes[next as usize])
}

impl Connected {
    pub fn new(condition: Lit, nodes: Vec<Lit>, network: Network) -> Connected {
        Connected { condition, nodes, flood: Flood::new(&network), network, anchor: 0 }
    }

    /// Floods from around each changed node at once, until the floods have all met or run dry but
    /// for one. Gives a node of each that ran dry.
    fn cut_off(&mut self, now: &Assignment, changed: &[u32]) -> Vec<u32> {
        let Connected { nodes, network, flood, .. } = self;
        let is_there = |node: u32| !now.is_true(!nodes[node as usize]);
        flood.begin();
        for &node in changed {
            let around = if is_there(node) { &[] } else { network.around(node) };
            for source in around.iter().map(|link| link.0).chain([node]) {
                if is_there(source) && !flood.has(source) {
                    flood.reach(source, (flood.reached.len() as u32, self.condition));
                }
            }
        }
        // Here a link back leads to the number of the flood.
        let mut running = flood.reached.len();
        let (mut floods, mut waiting) = (Groups::new(running), vec![1; running]);
        let (mut dry, mut done) = (Vec::new(), 0);
        while running > 1 {
            let node = flood.reached[done];
            let mut own = floods.root(flood.back(node).0 as usize);
            done += 1;
            for &link in network.around(node).iter().filter(|it| is_passable(nodes, now, **it)) {
                if !flood.has(link.0) {
                    flood.reach(link.0, (own as u32, link.1));
                    waiting[own] += 1;
                    continue;
                }
                let other = floods.root(flood.back(link.0).0 as usize);
                if floods.join(own, other) {
                    waiting[own.min(other)] = waiting[own] + waiting[other];
                    (own, running) = (own.min(other), running - 1);
                }
            }
            waiting[own] -= 1;
            if waiting[own] == 0 {
                dry.push(node);
                running -= 1;
            }
        }
        dry
    }

    /// Either the piece around `start` or all the rest must go.
    fn choose_side(&mut self, now: &mut Assignment, start: u32) -> Propagated {
        let Connected { nodes, network, flood, anchor, .. } = self;
        flood.spread(network, start, |link| is_passable(nodes, now, link), |_| false);
        let lit = |node: u32| nodes[node as usize];
        let earliest = |among: &mut dyn Iterator<Item = u32>| {
            among.filter(|node| now.is_true(lit(*node))).min_by_key(|node| now.level_of(lit(*node)))
        };
        let outside = || network.nodes().filter(|node| !flood.has(*node));
        if flood.has(*anchor) || !now.is_true(lit(*anchor)) {
            *anchor = earliest(&mut outside()).unwrap_or(*anchor);
        }
        let is_anchored = !flood.has(*anchor) && now.is_true(lit(*anchor));
        let (cause, gone): (_, Vec<Lit>) = match earliest(&mut flood.reached.iter().copied()) {
            Some(inside) if is_anchored => (*anchor, vec![!lit(inside)]),
            Some(inside) => (inside, outside().map(|node| !lit(node)).collect()),
            None if is_anchored => (*anchor, flood.reached.iter().map(|it| !lit(*it)).collect()),
            None => return Ok(()),
        };
        let brick = |(next, edge): Link| if now.is_true(!lit(next)) { !lit(next) } else { !edge };
        let causes: Vec<Lit> = flood.border(network).map(brick).chain([lit(cause)]).collect();
        now.imply_if(self.condition, causes, &gone)
    }
}

impl Propagator for Connected {
    fn watches(&self) -> Vec<(Watched, u32)> {
        let all = self.network.ends().chain((0..).zip(self.nodes.iter().copied()));
        let gone = all.map(|(node, lit)| (Watched::Lit(!lit), node));
        gone.chain([(Watched::Lit(self.condition), EVERYWHERE)]).collect()
    }

    fn propagate(&mut self, now: &mut Assignment, woken: Woken) -> Propagated {
        if now.is_true(!self.condition) {
            return Ok(());
        }
        for start in self.cut_off(now, &self.network.scope(woken).0) {
            if !now.is_true(!self.nodes[start as usize]) {
                self.choose_side(now, start)?;
            }
        }
        Ok(())
    }

    fn is_costly(&self) -> bool {
        true
    }
}
