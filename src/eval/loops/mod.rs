//! Loops, comprehensions and sequences.

mod comprehension;
pub mod each;
mod generator;
mod inout;
pub mod level;
pub mod output;
pub mod sequence;
pub mod statements;
