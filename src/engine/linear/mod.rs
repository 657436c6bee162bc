//! Exact linear solving over whole and rational unknowns.

mod problem;

pub use problem::{Constraint, Form, Goal, Outcome, Problem, Relation, Unknown};
