//! Python's formats in a template's hole, such as `{n:08b}` and `{x=}`.

use super::site::{Site, up_to};
use super::{Habit, quote, teach};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::grammar::Rule;

pub const HABITS: &[Habit] = &[suffix];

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
    Some(teach("a hole takes no format", &site.span(site.ahead()), form))
}

/// `format` is what follows the colon.
pub fn format_in_hole(format: &Span, value: &str) -> Diagnostic {
    // The parser stops at the first `}`, which in `{n:0{width}b}` is too early.
    let whole = up_to(&format.source.text[format.range().start..], &["\""]);
    let format = &format.part(0..whole.len().max(format.text().len()));
    let hint = match shaped(value, format.text()) {
        Some(form) => format!("write `{{{form}}}`"),
        None if format.text().contains('.') && format.text().ends_with('f') => format!(
            "a number prints exactly, as an int or a fraction: `round({} * 100)` gives its hundredths",
            as_operand(value)
        ),
        None => format!("write `{{{value}}}`; any expression may stand in the hole to shape it"),
    };
    Diagnostic::error("a hole takes no format").at(format).hint(hint)
}

/// The expression that does what a format of fill, alignment, width and base does.
fn shaped(value: &str, format: &str) -> Option<String> {
    let (fill, is_left, rest) = match format.split_once(['<', '>']) {
        Some((fill, rest)) => (fill, format.contains('<'), rest),
        None => ("", format.ends_with('s'), format),
    };
    let fill = if fill.is_empty() && rest.starts_with('0') { "0" } else { fill };
    let rest = rest.trim_start_matches('0');
    let (width, base) = match rest.strip_prefix('{') {
        Some(inner) => inner.split_once('}')?,
        None => rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())),
    };
    let number = as_operand(value);
    let text = match base {
        "" | "d" | "s" if !width.is_empty() => format!("str({value})"),
        "b" => format!("{number}.digits(2).join()"),
        "o" => format!("{number}.digits(8).join()"),
        "x" => format!(r#"{number}.digits(16).map(d => "0123456789abcdef"[d]).join()"#),
        "X" => format!(r#"{number}.digits(16).map(d => "0123456789ABCDEF"[d]).join()"#),
        _ => return None,
    };
    Some(match fill {
        _ if fill.chars().count() > 1 => return None,
        _ if width.is_empty() => text,
        "" if is_left => format!(r#"{text} + " " * ({width} - {text}.len())"#),
        _ if is_left => format!("{text} + {fill:?} * ({width} - {text}.len())"),
        "" => format!("{text}.pad_left({width})"),
        _ => format!("{text}.pad_left({width}, {fill:?})"),
    })
}

fn as_operand(value: &str) -> String {
    let is_tight = value.chars().all(|c| c.is_alphanumeric() || "_.[]()".contains(c));
    if is_tight { value.to_owned() } else { format!("({value})") }
}
