//! Every solution, each once, or as many as are wanted.

use rustc_hash::FxHashSet;

use super::{Point, REACHES, Search, near_zero, searching};
use crate::engine::linear::{self, Goal, Outcome};
use crate::engine::logic::encode::Number;
use crate::engine::logic::{Model, Result};
use crate::engine::number::Num;
use crate::runtime::limits::{afford, poll};

/// Fewer solutions than this are sought one by one, even where whole pieces could be listed.
const FEW: usize = 1000;

/// Takes a solution, and says whether it wants more.
type Visit<'a> = &'a mut dyn FnMut(Point) -> bool;

/// A way to visit the solutions. It gives false if it cannot, as they are endless.
type Each = fn(&mut Search, Visit) -> Result<bool>;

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
    let listing = |model: &Model, if_wide: Each| {
        let found = searching(model, |search| {
            if limit.is_none()
                && let Some(total) = search.each_cover(add)?
            {
                return Ok(Some((total, false)));
            }
            let has_wide = search.encoder.numbers[..model.shown].iter().any(Number::is_wide);
            let (mut total, mut count) = (T::default(), 0);
            let is_finite =
                if has_wide { if_wide } else { each_by_branches }(search, &mut |mut point| {
                    point.truncate(model.shown);
                    add(&mut total, point);
                    count += 1;
                    Some(count) != limit
                })?;
            Ok(is_finite.then_some((total, Some(count) == limit)))
        });
        found.map(|found| found.unwrap_or_else(|| Some((T::default(), false))))
    };
    let Some(limit) = limit else { return Ok(listing(model, each_by_pieces)?.map(|it| it.0)) };
    let up_to_limit = |model: &Model| match limit {
        FEW.. if let Some(found) = listing(model, each_by_pieces)? => Ok(Some(found)),
        _ => listing(model, each_in_turn),
    };
    if super::may_look_near_zero(model)? {
        for reach in REACHES {
            if let Some((total, true)) = up_to_limit(&near_zero(model, reach))? {
                return Ok(Some(total));
            }
        }
    }
    Ok(up_to_limit(model)?.map(|found| found.0))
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

/// Assumes enough of each solution to single it out, and then turns those assumptions round
/// from the last to the first. So nothing is stored for a solution.
fn each_by_branches(search: &mut Search, visit: Visit) -> Result<bool> {
    let (mut path, mut is_turned) = (Vec::new(), Vec::new());
    loop {
        if let Some(local) = search.run(&path)? {
            if !visit(search.point_with(&local)?) {
                return Ok(true);
            }
            let pins = search.pins();
            path.extend(search.encoder.solver.narrow_to(pins)?);
        } else {
            path.truncate(search.encoder.solver.refuted_depth());
        }
        is_turned.resize(path.len(), false);
        let Some(last) = is_turned.iter().rposition(|is_turned| !is_turned) else {
            return Ok(true);
        };
        (path[last], is_turned[last]) = (!path[last], true);
        path.truncate(last + 1);
        is_turned.truncate(last + 1);
    }
}

/// Rules out one solution after another, which works even where they are endless.
fn each_in_turn(search: &mut Search, visit: Visit) -> Result<bool> {
    while let Some(point) = search.find(&[])? {
        search.rule_out(&point);
        if !visit(point) {
            break;
        }
    }
    Ok(true)
}

/// The linear engine lists each piece. Pieces overlap, so the solutions are remembered.
fn each_by_pieces(search: &mut Search, visit: Visit) -> Result<bool> {
    let (shown, mut seen) = (search.stated.shown, FxHashSet::default());
    while search.run(&[])?.is_some() {
        let (pins, piece) = (search.pins(), search.piece());
        let Outcome::All(locals) = piece.solve(&Goal::All)? else { return Ok(false) };
        afford::<Num>(locals.len().saturating_mul(2 * shown))?;
        for local in locals {
            poll()?;
            let point = search.point_with(&local)?[..shown].to_vec();
            if seen.insert(point.clone()) && !visit(point) {
                return Ok(true);
            }
        }
        let others: Vec<_> = piece.lits().chain(pins).map(|lit| !lit).collect();
        search.encoder.solver.add_clause(others);
    }
    Ok(true)
}
