//! Splits long counts into parts.

use super::Presolved;
use crate::engine::linear::{Constraint, LinearForm};
use crate::engine::logic::model::Node;
use crate::engine::number::Num;

/// A count of more than so many is split into parts.
const LONG_COUNT: usize = 48;

impl Presolved {
    /// States a long count as a sum of short ones. What the solver learns is then about how many
    /// are true in each part, rather than which.
    pub(super) fn split_long_counts(&mut self) {
        let (model, mut uses) = (&self.model, vec![0; self.values.len()]);
        for node in &model.nodes {
            if let Node::AtMost(form) | Node::Equal(form) = &**node
                && form.terms.len() > 1
            {
                form.terms.iter().for_each(|term| uses[term.0] += 1);
            }
        }
        let known = model.definitions.len();
        for at in 0..self.roots.len() {
            let is_long = |node: &Node| matches!(node, Node::AtMost(form) | Node::Equal(form) if form.terms.len() > LONG_COUNT);
            let root =
                Some(self.roots[at]).filter(|root| self.model.node(*root).is_some_and(is_long));
            let Some(Constraint { form, relation }) =
                root.and_then(|root| self.model.as_constraint(root))
            else {
                continue;
            };
            let (span, model) = (self.model.span(&form), &mut self.model);
            let width = |term: &(usize, Num)| {
                model.linear.unknowns[term.0].width().map(|width| &width * &term.1.abs())
            };
            let is_roomy =
                [span.least, span.greatest].iter().flatten().all(|end| end.abs() > Num::Small(4));
            if !(span.whole
                && is_roomy
                && form.terms.iter().all(|term| width(term).is_some_and(|width| width <= Num::ONE)))
            {
                continue;
            }
            // Unknowns that are in nothing else go together.
            let (mut open, settled): (Vec<_>, Vec<_>) =
                form.terms.into_iter().partition(|term| width(term) == Some(Num::ONE));
            open.sort_by_key(|term| uses[term.0] > 1);
            let parts = open
                .chunks(open.len().isqrt().max(2))
                .map(|part| model.simple(LinearForm::of_terms(part.to_vec(), Num::ZERO)));
            let form = LinearForm::sum(parts.chain([LinearForm::of_terms(settled, form.constant)]));
            self.roots[at] = model.holds(Constraint { form, relation });
        }
        self.roots.extend(self.model.definitions[known..].iter().map(|it| it.1));
        self.values.resize(self.model.linear.unknowns.len(), None);
    }
}
