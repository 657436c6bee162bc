//! What every library function is made with: its declaration, its arguments and shared helpers.

pub mod args;
pub mod builtin;
pub mod cached;
pub mod forms;
pub mod gather;
pub mod item_test;
pub mod sequences;
pub mod signature;
