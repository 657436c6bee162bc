//! Templates against the regular expressions that say the same.

use std::ops::Range;

use fancy_regex::Regex;
use proptest::collection::vec;
use proptest::proptest;
use proptest::sample::select;

use super::{Compiled, Ending, Piece, Run, Strictness};
use crate::engine::seeded;

/// Each piece of a template, and its regular expression.
fn piece(written: &str) -> (Piece, &'static str) {
    match written {
        "any" => (Piece::Hole(Run::Any), "(.*?)"),
        "int" => (Piece::Hole(Run::Int), "( *[+-]?[0-9]+ *)"),
        "word" => (Piece::Hole(Run::Word), "([aéE0-9]+)"),
        "char" => (Piece::Hole(Run::Char), r"([^\t\n])"),
        "ints" => (Piece::Hole(Run::Ints), "( *(?:[+-]?[0-9]+(?:(?: *, *| +)[+-]?[0-9]+)* *)?)"),
        "point" => (Piece::Hole(Run::Point), "( *[+-]?[0-9]+(?: *, *[+-]?[0-9]+)* *)"),
        "words" => (Piece::Hole(Run::Words), "( *(?:[aéE0-9]+(?:(?: *, *| +)[aéE0-9]+)* *)?)"),
        "hex" => (Piece::Hole(Run::Hex), "([aE0-9]+)"),
        "bin" => (Piece::Hole(Run::Bin), "([01]+)"),
        "digit" => (Piece::Hole(Run::Digit), "([0-9])"),
        "number" => (
            Piece::Hole(Run::Number),
            r"( *[+-]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:E[+-]?[0-9]+)? *)",
        ),
        "numbers" => (
            Piece::Hole(Run::Numbers),
            r"( *(?:[+-]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:E[+-]?[0-9]+)?(?:(?: *, *| +)[+-]?(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:E[+-]?[0-9]+)?)* *)?)",
        ),
        "text" => (Piece::Hole(Run::Text), "((?s:.)*?)"),
        "a b" => (Piece::Text("a a".into()), "a(?: +|(?m:$))a"),
        "line" => (Piece::Text("a\n1".into()), "a *\n[ \n]*1"),
        "1" => (Piece::Text("1".into()), "1"),
        "after" => (Piece::Text("a 1".into()), "a(?: +|(?m:$))1"),
        "tab" => (Piece::Text("\t".into()), " *\t *"),
        "," => (Piece::Text(",".into()), ","),
        _ => (Piece::Text("-".into()), "-"),
    }
}

/// The same for a whole template, in which a piece may depend on those around it.
fn template(written: &[&str]) -> (Vec<Piece>, String) {
    let pieces: Vec<_> = written.iter().map(|name| piece(name).0).collect();
    let expression = |(at, &name): (usize, &&str)| {
        let own = match (name, at + 1 == written.len()) {
            ("any", false) => r"([^\t\n]*?)".into(),
            ("ints" | "numbers" | "words", true) => piece(name).1.replace(' ', r"[ \t]"),
            _ => piece(name).1.to_owned(),
        };
        if name.starts_with("number") && matches!(pieces[..at], [.., Piece::Hole(_)]) {
            format!(r"(?!(?<=[aéE0-9.])\.){own}")
        } else {
            own
        }
    };
    let expression = written.iter().enumerate().map(expression).collect();
    (pieces, expression)
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    #[ignore = "slow"]
    fn holes_take_what_a_regular_expression_would(
        written in vec(select(&["any", "any", "int", "int", "1", "after", "word", "char", "ints", "point", "words", "hex", "bin", "digit", "number", "numbers", "text", "a b", "line", "tab", ",", "-"][..]), 1..6),
        texts in vec("(a|é|1|2|1E2|E|\t| |,|-|\\.|1\\.2|a a|a 1|a\n1|1{21}){0,12}", 60),
    ) {
        let (pieces, expression) = template(&written);
        let template = Compiled::new(pieces);
        let has_tab = template.has_tab;
        // Spare tabs at the end are empty columns, as a spreadsheet writes them.
        let regex = Regex::new(&format!("^{expression}[ \t]*$")).unwrap();
        for text in &texts {
            let text = if has_tab { text.clone() } else { text.replace('\t', "") };
            let text = &text[template.trimmed(&text)];
            let ending = if has_tab || text.contains('\n') { Ending::Text } else { Ending::OnlyLine };
            let search = template.search(text, 0, ending, Strictness::Exact);
            // Spaces next to a tab are the same whether a number or the tab takes them.
            let taken = |hole: Range<usize>| if has_tab { text[hole].trim_matches([' ', '\t']).into() } else { format!("{hole:?}") };
            let ours: Option<Vec<String>> = search.end.map(|_| search.holes.iter().cloned().map(taken).collect());
            let theirs = regex.captures(text).unwrap().map(|found| found.iter().skip(1).map(|hole| taken(hole.unwrap().range())).collect());
            assert_eq!(ours, theirs, "{written:?} on {text:?}");
        }
    }
}
