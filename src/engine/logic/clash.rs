//! Finding a few constraints that cannot hold together, among many that cannot.

use std::ops::Range;

use super::{Failure, Model, Result, solve};
use crate::engine::linear::{Goal, Outcome};

/// Some of a model's linear constraints and rules, which stand or fall together.
#[derive(Clone, Debug)]
pub struct Clue {
    pub constraints: Range<usize>,
    pub rules: Range<usize>,
}

/// Which of the clues of a model with no solution clash, with none to spare. Whatever is in no
/// clue always holds.
pub fn clash(model: &Model, clues: &[Clue]) -> Result<Vec<usize>> {
    let mut background = model.clone();
    background.linear.goal = Goal::Any;
    for clue in clues.iter().rev() {
        background.linear.constraints.drain(clue.constraints.clone());
        background.rules.drain(clue.rules.clone());
    }
    least_clash(clues.len(), &mut |chosen| {
        let mut part = background.clone();
        for Clue { constraints, rules } in chosen.iter().map(|clue| clues[*clue].clone()) {
            part.linear.constraints.extend_from_slice(&model.linear.constraints[constraints]);
            part.rules.extend_from_slice(&model.rules[rules]);
        }
        match solve(&part) {
            // The clues that give the bounds are a part of the reason.
            Err(Failure::NeedsBounds { .. }) => Ok(false),
            outcome => Ok(outcome? == Outcome::Impossible),
        }
    })
}

/// Of `count` things that clash, some that still do, but not without any one of them.
///
/// Each member is found by halving, as the last of the shortest start that clashes.
pub(super) fn least_clash(
    count: usize,
    clashes: &mut dyn FnMut(&[usize]) -> Result<bool>,
) -> Result<Vec<usize>> {
    let (mut members, mut enough) = (Vec::new(), count);
    while enough > 0 && !clashes(&members)? {
        let mut too_few = 0;
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            let trial: Vec<usize> = (0..middle).chain(members.iter().copied()).collect();
            *if clashes(&trial)? { &mut enough } else { &mut too_few } = middle;
        }
        enough -= 1;
        members.insert(0, enough);
    }
    Ok(members)
}
