//! The text around a fault, and simple ways to look at it.

use crate::diagnostic::Span;
use crate::syntax::grammar::{Fault, Rule};
use crate::syntax::tokens::is_in_word;

pub struct Site<'a> {
    /// All that was being parsed.
    pub read: &'a Span,
    fault: &'a Fault,
    pub kind: Rule,
    pub before: &'a str,
    pub rest: &'a str,
    /// The word, number or symbol at the fault. Empty at the end of a line.
    pub token: &'a str,
    /// The last form that was complete, if only spaces lie between it and the fault.
    pub previous: &'a str,
}

impl<'a> Site<'a> {
    pub fn new(read: &'a Span, fault: &'a Fault) -> Site<'a> {
        let (before, rest) = read.text().split_at(fault.at);
        let is_adjacent = before[fault.previous.end..].trim_start_matches([' ', '\t']).is_empty();
        // Even an empty piece is cut from the text, so that it has a place.
        let previous = if is_adjacent { &before[fault.previous.clone()] } else { &rest[..0] };
        Site { read, fault, kind: fault.kind, before, rest, token: first_token(rest), previous }
    }

    /// The place of `piece`, which must be cut from this site's text.
    pub fn span(&self, piece: &str) -> Span {
        let start = piece.as_ptr().addr() - self.read.text().as_ptr().addr();
        self.read.part(start..start + piece.len())
    }

    pub fn here(&self) -> Span {
        if self.rest.is_empty() {
            // The blank lines after the last word have nothing to show.
            let written = self.before.trim_end();
            return self.span(&written[written.len()..]);
        }
        self.span(self.token)
    }

    /// The place of `symbol`, if it is written across the fault or starts at it.
    pub fn across(&self, symbol: &str) -> Option<Span> {
        let at = self.fault.at;
        let starts = at.saturating_sub(symbol.len())..=at;
        let text = self.read.text();
        let start =
            starts.rev().find(|&start| text.get(start..start + symbol.len()) == Some(symbol))?;
        Some(self.read.part(start..start + symbol.len()))
    }

    /// The innermost form that is open at the fault.
    pub fn inside(&self) -> Rule {
        self.outside(0)
    }

    /// The form `levels` further out than the innermost.
    pub fn outside(&self, levels: usize) -> Rule {
        self.fault.open.iter().rev().nth(levels).map_or(Rule::script, |&(rule, _)| rule)
    }

    /// What is written of the innermost open form.
    pub fn form(&self) -> &'a str {
        self.outer_form(0)
    }

    pub fn outer_form(&self, levels: usize) -> &'a str {
        &self.before[self.fault.open.iter().rev().nth(levels).map_or(0, |&(_, start)| start)..]
    }

    pub fn is_within(&self, wanted: Rule) -> bool {
        self.fault.open.iter().any(|&(rule, _)| rule == wanted)
    }

    /// The fault's line up to the fault, without its indentation.
    pub fn line_before(&self) -> &'a str {
        self.before[self.before.rfind('\n').map_or(0, |at| at + 1)..].trim_start()
    }

    /// The code from the fault to the end of its line, statement or brackets.
    pub fn ahead(&self) -> &'a str {
        up_to(self.rest, &[]).trim_end()
    }

    /// The same, without the token at the fault.
    pub fn after_token(&self) -> &'a str {
        self.ahead().get(self.token.len()..).unwrap_or_default().trim_start()
    }
}

pub fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_in_word)
}

pub fn first_word(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_in_word).len()]
}

pub fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_word).len()..]
}

fn first_token(text: &str) -> &str {
    const PAIRS: [&str; 21] = [
        "..=", "...", "..", "=>", "->", "==", "!=", "<=", ">=", "**", "//", "??", "::", ":=", "+=",
        "-=", "*=", "/=", "%=", "|=", "--",
    ];
    let length = match text.chars().next() {
        None | Some('\n' | '#') => 0,
        Some(first) if is_in_word(first) => first_word(text).len(),
        Some(first) => PAIRS
            .iter()
            .find(|symbol| text.starts_with(**symbol))
            .map_or(first.len_utf8(), |symbol| symbol.len()),
    };
    &text[..length]
}

/// The start of `code`, up to the first of `stops` outside brackets and quotes, or else to the end
/// of its line, statement or enclosing brackets.
pub fn up_to<'a>(code: &'a str, stops: &[&str]) -> &'a str {
    let (mut depth, mut in_text, mut is_escaped) = (0_usize, false, false);
    for (at, character) in code.char_indices() {
        let is_stop = || stops.iter().any(|stop| code[at..].starts_with(stop));
        match character {
            '\n' => return &code[..at],
            _ if is_escaped => is_escaped = false,
            '\\' if in_text => is_escaped = true,
            '"' => in_text = !in_text,
            _ if in_text => {}
            '#' => return &code[..at],
            ')' | ']' | '}' | ';' if depth == 0 => return &code[..at],
            _ if depth == 0 && is_stop() => return &code[..at],
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
    }
    code
}

/// The two sides of the first `separator` outside brackets and quotes.
pub fn split<'a>(code: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let left = up_to(code, &[separator]);
    code[left.len()..].strip_prefix(separator).map(|right| (left.trim(), right.trim()))
}

/// The start of `code`, up to where an argument or an item would end.
pub fn one_item(code: &str) -> &str {
    up_to(code, &[",", " for "])
}

/// What follows the last space outside brackets and quotes.
pub fn last_operand(mut code: &str) -> &str {
    while let Some((_, right)) = split(code, " ") {
        code = right;
    }
    super::quote(code)
}

/// `a, b` as `(a, b)`, and anything else as it is.
pub fn as_tuple(code: &str) -> String {
    let shown = super::quote(code);
    if split(code, ",").is_some() { format!("({shown})") } else { shown.to_owned() }
}
