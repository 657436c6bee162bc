//! Limits on the objective, and the linear relaxation that helps to refute them.

use rustc_hash::FxHashMap;

use super::Encoder;
use super::comparisons::Small;
use crate::engine::linear::{Constraint, Form, Goal, Relation};
use crate::engine::logic::model::{Claim, Model, Node};
use crate::engine::logic::presolve::{MACHINE_LIMIT, Presolved};
use crate::engine::logic::sat::{Lit, Relaxation, Row};
use crate::engine::number::Num;

/// The relaxation's table is stored in full, so a larger one costs more than it saves.
const MOST_ENTRIES: usize = 400_000;

/// The linear constraints that simply hold, if there is a weighted objective for them to bound.
pub fn rows(presolved: &mut Presolved) -> Vec<Constraint> {
    if !matches!(&presolved.model.linear.goal, Goal::Minimize(objective) if objective.terms.len() > 1)
    {
        return Vec::new();
    }
    let roots = presolved.roots.clone().into_iter();
    roots
        .filter_map(|root| {
            presolved.linear_root(root).or_else(|| as_row(&mut presolved.model, root))
        })
        .collect()
}

/// That one of some yes-or-no unknowns has the right value, as a sum.
fn as_row(model: &mut Model, root: Claim) -> Option<Constraint> {
    let Some(Node::All(claims)) = model.node(root).filter(|_| !root.is_positive()) else {
        return None;
    };
    let terms: Vec<Form> =
        claims.iter().map(|claim| model.own_indicator(*claim)).collect::<Option<_>>()?;
    let most = Num::Small(terms.len() as i64 - 1);
    Some(Constraint { form: Form::sum(terms).plus(&-&most), relation: Relation::AtMost })
}

impl Encoder {
    pub(super) fn relax(&mut self, constraints: &[Constraint]) {
        let Goal::Minimize(objective) = &self.model.linear.goal else { return };
        let Some(objective) = self.small(objective, Relaxation::LIMIT) else { return };
        let (mut unknowns, mut columns) = (Vec::new(), FxHashMap::default());
        let mut row = |sum: Small, relation| {
            let terms = sum.terms.iter().map(|&(unknown, factor)| {
                let column = *columns.entry(unknown).or_insert_with(|| {
                    unknowns.push(unknown);
                    unknowns.len() - 1
                });
                (column, factor)
            });
            let low = if relation == Relation::Equal { -sum.constant } else { sum.low };
            Row { terms: terms.collect(), low, high: -sum.constant }
        };
        let objective = row(objective, Relation::AtMost);
        let sums = constraints
            .iter()
            .filter_map(|c| Some((self.small(&c.form, Relaxation::LIMIT)?, c.relation)));
        let sums = sums.filter(|(sum, relation)| {
            sum.terms.len() > 1 && (*relation == Relation::Equal || sum.high + sum.constant > 0)
        });
        let rows: Vec<Row> = sums.map(|(sum, relation)| row(sum, relation)).collect();
        if !rows.is_empty() && rows.len().saturating_mul(unknowns.len()) <= MOST_ENTRIES {
            let views = unknowns.into_iter().map(|unknown| self.view(unknown)).collect();
            *self.solver.relaxation() = Some(Relaxation::new(views, rows, objective));
        }
    }

    /// Whether the propagators can take limits on the objective.
    pub fn can_limit(&self, objective: &Form) -> bool {
        self.small(objective, MACHINE_LIMIT / 2).is_some()
    }

    /// A new literal that implies `objective <= limit`, where the limit is in the objective's span.
    pub fn limit(&mut self, objective: &Form, limit: i64) -> Lit {
        let condition = self.solver.new_lit();
        if let Some(sum) = self.small(&objective.clone().plus(&Num::Small(-limit)), MACHINE_LIMIT) {
            self.add_sum(condition, &sum);
            if let Some(relaxation) = self.solver.relaxation() {
                relaxation.limit = Some((condition, -sum.constant));
            }
        }
        condition
    }
}
