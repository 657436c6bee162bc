mod limits;
mod mistakes;
mod mutations;
mod outline;
mod shapes;

use super::{Parsed, parse};
use crate::diagnostic::{Diagnostic, Source};

fn parse_text(text: &str) -> Result<Parsed, Diagnostic> {
    parse(&Source::new("case.puz", text))
}

#[track_caller]
fn parsed(text: &str) -> Parsed {
    parse_text(text).unwrap_or_else(|error| panic!("{}", error.render(false, 100)))
}

#[track_caller]
fn refusal(text: &str) -> Diagnostic {
    parse_text(text).err().unwrap_or_else(|| panic!("this should not parse: {text:.200}"))
}
