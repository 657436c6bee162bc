//! A rough cut of code that may be half typed, for colour, hints and reading past errors.

use std::ops::Range;

use super::ast::{ExprKind, Literal};
use super::parse_expression;
use crate::diagnostic::Source;

pub const KEYWORDS: &[&str] = &[
    "let", "var", "fn", "if", "else", "match", "for", "in", "while", "break", "continue", "return",
    "and", "or", "not",
];
pub const CONSTANTS: &[&str] = &["true", "false", "none"];
/// Special only where their form starts.
pub const FORMS: &[&str] = &[
    "part", "param", "example", "show", "use", "memo", "solve", "minimize", "maximize", "inout",
    "is",
];
/// What may follow `solve`, before the first unknown.
pub const SOLVE_FORMS: &[&str] = &["any", "all", "count", "forced", "steps"];
/// What may follow the colon of an unknown.
pub const DOMAINS: &[&str] = &["nat", "int", "rat", "bool"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Text { is_closed: bool },
    Comment,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn opens(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }
}

pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Everything but white space.
pub fn tokens(code: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut rest) = (Vec::new(), code.trim_start());
    while let Some(first) = rest.chars().next() {
        let until = |ends: fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
        let (kind, length) = match first {
            '"' => text(rest, 0),
            'f' | 'r' if rest[1..].starts_with('"') => text(rest, 1),
            '#' => (Kind::Comment, until(|next| next == '\n')),
            '.' if rest.starts_with("..") => (Kind::Mark, 2),
            '0'..='9' => (Kind::Number, until(|next| !is_in_word(next))),
            _ if is_in_word(first) => (Kind::Word, until(|next| !is_in_word(next))),
            _ => (Kind::Mark, first.len_utf8()),
        };
        tokens.push(Token { kind, text: &rest[..length], start: code.len() - rest.len() });
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The text that `code` starts with, whose first quote is at `quote`.
fn text(code: &str, quote: usize) -> (Kind, usize) {
    let (closed, open) = (Kind::Text { is_closed: true }, Kind::Text { is_closed: false });
    if let Some(inside) = code[quote..].strip_prefix("\"\"\"") {
        // Of more than three quotes in a row, the last three end it.
        let after = inside.find("\"\"\"").map(|at| inside[at..].trim_start_matches('"'));
        return after.map_or((open, code.len()), |after| (closed, code.len() - after.len()));
    }
    let (is_raw, is_template) = (code.starts_with('r'), code.starts_with('f'));
    let mut characters = code.char_indices().skip(quote + 1).peekable();
    let mut holes = 0_usize;
    while let Some((at, character)) = characters.next() {
        match character {
            '\n' => return (open, at),
            '"' if holes == 0 => return (closed, at + 1),
            '\\' if !is_raw => _ = characters.next(),
            '{' if holes == 0 && characters.next_if(|&(_, next)| next == '{').is_some() => {}
            '{' if is_template => holes += 1,
            '}' => holes = holes.saturating_sub(1),
            _ => {}
        }
    }
    (open, code.len())
}

/// What lies between the braces of each hole, if the token is a template. The last may be open.
pub fn holes(token: &str) -> Vec<Range<usize>> {
    let (mut holes, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let template = if token.starts_with("f\"") { token } else { "" };
    let mut bytes = template.bytes().enumerate().peekable();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'{' if depth > 0 => depth += 1,
            b'{' if bytes.next_if(|&(_, next)| next == b'{').is_none() => {
                (start, depth) = (at + 1, 1);
            }
            b'}' => {
                holes.extend((depth == 1).then_some(start..at));
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
    }
    holes.extend((depth > 0).then_some(start..token.len()));
    holes
}

/// The text of each `read("…")`, and its value.
pub fn paths_read<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = (Token<'a>, String)> {
    let calls = tokens.windows(4).filter(|call| call[0].text == "read");
    calls.filter_map(|call| text_argument(&call[1..]))
}

/// The text and its value, where the tokens start with `("…")`.
fn text_argument<'a>(tokens: &[Token<'a>]) -> Option<(Token<'a>, String)> {
    let [open, text, close, ..] = *tokens else { return None };
    let is_alone = open.text == "(" && matches!(text.kind, Kind::Text { .. }) && close.text == ")";
    is_alone.then(|| text_in(text.text)).flatten().map(|value| (text, value))
}

/// The value of a text literal.
pub fn text_in(code: &str) -> Option<String> {
    match &parse_expression(&Source::new("", code)).ok()?.kind {
        ExprKind::Literal(Literal::Text(text)) => Some(text.clone()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::tokens;

    #[test]
    fn code_is_cut_where_a_reader_would() {
        let cut = |code| tokens(code).iter().map(|token| token.text).collect::<Vec<_>>().join("·");
        assert_eq!(cut("größe.f(0..0xff) # a \"b"), "größe·.·f·(·0·..·0xff·)·# a \"b");
        assert_eq!(cut(r##""#\"" r"\" x"##), r##""#\""·r"\"·x"##);
        assert_eq!(cut(r#"f"{g("a")}" b"#), r#"f"{g("a")}"·b"#);
        assert_eq!(cut("\"\"\"a\n\"b\"\"\" \"open\nc"), "\"\"\"a\n\"b\"\"\"·\"open·c");
        assert_eq!(cut(r#""""say "a"""" b"#), r#""""say "a""""·b"#);
    }
}
