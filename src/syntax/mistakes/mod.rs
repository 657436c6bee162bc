//! Says what is wrong at a fault.

use std::borrow::Cow;

use super::grammar::{Fault, Rule};
use crate::diagnostic::{Diagnostic, Span};

/// `read` is the stretch of the source that the fault's positions count from.
pub fn explain(read: &Span, fault: &Fault) -> Diagnostic {
    let width = read.text()[fault.at..].chars().next().map_or(0, char::len_utf8);
    let at = read.part(fault.at..fault.at + width);
    let expected = match fault.kind {
        Rule::too_deep => return too_deep(&at),
        Rule::no_close => match fault.open.last().map(|open| read.text().as_bytes()[open.1]) {
            Some(b'(') => "`)`",
            Some(b'[') => "`]`",
            _ => "`}`",
        },
        Rule::no_arrow => "`=>`",
        Rule::no_block | Rule::no_body => "`{`",
        Rule::no_domain => "`:`",
        Rule::no_end => "the end of the statement",
        Rule::no_equals => "`=`",
        Rule::no_in => "`in`",
        Rule::no_name => "a name",
        Rule::no_parameters => "`(`",
        Rule::no_pattern => "a name or a pattern",
        Rule::no_quote | Rule::no_title => "`\"`",
        _ => "a value",
    };
    Diagnostic::error(format!("expected {expected}")).at(&at)
}

pub fn too_deep(at: &Span) -> Diagnostic {
    Diagnostic::error("this is nested deeper than the limit of 200 levels")
        .at(at)
        .hint("give some of the inner pieces names with `let` or `fn`")
}

pub fn slash_comment(slashes: &Span) -> Diagnostic {
    Diagnostic::error("a comment starts with `#`").at(slashes)
}

/// A piece of the script, short enough to stand inside a sentence.
pub fn quote(code: &str) -> Cow<'_, str> {
    let code = code.trim();
    if code.len() > 60 || code.contains('\n') { Cow::Borrowed("…") } else { Cow::Borrowed(code) }
}
