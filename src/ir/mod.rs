//! The resolved tree that the stages after `resolve` share, and the one way to walk it.

mod bindings;
#[rustfmt::skip]
mod families;
mod listing;
mod nodes;
mod tables;
mod tree;
mod walk;

pub use bindings::{Binding, Scope};
pub(crate) use families::{access, binder, branch, call, jump, looping, operation};
pub use listing::listing;
pub use tables::*;
pub use tree::*;
