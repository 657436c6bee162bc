//! Chooses how each unknown is represented, and which are left to the linear engine.

use rustc_hash::FxHashMap;

use super::numbers::Number;
use crate::engine::linear::LinearForm;
use crate::engine::logic::model::Node;
use crate::engine::logic::presolve::{Presolved, machine_bounds};
use crate::engine::logic::sat::MOST_RUNGS;

/// A domain with more values than this is not listed for its own sake.
const MOST_LISTED: i64 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Widen {
    /// Only the unknowns that the propagators cannot take.
    Sparingly,
    /// Also those whose bounds could creep.
    Freely,
}

pub fn numbers(presolved: &mut Presolved, widen: Widen) -> Vec<Number> {
    let ranges = &presolved.model.linear.unknowns;
    let mut is_factor = vec![false; ranges.len()];
    for product in &presolved.products {
        product.operands.iter().chain([&product.result]).for_each(|at| is_factor[*at] = true);
    }
    let numbers = ranges.iter().zip(&mut presolved.values).zip(&is_factor);
    let numbers = numbers.map(|((range, values), is_factor)| match machine_bounds(range) {
        None => Number::Wide,
        Some(_) if let Some(values) = values.take() => Number::listed(values),
        Some((least, greatest)) if greatest - least < MOST_LISTED => {
            Number::listed((least..=greatest).collect())
        }
        Some((least, greatest)) => match !is_factor && greatest - least > MOST_RUNGS as i64 {
            true if widen == Widen::Freely => Number::Wide,
            may_give_up => Number::Lazy {
                least,
                greatest,
                may_give_up,
                view: None,
                equals: FxHashMap::default(),
            },
        },
    });
    let mut numbers: Vec<Number> = numbers.collect();
    if numbers.iter().any(Number::is_wide) {
        spread(presolved, &mut numbers, &is_factor);
    }
    numbers
}

/// A lazy unknown in a sum with a wide one becomes wide, or it would be tried value by value.
fn spread(presolved: &Presolved, numbers: &mut [Number], is_factor: &[bool]) {
    let mut sums_with: Vec<Vec<&LinearForm>> = vec![Vec::new(); numbers.len()];
    for node in &presolved.model.nodes {
        if let Node::AtMost(form) | Node::Equal(form) = &**node {
            form.terms.iter().for_each(|term| sums_with[term.0].push(form));
        }
    }
    let mut pending: Vec<usize> = (0..numbers.len()).filter(|at| numbers[*at].is_wide()).collect();
    while let Some(wide) = pending.pop() {
        for &(other, _) in sums_with[wide].iter().flat_map(|form| &form.terms) {
            if matches!(numbers[other], Number::Lazy { .. }) && !is_factor[other] {
                numbers[other] = Number::Wide;
                pending.push(other);
            }
        }
    }
}
