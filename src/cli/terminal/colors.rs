//! Code in colour.

use crate::cli::terminal::console::Style;
use crate::syntax::tokens::{
    CONSTANTS, DOMAINS, FORMS, KEYWORDS, Kind, SOLVE_FORMS, Token, tokens,
};
use crate::tooling::cursor::solve_words;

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
            style(&tokens[..index], token, tokens.get(index + 1))
        };
        match style {
            Some(style) => painted.push_str(&style.paint(token.text)),
            None => painted.push_str(token.text),
        }
    }
    painted + &code[done..]
}

fn style(before: &[Token], token: &Token, next: Option<&Token>) -> Option<Style> {
    match token.kind {
        Kind::Comment => Some(Style::Dim),
        Kind::Text { .. } => Some(Style::Green),
        Kind::Number => Some(Style::Cyan),
        Kind::Word if CONSTANTS.contains(&token.text) => Some(Style::Cyan),
        Kind::Word if KEYWORDS.contains(&token.text) => Some(Style::Magenta),
        Kind::Word if next.is_some_and(|next| is_special(before, token, next)) => {
            Some(Style::Magenta)
        }
        Kind::Word if next.is_some_and(|next| next.text == "(") => Some(Style::Blue),
        Kind::Word | Kind::Mark => None,
    }
}

/// Whether a word that is elsewhere a name belongs to its form here.
fn is_special(before: &[Token], token: &Token, next: &Token) -> bool {
    let is_name = |token: &Token| token.kind == Kind::Word && !KEYWORDS.contains(&token.text);
    let ends_operand =
        |last: &Token| last.closes() || last.kind != Kind::Mark && !KEYWORDS.contains(&last.text);
    match token.text {
        "is" => before.last().is_some_and(|last| ends_operand(last) && last.text != "inout"),
        "inout" => is_name(next),
        "minimize" | "maximize" if matches!(next.text, "(" | "-") => {
            before.iter().any(|it| it.text == "solve")
        }
        word if FORMS.contains(&word) => next.kind != Kind::Mark || next.text == "{",
        word if SOLVE_FORMS.contains(&word) => solve_words(before).contains(&word) && is_name(next),
        word => {
            DOMAINS.contains(&word)
                && solve_words(before).contains(&word)
                && matches!(next.text, "," | "{")
        }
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

#[cfg(test)]
mod tests {
    use super::{Style, code};

    #[test]
    fn a_form_s_word_is_coloured_only_in_its_form() {
        // Capitals mark what is coloured as a keyword.
        for marked in [
            "is IS [is] AND NOT is",
            "FN f(INOUT is, inout) = inout",
            "FOR inout IN xs",
            "SOLVE COUNT count, forced: BOOL { MINIMIZE(count) }",
            "SOLVE count: NAT { (a: bool, b: all) }",
        ] {
            let painted = code(&marked.to_lowercase(), None);
            let words =
                marked.split(|next: char| !next.is_alphabetic()).filter(|word| !word.is_empty());
            let start = Style::Magenta.paint("|");
            let coloured = painted.split(start.split('|').next().unwrap()).skip(1);
            let coloured = coloured.map(|rest| rest.split('\x1b').next().unwrap().to_uppercase());
            assert_eq!(
                coloured.collect::<Vec<_>>(),
                words.filter(|word| *word == word.to_uppercase()).collect::<Vec<_>>()
            );
        }
    }
}
