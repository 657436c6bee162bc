//! The values that hold other values.

mod bytes;
mod copies;
pub mod grid;
pub mod heap;
mod indexed;
pub mod items;
pub mod list;
pub mod range;
pub mod record;
pub mod sequence;
pub mod sets;
pub mod table;
