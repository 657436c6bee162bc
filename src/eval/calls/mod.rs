//! Calling the script's functions and the library's.

pub mod library;
pub mod memo;
pub mod produced;
pub mod script;
pub mod script_runtime;
