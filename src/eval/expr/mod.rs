//! Expressions and control flow.

pub mod conditions;
pub mod control;
pub mod formats;
mod literals;
pub mod operators;
pub mod ranges;
mod shortcuts;
mod spreads;
