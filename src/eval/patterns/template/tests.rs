//! Templates against the regular expressions that say the same.

use proptest::collection::vec;
use proptest::proptest;
use proptest::sample::select;
use regex::Regex;

use super::search::{Ending, Search};
use super::{Strictness, elements, trimmed};
use crate::engine::seeded;
use crate::syntax::ast::{HoleKind, PatternPiece};

/// Each piece of a template, and its regular expression.
fn piece(written: &str) -> (PatternPiece, &'static str) {
    let hole = |kind| PatternPiece::Hole { name: None, kind };
    match written {
        "any" => (hole(HoleKind::Any), "(.*?)"),
        "int" => (hole(HoleKind::Int), "( *[+-]?[0-9]+ *)"),
        "word" => (hole(HoleKind::Word), "([aé0-9]+)"),
        "char" => (hole(HoleKind::Char), "(.)"),
        "ints" => (hole(HoleKind::Ints), "( *(?:[+-]?[0-9]+(?:(?: *, *| +)[+-]?[0-9]+)* *)?)"),
        "point" => (hole(HoleKind::Point), "( *[+-]?[0-9]+(?: *, *[+-]?[0-9]+)* *)"),
        "words" => (hole(HoleKind::Words), "( *(?:[aé0-9]+(?:(?: *, *| +)[aé0-9]+)* *)?)"),
        "hex" => (hole(HoleKind::Hex), "([a0-9]+)"),
        "bin" => (hole(HoleKind::Bin), "([01]+)"),
        "digit" => (hole(HoleKind::Digit), "([0-9])"),
        "number" => (hole(HoleKind::Number), r"( *[+-]?[0-9]+(?:\.[0-9]+)? *)"),
        "text" => (hole(HoleKind::Text), "((?s:.)*?)"),
        "a b" => (PatternPiece::Text("a a".into()), "a(?: +|(?m:$))a"),
        "line" => (PatternPiece::Text("a\n1".into()), "a *\n[ \n]*1"),
        "1" => (PatternPiece::Text("1".into()), "1"),
        "after" => (PatternPiece::Text("a 1".into()), "a(?: +|(?m:$))1"),
        "," => (PatternPiece::Text(",".into()), ","),
        _ => (PatternPiece::Text("-".into()), "-"),
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn holes_take_what_a_regular_expression_would(
        written in vec(select(&["any", "any", "int", "int", "1", "after", "word", "char", "ints", "point", "words", "hex", "bin", "digit", "number", "text", "a b", "line", ",", "-"][..]), 1..6),
        texts in vec("(a|é|1|2| |,|-|\\.|1\\.2|a a|a 1|a\n1|1{21}){0,12}", 60),
    ) {
        let (pieces, expression): (Vec<_>, String) = written.iter().map(|written| piece(written)).unzip();
        let regex = Regex::new(&format!("^{expression}$")).unwrap();
        let elements = elements::of(&pieces, Strictness::Exact);
        for text in &texts {
            let text = &text[trimmed(text)];
            let ending = if text.contains('\n') { Ending::Text } else { Ending::OnlyLine };
            let search = Search::run(&elements, text, 0, ending, Strictness::Exact);
            let ours = search.end.map(|_| search.holes.to_vec());
            let theirs = regex.captures(text).map(|found| found.iter().skip(1).map(|hole| hole.unwrap().range()).collect());
            assert_eq!(ours, theirs, "{written:?} on {text:?}");
        }
    }
}
