//! The best solution: ask for a better one until there is none.

use super::{Point, Search, has_wide_range, searching, some_solution};
use crate::engine::linear::{Constraint, Goal, LinearForm, Outcome, Relation, Standing};
use crate::engine::logic::{Failure, Model, Result};

/// The `standing` is by the objective's direction.
pub fn minimum(model: &Model, objective: &LinearForm, standing: &mut Standing) -> Result<Outcome> {
    let objective = objective.clone().direction();
    let mut model = model.clone();
    model.linear.goal = Goal::Minimize(objective.clone());
    // Being no worse than some solution often gives the bounds that were missing.
    if has_wide_range(&model) {
        let Some(point) = some_solution(&model, |search| search.find(&[]))? else {
            return Ok(Outcome::Impossible);
        };
        let form = objective.clone().plus(&-&*standing.best.insert(objective.value_at(&point)));
        model.linear.constraints.push(Constraint { form, relation: Relation::AtMost });
    }
    let outcome = searching(&model, |search| {
        standing.bound = search.encoder.model.span(&objective).least;
        if search.encoder.can_limit(&objective) {
            Ok(search.gallop(&objective, standing)?.map_or(Outcome::Impossible, Outcome::Found))
        } else {
            search.piece_by_piece(&objective, standing)
        }
    });
    Ok(outcome?.unwrap_or(Outcome::Impossible))
}

impl Search<'_> {
    /// Asks for ever larger gains while they are had, and for smaller ones when they are not.
    fn gallop(&mut self, objective: &LinearForm, standing: &mut Standing) -> Result<Option<Point>> {
        let Some(mut best) = self.find(&[])? else { return Ok(None) };
        let cost = |point: &Point| objective.value_at(point).saturated();
        let mut floor = self.encoder.model.span(objective).least.unwrap_or_default().saturated();
        let (mut gain, mut held) = (1_i64, None);
        while floor < cost(&best) {
            *standing = Standing { best: Some(cost(&best).into()), bound: Some(floor.into()) };
            let limit = cost(&best) - gain.min((cost(&best) - floor + 1) / 2);
            let is_within = self.encoder.limit(objective, limit);
            if limit + 1 == cost(&best) {
                self.encoder.solver.add_clause([is_within]);
            }
            let found = self.find(&[is_within])?;
            let solver = &mut self.encoder.solver;
            solver.add_clause([is_within.is(found.is_some())]);
            let spent = if let Some(better) = found {
                (best, gain) = (better, gain.saturating_add(gain / 2 + 1));
                held.replace(is_within)
            } else {
                (floor, gain) = (limit + 1, (gain / 8).max(1));
                Some(is_within)
            };
            spent.into_iter().for_each(|condition| solver.forget_sums(condition));
        }
        Ok(Some(best))
    }

    /// Lets the linear engine find the best of each piece that has something better.
    fn piece_by_piece(
        &mut self,
        objective: &LinearForm,
        standing: &mut Standing,
    ) -> Result<Outcome> {
        self.encoder.make_exact(objective);
        let (goal, mut best) = (Goal::Minimize(objective.clone()), Outcome::Impossible);
        while self.run(&[])?.is_some() {
            let point = match self.piece().solve(&goal)? {
                Outcome::Found(local) => self.point_with(&local)?,
                Outcome::Unbounded => return Ok(Outcome::Unbounded),
                _ => return Err(Failure::Refuted),
            };
            let no_better = self.encoder.model.at_most(
                &LinearForm::of_constant(standing.best.insert(objective.value_at(&point)).clone()),
                objective,
            );
            self.encoder.require(!no_better);
            best = Outcome::Found(point);
        }
        Ok(best)
    }
}
