//! Narrows the domains of whole unknowns by looking at one constraint at a time.
//!
//! In a logic puzzle this settles most unknowns before any matrix is built.

use super::arithmetic::{ceil_quotient, floor_quotient};
use super::problem::{LinearForm, Problem, Relation, Unknown};
use super::region::Region;
use crate::engine::number::Num;
use crate::runtime::limits::{Halt, poll};

/// Domains that still hold every solution, or `None` if there is plainly none.
pub fn tightened(problem: &Problem) -> Result<Option<Vec<Unknown>>, Halt> {
    let mut unknowns = problem.unknowns.clone();
    let count_settled = |unknowns: &[Unknown]| unknowns.iter().filter_map(Unknown::only).count();
    // Bounds can creep for ever, so only a newly settled unknown earns another pass.
    loop {
        let settled = count_settled(&unknowns);
        for constraint in &problem.constraints {
            poll()?;
            let form = &constraint.form;
            let possible = narrow_by(form, true, &constraint.ceiling(), &mut unknowns, |_, _| ())
                && (constraint.relation != Relation::Equal
                    || narrow_by(form, false, &Num::ZERO, &mut unknowns, |_, _| ()));
            if !possible {
                return Ok(None);
            }
        }
        if unknowns.iter().any(Unknown::is_empty) {
            return Ok(None);
        }
        if count_settled(&unknowns) == settled {
            return Ok(Some(unknowns));
        }
    }
}

/// A region's sums, ready to pass on what the search decides about a parameter.
pub struct Propagation<'a> {
    sums: &'a [LinearForm],
    /// For each parameter, the sums that it is part of.
    uses: Vec<Vec<usize>>,
}

impl<'a> Propagation<'a> {
    pub fn new(region: &'a Region) -> Propagation<'a> {
        let mut uses = vec![Vec::new(); region.parameters().len()];
        for (index, sum) in region.sums.iter().enumerate() {
            for (parameter, _) in &sum.terms {
                uses[*parameter].push(index);
            }
        }
        Propagation { sums: &region.sums, uses }
    }

    /// Narrows the `ranges` of the variables after that of `parameter` was narrowed.
    /// Gives whether they may still hold a solution.
    pub fn follow(&self, parameter: usize, ranges: &mut [Unknown]) -> Result<bool, Halt> {
        let (parameters, sum_ranges) = ranges.split_at_mut(self.uses.len());
        let mut changed = vec![parameter];
        while !changed.is_empty() {
            let mut touched: Vec<usize> =
                changed.drain(..).flat_map(|i| &self.uses[i]).copied().collect();
            touched.sort_unstable();
            touched.dedup();
            for (index, up) in touched.into_iter().flat_map(|index| [(index, true), (index, false)])
            {
                poll()?;
                if let Some(limit) = sum_ranges[index].end(up)
                    && !narrow_by(&self.sums[index], up, limit, parameters, |i, range| {
                        changed.extend(range.only().map(|_| i));
                    })
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// Uses `form <= limit`, or `form >= limit` if not `at_most`. Gives whether it can hold.
/// `narrowed` hears of each unknown that is narrowed, with its new range.
pub fn narrow_by(
    form: &LinearForm,
    at_most: bool,
    limit: &Num,
    unknowns: &mut [Unknown],
    mut narrowed: impl FnMut(usize, &Unknown),
) -> bool {
    // The room that is left when each unknown is at the end that helps most.
    let mut room = limit - &form.constant;
    let mut endless = None;
    for (i, a) in &form.terms {
        match unknowns[*i].end(a.is_negative() == at_most) {
            Some(end) => room = &room - &(a * end),
            None if endless.is_none() => endless = Some(*i),
            None => return true,
        }
    }
    if endless.is_none() && room.signum() == if at_most { -1 } else { 1 } {
        return false;
    }
    for (i, a) in &form.terms {
        let unknown = &mut unknowns[*i];
        let fits = || unknown.width().is_some_and(|width| (a * &width).abs() <= room.abs());
        if unknown.whole && endless.is_none_or(|only| only == *i) && !fits() {
            let up = a.is_negative() != at_most;
            let reach = if up { floor_quotient(&room, a) } else { ceil_quotient(&room, a) };
            let bound = unknown.end(!up).unwrap_or(&Num::ZERO) + &reach;
            if unknown.narrow(up, bound) {
                narrowed(*i, unknown);
            }
        }
    }
    true
}
