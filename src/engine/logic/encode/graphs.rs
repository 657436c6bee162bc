//! Encoding the claims about graphs, and the sums over regions.

use std::rc::Rc;

use super::Encoder;
use super::numbers::Number;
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
        if shape == Shape::OneLoop {
            self.colour_faces(condition, graph, &edges);
        }
    }

    /// A loop in the plane parts the faces inside it from those outside. Clauses on the edges alone
    /// take long to learn that it crosses every ring an even number of times.
    fn colour_faces(&mut self, condition: Lit, graph: &Graph, edges: &[(usize, usize, Lit)]) {
        let Some(faces) = graph.faces() else { return };
        let (mut pieces, mut has_outside) = (graph.pieces(), vec![false; graph.nodes.len()]);
        let mut is_inside = vec![FALSE; 2 * edges.len()];
        for face in faces {
            // Any one face of a piece can count as its outside.
            if std::mem::replace(&mut has_outside[pieces.root(graph.start(face[0]))], true) {
                let lit = self.solver.new_lit();
                face.into_iter().for_each(|dart| is_inside[dart] = lit);
            }
        }
        for (&(.., edge), sides) in edges.iter().zip(is_inside.chunks(2)) {
            let (left, right) = (sides[0], sides[1]);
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
