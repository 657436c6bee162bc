//! Loops, comprehensions and sequences.

pub mod comprehension;
pub mod each;
mod inout;
pub mod sequence;
pub mod statements;
