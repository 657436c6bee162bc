//! Claims about graphs, and the sums over their regions.

use std::rc::Rc;

use super::{Claim, Model, Node};
use crate::engine::groups::Groups;
use crate::engine::linear::{LinearForm, Unknown};
use crate::engine::number::Num;

/// Two nodes, and the claim that they are joined.
pub type Edge = (usize, usize, Claim);

/// A graph of which only the nodes and edges with a true claim are there. No two edges have the
/// same ends.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Graph {
    pub nodes: Vec<Claim>,
    pub edges: Vec<Edge>,
    /// Where each node lies, if they are points in the plane.
    pub places: Vec<(i64, i64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Or none.
    OnePiece,
    NoLoop,
    /// The edges form one closed loop.
    OneLoop,
}

/// Derived unknowns from `first` on, one for each node: the weight of all that is joined to it.
pub(in crate::engine::logic) struct Regions {
    pub first: usize,
    pub weights: Vec<i64>,
    pub edges: Vec<Edge>,
    /// For each node or for none: an unknown that is the same all over a region.
    pub labels: Vec<usize>,
}

impl Graph {
    pub fn claims(&self) -> impl Iterator<Item = Claim> {
        self.nodes.iter().copied().chain(self.edges.iter().map(|edge| edge.2))
    }

    /// Whether it has the shape, given the truth of each of its `claims`.
    pub fn has_shape(&self, shape: Shape, truths: &[bool]) -> bool {
        let (nodes, edges) = truths.split_at(self.nodes.len());
        let (mut groups, mut degrees) = (Groups::new(nodes.len()), vec![0; nodes.len()]);
        let (mut joins, mut loops) = (0, 0);
        for (&(a, b, _), _) in self.edges.iter().zip(edges).filter(|(_, is_there)| **is_there) {
            if nodes[a] && nodes[b] {
                *if groups.join(a, b) { &mut joins } else { &mut loops } += 1;
                degrees[a] += 1;
                degrees[b] += 1;
            }
        }
        match shape {
            Shape::OnePiece => nodes.iter().filter(|is_there| **is_there).count() <= joins + 1,
            Shape::NoLoop => loops == 0,
            Shape::OneLoop => loops == 1 && degrees.iter().all(|degree| matches!(degree, 0 | 2)),
        }
    }
}

impl Regions {
    pub fn unknowns(&self) -> std::ops::Range<usize> {
        self.first..self.first + self.weights.len()
    }
}

impl Model {
    pub fn has_shape(&mut self, mut graph: Graph, shape: Shape) -> Claim {
        let mut all = Vec::new();
        if shape == Shape::OneLoop {
            let mut around = vec![Vec::new(); graph.nodes.len()];
            for &(a, b, edge) in &graph.edges {
                around[a].push(edge);
                around[b].push(edge);
            }
            graph.nodes = around.iter().map(|at| self.any(at.iter().copied())).collect();
            all.push(self.any(graph.nodes.iter().copied()));
            for (edges, node) in around.iter().zip(&graph.nodes) {
                let (degree, visits) = (self.count(edges), self.indicator(*node));
                all.push(self.equal(&degree, &visits.times(&Num::Small(2))));
            }
        }
        all.push(self.intern(Node::Shape(shape, Rc::new(graph))));
        self.all(all)
    }

    /// For each node, the weight of all that the true edges join it to. No weight is negative, and
    /// their sum is within `MACHINE_LIMIT`. An edge is true only between equal `labels`.
    pub fn region_sums(
        &mut self,
        weights: Vec<i64>,
        edges: Vec<Edge>,
        labels: &[LinearForm],
    ) -> Vec<LinearForm> {
        // A script may well ask again for each cell.
        let unknowns = |regions: &Regions| regions.unknowns().map(LinearForm::of_unknown).collect();
        if let Some(same) =
            self.regions.iter().rev().take(4).find(|it| it.edges == edges && it.weights == weights)
        {
            return unknowns(same);
        }
        let are_whole = labels.iter().all(|label| self.span(label).whole);
        let labels = labels.iter().filter(|_| are_whole).map(|label| self.named(label)).collect();
        let (first, total) = (self.linear.unknowns.len(), weights.iter().sum::<i64>());
        let ranges = weights.iter().map(|own| Unknown::between((*own).into(), total.into()));
        self.linear.unknowns.extend(ranges);
        edges.iter().for_each(|edge| self.note_condition(edge.2));
        unknowns(self.regions.push_mut(Rc::new(Regions { first, weights, edges, labels })))
    }
}
