//! What each piece of code is, for the colours of the terminal and the playground.

use std::ops::Range;

use super::cursor::{colon_of_hole, solve_words};
use crate::syntax::tokens::{
    CONSTANTS, DOMAINS, KEYWORDS, Kind, SOLVE_FORMS, Token, holes, tokens,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Comment,
    Text,
    Constant,
    Keyword,
    /// An unknown's domain, or what follows the colon in a template's hole.
    Kind,
    Call,
}

pub type Highlight = (Range<usize>, Class);

/// In order. What has no colour is left out.
pub fn highlights(code: &str) -> Vec<Highlight> {
    let mut found = Vec::new();
    for (token, class) in classified(code) {
        let mut done = token.start;
        for hole in holes(token.text) {
            let hole = token.start + hole.start..token.start + hole.end;
            found.push((done..hole.start - 1, Class::Text));
            done = (hole.end + 1).min(token.end());
            found.push((hole.start - 1..hole.start, Class::Keyword));
            found.extend(in_hole(code, hole.clone()));
            found.push((hole.end..done, Class::Keyword));
        }
        found.push((done..token.end(), class));
    }
    found.retain(|(range, _)| !range.is_empty());
    found
}

fn in_hole(code: &str, hole: Range<usize>) -> Vec<Highlight> {
    let colon = colon_of_hole(&tokens(&code[hole.clone()]));
    let end = colon.map_or(hole.end, |colon| hole.start + colon.start);
    let value = classified(&code[hole.start..end]).into_iter();
    let value = value.map(|(it, class)| (hole.start + it.start..hole.start + it.end(), class));
    value.chain([(end..hole.end, Class::Kind)]).collect()
}

fn classified(code: &str) -> Vec<(Token<'_>, Class)> {
    let tokens = tokens(code);
    let class = |(index, token): (usize, &Token)| {
        let (before, after) = (&tokens[..index], &tokens[index + 1..]);
        let is_on_line = |a: &Token, b: &Token| !code[a.end()..b.start].contains('\n');
        let last = before.last().filter(|last| is_on_line(last, token));
        let next = after.first().filter(|next| is_on_line(token, next));
        let class = match token.kind {
            Kind::Comment => Class::Comment,
            Kind::Text { .. } => Class::Text,
            Kind::Number => Class::Constant,
            _ if CONSTANTS.contains(&token.text) || token.text == "input" => Class::Constant,
            _ if KEYWORDS.contains(&token.text) => Class::Keyword,
            _ if DOMAINS.contains(&token.text)
                && next.is_some_and(|next| matches!(next.text, "," | "{"))
                && solve_words(before) == DOMAINS =>
            {
                Class::Kind
            }
            _ if is_keyword_here(last, token, next?, after.get(1)) => Class::Keyword,
            Kind::Word if next?.text == "(" => Class::Call,
            Kind::Word | Kind::Mark => return None,
        };
        Some((tokens[index], class))
    };
    tokens.iter().enumerate().filter_map(class).collect()
}

/// Whether the rest of its form is around a word that is elsewhere a name. `last` and `next` are on
/// its line.
fn is_keyword_here(
    last: Option<&Token>,
    token: &Token,
    next: &Token,
    then: Option<&Token>,
) -> bool {
    let is_operand =
        |it: &Token| !matches!(it.kind, Kind::Mark | Kind::Comment) && !KEYWORDS.contains(&it.text);
    let is_name = |it: &Token| it.kind == Kind::Word && is_operand(it);
    let is_text = matches!(next.kind, Kind::Text { .. });
    let starts_statement = last.is_none_or(|last| matches!(last.text, "{" | ";"));
    match token.text {
        "is" => last.is_some_and(|it| it.closes() || is_operand(it) && it.text != "inout"),
        "part" => is_text || next.kind == Kind::Number,
        "show" | "use" => is_text,
        "example" => is_text || starts_statement && next.text == "{",
        "memo" => next.text == "fn",
        "param" | "inout" | "solve" => is_name(next),
        "minimize" | "maximize" => {
            let negates = next.text == "-" && then.is_none_or(|it| it.text != "=");
            starts_statement && (is_operand(next) || next.text == "(" || negates)
        }
        word => {
            SOLVE_FORMS.contains(&word)
                && last.is_some_and(|it| it.text == "solve")
                && (is_name(next) || next.text == "(")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Class, KEYWORDS, highlights};

    /// The editors' own grammars are tested on the same lines, in which capitals mark the words
    /// that are special only in their form.
    #[test]
    fn a_form_s_word_is_coloured_only_in_its_form() {
        let marked = include_str!("../../editors/keywords.txt");
        let mut code = marked.to_lowercase();
        for (range, class) in highlights(&marked.to_lowercase()) {
            let word = &mut code[range];
            if matches!(class, Class::Keyword | Class::Kind) && !KEYWORDS.contains(&&*word) {
                word.make_ascii_uppercase();
            }
        }
        assert_eq!(code, marked);
    }

    #[test]
    fn a_template_s_holes_are_code_however_much_is_typed() {
        let code = r#"f"é{{{g((a: 1)):>4}" # c"#;
        let pieces: Vec<_> =
            highlights(code).into_iter().map(|(at, it)| format!("{it:?} {}", &code[at])).collect();
        let expected =
            r#"Text f"é{{|Keyword {|Call g|Constant 1|Kind :>4|Keyword }|Text "|Comment # c"#;
        assert_eq!(pieces.join("|"), expected);
        for (end, _) in code.char_indices() {
            let ends: Vec<_> = highlights(&code[..end])
                .into_iter()
                .flat_map(|(at, _)| [at.start, at.end])
                .collect();
            assert!(ends.is_sorted() && ends.iter().all(|&at| code[..end].is_char_boundary(at)));
        }
    }
}
