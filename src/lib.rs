//! A small declarative language for programming puzzles.

mod diagnostic;
mod engine;
mod library;
mod picture;
mod syntax;
mod value;
