mod random;
mod style;

use super::format;
use crate::diagnostic::Source;

/// `format` itself compares the trees and the comments, and fails if they differ.
#[track_caller]
fn formatted(text: &str) -> String {
    let pass = |text: &str| {
        format(&Source::new("case.puz", text))
            .unwrap_or_else(|error| panic!("{}\n{text}", error.render(false, 100)))
    };
    let once = pass(text);
    assert_eq!(pass(&once), once, "a second pass changes what came of\n{text}");
    once
}
