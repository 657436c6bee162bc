//! No script, however mangled, makes the parser or the drawing of its error panic, or reads
//! otherwise in an editor than in a run.

use proptest::prelude::{any, prop, proptest};
use proptest::sample::{Index, select};

use super::mistakes::{FAMILIES, scripts};
use super::parse_text;
use crate::diagnostic::{Diagnostic, Source};
use crate::engine::seeded;
use crate::syntax::ast::Script;
use crate::syntax::{is_unfinished, parse_past_errors};

const EXAMPLES: [&str; 3] = [
    include_str!("../../../examples/fold.puz"),
    include_str!("../../../examples/guard.puz"),
    include_str!("../../../examples/claw.puz"),
];

const SYMBOLS: &str = r#"( ) [ ] { } " """ f" f""" r" ' \ \u{ , : ; . .. ..= ?. ? ?? = => == + - -- ** // | ! #
    if else for in let var fn not match solve minimize part example return lambda mut is 0 1.5 0x _ é 字 “"#;

fn mutated(script: &str, edits: &[(Index, usize, &str)]) -> String {
    let mut characters: Vec<char> = script.chars().collect();
    for (place, removed, inserted) in edits {
        let start = place.index(characters.len() + 1);
        let end = (start + removed).min(characters.len());
        characters.splice(start..end, inserted.chars());
    }
    characters.into_iter().collect()
}

fn samples() -> Vec<&'static str> {
    let mistakes = FAMILIES.iter().flat_map(|(_, family)| scripts(family));
    mistakes.chain(EXAMPLES.repeat(20)).collect()
}

fn insertions() -> Vec<&'static str> {
    SYMBOLS
        .split_whitespace()
        .chain(["", "", " ", " ", "\n", "\n", "\t", "\r", "\x1b", "\u{202e}"])
        .collect()
}

#[test]
fn a_mistake_after_a_stray_carriage_return_is_explained() {
    assert!(parse_text("let y\r[1]").is_err());
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn a_mangled_script_parses_or_is_explained(
        script in select(samples()),
        edits in prop::collection::vec((any::<Index>(), 0..4_usize, select(insertions())), 1..5),
    ) {
        let text = mutated(script, &edits);
        let result = parse_text(&text);
        assert!(result.is_err() || !is_unfinished(&text));
        for diagnostic in result.map_or_else(|error| vec![error], |parsed| parsed.warnings) {
            let drawn = diagnostic.render(false, 60);
            assert!(drawn.contains("[case.puz:"), "{drawn}");
            assert!(!drawn.contains(['\x1b', '\r', '\u{202e}']), "{drawn}");
            // This is also what a text gets that the grammar neither matches nor marks a fault in.
            assert!(!drawn.contains("200 levels"), "{drawn}");
        }
    }

    #[test]
    fn an_editor_reads_what_a_run_reads(
        script in select(samples()),
        edits in prop::collection::vec((any::<Index>(), 0..4_usize, select(insertions())), 0..3),
    ) {
        let text = mutated(script, &edits);
        let read = parse_past_errors(&Source::new("case.puz", text.clone()));
        let places = |script: &Script| script.items.iter().map(|it| it.span.range()).collect::<Vec<_>>();
        match parse_text(&text) {
            Ok(whole) => {
                assert!(read.script == whole.script && read.skipped.is_empty(), "{text}");
                assert_eq!(places(&read.script), places(&whole.script));
                assert!(!read.diagnostics.iter().any(Diagnostic::is_error), "{text}");
            }
            Err(_) => assert!(read.diagnostics.iter().any(Diagnostic::is_error), "{text}"),
        }
    }
}
