//! Sources, spans, and the one shape that every error and warning has.

mod decode;
mod excerpt;
mod plural;
mod printable;
mod render;
mod source;
#[cfg(test)]
mod tests;
mod trace;

pub use decode::{
    FileKind, MAX_SCRIPT_BYTES, decode_input, decode_script, encode_like, line_end, normalize,
};
pub use plural::plural;
pub use printable::printable;
pub use source::{Source, SourceCopy, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// A place to underline, and the few words to put under it.
#[derive(Clone, Debug)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// One of the calls that led to an error.
#[derive(Clone, Debug)]
pub struct Caller {
    pub function: String,
    pub called_at: Span,
    /// Its parameters, as `n = 4, xs = [1, 2]`.
    pub arguments: String,
    /// The same of the loops that were under way in it.
    pub loops: String,
}

impl Caller {
    pub fn new(function: impl Into<String>, called_at: Span) -> Caller {
        Caller {
            function: function.into(),
            called_at,
            arguments: String::new(),
            loops: String::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// The first is the cause. They may lie in different sources.
    pub labels: Vec<Label>,
    /// Lines shown as they are, never wrapped: a picture, or the values involved.
    pub detail: Option<String>,
    /// The cure.
    pub hint: Option<String>,
    /// Innermost first.
    pub trace: Vec<Caller>,
    /// The names of the loops around the outermost call, with their values.
    pub loops: String,
    pub cause: Cause,
}

/// What `solve` needs to know of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A division by zero, or an unknown index or key that may be bad. Under an unknown condition
    /// that is no error, but rules the condition out.
    Undefined,
    /// Something needed a value and was given `none`, as by a `solve` with no solution.
    GivenNone,
    /// Something needed a value and was given an unknown.
    NotKnownYet,
    Other,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            labels: Vec::new(),
            detail: None,
            hint: None,
            trace: Vec::new(),
            loops: String::new(),
            cause: Cause::Other,
        }
    }

    pub fn warning(message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(message) }
    }

    pub fn at(self, span: &Span) -> Diagnostic {
        self.label(span, "")
    }

    pub fn label(mut self, span: &Span, text: impl Into<String>) -> Diagnostic {
        self.labels.push(Label { span: span.clone(), text: text.into() });
        self
    }

    pub fn detail(mut self, detail: impl Into<String>) -> Diagnostic {
        self.detail = Some(detail.into());
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Diagnostic {
        self.hint = Some(hint.into());
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
