//! Bounds on a difference that the bounds of its two sides do not show: after `a < b < c`,
//! `c - a` is at least 2.

use super::Presolved;
use crate::engine::linear::{Constraint, LinearForm, Relation, Unknown};
use crate::engine::number::Num;

/// The time taken is the cube of how many unknowns there are.
const MOST_UNKNOWNS: usize = 100;

/// For `a - b + constant`: `a`, `b` and the constant, if it is modest.
fn as_difference(form: &LinearForm) -> Option<(usize, usize, i64)> {
    let constant = i32::try_from(form.constant.to_i64()?).ok()?.into();
    match form.terms[..] {
        [(a, Num::Small(1)), (b, Num::Small(-1))] | [(b, Num::Small(-1)), (a, Num::Small(1))] => {
            Some((a, b, constant))
        }
        _ => None,
    }
}

impl Presolved {
    pub(super) fn narrow_differences(&mut self, sums: &[Constraint]) {
        let named = self.model.maxima.iter().filter_map(|(name, forms)| match &forms[..] {
            [only] => Some((*name, as_difference(only)?)),
            _ => None,
        });
        let named: Vec<_> = named.collect();
        let mut sides: Vec<usize> = named.iter().flat_map(|(_, (a, b, _))| [*a, *b]).collect();
        sides.sort_unstable();
        sides.dedup();
        if sides.is_empty() || sides.len() > MOST_UNKNOWNS {
            return;
        }
        let (count, place) = (sides.len(), |unknown| sides.binary_search(&unknown).ok());
        // The most that one side can exceed another by.
        let mut most = vec![vec![None::<i64>; count]; count];
        let lower = |bound: &mut Option<i64>, to: i64| {
            *bound = Some(bound.map_or(to, |old| old.min(to)));
        };
        for sum in sums.iter().filter(|sum| sum.relation == Relation::AtMost) {
            if let Some((a, b, constant)) = as_difference(&sum.form)
                && let (Some(a), Some(b)) = (place(a), place(b))
            {
                lower(&mut most[a][b], -constant);
            }
        }
        for via in 0..count {
            let onward = most[via].clone();
            for row in &mut most {
                let Some(first) = row[via] else { continue };
                for (bound, second) in row.iter_mut().zip(&onward) {
                    second.iter().for_each(|second| lower(bound, first.saturating_add(*second)));
                }
            }
        }
        for (name, (a, b, constant)) in named {
            let (Some(a), Some(b)) = (place(a), place(b)) else { continue };
            let least = most[b][a].map(|most| &Num::Small(constant) - &Num::Small(most));
            let greatest = most[a][b].map(|most| &Num::Small(constant) + &Num::Small(most));
            self.narrow_to(name, Unknown { whole: true, least, greatest });
        }
    }
}
