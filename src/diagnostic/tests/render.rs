use std::rc::Rc;

use proptest::prelude::{any, prop, proptest};
use proptest::sample::{Index, select};

use crate::diagnostic::{Caller, Diagnostic, Source, Span, printable};
use crate::engine::seeded;

fn find(source: &Rc<Source>, piece: &str) -> Span {
    let start = source.text.find(piece).expect("the piece is in the source");
    Span::new(source, start..start + piece.len())
}

fn snapshot(name: &str, diagnostic: &Diagnostic) {
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, diagnostic.render(false, 80));
    });
}

#[test]
fn every_part_of_an_error() {
    let text = "3,4\n5;6".to_owned();
    let input = Source::starting_later("input.txt", text, 1);
    let script =
        Source::new("fold.puz", "fn dots() =\n  [x for f\"{x:int},{y:int}\" in input]\ndots()");
    let mut error = Diagnostic::error("this line does not fit the template")
        .label(&find(&input, ";"), "expected \",\" here")
        .label(&find(&script, "f\"{x:int},{y:int}\""), "the template")
        .detail(format!("{}\n #", "#. ".repeat(30)))
        .hint("a hint that is longer than the terminal is wide goes on, word by word, in the next line");
    error.trace.push(Caller::new("dots".to_owned(), Span::new(&script, 50..56)));
    snapshot("every_part", &error);
}

#[test]
fn awkward_places() {
    let long = Source::new("long", format!("{}x{}", "é,".repeat(500_000), "1,".repeat(500_000)));
    let wide = Source::new("wide", "\t字字 a\x1b[31m b c");
    let tall = Source::new("tall", format!("a {{\n  b\n}} (\n{})", "c\n".repeat(100)));
    let empty = Source::new("empty", "");
    let error = Diagnostic::warning("places that are hard to draw")
        .label(&find(&long, "x"), "far into a line")
        .label(&Span::whole(&long), "all of it")
        .label(&find(&wide, "b"), "after wide and control characters")
        .label(&find(&wide, "字字"), "beside it")
        .label(&find(&wide, "b c"), "overlapping it")
        .label(&find(&tall, "{\n  b\n}"), "a few lines")
        .label(&Span::new(&tall, 10..tall.text.len()), "many lines")
        .label(&Span::new(&tall, tall.text.len()..tall.text.len()), "the end")
        .label(&Span::whole(&empty), "nothing");
    snapshot("awkward_places", &error);
}

fn trace_of(functions: impl Iterator<Item = String>) -> String {
    let called_at = Span::whole(&Source::new("a.puz", "f()"));
    let mut error = Diagnostic::error("stop");
    error.trace = functions.map(|function| Caller::new(function, called_at.clone())).collect();
    error.render(false, 80)
}

#[test]
fn recursion_is_folded() {
    let calls = ["f"].repeat(100_000).into_iter().chain(["g", "h"].repeat(49_999)).chain(["main"]);
    let expected = [
        "  × stop",
        "  in f, called at a.puz:1:1",
        "  … that call 99,999 more times",
        "  in g, called at a.puz:1:1",
        "  in h, called at a.puz:1:1",
        "  … those 2 calls 49,998 more times",
        "  in main, called at a.puz:1:1",
    ];
    assert_eq!(trace_of(calls.map(str::to_owned)).lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_long_trace_keeps_its_ends() {
    let drawn = trace_of((0..200_000).map(|n| format!("f{n}")));
    assert_eq!(drawn.lines().count(), 14);
    for piece in ["in f0,", "… 199,988 more calls", "in f199999,"] {
        assert!(drawn.contains(piece), "{drawn}");
    }
}

#[test]
fn colour_only_when_asked() {
    let error = Diagnostic::error("stop").at(&Span::whole(&Source::new("a.puz", "x")));
    assert!(error.render(true, 80).contains("\x1b[31m"));
    assert!(!error.render(false, 80).contains('\x1b'));
}

#[test]
fn hidden_characters_are_made_visible() {
    assert_eq!(printable("a\x1b[0m\r\x7f\u{9b}\u{202e}\n\té"), "a␛[0m␍␡\\u{9b}\\u{202e}\n\té");
}

const PIECES: [&str; 14] = [
    "a",
    " ",
    "\n",
    "\n",
    "\t",
    "\r",
    "\x1b",
    "\u{9b}",
    "\u{202e}",
    "字",
    "\u{301}",
    "👩‍🔬",
    "\u{2028}",
    "a long stretch of ordinary words",
];

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn any_labels_on_any_text_are_drawn_safely(
        pieces in prop::collection::vec(select(&PIECES[..]), 0..30),
        places in prop::collection::vec(any::<(Index, Index)>(), 1..4),
        width in 0..120_usize,
    ) {
        let text = pieces.concat();
        let source = Source::new(format!("{text}name"), text.clone());
        let mut error = Diagnostic::error(&text).detail(&text).hint(&text);
        for (a, b) in places {
            let [a, b] = [a, b].map(|at| text.floor_char_boundary(at.index(text.len() + 1)));
            error = error.label(&Span::new(&source, a.min(b)..a.max(b)), format!("{text}LABEL"));
        }
        error.trace.push(Caller::new(text.clone(), Span::whole(&source)));
        let drawn = error.render(false, width);
        assert!(!drawn.contains(['\r', '\x1b', '\u{9b}', '\u{202e}', '\u{2028}']), "{drawn}");
        assert_eq!(drawn.matches("LABEL").count(), error.labels.len(), "{drawn}");
        let (line, column) = error.labels[0].span.line_and_column();
        assert!(drawn.contains(&format!("name:{line}:{column}]")), "{drawn}");
    }
}
