//! Putting values into a model, with nothing shared with the way that they were found.

use super::{Claim, Model, Node, Operation, Regions};
use crate::engine::groups::Groups;
use crate::engine::number::Num;

impl Model {
    /// Whether `point`, with a value for every unknown, is a solution.
    pub(in crate::engine::logic) fn is_solved_by(&self, point: &[Num]) -> bool {
        let mut truths = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            truths.push(node.is_true(point, &|claim| is_true(claim, &truths)));
        }
        let holds = |claim: Claim| is_true(claim, &truths);
        let is_right = |Operation { operator, operands: [a, b], result }: &Operation| {
            operator.apply(&point[*a], &point[*b]) == point[*result]
        };
        let count =
            |steps: &[Claim]| Num::Small(steps.iter().filter(|it| holds(**it)).count() as i64);
        self.linear.is_solved_by(point)
            && self.rules.iter().copied().chain(self.definitions.iter().map(|it| it.1)).all(holds)
            && self.operations.iter().all(is_right)
            && self.stairs.iter().all(|(unknown, steps)| point[*unknown] == count(steps))
            && self.regions.iter().all(|regions| self.has_sums(regions, point, holds))
    }

    fn has_sums(&self, regions: &Regions, point: &[Num], holds: impl Fn(Claim) -> bool) -> bool {
        let mut groups = Groups::new(regions.weights.len());
        for &(a, b, _) in regions.edges.iter().filter(|edge| holds(edge.2)) {
            groups.join(a, b);
        }
        let sums = groups.sums(&regions.weights);
        self.sums_read(regions).all(|(node, unknown)| point[unknown] == Num::Small(sums[node]))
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
            Node::Table(cells, width) => {
                cells.chunks(*width).any(|row| row.iter().all(|cell| is_true(*cell)))
            }
            Node::Shape(shape, graph) => {
                graph.has_shape(*shape, &graph.claims().map(is_true).collect::<Vec<_>>())
            }
            Node::Runs(items, lengths) => {
                let runs = items.split(|item| !is_true(*item)).map(<[Claim]>::len);
                runs.filter(|length| *length > 0).eq(lengths.iter().copied())
            }
        }
    }
}
