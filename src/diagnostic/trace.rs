//! Lists the calls that led to an error, with repeats folded.

use std::rc::Rc;

use super::excerpt::one_line;
use super::{Caller, printable};

/// The longest round of functions calling each other that is seen as a repeat.
const MAX_ROUND: usize = 6;
/// How many rounds are listed at each end of a trace that is still long after folding.
const KEPT_AT_EACH_END: usize = 6;

/// Some calls, made `times` times in a row.
struct Round<'a> {
    calls: &'a [Caller],
    times: usize,
}

pub fn lines(trace: &[Caller]) -> Vec<String> {
    let rounds = fold(trace);
    if rounds.len() <= 2 * KEPT_AT_EACH_END + 1 {
        return rounds.iter().flat_map(Round::lines).collect();
    }
    let (inner, rest) = rounds.split_at(KEPT_AT_EACH_END);
    let (middle, outer) = rest.split_at(rest.len() - KEPT_AT_EACH_END);
    let left_out = middle.iter().map(|round| round.calls.len() * round.times).sum();
    let mut lines: Vec<String> = inner.iter().flat_map(Round::lines).collect();
    lines.push(format!("… {} more calls", with_commas(left_out)));
    lines.extend(outer.iter().flat_map(Round::lines));
    lines
}

/// A line of names and their values, unless there are none.
pub fn values(lead: &str, values: &str) -> Option<String> {
    (!values.is_empty()).then(|| format!("{lead} {}", printable(values).replace(['\n', '\t'], " ")))
}

fn fold(mut trace: &[Caller]) -> Vec<Round<'_>> {
    let mut rounds = Vec::new();
    while !trace.is_empty() {
        let round = (1..=MAX_ROUND.min(trace.len()))
            .map(|length| Round::starting(trace, length))
            .find(|round| round.times > 2)
            .unwrap_or(Round { calls: &trace[..1], times: 1 });
        trace = &trace[round.calls.len() * round.times..];
        rounds.push(round);
    }
    rounds
}

impl<'a> Round<'a> {
    fn starting(trace: &'a [Caller], length: usize) -> Round<'a> {
        let calls = &trace[..length];
        let is_repeat = |next: &&[Caller]| next.iter().zip(calls).all(|(a, b)| is_same(a, b));
        Round { calls, times: trace.chunks_exact(length).take_while(is_repeat).count() }
    }

    fn lines(&self) -> Vec<String> {
        let describe = |call: &Caller| {
            let place = one_line(&format!("in {}, called at {}", call.function, call.called_at));
            [values("where", &call.loops), Some(place), values("  with", &call.arguments)]
        };
        let mut lines: Vec<String> = self.calls.iter().flat_map(describe).flatten().collect();
        if self.times > 1 {
            let what = match self.calls.len() {
                1 => "that call".to_owned(),
                count => format!("those {count} calls"),
            };
            lines.push(format!("… {what} {} more times", with_commas(self.times - 1)));
        }
        lines
    }
}

fn is_same(a: &Caller, b: &Caller) -> bool {
    a.called_at.range() == b.called_at.range()
        && Rc::ptr_eq(&a.called_at.source, &b.called_at.source)
        && a.function == b.function
}

fn with_commas(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", with_commas(count / 1000), count % 1000),
    }
}
