//! Finds bounds for the operations that are not linear, and spells them out.

use super::{Presolved, machine_bounds};
use crate::engine::linear::{self, Goal, LinearForm, Outcome, Problem, Unknown};
use crate::engine::logic::model::{Node, Operation, Operator};
use crate::engine::logic::{Failure, Result};

impl Presolved {
    /// Deals with the waiting operations whose operands have bounds, or else looks for bounds.
    pub(super) fn take_up_operations(&mut self, waiting: &mut Vec<usize>) -> Result<()> {
        let (count, known) = (waiting.len(), self.model.operations.len());
        for at in std::mem::take(waiting) {
            let operation @ Operation { operator, operands, .. } = self.model.operations[at];
            match self.model.reach(operator, operands) {
                None => waiting.push(at),
                Some(reach) if operator == Operator::Multiply && self.fits(operands, &reach) => {
                    self.narrow_to(operation.result, reach);
                    self.products.push(operation);
                }
                Some(_) => self.model.spell_out(operation)?,
            }
        }
        if waiting.len() == count
            && !self.bound_exactly(self.model.operations[waiting[0]].operands)?
        {
            let operands = self.model.operations[waiting[0]].operands;
            return Err(Failure::NeedsBounds {
                operation: waiting[0],
                unknown: self.culprit(operands),
            });
        }
        waiting.extend(known..self.model.operations.len());
        Ok(())
    }

    fn fits(&self, operands: [usize; 2], reach: &Unknown) -> bool {
        let [a, b] = operands.map(|operand| &self.model.linear.unknowns[operand]);
        [a, b, reach].into_iter().all(|range| machine_bounds(range).is_some())
    }

    /// Asks the linear engine for bounds that no one constraint gives. Gives whether it had any.
    fn bound_exactly(&mut self, operands: [usize; 2]) -> Result<bool> {
        let constraints =
            self.roots.iter().filter_map(|root| self.model.as_constraint(*root)).collect();
        let mut problem = Problem { constraints, ..self.model.linear.clone() };
        let mut has_found = false;
        for unknown in (0..self.model.shown).chain(operands) {
            for up in [false, true] {
                let range = &mut self.model.linear.unknowns[unknown];
                if range.end(up).is_some() {
                    continue;
                }
                let form = LinearForm::of_unknown(unknown);
                problem.goal = Goal::Minimize(if up { form.negated() } else { form });
                match linear::solve(&problem)? {
                    Outcome::Found(point) => {
                        let end = if up { point[unknown].ceil() } else { point[unknown].floor() };
                        has_found |= range.narrow(up, end);
                    }
                    Outcome::Impossible => {
                        self.is_impossible = true;
                        return Ok(true);
                    }
                    _ => {}
                }
            }
        }
        Ok(has_found)
    }

    /// The widest of these unknowns, or of those from which it is derived.
    fn culprit(&self, operands: [usize; 2]) -> usize {
        let model = &self.model;
        let widest = |unknowns: &mut dyn Iterator<Item = usize>| {
            let width = |unknown: &usize| model.linear.unknowns[*unknown].width();
            unknowns.max_by_key(|unknown| (width(unknown).is_none(), width(unknown)))
        };
        let mut culprit = widest(&mut operands.into_iter()).unwrap_or(0);
        while culprit >= model.shown {
            let hull = model
                .hulls
                .iter()
                .filter(|(unknown, _)| *unknown == culprit)
                .flat_map(|(_, forms)| forms);
            let defining =
                model.definitions.iter().filter_map(|(_, claim)| match model.node(*claim)? {
                    Node::Equal(form) if form.terms.iter().any(|term| term.0 == culprit) => {
                        Some(form)
                    }
                    _ => None,
                });
            let made = model.operations.iter().filter(|operation| operation.result == culprit);
            let sources = hull.chain(defining).flat_map(|form| &form.terms).map(|term| term.0);
            let sources = sources.chain(made.flat_map(|operation| operation.operands));
            let Some(source) = widest(&mut sources.filter(|source| *source < culprit)) else {
                break;
            };
            culprit = source;
        }
        culprit
    }
}
