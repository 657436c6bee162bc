//! Solves the equations once and for all, by elimination without fractions.

use std::cmp::Reverse;

use super::arithmetic::quotient;
use super::hermite::Lattice;
use super::problem::{LinearForm, Unknown};
use super::row::Row;
use crate::engine::number::Num;
use crate::runtime::limits::{Halt, afford, poll};

/// Every solution of some equations, in terms of parameters that may be chosen freely.
///
/// A parameter is whole if its free unknown is, and every such choice keeps whole unknowns whole.
pub struct Space {
    /// Each unknown as a form in the parameters.
    pub forms: Vec<LinearForm>,
    /// For each parameter, an unknown that it moves and that no earlier parameter does.
    pub free: Vec<usize>,
}

/// A row `a · x + c = 0` and the unknown that it is solved for.
struct Pivot {
    row: Row,
    unknown: usize,
}

/// The solutions of `form = 0` for each of `equations`, or `None` if there is none.
/// Bounds are ignored, except that an unknown with one value has that value.
pub fn solve_equations<'a>(
    unknowns: &[Unknown],
    equations: impl Iterator<Item = &'a LinearForm>,
) -> Result<Option<Space>, Halt> {
    let mut rows = Vec::new();
    for form in equations {
        poll()?;
        afford::<Num>(unknowns.len())?;
        rows.push(whole_row(form, unknowns));
    }
    let Some(pivots) = eliminate(rows, unknowns)? else { return Ok(None) };

    let mut is_free: Vec<bool> = unknowns.iter().map(|unknown| unknown.only().is_none()).collect();
    for pivot in &pivots {
        is_free[pivot.unknown] = false;
    }
    let free: Vec<usize> = (0..unknowns.len()).filter(|i| is_free[*i]).collect();

    // Each pivot's unknown is a form in the free unknowns, over a divisor.
    let mut lattice = Lattice::everything(free.len());
    let mut fractions = Vec::with_capacity(pivots.len());
    for Pivot { row, unknown } in &pivots {
        poll()?;
        let terms = free.iter().map(|i| row.get(*i)).enumerate().filter(|(_, a)| !a.is_zero());
        let dividend = LinearForm { terms: terms.collect(), constant: row.last() };
        let divisor = -&row.get(*unknown);
        if unknowns[*unknown].whole && !lattice.keep_multiples(&dividend, &divisor.abs())? {
            return Ok(None);
        }
        fractions.push((*unknown, dividend, divisor));
    }

    let coordinates = lattice.coordinates();
    let mut forms: Vec<LinearForm> = (unknowns.iter())
        .map(|unknown| LinearForm::of_constant(unknown.only().cloned().unwrap_or_default()))
        .collect();
    for (unknown, dividend, divisor) in fractions {
        poll()?;
        forms[unknown] = dividend.composed(&coordinates);
        forms[unknown].change_each(|a| a / &divisor);
    }
    for (unknown, form) in free.iter().zip(coordinates) {
        forms[*unknown] = form;
    }
    Ok(Some(Space { forms, free }))
}

/// The form's coefficients and constant, without fractions and without settled unknowns.
fn whole_row(form: &LinearForm, unknowns: &[Unknown]) -> Row {
    let scale = form.denominator();
    let mut entries = vec![Num::ZERO; unknowns.len() + 1];
    let mut constant = &form.constant * &scale;
    for (i, a) in &form.terms {
        match unknowns[*i].only() {
            Some(value) => constant = &constant + &(&(a * &scale) * value),
            None => entries[*i] = a * &scale,
        }
    }
    entries[unknowns.len()] = constant;
    Row::new(&entries)
}

/// Gauss-Jordan elimination; `None` if the rows contradict each other.
fn eliminate(mut rows: Vec<Row>, unknowns: &[Unknown]) -> Result<Option<Vec<Pivot>>, Halt> {
    // The narrowest unknowns are the best to keep free, since the search tries their values.
    let widths: Vec<i64> =
        unknowns.iter().map(|u| u.width().map_or(i64::MAX, |width| width.saturated())).collect();
    let mut pivots: Vec<Pivot> = Vec::with_capacity(rows.len());
    // Solves each row that it can for an unknown that suits, given the unknown's index, its
    // coefficient, and whether none in the row is wider.
    let mut pivot_on = |rows: &mut Vec<Row>, suits: &dyn Fn(usize, &Num, bool) -> bool| {
        for index in (0..rows.len()).rev() {
            poll()?;
            let widest = rows[index].terms().map(|(i, _)| widths[i]).max();
            let choices =
                rows[index].terms().filter(|(i, a)| suits(*i, a, Some(widths[*i]) == widest));
            if let Some((unknown, _)) = choices.min_by_key(|(i, a)| (a.bits(), Reverse(widths[*i])))
            {
                let pivot = Pivot { row: rows.swap_remove(index), unknown };
                pivot.remove_from(&mut *rows)?;
                pivots.push(pivot);
            }
        }
        Ok(())
    };

    // Rational unknowns go first, so that whole ones depend on whole ones only.
    if unknowns.iter().any(|unknown| !unknown.whole) {
        pivot_on(&mut rows, &|i, _, _| !unknowns[i].whole)?;
    }
    // Next, one that only takes up the slack of its equation, as `k` does in `sum == 1 + 2 * k`.
    // Such equations become remainders, which the Hermite form solves together.
    let mut uses = vec![0_usize; unknowns.len()];
    for (i, _) in rows.iter().flat_map(Row::terms) {
        uses[i] += 1;
    }
    pivot_on(&mut rows, &|i, a, is_widest| uses[i] == 1 && a.bits() > 1 && is_widest)?;
    // A coefficient of 1 leaves no remainder to think about.
    pivot_on(&mut rows, &|_, a, _| matches!(a, Num::Small(1 | -1)))?;
    pivot_on(&mut rows, &|_, _, _| true)?;

    if rows.iter().any(|row| !row.last().is_zero()) {
        return Ok(None);
    }
    for index in (1..pivots.len()).rev() {
        let (earlier, rest) = pivots.split_at_mut(index);
        rest[0].remove_from(earlier.iter_mut().map(|pivot| &mut pivot.row))?;
    }
    Ok(Some(pivots))
}

impl Pivot {
    fn remove_from<'a>(&self, rows: impl IntoIterator<Item = &'a mut Row>) -> Result<(), Halt> {
        let a = self.row.get(self.unknown);
        for row in rows {
            let b = row.get(self.unknown);
            if !b.is_zero() {
                poll()?;
                let common = a.gcd(&b);
                row.combine(&quotient(&a, &common), &self.row, &-&quotient(&b, &common));
            }
        }
        Ok(())
    }
}
