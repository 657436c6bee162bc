//! Narrows the domains of whole unknowns by looking at one constraint at a time.
//!
//! In a logic puzzle this settles most unknowns before any matrix is built.

use super::arithmetic::{ceil_quotient, floor_quotient};
use super::problem::{Form, Problem, Relation, Unknown};
use crate::engine::limits::{Halt, poll};
use crate::engine::number::Num;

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
            let possible = apply(form, true, &constraint.ceiling(), &mut unknowns)
                && (constraint.relation != Relation::Equal
                    || apply(form, false, &Num::ZERO, &mut unknowns));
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

/// Uses `form <= limit`, or `form >= limit` if not `at_most`. Gives whether it can hold.
fn apply(form: &Form, at_most: bool, limit: &Num, unknowns: &mut [Unknown]) -> bool {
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
        if unknown.whole && endless.is_none_or(|only| only == *i) {
            let up = a.is_negative() != at_most;
            let reach = if up { floor_quotient(&room, a) } else { ceil_quotient(&room, a) };
            let bound = unknown.end(!up).unwrap_or(&Num::ZERO) + &reach;
            unknown.narrow(up, bound);
        }
    }
    true
}
