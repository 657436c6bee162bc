//! Says what is wrong at a fault: a known habit gets the puz form, anything else what was expected.
//!
//! Habits are recognised only once a script has failed to parse, so none can change what a
//! correct script means.

mod characters;
mod expected;
mod formats;
mod forms;
mod maze;
mod operators;
mod site;
mod words;

use super::grammar::{Fault, Rule};
use crate::diagnostic::{Diagnostic, Span};
use site::Site;

pub use characters::slash_comment;
pub use formats::format_in_hole;
pub use maze::maze_as_script;

type Habit = fn(&Site<'_>) -> Option<Diagnostic>;

/// `read` is the stretch of the source that the fault's positions count from.
pub fn explain(read: &Span, fault: &Fault) -> Diagnostic {
    let site = Site::new(read, fault);
    if matches!(fault.kind, Rule::too_deep | Rule::no_quote) || site.is_within(Rule::lambda_head) {
        return expected::explain(&site);
    }
    [characters::HABITS, words::HABITS, forms::HABITS, formats::HABITS, operators::HABITS]
        .into_iter()
        .flatten()
        .find_map(|habit| habit(&site))
        .unwrap_or_else(|| expected::explain(&site))
}

pub fn too_deep(at: &Span) -> Diagnostic {
    Diagnostic::error("this is nested deeper than the limit of 200 levels")
        .at(at)
        .hint("give some of the inner pieces names with `let` or `fn`")
}

/// A piece of the script, short enough to stand inside a sentence.
pub fn quote(code: &str) -> &str {
    let code = code.trim();
    let is_unfit = code.is_empty() || code.len() > 60 || code.contains('\n');
    if is_unfit { "…" } else { code }
}

fn teach(message: impl Into<String>, at: &Span, form: impl AsRef<str>) -> Diagnostic {
    Diagnostic::error(message).at(at).hint(format!("write `{}`", form.as_ref()))
}
