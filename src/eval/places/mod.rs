//! Reading and changing variables, and the places inside them.

pub mod assign;
pub mod changing_calls;
mod lend;
pub mod path;
pub mod reads;
pub mod release;
