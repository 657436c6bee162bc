//! The resolved tree that the stages after `resolve` share, and the one way to walk it.

mod listing;
mod nodes;
mod tables;
mod tree;
mod walk;

pub use listing::listing;
pub use tables::*;
pub use tree::*;
