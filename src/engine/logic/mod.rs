//! Exact solving of constraints that are joined by logic, or are not linear.
//!
//! A `model` holds unknowns and claims about them. `presolve` narrows its domains, and `encode`
//! turns it into clauses and propagators for a clause-learning solver (`sat`). What does not fit
//! machine integers is left to the linear engine (`exact`). `search` answers a goal with these.

mod clash;
mod encode;
mod exact;
mod model;
mod presolve;
mod sat;
mod search;

pub use clash::{ConstraintGroup, clash};
pub use model::{Claim, Graph, Model, Operator, Shape};
pub use presolve::MACHINE_LIMIT;
pub use search::{all, count, forced, seeded, solve, steps};

use crate::runtime::limits::Halt;

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Halted(Halt),
    /// An operation that is not linear, by its number, depends on an unknown with no bounds.
    NeedsBounds {
        operation: usize,
        unknown: usize,
    },
    /// Bounds close in by steps too small for their range. Only ever seen inside the engine, which
    /// then starts again with the linear engine in charge of those unknowns.
    Creeping,
    /// What the engine found does not meet the constraints, which would be a bug in it.
    Refuted,
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Failure {
        Failure::Halted(halt)
    }
}

type Result<T> = std::result::Result<T, Failure>;
