//! Each limit, at its value and just past it.

use super::{parsed, refusal};
use crate::runtime::limits::{MAX_CHAIN, MAX_NESTING, MAX_NUMBER_BITS};

/// What goes before a nest, opens a level, lies at the heart, closes a level, and goes after.
const NESTS: [[&str; 5]; 19] = [
    ["", "[..", "1", "]", ""],
    ["", "(..", "r", ", a:)", ""],
    ["", "g[0, ", "1", "]", ""],
    ["", "(", "1", ")", ""],
    ["", "[", "1", "]", ""],
    ["", "{1: ", "1", "}", ""],
    ["", "f(", "1", ")", ""],
    ["", "x[", "1", "]", ""],
    ["", "f(x => ", "1", ")", ""],
    ["", "x => { return ", "1", "}", ""],
    ["", "if a { ", "1", "}", ""],
    ["", "for x in xs { ", "", "}", ""],
    ["", "match x { _ => ", "1", "}", ""],
    ["", "solve x: int { minimize ", "1", "}", ""],
    ["", "f\"{ ", "1", " }\"", ""],
    ["", "- ", "1", "", ""],
    ["", "not ", "a", "", ""],
    ["", "2 ** ", "1", "", ""],
    ["let ", "[", "a", "]", " = x"],
];

fn nest([before, open, heart, close, after]: [&str; 5], depth: usize) -> String {
    [before, &open.repeat(depth), heart, &close.repeat(depth), after].concat()
}

#[test]
fn nesting() {
    for shape in NESTS {
        parsed(&nest(shape, MAX_NESTING));
        for depth in [MAX_NESTING + 1, 10_000] {
            assert!(refusal(&nest(shape, depth)).message.contains("200"), "{shape:?}");
        }
    }
}

#[test]
fn nesting_without_brackets() {
    for opening in ["x => ", "return ", "if ", "match ", "solve x: "] {
        assert!(refusal(&opening.repeat(10_000)).message.contains("200"), "{opening}");
    }
}

/// A parser that turned back at each level would never finish these.
#[test]
fn a_fault_at_the_heart_of_a_nest() {
    for [before, open, _, close, after] in NESTS {
        let error = refusal(&nest([before, open, "$", close, after], 150));
        assert!(error.labels[0].span.text().starts_with('$'), "{open}");
    }
}

#[test]
fn chains() {
    let links = [" + 1", " - 2 * 3", " or a", " ?? a", " < a", ".f()", "?.a", "[0]", "(0)"];
    let chains = links.map(|link| ("a", link)).into_iter().chain([("if a {}", " else if a {}")]);
    for (first, link) in chains {
        parsed(&format!("{first}{}", link.repeat(MAX_CHAIN)));
        let error = refusal(&format!("{first}{}", link.repeat(MAX_CHAIN + 1)));
        assert!(error.message.contains("10,000"), "{link}");
    }
}

#[test]
fn chains_add_up_only_when_one_is_inside_another() {
    let chain = " + 1".repeat(7_000);
    parsed(&format!("[1{chain}, 1{chain}]"));
    assert!(refusal(&format!("(1{chain}){chain}")).message.contains("too deep"));
}

#[test]
fn bits_in_a_number() {
    use crate::diagnostic::{Source, Span};
    use crate::syntax::build::read_number;

    // The script's own size limit is met first, so this goes straight to the reader of numbers.
    let read = |first: &str| {
        let text = format!("0x{first}{}", "0".repeat(MAX_NUMBER_BITS / 4 - 1));
        read_number(&Span::whole(&Source::new("case.puz", text))).map(|number| number.bits()).ok()
    };
    assert_eq!((read("f"), read("10")), (Some(MAX_NUMBER_BITS), None));
}
