//! Answers a model's goal, by one search or by many that share what they learn.

mod best;
mod listing;
mod seeded;
mod steps;

pub use listing::{all, count};
pub use seeded::seeded;
pub use steps::steps;

use super::encode::{Encoder, Number, Widen};
use super::exact::Piece;
use super::presolve::presolve;
use super::sat::{Lit, MOST_RUNGS, TRUE};
use super::{Failure, Model, Result};
use crate::engine::linear::{self, Goal, Outcome, Problem, Relation, Standing};
use crate::engine::number::Num;

type Point = Vec<Num>;

/// How far from zero the looks for a solution of a modest size go.
const REACHES: [i64; 3] = [1 << 12, 1 << 18, 1 << 24];

/// A solution starts with the values of the shown unknowns. A best one has all the others too.
pub fn solve(model: &Model, standing: &mut Standing) -> Result<Outcome> {
    if model.is_linear() && !is_logic_in_sums(&model.linear) {
        return Ok(linear::solve_noting(&model.linear, standing)?);
    }
    match &model.linear.goal {
        Goal::Any => {
            let found = some_solution(model, |search| search.find(&[]))?;
            Ok(found.map_or(Outcome::Impossible, Outcome::Found))
        }
        Goal::Unique => Ok(searching(model, Search::only)?.unwrap_or(Outcome::Impossible)),
        Goal::All => all(model, None),
        Goal::Minimize(objective) => {
            best::minimum(model, objective, standing).inspect_err(|_| standing.restate(objective))
        }
    }
}

/// For each shown unknown, its value if all solutions agree on it. `None` if there is no solution.
pub fn forced(model: &Model) -> Result<Option<Vec<Option<Num>>>> {
    Ok(searching(model, Search::agreed)?.flatten())
}

/// Does `work` on a search of the model, unless it plainly has no solution.
fn searching<'a, T>(
    model: &'a Model,
    mut work: impl FnMut(&mut Search<'a>) -> Result<T>,
) -> Result<Option<T>> {
    match Search::new(model, Widen::Sparingly)?.as_mut().map(&mut work).transpose() {
        Err(Failure::Creeping) => {
            Search::new(model, Widen::Freely)?.as_mut().map(&mut work).transpose()
        }
        outcome => outcome,
    }
}

/// Whether it only counts among many yes-or-no unknowns, where fractions are a poor guide.
fn is_logic_in_sums(problem: &Problem) -> bool {
    const MANY_FREE: usize = 48;
    let equations = || problem.constraints.iter().filter(|it| it.relation == Relation::Equal);
    let mut terms = problem.constraints.iter().flat_map(|constraint| &constraint.form.terms);
    problem.unknowns.len() >= MANY_FREE + equations().count()
        && !matches!(problem.goal, Goal::Minimize(_))
        && problem.unknowns.iter().all(|range| range.whole && range.width() == Some(Num::ONE))
        && terms.all(|term| matches!(term.1, Num::Small(1 | -1)))
}

/// Whether bounds could creep through some range for long, or for ever.
fn has_wide_range(model: &Model) -> bool {
    let is_wide = |width: Num| width > Num::Small(MOST_RUNGS as i64);
    model.linear.unknowns.iter().enumerate().any(|(unknown, range)| {
        range.whole && range.width().is_none_or(|width| unknown < model.shown && is_wide(width))
    })
}

fn may_look_near_zero(model: &Model) -> Result<bool> {
    // Whether an operation has the bounds that it needs must not hang on this.
    Ok(has_wide_range(model) && presolve(model.clone())?.is_some())
}

/// Where a range is wide, the propagators first look for a solution of a modest size.
fn some_solution(
    model: &Model,
    find: impl Fn(&mut Search) -> Result<Option<Point>>,
) -> Result<Option<Point>> {
    if may_look_near_zero(model)? {
        for reach in REACHES {
            match Search::new(&near_zero(model, reach), Widen::Sparingly)?.as_mut().map(&find) {
                None | Some(Ok(None)) => {}
                Some(Err(Failure::Creeping)) => break,
                Some(found) => return found,
            }
        }
    }
    Ok(searching(model, |search| find(search))?.flatten())
}

/// The model with each shown whole unknown within `reach` of its smallest value in size.
fn near_zero(model: &Model, reach: i64) -> Model {
    let (mut near, reach) = (model.clone(), &Num::Small(reach));
    for range in near.linear.unknowns[..model.shown].iter_mut().filter(|range| range.whole) {
        let start = range.least.clone().unwrap_or_default().max(Num::ZERO);
        let start = range.greatest.clone().map_or(start.clone(), |greatest| greatest.min(start));
        range.narrow(false, &start - reach);
        range.narrow(true, &start + reach);
    }
    near
}

