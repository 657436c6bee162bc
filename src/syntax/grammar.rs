//! Runs `grammar/puz.pest`, and finds the first fault it marked.

use std::ops::Range;

use pest::{Parser, Token};

use crate::runtime::stack::with_room;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/puz.pest"]
struct Grammar;

/// A form as the grammar read it, with all its text.
pub type Pair<'s> = pest::iterators::Pair<'s, Rule>;

/// Enough for the deepest nesting that the grammar lets through, even with no optimisation.
const STACK_BYTES: usize = 6 << 20;

/// The place where a text stops being puz.
pub struct Fault {
    /// One of the grammar's `no_…` rules, or `too_deep`.
    pub kind: Rule,
    pub at: usize,
    /// The forms that are open there, outermost first, each with its start.
    pub open: Vec<(Rule, usize)>,
    /// The last form that was complete before it.
    pub previous: Range<usize>,
}

/// `rule` must be one of the grammar's starting rules.
pub fn read(rule: Rule, text: &str) -> Result<Pair<'_>, Fault> {
    read_partly(rule, text).map_err(|(_, fault)| fault)
}

/// With a fault comes the tree, which is sound up to it.
pub fn read_partly(rule: Rule, text: &str) -> Result<Pair<'_>, (Option<Pair<'_>>, Fault)> {
    let parsed = with_room(STACK_BYTES, || Grammar::parse(rule, text));
    // A starting rule matches any text, so pest itself gives up only at a limit of its own.
    let Some(pair) = parsed.ok().and_then(|mut pairs| pairs.next()) else {
        return Err((
            None,
            Fault { kind: Rule::too_deep, at: 0, open: Vec::new(), previous: 0..0 },
        ));
    };
    if ends_in_fault(&pair) { Err((Some(pair.clone()), first_fault(pair))) } else { Ok(pair) }
}

/// A fault reaches to the end of the text, so only the last of each form can hold one.
fn ends_in_fault(pair: &Pair<'_>) -> bool {
    std::iter::successors(Some(pair.clone()), |pair| pair.clone().into_inner().next_back())
        .any(|pair| pair.as_rule() == Rule::fault)
}

fn first_fault(pair: Pair<'_>) -> Fault {
    let (mut open, mut previous) = (Vec::new(), 0..0);
    for token in pair.tokens() {
        match token {
            Token::Start { rule: Rule::fault, .. } => break,
            Token::Start { rule, pos } => open.push((rule, pos.pos())),
            Token::End { pos, .. } => {
                previous = open.pop().map_or(0, |(_, start)| start)..pos.pos();
            }
        }
    }
    let (kind, at) = open.pop().expect("a fault lies inside the rule that names it");
    Fault { kind, at, open, previous }
}

pub fn is_keyword(word: &str) -> bool {
    Grammar::parse(Rule::keyword, word).is_ok()
}
