//! Answers a goal for a region: in closed form for one whole parameter, by searching for more.

use super::confine::confine;
use super::form::{moved, values_at};
use super::problem::{Goal, LinearForm, Outcome, Standing, Unknown};
use super::region::Region;
use super::reshape::reshape;
use super::search::{Found, Point, Search, Want};
use super::simplex::{Relaxed, relax};
use crate::engine::number::Num;
use crate::runtime::limits::{Halt, afford, poll};

/// The outcome in terms of the region's parameters, with `Outcome::All` in any order.
/// An objective must be primitive.
pub fn answer(region: &Region, goal: &Goal, standing: &mut Standing) -> Result<Outcome, Halt> {
    match (region.parameters(), goal) {
        _ if region.is_empty => Ok(Outcome::Impossible),
        ([], _) => Ok(Outcome::Found(Vec::new())),
        ([range], _) if range.whole => along_line(range, goal),
        (_, Goal::Minimize(objective)) if !objective.terms.is_empty() => {
            minimum(region, objective, standing)
        }
        (_, Goal::Any | Goal::Minimize(_)) => {
            Ok(any_point(region)?.map_or(Outcome::Impossible, Outcome::Found))
        }
        (_, Goal::Unique) => {
            let mut points = points(region, 2)?.points.into_iter();
            Ok(match (points.next(), points.next()) {
                (Some(first), Some(second)) => Outcome::Several(first, second),
                (first, _) => first.map_or(Outcome::Impossible, Outcome::Found),
            })
        }
        (_, Goal::All) => {
            let found = points(region, usize::MAX)?;
            Ok(if found.is_endless { Outcome::Endless } else { Outcome::All(found.points) })
        }
    }
}

/// With one whole parameter, every inequality has become a bound on it.
fn along_line(range: &Unknown, goal: &Goal) -> Result<Outcome, Halt> {
    let start = range.least.as_ref().or(range.greatest.as_ref()).cloned().unwrap_or_default();
    Ok(match goal {
        Goal::Minimize(objective) if !objective.terms.is_empty() => {
            let end = range.end(objective.coefficient_of(0).is_negative());
            end.map_or(Outcome::Unbounded, |end| Outcome::Found(vec![end.clone()]))
        }
        Goal::Unique if range.only().is_none() => {
            let step = Num::Small(if range.greatest.as_ref() == Some(&start) { -1 } else { 1 });
            Outcome::Several(vec![&start + &step], vec![start])
        }
        Goal::All => {
            let Some(width) = range.width() else { return Ok(Outcome::Endless) };
            let last = width.saturated();
            afford::<(Point, Num)>(usize::try_from(last).unwrap_or(usize::MAX))?;
            let points = (0..=last).map(|i| poll().map(|()| vec![&start + &Num::Small(i)]));
            Outcome::All(points.collect::<Result<_, _>>()?)
        }
        _ => Outcome::Found(vec![start]),
    })
}

fn any_point(region: &Region) -> Result<Option<Point>, Halt> {
    Ok(collect(region, 1)?.points.pop())
}

/// At least `enough` solutions, unless there are fewer or they are endless.
fn points(region: &Region, enough: usize) -> Result<Found, Halt> {
    let Some(step) = confine(region)?.endless_step else { return collect(region, enough) };
    Ok(any_point(region)?.map_or_else(Found::default, |point| Found {
        points: vec![moved(&point, &Num::ONE, &step), point],
        is_endless: true,
    }))
}

/// How much work the plain search gets before each try at a reshaped one.
///
/// Neither is always the faster, so they take ever longer turns. The first turn is about as long
/// as reshaping takes, so most problems never pay for that.
fn turns(region: &Region) -> impl Iterator<Item = u64> {
    let first = (region.parameters().len() as u64).saturating_pow(4).saturating_mul(4);
    std::iter::successors(Some(first.saturating_add(10_000)), |turn| Some(turn.saturating_mul(3)))
}

fn collect(region: &Region, enough: usize) -> Result<Found, Halt> {
    let Relaxed::Best(root) = relax(region, &LinearForm::default())? else {
        return Ok(Found::default());
    };
    let want = Want::UpTo(enough);
    let mut plain = Search::new(region, root, want);
    for allowance in turns(region) {
        if plain.run(allowance)? {
            break;
        }
        if let (found, true) =
            search_reshaped(region, &LinearForm::default(), want, None, allowance)?
        {
            return Ok(found);
        }
    }
    Ok(plain.found)
}

fn minimum(
    region: &Region,
    objective: &LinearForm,
    standing: &mut Standing,
) -> Result<Outcome, Halt> {
    Ok(match relax(region, objective)? {
        Relaxed::Empty => Outcome::Impossible,
        // A direction that lowers the cost for ever has a multiple that keeps solutions whole.
        Relaxed::Unbounded => {
            any_point(region)?.map_or(Outcome::Impossible, |_| Outcome::Unbounded)
        }
        Relaxed::Best(root) => {
            let cost = root.cost_variable();
            let (least, is_whole) = (root.value(cost), root.ranges[cost].whole);
            let mut plain = Search::new(region, root, Want::Best);
            let outcome = find_best(region, objective, &mut plain);
            let best = plain.found.points.pop();
            if outcome.is_err() {
                standing.best = best.as_ref().map(|best| objective.value_at(best));
                standing.bound = Some(if is_whole { least.ceil() } else { least });
            }
            outcome?;
            best.map_or(Outcome::Impossible, Outcome::Found)
        }
    })
}

/// Leaves the best point with the `plain` search.
fn find_best(region: &Region, objective: &LinearForm, plain: &mut Search) -> Result<(), Halt> {
    for allowance in turns(region) {
        if plain.run(allowance)? {
            break;
        }
        if plain.found.points.is_empty() {
            match search_reshaped(region, &LinearForm::default(), Want::UpTo(1), None, allowance)? {
                (found, true) if found.points.is_empty() => break,
                (found, _) => plain.found = found,
            }
        }
        let Some(best) = plain.found.points.first() else { continue };
        let to_beat = objective.value_at(best);
        let mut no_worse = region.clone();
        no_worse.require(objective.clone(), None, Some(&to_beat));
        let (found, complete) =
            search_reshaped(&no_worse, objective, Want::Best, Some(to_beat), allowance)?;
        if !found.points.is_empty() {
            plain.found = found;
        }
        if complete {
            break;
        }
        plain.only_below(objective.value_at(&plain.found.points[0]));
    }
    Ok(())
}

/// A fresh search of the region made bounded and round, and whether it was completed.
/// With enough allowance it always is. The objective must be bounded both ways in the region.
fn search_reshaped(
    region: &Region,
    objective: &LinearForm,
    want: Want,
    to_beat: Option<Num>,
    allowance: u64,
) -> Result<(Found, bool), Halt> {
    let confined = confine(region)?;
    let (round, forms) = reshape(&confined.region)?;
    let Relaxed::Best(root) = relax(&round, &objective.composed(&forms))? else {
        return Ok((Found::default(), true));
    };
    let mut search = Search::new(&round, root, want);
    if let Some(cost) = to_beat {
        search.only_below(cost);
    }
    let complete = search.run(allowance)?;
    for point in &mut search.found.points {
        poll()?;
        *point = confined.release(region, values_at(&forms, point));
    }
    Ok((search.found, complete))
}
