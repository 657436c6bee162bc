//! Exact linear solving over whole and rational unknowns.
//!
//! A small square system goes by Cramer's rule (`square`). Any other has its domains narrowed
//! (`tighten`) and its equations solved (`equations`, `hermite`), which leaves a `region` of
//! inequalities in fewer parameters. `strategy` answers the goal there: in closed form, or by
//! branch and bound (`search`) over the `simplex` method. A search that drags on takes turns with
//! one in a bounded (`confine`) and rounder (`reshape`) copy of the region, so every search ends.

mod arithmetic;
mod confine;
mod determinant;
mod equations;
mod form;
mod hermite;
mod problem;
mod region;
mod reshape;
mod row;
mod search;
mod simplex;
mod square;
mod strategy;
mod tableau;
#[cfg(test)]
mod tests;
mod tighten;

pub use determinant::{cramer, determinant};
pub use problem::{Constraint, Goal, LinearForm, Outcome, Problem, Relation, Standing, Unknown};
pub use tighten::narrow_by;

use crate::engine::number::Num;
use crate::runtime::limits::{Halt, afford, poll};
use equations::{Space, solve_equations};
use region::Region;

pub fn solve(problem: &Problem) -> Result<Outcome, Halt> {
    solve_noting(problem, &mut Standing::default())
}

pub fn solve_noting(problem: &Problem, standing: &mut Standing) -> Result<Outcome, Halt> {
    let outcome = match square::only_candidate(problem) {
        Some(point) if problem.is_solved_by(&point) => Outcome::Found(point),
        Some(_) => Outcome::Impossible,
        None => solve_in_general(problem, standing)?,
    };
    Ok(match (&problem.goal, outcome) {
        (Goal::All, Outcome::Impossible) => Outcome::All(Vec::new()),
        (Goal::All, Outcome::Found(point)) => Outcome::All(vec![point]),
        (_, outcome) => outcome,
    })
}

/// How many solutions there are, if they are the whole points of one bounded line.
pub fn count_along_line(problem: &Problem) -> Result<Option<Num>, Halt> {
    let Some((_, region)) = without_equations(problem)? else { return Ok(Some(Num::ZERO)) };
    Ok(match region.parameters() {
        _ if region.is_empty => Some(Num::ZERO),
        [range] if range.whole => range.width().map(|width| &width + &Num::ONE),
        _ => None,
    })
}

fn solve_in_general(problem: &Problem, standing: &mut Standing) -> Result<Outcome, Halt> {
    let Some((space, region)) = without_equations(problem)? else { return Ok(Outcome::Impossible) };
    let goal = match &problem.goal {
        Goal::Minimize(objective) => Goal::Minimize(objective.composed(&space.forms).direction()),
        goal => goal.clone(),
    };
    let mut is_sound = true;
    let mut solution = |point: &[Num]| {
        let solution = form::values_at(&space.forms, point);
        is_sound &= problem.is_solved_by(&solution);
        solution
    };
    let outcome = strategy::answer(&region, &goal, standing);
    if let (Err(_), Goal::Minimize(objective)) = (&outcome, &problem.goal) {
        standing.restate(&objective.composed(&space.forms));
    }
    let outcome = match outcome? {
        Outcome::Found(point) => Outcome::Found(solution(&point)),
        Outcome::Several(a, b) => {
            let (a, b) = (solution(&a), solution(&b));
            if a < b { Outcome::Several(a, b) } else { Outcome::Several(b, a) }
        }
        Outcome::All(mut points) => {
            afford::<Num>(points.len().saturating_mul(problem.unknowns.len()))?;
            for point in &mut points {
                poll()?;
                *point = solution(point);
            }
            sort(&mut points)?;
            Outcome::All(points)
        }
        other => other,
    };
    Ok(if is_sound { outcome } else { Outcome::Refuted })
}

/// Sorts in pieces, so that millions of points still answer to Ctrl-C.
pub fn sort(points: &mut [Vec<Num>]) -> Result<(), Halt> {
    let mut pieces = vec![points];
    while let Some(piece) = pieces.pop() {
        poll()?;
        if piece.len() <= 1 << 14 {
            piece.sort_unstable();
        } else {
            let (before, _, after) = piece.select_nth_unstable(piece.len() / 2);
            pieces.extend([before, after]);
        }
    }
    Ok(())
}

/// The solutions of the equations, and the domains and the inequalities in terms of their
/// parameters. `None` if there is plainly no solution.
fn without_equations(problem: &Problem) -> Result<Option<(Space, Region)>, Halt> {
    let Some(unknowns) = tighten::tightened(problem)? else { return Ok(None) };
    let Some(space) = solve_equations(&unknowns, problem.equations())? else { return Ok(None) };
    let mut region = Region::new(space.free.iter().map(|i| unknowns[*i].whole));
    for (unknown, form) in unknowns.iter().zip(&space.forms) {
        poll()?;
        region.require(form.clone(), unknown.least.as_ref(), unknown.greatest.as_ref());
    }
    for constraint in problem.constraints.iter().filter(|c| c.relation != Relation::Equal) {
        poll()?;
        region.require(constraint.form.composed(&space.forms), None, Some(&constraint.ceiling()));
    }
    // Where remainders tie most parameters to a few others, fractions say little about the rest,
    // and trying each setting of those few is far quicker.
    let period = |j: usize| space.forms[space.free[j]].coefficient_of(j);
    let loose = (0..space.free.len()).filter(|j| period(*j) == Num::ONE);
    if 2 * loose.clone().count() <= space.free.len() {
        let is_switch = |range: &Unknown| range.whole && range.width() == Some(Num::ONE);
        region.switches = loose.filter(|j| is_switch(&region.ranges[*j])).collect();
    }
    Ok(Some((space, region)))
}
