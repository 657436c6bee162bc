//! What a run tells the page, as JSON. `playground/page/runner.js` describes the fields.

use std::cell::Cell;

use super::boundary::send;
use crate::diagnostic::{Diagnostic, Span};
use crate::picture::json::{self, array, object, quoted};
use crate::picture::{Frame, Show};
use crate::session::Verdict;
use crate::value::print::shortened;

/// More would only slow the page down.
const LONGEST_TEXT: usize = 200_000;
const LONGEST_COMPARED_VALUE: usize = 1000;

thread_local! {
    /// How wide the page can show an error.
    pub(super) static COLUMNS: Cell<usize> = const { Cell::new(72) };
}

fn text(whole: &str) -> String {
    let (shown, rest) = whole.split_at(whole.floor_char_boundary(LONGEST_TEXT));
    if rest.is_empty() {
        quoted(shown)
    } else {
        quoted(&format!("{shown}… and {} more characters", rest.chars().count()))
    }
}

pub(super) fn line(kind: &str, line: &str) {
    send(&object(&[("kind", &quoted(kind)), ("text", &text(line))]));
}

pub(super) fn result(result: &str, gloss: Option<String>) {
    let gloss = quoted(&gloss.unwrap_or_default());
    send(&object(&[("kind", &quoted("result")), ("text", &text(result)), ("gloss", &gloss)]));
}

pub(super) fn answer(part: &str, rank: usize, answer: &str, milliseconds: f64) {
    send(&object(&[
        ("kind", &quoted("answer")),
        ("part", &quoted(part)),
        ("rank", &rank),
        ("text", &text(answer)),
        ("milliseconds", &milliseconds),
    ]));
}

pub(super) fn show(show: &Show) {
    let frames = show.picture.frames();
    let count =
        frames.iter().rposition(|frame| !frame.reasons.is_empty()).map_or(0, |last| last + 1);
    let of_frame = |frame: &Frame| array(frame.reasons.iter().map(|span| place(span, "")));
    let reasons = array(frames[..count].iter().map(of_frame));
    send(&object(&[("kind", &quoted("show")), ("show", &json::show(show)), ("reasons", &reasons)]));
}

pub(super) fn verdict(example: &str, verdict: &Verdict) {
    let [expected, actual] = [&verdict.expected, &verdict.actual]
        .map(|value| quoted(&shortened(value, LONGEST_COMPARED_VALUE)));
    send(&object(&[
        ("kind", &quoted("verdict")),
        ("example", &quoted(example)),
        ("part", &quoted(&verdict.part)),
        ("passed", &verdict.passed),
        ("expected", &expected),
        ("actual", &actual),
        ("place", &place(&verdict.span, "")),
    ]));
}

pub(super) fn severity(problem: &Diagnostic) -> String {
    quoted(if problem.is_error() { "error" } else { "warning" })
}

pub(super) fn problem(problem: &Diagnostic) {
    report("problem", problem);
}

/// Why a `solve` has no solution.
pub(super) fn explanation(explanation: &Diagnostic) {
    report("explanation", explanation);
}

fn report(kind: &str, problem: &Diagnostic) {
    let drawn = problem.render(false, COLUMNS.get());
    // The last line has the values, which are often all that tells one report from another.
    let end = drawn.rfind("\n  where ").filter(|_| !problem.loops.is_empty());
    let (drawn, values) = drawn.split_at(end.map_or(drawn.len(), |at| at + 1));
    send(&object(&[
        ("kind", &quoted(kind)),
        ("severity", &severity(problem)),
        ("message", &text(&problem.message)),
        ("text", &text(drawn)),
        ("values", &text(values)),
        ("places", &array(problem.labels.iter().map(|label| place(&label.span, &label.text)))),
    ]));
}

fn place(span: &Span, label: &str) -> String {
    let length = span.range().len();
    let [from, to] =
        [0, length].map(|at| array(<[_; 2]>::from(span.part(at..at).line_and_column())));
    let source = quoted(&span.source.name);
    object(&[("source", &source), ("from", &from), ("to", &to), ("label", &quoted(label))])
}
