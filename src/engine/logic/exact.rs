//! Linear constraints that the propagators cannot take: on unknowns that are rational or have no
//! bounds, or with numbers too large. Once the rest is settled, the linear engine has its say.

use rustc_hash::FxHashMap;

use super::clash::least_clash;
use super::model::Model;
use super::sat::{Assignment, Lit, TRUE, View};
use super::{Failure, Result};
use crate::engine::linear::{
    self, Constraint, Goal, LinearForm, Outcome, Problem, Relation, Unknown,
};
use crate::engine::number::Num;

/// Constraints in *local* unknowns, each of which holds if its literal is true.
#[derive(Default)]
pub struct Exact {
    facts: Vec<(Lit, Constraint)>,
    /// The model's unknown for each local one, with its view if the propagators settle it.
    locals: Vec<(usize, Option<View>)>,
    ranges: Vec<Unknown>,
    local_of: FxHashMap<usize, usize>,
}

/// The constraints that one assignment makes hold.
pub struct Piece<'a> {
    exact: &'a Exact,
    certain: Vec<Constraint>,
    chosen: Vec<(Lit, Constraint)>,
}

impl Exact {
    pub fn is_empty(&self) -> bool {
        self.locals.is_empty()
    }

    pub fn add_unknown(&mut self, model: &Model, unknown: usize, view: Option<View>) {
        self.local_of.entry(unknown).or_insert_with(|| {
            self.locals.push((unknown, view));
            self.ranges.push(model.linear.unknowns[unknown].clone());
            self.locals.len() - 1
        });
    }

    /// Its unknowns must have been added. `Relation::Below` may be between rationals.
    pub fn add(&mut self, condition: Lit, Constraint { form, relation }: Constraint) {
        self.facts.push((condition, Constraint { form: self.local(&form), relation }));
    }

    fn local(&self, form: &LinearForm) -> LinearForm {
        let terms = form.terms.iter().map(|(unknown, a)| (self.local_of[unknown], a.clone()));
        LinearForm::of_terms(terms, form.constant.clone())
    }

    pub fn piece(&self, assignment: &Assignment) -> Piece<'_> {
        let mut piece = Piece { exact: self, certain: Vec::new(), chosen: Vec::new() };
        let mut add = |lit, constraint| match lit {
            TRUE => piece.certain.push(constraint),
            _ => piece.chosen.push((lit, constraint)),
        };
        for (lit, constraint) in self.facts.iter().filter(|(lit, _)| assignment.is_true(*lit)) {
            add(*lit, constraint.clone());
        }
        for (local, (_, view)) in self.locals.iter().enumerate() {
            let Some(view) = *view else { continue };
            let excess = LinearForm::of_unknown(local).plus(&Num::Small(-assignment.low(view)));
            for (view, form) in [(view, excess.clone().negated()), (-view, excess)] {
                add(assignment.low_lit(view), Constraint { form, relation: Relation::AtMost });
            }
        }
        piece
    }

    /// Copies the values of the local unknowns into a point of the model.
    pub fn fill(&self, point: &mut [Num], local: &[Num]) {
        for ((unknown, _), value) in self.locals.iter().zip(local) {
            point[*unknown] = value.clone();
        }
    }
}

impl Piece<'_> {
    /// The literals that make it what it is.
    pub fn lits(&self) -> impl Iterator<Item = Lit> {
        self.chosen.iter().map(|(lit, _)| *lit)
    }

    /// Some values for the local unknowns, or else literals that cannot all be true.
    pub fn some_point(&self) -> Result<std::result::Result<Vec<Num>, Vec<Lit>>> {
        if let Some(point) = self.point_with(0..self.chosen.len())? {
            return Ok(Ok(point));
        }
        let mut clashes = |part: &[usize]| Ok(self.point_with(part.iter().copied())?.is_none());
        let clash = least_clash(self.chosen.len(), &mut clashes)?;
        Ok(Err(clash.into_iter().map(|at| self.chosen[at].0).collect()))
    }

    /// Any strict constraint is left out, which only a bound on the objective may be.
    pub fn solve(&self, goal: &Goal) -> Result<Outcome> {
        let goal = match goal {
            Goal::Minimize(objective) => Goal::Minimize(self.exact.local(objective)),
            goal => goal.clone(),
        };
        let mut problem = self.problem(0..self.chosen.len(), goal);
        problem.constraints.retain(|constraint| constraint.relation != Relation::Below);
        solve(&problem)
    }

    fn problem(&self, chosen: impl Iterator<Item = usize>, goal: Goal) -> Problem {
        let constraints = self.certain.iter().chain(chosen.map(|at| &self.chosen[at].1));
        Problem {
            unknowns: self.exact.ranges.clone(),
            constraints: constraints.cloned().collect(),
            goal,
        }
    }

    /// Strict constraints are met if all of them can be met with the same room to spare.
    fn point_with(&self, chosen: impl Iterator<Item = usize>) -> Result<Option<Vec<Num>>> {
        let mut problem = self.problem(chosen, Goal::Any);
        let room = problem.unknowns.len();
        for strict in problem.constraints.iter_mut().filter(|c| c.relation == Relation::Below) {
            strict.relation = Relation::AtMost;
            strict.form.terms.push((room, Num::ONE));
            problem.goal = Goal::Minimize(LinearForm::of_unknown(room).negated());
        }
        if matches!(problem.goal, Goal::Minimize(_)) {
            problem
                .unknowns
                .push(Unknown { whole: false, ..Unknown::between(Num::ZERO, Num::ONE) });
        }
        Ok(match solve(&problem)? {
            Outcome::Found(point) if point.get(room) != Some(&Num::ZERO) => Some(point),
            _ => None,
        })
    }
}

fn solve(problem: &Problem) -> Result<Outcome> {
    match linear::solve(problem)? {
        Outcome::Refuted => Err(Failure::Refuted),
        outcome => Ok(outcome),
    }
}
