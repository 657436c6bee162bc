//! The error that is on its way out of the closures.

use crate::diagnostic::{Diagnostic, Span};

#[derive(Default)]
pub struct Failure {
    pub error: Option<Box<Diagnostic>>,
    /// Whether it is a limit of the run, rather than a fault of the script.
    pub is_limit: bool,
    /// The variable that was found without a value, if that is the error.
    pub missing: Option<Span>,
}

impl Failure {
    /// Takes the error for a library function to pass on, and keeps what is known about it.
    pub fn take_error(&mut self) -> Diagnostic {
        let stray_jump = || Diagnostic::error("the script left a function it was not in");
        self.error.take().map_or_else(stray_jump, |error| *error)
    }
}