struct Search<'a> {
    /// The model as it was given, which every solution is put back into.
    stated: &'a Model,
    encoder: Encoder,
}

enum Run {
    /// With values for the wide unknowns.
    Found(Point),
    Refuted,
    GivenUp,
}

impl<'a> Search<'a> {
    fn new(stated: &'a Model, widen: Widen) -> Result<Option<Search<'a>>> {
        let Some(presolved) = presolve(stated.clone())? else { return Ok(None) };
        Ok(Some(Search { stated, encoder: Encoder::new(presolved, widen)? }))
    }

    /// Looks for an assignment with which every constraint can be met, and gives values for the
    /// wide unknowns that do.
    fn run(&mut self, assumptions: &[Lit]) -> Result<Option<Point>> {
        Ok(if let Run::Found(local) = self.run_within(assumptions, u64::MAX)? {
            Some(local)
        } else {
            None
        })
    }

    /// The same, but it gives up after so many conflicts.
    fn run_within(&mut self, assumptions: &[Lit], patience: u64) -> Result<Run> {
        let until = self.encoder.solver.conflicts().saturating_add(patience);
        loop {
            match self.encoder.solve(assumptions, until)? {
                None => return Ok(Run::GivenUp),
                Some(false) => return Ok(Run::Refuted),
                Some(true) if self.encoder.exact.is_empty() => return Ok(Run::Found(Vec::new())),
                Some(true) => self.encoder.solver.keep_bounds(),
            }
            match self.piece().some_point()? {
                Ok(local) => return Ok(Run::Found(local)),
                Err(clash) => self.encoder.solver.add_clause(clash.into_iter().map(|lit| !lit)),
            }
        }
    }

    /// What the assignment asks of the wide unknowns.
    fn piece(&self) -> Piece<'_> {
        self.encoder.exact.piece(self.encoder.solver.now())
    }

    /// The solution, checked, with these values from the piece.
    fn point_with(&self, local: &[Num]) -> Result<Point> {
        let Encoder { numbers, solver, exact, .. } = &self.encoder;
        let read = |number: &Number| match number {
            Number::Copy(original) => numbers[*original].read(solver.now()).0.into(),
            _ => number.read(solver.now()).0.into(),
        };
        let mut point: Point = numbers.iter().map(read).collect();
        exact.fill(&mut point, local);
        self.checked(point)
    }

    fn checked(&self, point: Point) -> Result<Point> {
        if self.stated.is_solved_by(&point) { Ok(point) } else { Err(Failure::Refuted) }
    }

    /// The literals that give the shown unknowns their values, but for the wide ones.
    fn pins(&mut self) -> Vec<Lit> {
        self.encoder.solver.keep_bounds();
        let shown = self.encoder.numbers[..self.stated.shown].iter();
        let lits = shown.flat_map(|number| number.read(self.encoder.solver.now()).1);
        lits.filter(|lit| *lit != TRUE).collect()
    }

    fn find(&mut self, assumptions: &[Lit]) -> Result<Option<Point>> {
        self.run(assumptions)?.map(|local| self.point_with(&local)).transpose()
    }

    /// Forbids the solution that has just been found.
    fn rule_out(&mut self, found: &[Num]) {
        let mut differences: Vec<Lit> = self.pins().into_iter().map(|pin| !pin).collect();
        for (unknown, value) in found[..self.stated.shown].iter().enumerate() {
            if self.encoder.numbers[unknown].is_wide() {
                let same = self.encoder.model.has_value(unknown, value);
                differences.push(self.encoder.implying(!same));
            }
        }
        self.encoder.solver.add_clause(differences);
    }

    fn only(&mut self) -> Result<Outcome> {
        let Some(one) = self.find(&[])? else { return Ok(Outcome::Impossible) };
        self.rule_out(&one);
        Ok(match self.find(&[])? {
            None => Outcome::Found(one),
            Some(other) if other < one => Outcome::Several(other, one),
            Some(other) => Outcome::Several(one, other),
        })
    }

    fn agreed(&mut self) -> Result<Option<Vec<Option<Num>>>> {
        let Some(first) = self.find(&[])? else { return Ok(None) };
        let mut agreed: Vec<Option<Num>> =
            first.into_iter().take(self.stated.shown).map(Some).collect();
        for unknown in 0..agreed.len() {
            let Some(value) = &agreed[unknown] else { continue };
            let same = self.encoder.model.has_value(unknown, value);
            let differs = self.encoder.implying(!same);
            let Some(other) = self.find(&[differs])? else {
                self.encoder.require(same);
                continue;
            };
            for (value, other) in agreed.iter_mut().zip(other) {
                value.take_if(|value| *value != other);
            }
        }
        Ok(Some(agreed))
    }
}
