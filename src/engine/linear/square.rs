//! Cramer's rule in machine integers, for up to three unknowns with as many equations.
//!
//! Scripts solve these by the ten thousand, so the only allocation is the answer.

use super::problem::Problem;
use crate::engine::number::{Num, floor_div};

/// The one point that the first equations allow, whatever the domains and the other constraints
/// say. `None` if the system is not small, square and regular, or if a number overflows.
pub fn only_candidate(problem: &Problem) -> Option<Vec<Num>> {
    match problem.unknowns.len() {
        1 => by_cramer(problem, |[[a]]: &[[i64; 1]; 1]| Some(*a)),
        2 => by_cramer(problem, |&[[a, b], [c, d]]: &[[i64; 2]; 2]| cross(a, b, c, d)),
        3 => by_cramer(problem, |&[[a, b, c], [d, e, f], [g, h, i]]: &[[i64; 3]; 3]| {
            cross(a, b, cross(d, f, g, i)?, cross(e, f, h, i)?)?
                .checked_add(c.checked_mul(cross(d, e, g, h)?)?)
        }),
        _ => None,
    }
}

#[inline]
fn cross(a: i64, b: i64, c: i64, d: i64) -> Option<i64> {
    a.checked_mul(d)?.checked_sub(b.checked_mul(c)?)
}

fn by_cramer<const N: usize>(
    problem: &Problem,
    determinant: impl Fn(&[[i64; N]; N]) -> Option<i64>,
) -> Option<Vec<Num>> {
    let mut columns = [[0; N]; N];
    let mut right = [0; N];
    let mut equations = problem.equations();
    for row in 0..N {
        let form = equations.next()?;
        right[row] = form.constant.to_i64()?.checked_neg()?;
        for (column, a) in &form.terms {
            columns[*column][row] = a.to_i64()?;
        }
    }
    let divisor = determinant(&columns).filter(|d| *d != 0)?;
    let mut point = Vec::with_capacity(N);
    for (column, unknown) in problem.unknowns.iter().enumerate() {
        let mut replaced = columns;
        replaced[column] = right;
        let dividend = determinant(&replaced)?;
        // Rounding saves building a fraction, and a rounded point fails the equations all the same.
        point.push(if unknown.whole {
            Num::Small(floor_div(dividend, divisor)?)
        } else {
            &Num::Small(dividend) / &Num::Small(divisor)
        });
    }
    Some(point)
}
