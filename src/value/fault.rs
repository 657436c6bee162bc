//! An error that does not yet know its place in the script.

use super::Value;
use crate::diagnostic::{Cause, Diagnostic, Span};
use crate::runtime::limits::{self, Halt};

pub type Result<T> = std::result::Result<T, Fault>;

/// What the evaluator should underline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The whole call or operation.
    Whole,
    /// A library function's parameter, or an operand, counted from 0.
    Argument(usize),
    /// Nothing: it came from a script's own code and is complete.
    Placed,
    /// The whole call or operation, though it is a limit of the run that has been reached.
    Limit,
    /// Nothing: this is a `return` or `break` on its way through a library function.
    Jump,
}

#[derive(Clone, Debug)]
pub struct Fault(Box<(Diagnostic, Blame)>);

impl Fault {
    #[cold]
    pub fn new(message: impl Into<String>) -> Fault {
        Fault::of(Diagnostic::error(message), Blame::Whole)
    }

    #[cold]
    pub fn of(diagnostic: Diagnostic, blame: Blame) -> Fault {
        Fault(Box::new((diagnostic, blame)))
    }

    /// `wanted` is a phrase such as "a list of ints".
    #[cold]
    pub fn expected(wanted: &str, found: &Value) -> Fault {
        if !matches!(found, Value::Grid(_) | Value::Dict(_)) && found.holds_unknown() {
            return super::unknown::refused(found);
        }
        Fault::new(format!("expected {wanted}, found {}", found.describe())).about(found)
    }

    /// For what no script can be blamed for.
    #[cold]
    pub fn internal(message: impl Into<String>) -> Fault {
        Fault::new(message).hint("this is a bug in puz; please report it with the script")
    }

    /// For reading a `Value::Released`.
    #[cold]
    pub fn released() -> Fault {
        Fault::internal("internal error: this value was let go of before its last use")
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Fault {
        self.0.0 = self.0.0.hint(hint);
        self
    }

    pub fn detail(mut self, detail: impl Into<String>) -> Fault {
        self.0.0 = self.0.0.detail(detail);
        self
    }

    pub fn because(mut self, cause: Cause) -> Fault {
        self.0.0.cause = cause;
        self
    }

    pub fn cause(&self) -> Cause {
        self.0.0.cause
    }

    /// See `Cause::Undefined`.
    pub fn undefined(self) -> Fault {
        self.because(Cause::Undefined)
    }

    pub fn is_undefined(&self) -> bool {
        self.cause() == Cause::Undefined
    }

    /// Blames one argument, unless the fault already has a closer place.
    pub fn argument(mut self, index: usize) -> Fault {
        if self.0.1 == Blame::Whole {
            self.0.1 = Blame::Argument(index);
        }
        self
    }

    /// Takes the blame off an operand, for a library function that applies an operator itself.
    pub fn whole(mut self) -> Fault {
        if let Blame::Argument(_) = self.0.1 {
            self.0.1 = Blame::Whole;
        }
        self
    }

    /// Points into the input.
    pub fn in_data(mut self, span: &Span, text: impl Into<String>) -> Fault {
        self.0.0 = self.0.0.label(span, text);
        self
    }

    /// Says which value is at fault, and points into the input if it was cut from there.
    pub fn about(mut self, value: &Value) -> Fault {
        if value.is_none() {
            self.0.0.cause = Cause::GivenNone;
        }
        match value.origin() {
            Some(span) => self.in_data(span, "the text comes from here"),
            None => self,
        }
    }

    pub fn blame(&self) -> Blame {
        self.0.1
    }

    pub fn into_diagnostic(self) -> Diagnostic {
        self.0.0
    }
}

impl From<Halt> for Fault {
    #[cold]
    fn from(halt: Halt) -> Fault {
        let mut fault = match halt {
            Halt::Interrupted => Fault::new("interrupted"),
            Halt::OutOfTime => Fault::new("the time limit was reached")
                .hint("a larger --timeout gives the script longer"),
            #[cfg(target_family = "wasm")]
            Halt::OutOfStack => Fault::new("this goes deeper than the browser's stack allows")
                .hint("the limit is the browser's; if the recursion ends, the puz command goes deeper"),
            Halt::OutOfMemory => {
                let megabytes = limits::memory_limit() >> 20;
                let fault =
                    Fault::new(format!("this needs more memory than the limit of {megabytes} MiB"));
                if cfg!(target_family = "wasm") {
                    fault
                } else {
                    fault.hint("--max-memory sets the limit")
                }
            }
        };
        if let Some(cure) = limits::cure_for_alarm() {
            fault = fault.hint(cure);
        }
        fault.0.1 = Blame::Limit;
        fault
    }
}
