//! A small declarative language for programming puzzles.

#![cfg_attr(test, allow(clippy::disallowed_methods, clippy::disallowed_types))]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

// The code that pest derives names it.
extern crate alloc;

mod analyse;
mod api;
mod diagnostic;
mod engine;
mod eval;
#[cfg(fuzzing)]
pub mod fuzzing;
mod ir;
mod library;
mod lint;
mod lower;
mod optimise;
mod picture;
mod resolve;
mod runtime;
mod session;
mod solve;
mod syntax;
#[cfg(test)]
mod tests;
mod tooling;
mod value;
#[cfg(target_family = "wasm")]
mod web;

pub use api::{Error, Output, check, run};
