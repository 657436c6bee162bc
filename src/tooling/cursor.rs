//! What the code before the cursor says of the place: whether it is code at all, and in what call.

use crate::syntax::tokens::{DOMAINS, KEYWORDS, Kind, SOLVE_FORMS, Token, holes, tokens};

/// The innermost call whose bracket is still open.
pub struct Call<'a> {
    pub name: &'a str,
    pub is_method: bool,
    /// How many arguments come before the one being typed.
    pub given: usize,
    /// The name of that argument.
    pub label: Option<&'a str>,
}

/// The tokens before the cursor; in a template's hole, those of the hole. `None` inside a comment
/// or a text.
pub fn code_before(mut typed: &str) -> Option<Vec<Token<'_>>> {
    loop {
        let mut tokens = tokens(typed);
        match tokens.last().filter(|last| last.end() == typed.len()) {
            Some(Token { kind: Kind::Comment, .. }) => return None,
            Some(Token { kind: Kind::Text { is_closed: false }, text, .. }) => {
                typed = &text[holes(text).pop().filter(|hole| hole.end == text.len())?];
            }
            _ => {
                tokens.retain(|token| token.kind != Kind::Comment);
                return Some(tokens);
            }
        }
    }
}

/// The colon before a hole's kind or format, among the hole's tokens.
pub fn colon_of_hole<'a>(tokens: &[Token<'a>]) -> Option<Token<'a>> {
    let mut depth = 0;
    tokens.iter().copied().find(|token| {
        depth += i32::from(token.opens()) - i32::from(token.closes());
        depth == 0 && token.text == ":"
    })
}

/// What has been typed of a hole's kind or format, if the cursor is there.
pub fn after_colon_of_hole(typed: &str) -> Option<&str> {
    let text =
        tokens(typed).pop().filter(|last| last.kind == Kind::Text { is_closed: false })?.text;
    let hole = &text[holes(text).pop().filter(|hole| hole.end == text.len())?];
    match colon_of_hole(&tokens(hole)) {
        Some(colon) => Some(&hole[colon.end()..]),
        None => after_colon_of_hole(hole),
    }
}

pub fn open_call<'a>(tokens: &[Token<'a>]) -> Option<Call<'a>> {
    let mut open: Vec<Option<Call>> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.opens() {
            open.push(call_opened_by(token, &tokens[..index]));
        } else if token.closes() {
            open.pop();
        } else if let Some(Some(call)) = open.last_mut() {
            match token.text {
                "," => (call.given, call.label) = (call.given + 1, None),
                ":" => call.label = Some(tokens[index - 1].text),
                _ => {}
            }
        }
    }
    open.into_iter().flatten().last()
}

fn call_opened_by<'a>(bracket: &Token, before: &[Token<'a>]) -> Option<Call<'a>> {
    let (name, before) = before.split_last()?;
    let lead = before.last().map(|token| token.text);
    let is_call = bracket.text == "(" && name.kind == Kind::Word && !KEYWORDS.contains(&name.text);
    let is_method = lead == Some(".");
    (is_call && lead != Some("fn")).then(|| Call {
        name: name.text,
        is_method,
        given: is_method.into(),
        label: None,
    })
}

/// The words that are special only just here, in the head of a `solve`.
pub fn solve_words(before: &[Token]) -> &'static [&'static str] {
    let mut head = before.iter().rev().take_while(|token| !matches!(token.text, "{" | "}"));
    match before.last().map(|last| last.text) {
        Some("solve") => SOLVE_FORMS,
        Some("(")
            if let [.., solve, form, _] = before
                && solve.text == "solve" =>
        {
            match form.text {
                "any" => &["seed"],
                "all" | "count" => &["limit"],
                _ => &[],
            }
        }
        Some(":") if head.any(|token| token.text == "solve") => DOMAINS,
        _ => &[],
    }
}
