//! Why a command ended badly, and with what exit status.

use super::{alarms, console};
use crate::diagnostic::Diagnostic;

pub type Outcome<T = ()> = Result<T, Failure>;

/// An error in a script or its input, a failed example, or a limit reached.
pub const FAILED: i32 = 1;
/// Wrong usage, or a file that cannot be opened.
pub const MISUSED: i32 = 2;
pub const INTERRUPTED: i32 = 130;

pub struct Failure {
    pub status: i32,
    pub diagnostics: Vec<Diagnostic>,
}

impl Failure {
    pub fn usage(diagnostic: Diagnostic) -> Failure {
        Failure { status: MISUSED, diagnostics: vec![diagnostic] }
    }

    /// Ends a command that has already said what was wrong, unless `status` is 0.
    pub fn already_told(status: i32) -> Outcome {
        if status == 0 { Ok(()) } else { Err(Failure { status, diagnostics: Vec::new() }) }
    }

    /// Gives the exit status.
    pub fn report(&self) -> i32 {
        if alarms::was_interrupted() {
            console::erase_echo();
        }
        console::report(&self.diagnostics);
        if alarms::was_interrupted() { INTERRUPTED } else { self.status }
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Failure {
        Failure { status: FAILED, diagnostics }
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        vec![diagnostic].into()
    }
}
