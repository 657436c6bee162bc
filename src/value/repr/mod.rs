//! How texts, tuples, functions and objects lie in a value, and how references are counted.

pub mod borrowed;
mod cycles;
pub mod function;
pub mod glyphs;
pub mod object;
pub mod refcount;
pub mod text;
pub mod tuple;
