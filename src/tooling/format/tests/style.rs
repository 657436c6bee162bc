//! The style, by example. In `style.txt`, `---` parts a script from its result, and `===` the pairs.

use super::{format, formatted};
use crate::diagnostic::Source;
use crate::runtime::limits::{MAX_CHAIN, MAX_NESTING};

#[test]
fn each_script_gets_its_layout() {
    for case in include_str!("style.txt").trim_end().split("\n===\n") {
        let (before, after) = case.split_once("\n---\n").unwrap_or((case, case));
        assert_eq!(formatted(before), format!("{after}\n"));
    }
}

#[test]
fn nothing_stays_nothing() {
    assert_eq!([formatted(""), formatted(" ;\n"), formatted("\n\n  # a ")], ["", "", "# a\n"]);
}

#[test]
fn a_layout_that_would_change_the_meaning_is_refused() {
    // On one line, `minimize - x` is an objective.
    let source = Source::new("case.puz", "solve x: nat { minimize\n - x }");
    assert!(format(&source).unwrap_err().message.contains("cannot be formatted safely"));
}

#[test]
fn the_longest_chains_and_deepest_nests() {
    for link in ["+1", " .f()", "[ 0]"] {
        let result = formatted(&format!("a{}", link.repeat(MAX_CHAIN / 4)));
        assert_eq!(result.matches(['1', 'f', '0']).count(), MAX_CHAIN / 4);
    }
    for (open, close) in [("f( ", ")"), ("f(x=>{", "})"), ("x=>if a{", "}"), ("a.b().c([", "])")] {
        let depth = MAX_NESTING / 2;
        assert!(
            formatted(&format!("{}7{}", open.repeat(depth), close.repeat(depth))).contains('7')
        );
    }
}
