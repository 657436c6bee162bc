//! Putting values into a model, with nothing shared with the way that they were found.

use super::{Claim, Graph, Model, Node, Operation};
use crate::engine::groups::Groups;
use crate::engine::number::Num;

impl Model {
    /// Whether `point`, with a value for every unknown, is a solution.
    pub(in crate::engine::logic) fn is_solved_by(&self, point: &[Num]) -> bool {
        let mut truths = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            truths.push(node.is_true(point, &|claim| is_true(claim, &truths)));
        }
        let is_right = |Operation { operator, operands: [a, b], result }: &Operation| {
            operator.apply(&point[*a], &point[*b]) == point[*result]
        };
        self.linear.is_solved_by(point)
            && self.rules.iter().chain(&self.definitions).all(|claim| is_true(*claim, &truths))
            && self.operations.iter().all(is_right)
    }
}

fn is_true(claim: Claim, truths: &[bool]) -> bool {
    claim.node().is_none_or(|node| truths[node]) == claim.is_positive()
}

impl Node {
    fn is_true(&self, point: &[Num], is_true: &impl Fn(Claim) -> bool) -> bool {
        match self {
            Node::AtMost(form) => form.value_at(point).signum() <= 0,
            Node::Equal(form) => form.value_at(point).is_zero(),
            Node::Among(unknown, values) => values.binary_search(&point[*unknown]).is_ok(),
            Node::All(claims) => claims.iter().all(|claim| is_true(*claim)),
            Node::Same(a, b) => is_true(*a) == is_true(*b),
            Node::Distinct(forms) => {
                let mut values: Vec<Num> = forms.iter().map(|form| form.value_at(point)).collect();
                values.sort_unstable();
                values.windows(2).all(|pair| pair[0] != pair[1])
            }
            Node::Connected(graph) => graph.is_one_piece(is_true),
            Node::Runs(items, lengths) => {
                let runs = items.split(|item| !is_true(*item)).map(<[Claim]>::len);
                runs.filter(|length| *length > 0).eq(lengths.iter().copied())
            }
        }
    }
}

impl Graph {
    /// Whether the nodes that are there form at most one piece.
    pub fn is_one_piece(&self, is_true: &impl Fn(Claim) -> bool) -> bool {
        let mut groups = Groups::new(self.nodes.len());
        let mut pieces = self.nodes.iter().filter(|node| is_true(**node)).count();
        for &(a, b, edge) in &self.edges {
            if [edge, self.nodes[a], self.nodes[b]].into_iter().all(is_true) {
                pieces -= usize::from(groups.join(a, b));
            }
        }
        pieces <= 1
    }
}
