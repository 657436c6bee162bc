//! Finding a few constraints that cannot hold together, among many that cannot.

use std::ops::Range;

use super::{Claim, Failure, Model, Result, solve};
use crate::engine::linear::{Constraint, Goal, Outcome, Standing};

/// Some of a model's linear constraints and rules, which stand or fall together.
#[derive(Clone, Debug)]
pub struct ConstraintGroup {
    pub constraints: Range<usize>,
    pub rules: Range<usize>,
}

impl ConstraintGroup {
    pub(super) fn parts_of<'a>(&self, model: &'a Model) -> (&'a [Constraint], &'a [Claim]) {
        (&model.linear.constraints[self.constraints.clone()], &model.rules[self.rules.clone()])
    }
}

impl Model {
    /// What is in none of the groups, with no objective.
    pub(super) fn without(&self, groups: &[ConstraintGroup]) -> Model {
        let mut rest = self.clone();
        rest.linear.goal = Goal::Any;
        for group in groups.iter().rev() {
            rest.linear.constraints.drain(group.constraints.clone());
            rest.rules.drain(group.rules.clone());
        }
        rest
    }
}

/// Which of the groups of a model with no solution clash, with none to spare. Whatever is in no
/// group always holds.
pub fn clash(model: &Model, groups: &[ConstraintGroup]) -> Result<Vec<usize>> {
    let background = model.without(groups);
    least_clash(groups.len(), &mut |chosen| {
        let mut part = background.clone();
        for (constraints, rules) in chosen.iter().map(|group| groups[*group].parts_of(model)) {
            part.linear.constraints.extend_from_slice(constraints);
            part.rules.extend_from_slice(rules);
        }
        match solve(&part, &mut Standing::default()) {
            // The groups that give the bounds are a part of the reason.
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
