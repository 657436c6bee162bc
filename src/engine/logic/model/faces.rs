//! The faces of a graph that lies in the plane, and what follows from their being there.

use super::{Claim, Graph, Model, Node, Shape};
use crate::engine::groups::Groups;
use crate::engine::linear::LinearForm;
use crate::engine::number::Num;

/// An edge in one direction. Edge `e` has the darts `2 * e` and `2 * e + 1`.
pub type Dart = usize;

impl Graph {
    pub(in crate::engine::logic) fn start(&self, dart: Dart) -> usize {
        let (a, b, _) = self.edges[dart / 2];
        [a, b][dart % 2]
    }

    pub(in crate::engine::logic) fn pieces(&self) -> Groups {
        let mut pieces = Groups::new(self.nodes.len());
        self.edges.iter().for_each(|edge| _ = pieces.join(edge.0, edge.1));
        pieces
    }

    /// The way round each face, if the edges can be drawn without a crossing as their places
    /// suggest. Euler's formula tells that, however the angles were rounded.
    pub(in crate::engine::logic) fn faces(&self) -> Option<Vec<Vec<Dart>>> {
        let angle = |dart: Dart| {
            let [from, to] = [dart, dart ^ 1].map(|dart| self.places.get(self.start(dart)));
            Some((to?.1 as f64 - from?.1 as f64).atan2(to?.0 as f64 - from?.0 as f64))
        };
        let darts = (0..2 * self.edges.len()).map(|it| Some((self.start(it), angle(it)?, it)));
        let mut darts: Vec<(usize, f64, Dart)> = darts.collect::<Option<_>>()?;
        darts.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let (mut onward, mut pieces) = (vec![None; darts.len()], self.pieces());
        // Each piece has two more nodes and faces than edges.
        let (mut counted, mut expected) = (0, self.edges.len());
        for around in darts.chunk_by(|a, b| a.0 == b.0) {
            counted += 1;
            expected += if pieces.root(around[0].0) == around[0].0 { 2 } else { 0 };
            for (dart, next) in around.iter().zip(around.iter().cycle().skip(1)) {
                onward[dart.2 ^ 1] = Some(next.2);
            }
        }
        let face = |mut dart: Dart| {
            let face = std::iter::from_fn(|| onward[dart].take().inspect(|next| dart = *next));
            Some(face.collect::<Vec<Dart>>()).filter(|face| !face.is_empty())
        };
        let faces: Vec<Vec<Dart>> = (0..darts.len()).filter_map(face).collect();
        (counted + faces.len() == expected).then_some(faces)
    }
}

impl Model {
    /// If the true nodes of a graph in the plane are one piece, and so are the false ones, the two
    /// cannot cross: round each face, the truth changes at most twice.
    pub(in crate::engine::logic) fn no_crossings(&mut self, roots: &[Claim]) -> Vec<Claim> {
        let in_one_piece = |root: &Claim| match self.node(*root).filter(|_| root.is_positive())? {
            Node::Shape(Shape::OnePiece, graph) => Some(std::rc::Rc::clone(graph)),
            _ => None,
        };
        let graphs: Vec<_> = roots.iter().filter_map(in_one_piece).collect();
        let mut claims = Vec::new();
        for (at, graph) in graphs.iter().enumerate() {
            let is_opposite = |other: &Graph| {
                graph.nodes.iter().map(|node| !*node).eq(other.nodes.iter().copied())
                    && graph.edges == other.edges
            };
            if graphs[..at].iter().any(|other| is_opposite(other)) {
                for face in graph.faces().unwrap_or_default() {
                    let ring: Vec<Claim> =
                        face.iter().map(|it| graph.nodes[graph.start(*it)]).collect();
                    claims.push(self.changes_at_most_twice(&ring));
                }
            }
        }
        claims
    }

    fn changes_at_most_twice(&mut self, ring: &[Claim]) -> Claim {
        if let [a, b, c, d] = *ring {
            let checkers = [[a, !b, c, !d], [!a, b, !c, d]].map(|checker| self.all(checker));
            return !self.any(checkers);
        }
        let pairs = ring.iter().zip(ring.iter().cycle().skip(1));
        let changes: Vec<Claim> = pairs.map(|(a, b)| !self.same(*a, *b)).collect();
        let count = self.count(&changes);
        self.at_most(&count, &LinearForm::of_constant(Num::Small(2)))
    }
}
