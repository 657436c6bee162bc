//! A small declarative language for programming puzzles.

mod diagnostic;
mod engine;
mod picture;
mod syntax;
