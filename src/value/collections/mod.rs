//! The values that hold other values.

mod copies;
mod deque;
pub mod grid;
pub mod heap;
mod index;
mod indexed;
pub mod items;
pub mod list;
pub mod narrow;
pub mod range;
pub mod record;
pub mod sequence;
pub mod sets;
pub mod table;
#[cfg(test)]
mod tests;
