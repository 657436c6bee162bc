//! The interpreter as the playground's WebAssembly module.
//!
//! The page writes the script and the input where `room_for` says, calls one of the other exports,
//! and gets messages. It makes a new instance for each run, so nothing here outlives one.

mod allocator;
mod boundary;
mod editing;
mod messages;
mod running;

use crate::diagnostic::Diagnostic;

/// The names by which errors point to the page's two editors.
const SCRIPT: &str = "script";
const INPUT: &str = "input";

fn no_files(path: &str) -> Diagnostic {
    Diagnostic::error(format!("cannot open {path}: the playground has no files"))
        .hint("paste what it holds into the script or the input")
}
