//! Answers a model's goal, by one search or by many that share what they learn.

mod best;
mod listing;

pub use listing::count;

use super::encode::{Encoder, Number, Widen};
use super::exact::{Exact, Piece};
use super::presolve::presolve;
use super::sat::{Assignment, Lit, MOST_RUNGS, TRUE, Verdict};
use super::{Failure, Model, Result};
use crate::engine::linear::{self, Goal, Outcome, Problem, Relation};
use crate::engine::number::Num;

type Point = Vec<Num>;

/// A solution starts with the values of the shown unknowns. A best one has all the others too.
pub fn solve(model: &Model) -> Result<Outcome> {
    if model.is_linear() && !is_logic_in_sums(&model.linear) {
        return Ok(linear::solve(&model.linear)?);
    }
    match &model.linear.goal {
        Goal::Any => Ok(some_solution(model)?.map_or(Outcome::Impossible, Outcome::Found)),
        Goal::Unique => Ok(searching(model, Search::only)?.unwrap_or(Outcome::Impossible)),
        Goal::All => listing::all(model),
        Goal::Minimize(objective) => best::minimum(model, objective),
    }
}

/// For each shown unknown, its value if all solutions agree on it. `None` if there is no solution.
pub fn forced(model: &Model) -> Result<Option<Vec<Option<Num>>>> {
    Ok(searching(model, Search::agreed)?.flatten())
}

/// Does `work` on a search of the model, unless it plainly has no solution.
fn searching<'a, T>(
    model: &'a Model,
    work: impl Fn(&mut Search<'a>) -> Result<T>,
) -> Result<Option<T>> {
    match Search::new(model, Widen::Sparingly)?.as_mut().map(&work).transpose() {
        Err(Failure::Creeping) => {
            Search::new(model, Widen::Freely)?.as_mut().map(&work).transpose()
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

/// Where a range is wide, the propagators first look for a solution of a modest size.
fn some_solution(model: &Model) -> Result<Option<Point>> {
    // Whether an operation has the bounds that it needs must not hang on this.
    if has_wide_range(model) && presolve(model.clone())?.is_some() {
        for reach in [1 << 12, 1 << 18, 1 << 24] {
            let modest = near_zero(model, &Num::Small(reach));
            match Search::new(&modest, Widen::Sparingly)?.map(|mut search| search.find(&[])) {
                None | Some(Ok(None)) => {}
                Some(Err(Failure::Creeping)) => break,
                Some(found) => return found,
            }
        }
    }
    Ok(searching(model, |search| search.find(&[]))?.flatten())
}

/// The model with each shown whole unknown within `reach` of its smallest value in size.
fn near_zero(model: &Model, reach: &Num) -> Model {
    let mut near = model.clone();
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

/// An assignment with which every constraint can be met.
struct Found<'a, 'b, 'c> {
    stated: &'a Model,
    numbers: &'a [Number],
    exact: &'a Exact,
    now: &'a Assignment<'b, 'c>,
    /// What it asks of the wide unknowns.
    piece: Piece<'a>,
    /// Some values for those that do.
    local: Point,
}

impl Found<'_, '_, '_> {
    /// The solution, checked, with these values from the piece.
    fn point_with(&self, local: &[Num]) -> Result<Point> {
        let mut point: Point =
            self.numbers.iter().map(|number| number.read(self.now).0.into()).collect();
        self.exact.fill(&mut point, local);
        if self.stated.is_solved_by(&point) { Ok(point) } else { Err(Failure::Refuted) }
    }

    fn point(&self) -> Result<Point> {
        self.point_with(&self.local)
    }

    /// The literals that give the shown unknowns their values, but for the wide ones.
    fn pins(&self) -> Vec<Lit> {
        let shown = self.numbers[..self.stated.shown].iter();
        shown.flat_map(|number| number.read(self.now).1).filter(|lit| *lit != TRUE).collect()
    }
}

impl<'a> Search<'a> {
    fn new(stated: &'a Model, widen: Widen) -> Result<Option<Search<'a>>> {
        let Some(presolved) = presolve(stated.clone())? else { return Ok(None) };
        Ok(Some(Search { stated, encoder: Encoder::new(presolved, widen)? }))
    }

    /// Searches until `judge` accepts what is found, and gives whether it did.
    fn run(
        &mut self,
        assumptions: &[Lit],
        mut judge: impl FnMut(&Found) -> Result<Verdict>,
    ) -> Result<bool> {
        self.encoder.flush()?;
        loop {
            let (stated, Encoder { solver, numbers, exact, .. }) = (self.stated, &mut self.encoder);
            let outcome = solver.solve(assumptions, &mut |now| {
                let piece = exact.piece(now);
                match if exact.is_empty() { Ok(Vec::new()) } else { piece.some_point()? } {
                    Ok(local) => judge(&Found { stated, numbers, exact, now, piece, local }),
                    Err(clash) => Ok(Verdict::Forbid(clash)),
                }
            });
            match outcome? {
                Some(is_accepted) => return Ok(is_accepted),
                None => self.encoder.try_harder()?,
            }
        }
    }

    /// What `read` makes of the first thing found.
    fn first<T>(
        &mut self,
        assumptions: &[Lit],
        read: impl Fn(&Found) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut first = None;
        self.run(assumptions, |found| {
            first = Some(read(found)?);
            Ok(Verdict::Accept)
        })?;
        Ok(first)
    }

    fn find(&mut self, assumptions: &[Lit]) -> Result<Option<Point>> {
        self.first(assumptions, |found| found.point_with(&found.local))
    }

    fn only(&mut self) -> Result<Outcome> {
        let first = self.first(&[], |found| Ok((found.point()?, found.pins())))?;
        let Some((one, pins)) = first else { return Ok(Outcome::Impossible) };
        let mut differences: Vec<Lit> = pins.into_iter().map(|pin| !pin).collect();
        for (unknown, value) in one[..self.stated.shown].iter().enumerate() {
            if self.encoder.numbers[unknown].is_wide() {
                let same = self.encoder.model.has_value(unknown, value);
                differences.push(self.encoder.implying(!same));
            }
        }
        self.encoder.solver.add_clause(differences);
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
