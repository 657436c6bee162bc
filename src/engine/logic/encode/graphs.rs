//! Encoding the claims about graphs, and the sums over regions.

use std::rc::Rc;

use super::Encoder;
use super::numbers::Number;
use crate::engine::groups::Groups;
use crate::engine::logic::Result;
use crate::engine::logic::model::{self, Edge, Graph, Shape};
use crate::engine::logic::sat::{Connected, FALSE, Lit, Loops, Network, Regions, Settled};
use crate::runtime::limits::poll;

impl Encoder {
    fn edge_lits(&mut self, edges: &[Edge]) -> Vec<(usize, usize, Lit)> {
        edges.iter().map(|&(a, b, edge)| (a, b, self.equivalent(edge))).collect()
    }

    /// The claim of one loop comes with others, which see to the degree of each node.
    pub(super) fn enforce_shape(
        &mut self,
        condition: Lit,
        (shape, graph): (Shape, &Rc<Graph>),
        truth: bool,
    ) {
        if !truth {
            let (lits, graph) =
                (graph.claims().map(|it| self.equivalent(it)).collect(), Rc::clone(graph));
            let test = move |truths: &[bool]| !graph.has_shape(shape, truths);
            return self.solver.add_propagator(Settled { condition, lits, test });
        }
        let edges = self.edge_lits(&graph.edges);
        let nodes: Vec<Lit> = graph.nodes.iter().map(|node| self.equivalent(*node)).collect();
        let network = || Network::new(nodes.len(), &edges);
        if shape != Shape::OnePiece {
            let visits = (shape == Shape::OneLoop).then(|| nodes.clone());
            self.solver.add_propagator(Loops::new(condition, visits, network()));
        }
        if shape != Shape::NoLoop {
            self.solver.add_propagator(Connected::new(condition, nodes.clone(), network()));
        }
        if shape == Shape::OneLoop
            && let Some(faces) = Faces::of(graph)
        {
            self.colour_faces(condition, &faces, &edges);
        }
    }

    /// A loop in the plane parts the faces inside it from those outside. Clauses on the edges alone
    /// take long to learn that it crosses every ring an even number of times.
    fn colour_faces(&mut self, condition: Lit, faces: &Faces, edges: &[(usize, usize, Lit)]) {
        let colour = |is_outer: &bool| if *is_outer { FALSE } else { self.solver.new_lit() };
        let is_inside: Vec<Lit> = faces.is_outer.iter().map(colour).collect();
        for (&(.., edge), sides) in edges.iter().zip(faces.sides.chunks(2)) {
            let (left, right) = (is_inside[sides[0]], is_inside[sides[1]]);
            for (a, b) in [(false, false), (false, true), (true, false), (true, true)] {
                self.solver.add_clause([!condition, !left.is(a), !right.is(b), edge.is(a != b)]);
            }
        }
    }

    pub(super) fn add_regions(&mut self, regions: &model::Regions) -> Result<()> {
        poll()?;
        let mut sums = vec![None; regions.weights.len()];
        for (node, unknown) in self.model.sums_read(regions) {
            sums[node] =
                Some(if let Number::Copy(of) = self.numbers[unknown] { of } else { unknown });
        }
        // The nodes that matter are numbered afresh.
        let nodes = self.within_reach(regions, &sums);
        let number = |node: usize| nodes.binary_search(&node).ok();
        let edges =
            regions.edges.iter().filter_map(|&(a, b, edge)| Some((number(a)?, number(b)?, edge)));
        let edges = self.edge_lits(&edges.collect::<Vec<_>>());
        let has_labels = !regions.labels.iter().any(|label| self.numbers[*label].is_wide());
        let labels =
            nodes.iter().filter_map(|node| regions.labels.get(*node).filter(|_| has_labels));
        let labels: Vec<_> = labels.map(|label| self.view(*label)).collect();
        let sums: Vec<_> = nodes.iter().map(|node| sums[*node].map(|sum| self.view(sum))).collect();
        for &(a, b, edge) in &edges {
            let is_label = |node: usize| sums[node] == labels.get(node).copied();
            if let (Some(x), Some(y), false) = (sums[a], sums[b], is_label(a) && is_label(b))
                && x != y
            {
                self.solver.add_sum(edge, &[(1, x), (1, -y)], 0);
                self.solver.add_sum(edge, &[(1, y), (1, -x)], 0);
            }
        }
        let weights = nodes.iter().map(|node| regions.weights[*node]).collect();
        let network = Network::new(nodes.len(), &edges);
        self.solver.add_propagator(Regions::new(network, weights, sums, labels));
        Ok(())
    }

