//! Why a command ended badly, and with what exit status.

use std::io::{self, ErrorKind};
use std::path::Path;

use crate::cli::files::paths::{reason, shown};
use crate::cli::process::exit::{FAILED, INTERRUPTED, MISUSED};
use crate::cli::process::interrupts;
use crate::cli::terminal::console;
use crate::diagnostic::Diagnostic;

pub type Outcome<T = ()> = Result<T, Failure>;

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
        console::note_failure(self.status);
        if interrupts::was_interrupted() {
            console::erase_echo();
        }
        console::report(&self.diagnostics);
        if interrupts::was_interrupted() { INTERRUPTED } else { self.status }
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

pub fn cannot_open(name: &str, error: &io::Error) -> Failure {
    Failure::usage(Diagnostic::error(format!("cannot open {name}: {}", reason(error))))
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    let is_missing = error.kind() == ErrorKind::NotFound;
    let reason = if is_missing { "there is no such folder".into() } else { reason(error) };
    Failure::usage(Diagnostic::error(format!("cannot write {}: {reason}", shown(path))))
}
