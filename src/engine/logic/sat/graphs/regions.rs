//! Ties a number at a node to the weight of all that true edges join it to.

use super::{Flood, Link, Network};
use crate::engine::logic::sat::assignment::{Assignment, Propagated};
use crate::engine::logic::sat::theory::{Propagator, Watched, Woken};
use crate::engine::logic::sat::{Lit, View};

pub struct Regions {
    network: Network,
    /// None is negative.
    weights: Vec<i64>,
    /// For the nodes whose sum is asked for.
    sums: Vec<Option<View>>,
    /// For each node or for none: an int that is the same all over a region.
    labels: Vec<View>,
    /// What true edges join to some node.
    piece: Flood,
    other: Flood,
}

impl Regions {
    pub fn new(
        network: Network,
        weights: Vec<i64>,
        sums: Vec<Option<View>>,
        labels: Vec<View>,
    ) -> Regions {
        let (piece, other) = (Flood::new(&network), Flood::new(&network));
        Regions { network, weights, sums, labels, piece, other }
    }

    fn sums_in_piece(&self) -> impl Iterator<Item = (u32, View)> {
        self.piece.reached.iter().filter_map(|node| Some((*node, self.sums[*node as usize]?)))
    }

    /// Floods `other` until it weighs `need`. Gives whether it does.
    fn gather(&mut self, start: u32, need: i64, passes: impl Fn(&[View], Link) -> bool) -> bool {
        let mut weight = 0;
        !self.other.spread(
            &self.network,
            start,
            |link| passes(&self.labels, link),
            |node| {
                weight += self.weights[node as usize];
                weight >= need
            },
        )
    }

    /// True edges that join `start` to a weight of `need`, with no branch that adds nothing.
    fn support(&mut self, now: &Assignment, start: u32, need: i64) -> Vec<Lit> {
        self.gather(start, need, |_, link| now.is_true(link.1));
        let (mut edges, mut is_needed) = (Vec::new(), rustc_hash::FxHashSet::default());
        for &node in self.other.reached[1..].iter().rev() {
            if self.weights[node as usize] > 0 || is_needed.contains(&node) {
                let (parent, edge) = self.other.back(node);
                edges.push(edge);
                is_needed.extend(Some(parent).filter(|it| self.weights[*it as usize] == 0));
            }
        }
        edges
    }

    /// Finds a conflict if the region of `start` has no room to reach its sum's lower bound.
    fn check_room(&mut self, now: &mut Assignment, start: u32, sum: View) -> Propagated {
        // Two views whose lower bounds show that the node's label is not that of `start`.
        let apart = |labels: &[View], now: &Assignment, node: u32| {
            let (a, b) = (*labels.get(start as usize)?, labels[node as usize]);
            [[a, -b], [-a, b]].into_iter().find(|[a, b]| now.low(*a) + now.low(*b) > 0)
        };
        let passes = |labels: &[View], (next, edge): Link| {
            !now.is_true(!edge) && apart(labels, now, next).is_none()
        };
        if self.gather(start, now.low(sum), passes) {
            return Ok(());
        }
        let mut wall = Vec::new();
        for (next, edge) in self.other.border(&self.network) {
            match apart(&self.labels, now, next) {
                Some(views) => wall.extend(views.map(|view| now.low_lit(view))),
                None => wall.push(!edge),
            }
        }
        let reason = now.store(wall);
        now.raise(-sum, 1 - now.low(sum), reason)
    }

    fn examine(&mut self, now: &mut Assignment, start: u32, most: usize) -> Propagated {
        let is_whole = self.piece.follow(&self.network, now, start, most);
        let Some(hungriest) = self.sums_in_piece().max_by_key(|(_, sum)| now.low(*sum)) else {
            return Ok(());
        };
        let weight: i64 = self.piece.reached.iter().map(|it| self.weights[*it as usize]).sum();
        let exits = self.piece.border(&self.network).filter(|link| !now.is_true(!link.1));
        let exits: Vec<Link> = exits.collect();
        // A growing region would otherwise make a literal for each size that it passes.
        let least = |sum| if exits.is_empty() { weight } else { now.rung_up_to(sum, weight) };
        let short = self
            .sums_in_piece()
            .find(|(_, sum)| now.low(*sum) < weight && now.low(*sum) < least(*sum));
        if let Some((node, sum)) = short {
            let least = least(sum).min(now.high(sum) + 1);
            let support = self.support(now, node, least);
            let reason = now.store(support);
            now.raise(sum, least, reason)?;
        }
        if !is_whole {
            return Ok(());
        }
        let is_hungry = now.low(hungriest.1) > weight;
        if is_hungry && !exits.is_empty() {
            self.check_room(now, hungriest.0, hungriest.1)?;
        }
        let is_exit = |edge: &Lit| exits.first().is_some_and(|exit| exit.1 == *edge);
        let wall = self.piece.border(&self.network).map(|link| link.1);
        let wall = wall.filter(|edge| !is_exit(edge)).map(|edge| !edge);
        match exits[..] {
            [] if self.sums_in_piece().any(|(_, sum)| now.high(sum) > weight) => {
                let reason = now.store(wall);
                self.sums_in_piece().try_for_each(|(_, sum)| now.raise(-sum, -weight, reason))
            }
            [(_, only)] if is_hungry => {
                let reason = now.store(wall.chain([now.low_lit(hungriest.1)]));
                now.imply(only, reason)
            }
            _ => self.shut_exits(now, weight, &exits),
        }
    }

    /// Those that would make the piece too heavy.
    fn shut_exits(&self, now: &mut Assignment, weight: i64, exits: &[Link]) -> Propagated {
        let tightest = self.sums_in_piece().map(|it| it.1).min_by_key(|sum| now.high(*sum));
        let Some(sum) = tightest else { return Ok(()) };
        let (room, mut reason) = (now.high(sum) - weight, None);
        for &(_, edge) in exits.iter().filter(|exit| self.weights[exit.0 as usize] > room) {
            let reason = *reason.get_or_insert_with(|| {
                let tree = self.piece.reached.iter().map(|node| self.piece.back(*node).1);
                now.store(tree.chain([now.low_lit(-sum)]))
            });
            now.imply(!edge, reason)?;
        }
        Ok(())
    }
}

impl Propagator for Regions {
    fn watches(&self) -> Vec<(Watched, u32)> {
        let ends = self.network.ends();
        let edges = ends.flat_map(|(node, edge)| [edge, !edge].map(|it| (Watched::Lit(it), node)));
        let sums =
            (0..).zip(&self.sums).filter_map(|(node, sum)| Some((Watched::Int((*sum)?), node)));
        edges.chain(sums).collect()
    }

    fn propagate(&mut self, now: &mut Assignment, woken: Woken) -> Propagated {
        let ((starts, most), before) = (self.network.scope(woken), self.piece.walks);
        for start in starts {
            if !self.piece.has_since(before, start) {
                self.examine(now, start, most)?;
            }
        }
        Ok(())
    }

    fn is_costly(&self) -> bool {
        true
    }
}