    /// In order, the nodes up to the first on each way that would make every sum too large.
    fn within_reach(&self, regions: &model::Regions, sums: &[Option<usize>]) -> Vec<usize> {
        let greatest = |sum: &usize| self.bounds(*sum).map_or(i64::MAX, |bounds| bounds.1);
        let most = sums.iter().flatten().map(greatest).max().unwrap_or(0);
        let lightest = regions.weights.iter().copied().min().unwrap_or(0);
        let steps = most
            .checked_div(lightest)
            .filter(|steps| steps.saturating_mul(*steps) < sums.len() as i64);
        let Some(steps) = steps else { return (0..sums.len()).collect() };
        let mut distances: Vec<i64> =
            sums.iter().map(|sum| if sum.is_some() { 0 } else { i64::MAX }).collect();
        for step in 0..steps {
            for (a, b) in regions.edges.iter().flat_map(|&(a, b, _)| [(a, b), (b, a)]) {
                if distances[a] == step {
                    distances[b] = distances[b].min(step + 1);
                }
            }
        }
        (0..sums.len()).filter(|node| distances[*node] <= steps).collect()
    }
}

/// The faces of a graph that is drawn in the plane with no crossing.
struct Faces {
    /// For each edge, the face to its left and then the one to its right.
    sides: Vec<usize>,
    /// One face of each piece of the graph counts as its outside.
    is_outer: Vec<bool>,
}

impl Faces {
    /// Walks round each face by always taking the next edge clockwise. Euler's formula then tells
    /// whether the faces lie in a plane, however the angles were rounded.
    fn of(Graph { edges, places, nodes }: &Graph) -> Option<Faces> {
        if places.is_empty() {
            return None;
        }
        // Edge `e` is the two darts `2 * e` and `2 * e + 1`, one from each of its ends.
        let start = |dart: usize| [edges[dart / 2].0, edges[dart / 2].1][dart % 2];
        let angle = |dart: usize| {
            let (from, to) = (places[start(dart)], places[start(dart ^ 1)]);
            (to.1 as f64 - from.1 as f64).atan2(to.0 as f64 - from.0 as f64)
        };
        let mut darts: Vec<(usize, f64, usize)> =
            (0..2 * edges.len()).map(|it| (start(it), angle(it), it)).collect();
        darts.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let (mut faces, mut node_count) = (Groups::new(darts.len()), 0);
        for around in darts.chunk_by(|a, b| a.0 == b.0) {
            node_count += 1;
            for (dart, next) in around.iter().zip(around.iter().cycle().skip(1)) {
                faces.join(dart.2 ^ 1, next.2);
            }
        }
        let mut pieces = Groups::new(nodes.len());
        let joins = edges.iter().filter(|edge| pieces.join(edge.0, edge.1)).count();
        let mut found = Faces { sides: vec![0; darts.len()], is_outer: Vec::new() };
        let mut has_outside = vec![false; nodes.len()];
        for (face, members) in faces.into_members().ok()?.into_iter().enumerate() {
            members.iter().for_each(|dart| found.sides[*dart] = face);
            let piece = pieces.root(start(members[0]));
            found.is_outer.push(!std::mem::replace(&mut has_outside[piece], true));
        }
        (node_count + found.is_outer.len() == edges.len() + 2 * (node_count - joins))
            .then_some(found)
    }
}
