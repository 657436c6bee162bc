//! Code in colour.

use crate::cli::terminal::console::Style;
use crate::tooling::tokens::{CONSTANTS, FORMS, KEYWORDS, Kind, Token, tokens};

/// With a cursor, the bracket that pairs with the one just before it stands out.
pub fn code(code: &str, cursor: Option<usize>) -> String {
    let tokens = tokens(code);
    let partner = cursor.and_then(|cursor| opener_for(&tokens, cursor));
    let (mut painted, mut done) = (String::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        painted.push_str(&code[done..token.start]);
        done = token.end();
        let style = if partner == Some(index) {
            Some(Style::Yellow)
        } else {
            style(token, tokens.get(index + 1))
        };
        match style {
            Some(style) => painted.push_str(&style.paint(token.text)),
            None => painted.push_str(token.text),
        }
    }
    painted + &code[done..]
}

fn style(token: &Token, next: Option<&Token>) -> Option<Style> {
    let starts_form = || next.is_some_and(|next| next.kind != Kind::Mark || next.text == "{");
    match token.kind {
        Kind::Comment => Some(Style::Dim),
        Kind::Text { .. } => Some(Style::Green),
        Kind::Number => Some(Style::Cyan),
        Kind::Word if CONSTANTS.contains(&token.text) => Some(Style::Cyan),
        Kind::Word if KEYWORDS.contains(&token.text) => Some(Style::Magenta),
        Kind::Word if FORMS.contains(&token.text) && starts_form() => Some(Style::Magenta),
        Kind::Word if next.is_some_and(|next| next.text == "(") => Some(Style::Blue),
        Kind::Word | Kind::Mark => None,
    }
}

fn opener_for(tokens: &[Token], cursor: usize) -> Option<usize> {
    let closer = tokens.iter().position(|token| token.end() == cursor && token.closes())?;
    let mut depth = 1;
    tokens[..closer].iter().rposition(|token| {
        depth += i32::from(token.closes()) - i32::from(token.opens());
        depth == 0
    })
}
