//! Python's formats that a template's hole does not take, such as `{x:.2f}` and `{x=}`.

use super::site::{Site, up_to};
use super::{Habit, quote, teach};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::format::Format;
use crate::syntax::grammar::Rule;

pub const HABITS: &[Habit] = &[suffix];

const UNKNOWN: &str = "this is not a format";

fn suffix(site: &Site<'_>) -> Option<Diagnostic> {
    if site.inside() != Rule::hole || site.previous.is_empty() {
        return None;
    }
    let value = quote(site.previous);
    let form = match site.ahead() {
        "=" => format!("{value}={{{value}}}"),
        "!r" | "!s" => format!("{{{value}}}"),
        _ => return None,
    };
    Some(teach(UNKNOWN, &site.span(site.ahead()), form))
}

/// `format` is what follows the colon.
pub fn format_in_hole(format: &Span, value: &str) -> Diagnostic {
    // The parser stops at the first `}`, which in `{n:0{width}b}` is too early.
    let whole = up_to(&format.source.text[format.range().start..], &["\""]);
    let format = &format.part(0..whole.len().max(format.text().len()));
    let form = match respelt(format.text()) {
        Some(known) => Some(format!("{value}:{known}")),
        None => padded_by_hand(value, format.text()),
    };
    match form {
        Some(form) => teach(UNKNOWN, format, format!("{{{form}}}")),
        None => Diagnostic::error(UNKNOWN).at(format).hint(
            "a format is a width (`04`, `>6`, `<6`), a base (`x`, `X`, `b`, `o`) or decimals \
             (`.3`), or a width and then one of the others",
        ),
    }
}

/// The format without Python's letter for the kind, and with the side that Python would pad.
fn respelt(format: &str) -> Option<String> {
    let bare = format.strip_suffix(['d', 'f', 's']).unwrap_or(format);
    let side = if format.ends_with('s') { "<" } else { ">" };
    [bare.to_owned(), format!("{side}{bare}")].into_iter().find(|it| Format::parse(it).is_some())
}

/// The expression for a format with a fill of its own, or a width that is worked out.
fn padded_by_hand(value: &str, format: &str) -> Option<String> {
    let (fill, is_left, rest) = match format.split_once(['<', '>']) {
        Some((fill, rest)) => (fill, format.contains('<'), rest),
        None => ("", format.ends_with('s'), format),
    };
    let fill = if fill.is_empty() && rest.starts_with('0') { "0" } else { fill };
    let rest = rest.trim_start_matches('0');
    let (width, notation) = match rest.strip_prefix('{') {
        Some(inner) => inner.split_once('}')?,
        None => rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())),
    };
    let text = match notation {
        "" | "d" | "s" => format!("str({value})"),
        _ => format!("f\"{{{value}:{}}}\"", respelt(notation)?),
    };
    Some(match fill {
        _ if width.is_empty() || fill.chars().count() > 1 => return None,
        "" if is_left => format!(r#"{text} + " " * ({width} - {text}.len())"#),
        _ if is_left => format!("{text} + {fill:?} * ({width} - {text}.len())"),
        "" => format!("{text}.pad_left({width})"),
        _ => format!("{text}.pad_left({width}, {fill:?})"),
    })
}
