//! Calling the script's functions and the library's.

pub mod caller;
pub mod library;
pub mod memo;
pub mod script;
