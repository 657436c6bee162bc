//! What is asked of the solver, and what it answers.

use smallvec::SmallVec;

use crate::engine::number::Num;

/// A sum of multiples of unknowns, plus a constant.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct LinearForm {
    /// `(index of an unknown, coefficient)`, by ascending index, with no zero coefficient.
    pub terms: SmallVec<[(usize, Num); 2]>,
    pub constant: Num,
}

/// How a form stands to zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    AtMost,
    /// Only for a form whose unknowns are all whole.
    Below,
}

#[derive(Clone, Debug)]
pub struct Constraint {
    pub form: LinearForm,
    pub relation: Relation,
}

/// The values that one unknown may take. Both bounds are whole and included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unknown {
    pub whole: bool,
    pub least: Option<Num>,
    pub greatest: Option<Num>,
}

#[derive(Clone, Debug, Default)]
pub enum Goal {
    #[default]
    Unique,
    Any,
    All,
    Minimize(LinearForm),
}

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub unknowns: Vec<Unknown>,
    pub constraints: Vec<Constraint>,
    pub goal: Goal,
}

/// A solution holds one value for each unknown.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Proved to have no solution. `Goal::All` gives an empty `Outcome::All` instead.
    Impossible,
    Found(Vec<Num>),
    /// For `Goal::All`: in ascending order.
    All(Vec<Vec<Num>>),
    /// For `Goal::Unique`: two of the solutions.
    Several(Vec<Num>, Vec<Num>),
    /// For `Goal::All`: there is no end to the solutions.
    Endless,
    /// For `Goal::Minimize`: every solution has a better one.
    Unbounded,
    /// What the engine found does not meet the constraints, which would be a bug in it.
    Refuted,
}

/// How far the search for a least cost had come when it was stopped.
#[derive(Default)]
pub struct Standing {
    /// That of the best solution so far.
    pub best: Option<Num>,
    /// No solution costs less.
    pub bound: Option<Num>,
}

impl Standing {
    /// Turns costs by an objective's `direction` into those by the objective.
    pub fn restate(&mut self, objective: &LinearForm) {
        let direction = objective.clone().direction();
        let Some((own, unit)) = objective.terms.first().zip(direction.terms.first()) else {
            return;
        };
        for cost in [&mut self.best, &mut self.bound].into_iter().flatten() {
            *cost = &(&*cost * &(&own.1 / &unit.1)) + &objective.constant;
        }
    }
}
