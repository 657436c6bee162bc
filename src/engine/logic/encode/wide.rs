//! Chooses how each unknown is represented, and which are left to the linear engine.

use rustc_hash::FxHashMap;

use super::numbers::Number;
use crate::engine::linear::LinearForm;
use crate::engine::logic::model::{Claim, Node};
use crate::engine::logic::presolve::{Presolved, machine_bounds};
use crate::engine::logic::sat::MOST_RUNGS;
use crate::engine::number::Num;

/// A domain with more values than this is not listed for its own sake.
const MOST_LISTED: i64 = 100;

/// The same for the sum over a region, of whose many possible values few come up.
const MOST_LISTED_SUMS: i64 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Widen {
    /// Only the unknowns that the propagators cannot take.
    Sparingly,
    /// Also those whose bounds could creep.
    Freely,
}

pub fn numbers(presolved: &mut Presolved, widen: Widen) -> Vec<Number> {
    let copies = take_copies(presolved);
    let model = &presolved.model;
    let mut most_listed = vec![MOST_LISTED; model.linear.unknowns.len()];
    // Whether a propagator needs it.
    let mut is_held = vec![false; most_listed.len()];
    for product in &presolved.products {
        product.operands.iter().chain([&product.result]).for_each(|at| is_held[*at] = true);
    }
    for sum in model.regions.iter().flat_map(|regions| regions.unknowns()) {
        let sum = *copies.get(&sum).unwrap_or(&sum);
        (is_held[sum], most_listed[sum]) = (true, MOST_LISTED_SUMS);
    }
    model.stairs.iter().for_each(|(unknown, _)| most_listed[*unknown] = i64::MAX);
    let numbers = model.linear.unknowns.iter().zip(&mut presolved.values).enumerate();
    let numbers = numbers.map(|(at, (range, values))| match machine_bounds(range) {
        None => Number::Wide,
        Some(_) if let Some(original) = copies.get(&at) => Number::Copy(*original),
        Some(_) if let Some(values) = values.take() => Number::listed(values),
        Some((least, greatest)) if greatest - least < most_listed[at] => {
            Number::listed((least..=greatest).collect())
        }
        Some((least, greatest)) => match !is_held[at] && greatest - least > MOST_RUNGS as i64 {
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
        spread(presolved, &mut numbers, &is_held);
    }
    numbers
}

/// The sums over regions of which nothing is said but that they equal a shown unknown, each with
/// that unknown. Those equations are taken from the roots.
fn take_copies(presolved: &mut Presolved) -> FxHashMap<usize, usize> {
    let (model, mut copies) = (&presolved.model, FxHashMap::default());
    if model.regions.is_empty() {
        return copies;
    }
    let as_copy = |root: &Claim| match model.node(*root).filter(|_| root.is_positive())? {
        Node::Equal(LinearForm { terms, constant: Num::Small(0) }) => match terms[..] {
            [(shown, Num::Small(1)), (sum, Num::Small(-1))]
                if shown < model.shown && model.linear.unknowns[shown].whole =>
            {
                Some((sum, shown))
            }
            _ => None,
        },
        _ => None,
    };
    let is_sum = |unknown| model.regions.iter().any(|it| it.unknowns().contains(&unknown));
    let (equations, mut others): (Vec<Claim>, Vec<Claim>) =
        presolved.roots.iter().partition(|root| as_copy(root).is_some_and(|copy| is_sum(copy.0)));
    let edges = model.regions.iter().flat_map(|regions| &regions.edges).map(|edge| edge.2);
    let steps = model.stairs.iter().flat_map(|(_, steps)| steps.iter().copied());
    let is_read =
        model.find_read(&others.iter().copied().chain(edges).chain(steps).collect::<Vec<_>>());
    let mut uses: Vec<usize> = is_read.into_iter().map(usize::from).collect();
    let labels = model.regions.iter().flat_map(|regions| regions.labels.iter().copied());
    let sums = equations.iter().filter_map(as_copy).map(|copy| copy.0);
    sums.chain(labels).for_each(|unknown| uses[unknown] += 1);
    for root in equations {
        match as_copy(&root).filter(|(sum, _)| uses[*sum] == 1) {
            Some((sum, shown)) => drop(copies.insert(sum, shown)),
            None => others.push(root),
        }
    }
    presolved.roots = others;
    copies
}

/// A lazy unknown in a sum with a wide one becomes wide, or it would be tried value by value.
fn spread(presolved: &Presolved, numbers: &mut [Number], is_held: &[bool]) {
    let mut sums_with: Vec<Vec<&LinearForm>> = vec![Vec::new(); numbers.len()];
    for node in &presolved.model.nodes {
        if let Node::AtMost(form) | Node::Equal(form) = &**node {
            form.terms.iter().for_each(|term| sums_with[term.0].push(form));
        }
    }
    let mut pending: Vec<usize> = (0..numbers.len()).filter(|at| numbers[*at].is_wide()).collect();
    while let Some(wide) = pending.pop() {
        for &(other, _) in sums_with[wide].iter().flat_map(|form| &form.terms) {
            if matches!(numbers[other], Number::Lazy { .. }) && !is_held[other] {
                numbers[other] = Number::Wide;
                pending.push(other);
            }
        }
    }
}
