//! Every solution, each once, or as many as are wanted.

use rustc_hash::FxHashSet;

use super::{Point, REACHES, Search, near_zero, searching};
use crate::engine::linear::{self, Goal, Outcome};
use crate::engine::logic::encode::Number;
use crate::engine::logic::{Model, Result};
use crate::engine::number::Num;
use crate::runtime::limits::{afford, poll};

/// Up to `limit` solutions, which is not 0.
pub fn all(model: &Model, limit: Option<usize>) -> Result<Outcome> {
    let Some(mut points) = gather(model, limit, Vec::push)? else { return Ok(Outcome::Endless) };
    linear::sort(&mut points)?;
    Ok(Outcome::All(points))
}

/// How many solutions there are, up to `limit`. `None` if they are endless.
pub fn count(model: &Model, limit: Option<&Num>) -> Result<Option<Num>> {
    let capped = |count: Num| limit.map_or(count.clone(), |limit| count.min(limit.clone()));
    if model.is_linear()
        && let Some(count) = linear::count_along_line(&model.linear)?
    {
        return Ok(Some(capped(count)));
    }
    let (is_read, mut model, mut factor) = (model.find_read(&model.rules), model.clone(), Num::ONE);
    model.linear.goal = Goal::All;
    for unknown in (0..model.shown).filter(|unknown| !is_read[*unknown]) {
        poll()?;
        let range = &mut model.linear.unknowns[unknown];
        if let Some(width) = range.width().filter(|width| range.whole && !width.is_negative()) {
            factor = &factor * &(&width + &Num::ONE);
            range.greatest = range.least.clone();
        }
    }
    let wanted = limit.map(|limit| (limit / &factor).ceil().saturated() as usize);
    let count = gather(&model, wanted, |count: &mut i64, _| *count += 1)?;
    Ok(count.map(|count| capped(&Num::Small(count) * &factor)))
}

/// Adds the shown part of each solution to a total. `None` if they are endless and all are wanted.
fn gather<T: Default>(
    model: &Model,
    limit: Option<usize>,
    add: fn(&mut T, Point),
) -> Result<Option<T>> {
    // The total, and whether it has reached the limit.
    let listing = |search: &mut Search| {
        if limit.is_none()
            && let Some(total) = search.each_cover(add)?
        {
            return Ok(Some((total, false)));
        }
        let (mut total, mut count) = (T::default(), 0);
        let visit = &mut |mut point: Point| {
            point.truncate(model.shown);
            add(&mut total, point);
            count += 1;
            Some(count) != limit
        };
        let is_finite = match search.encoder.numbers[..model.shown].iter().any(Number::is_wide) {
            false => search.each_by_branches(visit).map(|()| true)?,
            true if limit.is_some() => search.each_in_turn(visit).map(|()| true)?,
            true => search.each_by_pieces(visit)?,
        };
        Ok(is_finite.then_some((total, Some(count) == limit)))
    };
    if limit.is_some() && super::may_look_near_zero(model)? {
        for reach in REACHES {
            if let Some(Some((total, true))) = searching(&near_zero(model, reach), listing)? {
                return Ok(Some(total));
            }
        }
    }
    Ok(searching(model, listing)?.map_or(Some(T::default()), |found| Some(found?.0)))
}

impl Search<'_> {
    /// The total of all solutions, if the problem is one for plain backtracking.
    fn each_cover<T: Default>(&mut self, add: fn(&mut T, Point)) -> Result<Option<T>> {
        let Some(cover) = self.encoder.cover()? else { return Ok(None) };
        let mut total = T::default();
        let is_done = cover.each(&mut |is_true| {
            let values = self.encoder.numbers.iter().map(|it| it.read_lits(is_true).0.into());
            let mut point = self.checked(values.collect())?;
            point.truncate(self.stated.shown);
            add(&mut total, point);
            Ok(())
        })?;
        Ok(is_done.then_some(total))
    }
}

/// Each is given a function that takes a solution, and says whether it wants more.
impl Search<'_> {
    /// Assumes enough of each solution to single it out, and then turns those assumptions round
    /// from the last to the first. So nothing is stored for a solution.
    fn each_by_branches(&mut self, visit: &mut dyn FnMut(Point) -> bool) -> Result<()> {
        let (mut path, mut is_turned) = (Vec::new(), Vec::new());
        loop {
            if let Some(local) = self.run(&path)? {
                if !visit(self.point_with(&local)?) {
                    return Ok(());
                }
                let pins = self.pins();
                path.extend(self.encoder.solver.narrow_to(pins)?);
            } else {
                path.truncate(self.encoder.solver.refuted_depth());
            }
            is_turned.resize(path.len(), false);
            let Some(last) = is_turned.iter().rposition(|is_turned| !is_turned) else {
                return Ok(());
            };
            (path[last], is_turned[last]) = (!path[last], true);
            path.truncate(last + 1);
            is_turned.truncate(last + 1);
        }
    }

    /// Rules out one solution after another, which works even where they are endless.
    fn each_in_turn(&mut self, visit: &mut dyn FnMut(Point) -> bool) -> Result<()> {
        while let Some(point) = self.find(&[])? {
            self.rule_out(&point);
            if !visit(point) {
                break;
            }
        }
        Ok(())
    }

    /// The linear engine lists each piece. Pieces overlap, so the solutions are remembered. Gives
    /// false if they are endless.
    fn each_by_pieces(&mut self, visit: &mut dyn FnMut(Point) -> bool) -> Result<bool> {
        let (shown, mut seen) = (self.stated.shown, FxHashSet::default());
        while self.run(&[])?.is_some() {
            let (pins, piece) = (self.pins(), self.piece());
            let Outcome::All(locals) = piece.solve(&Goal::All)? else { return Ok(false) };
            afford::<Num>(locals.len().saturating_mul(2 * shown))?;
            for local in locals {
                poll()?;
                let point = self.point_with(&local)?[..shown].to_vec();
                if seen.insert(point.clone()) {
                    visit(point);
                }
            }
            let others: Vec<_> = piece.lits().chain(pins).map(|lit| !lit).collect();
            self.encoder.solver.add_clause(others);
        }
        Ok(true)
    }
}
