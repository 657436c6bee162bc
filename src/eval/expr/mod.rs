//! Expressions and control flow.

pub mod conditions;
pub mod control;
pub mod formats;
mod fused;
mod literals;
pub mod operators;
pub mod ranges;
mod spreads;
