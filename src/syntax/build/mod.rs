//! Turns pest's pairs into the syntax tree, and refuses what the grammar is too wide to.

mod brackets;
mod collections;
mod forms;
mod inout;
mod is_test;
mod items;
mod number;
mod operators;
mod pattern;
mod statements;
mod text;

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::ast::Name;
use super::grammar::{self, Pair, Rule};
use super::mistakes;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::runtime::limits::{MAX_CHAIN, MAX_NESTING};

pub use number::read_number;

type Pairs<'s> = pest::iterators::Pairs<'s, Rule>;
type Built<T> = Result<T, Diagnostic>;

/// Chains inside chains add up. Dropping a tree this tall still fits any thread's stack.
const MAX_HEIGHT: usize = 12_000;

/// A generated script can earn a warning on every line; nobody reads past the first few.
const MAX_WARNINGS: usize = 50;

pub struct Builder<'s> {
    source: &'s Rc<Source>,
    /// Where the text that the current pairs were read from starts in the source.
    offset: usize,
    /// How many brackets, blocks and prefix operators are open.
    nesting: usize,
    /// The links on the longest path down from the chain being built.
    height: usize,
    statement_start: usize,
    in_solve: bool,
    /// Whether the pattern being built may hold `inout`.
    takes_inout: bool,
    warnings: Vec<Diagnostic>,
}

impl<'s> Builder<'s> {
    pub fn new(source: &'s Rc<Source>) -> Builder<'s> {
        Builder {
            source,
            offset: 0,
            nesting: 0,
            height: 0,
            statement_start: 0,
            in_solve: false,
            takes_inout: false,
            warnings: Vec::new(),
        }
    }

    /// For pairs that were read from `offset` on.
    pub fn starting_at(source: &'s Rc<Source>, offset: usize) -> Builder<'s> {
        Builder { offset, ..Builder::new(source) }
    }

    pub fn into_warnings(self) -> Vec<Diagnostic> {
        self.warnings
    }

    /// Reads a stretch of the source by one of the grammar's starting rules.
    pub fn read<T>(
        &mut self,
        rule: Rule,
        range: Range<usize>,
        build: impl FnOnce(&mut Self, Pair<'s>) -> Built<T>,
    ) -> Built<T> {
        let source = self.source;
        let pair = grammar::read(rule, &source.text[range.clone()])
            .map_err(|fault| mistakes::explain(&Span::new(source, range.clone()), &fault))?;
        let outer = std::mem::replace(&mut self.offset, range.start);
        let built = build(self, pair);
        self.offset = outer;
        built
    }

    fn span(&self, pair: &Pair<'s>) -> Span {
        let span = pair.as_span();
        Span::new(self.source, self.offset + span.start()..self.offset + span.end())
    }

    fn name(&self, pair: &Pair<'s>) -> Name {
        Name(self.span(pair))
    }

    fn warn(&mut self, warning: Diagnostic) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    /// Builds what lies inside the bracket, block or operator that starts `opening`.
    fn nested<T>(&mut self, opening: &Span, build: impl FnOnce(&mut Self) -> Built<T>) -> Built<T> {
        if self.nesting == MAX_NESTING {
            return Err(mistakes::too_deep(&opening.part(0..1)));
        }
        self.nesting += 1;
        let built = build(self);
        self.nesting -= 1;
        built
    }

    fn with_in_solve<T>(&mut self, in_solve: bool, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.in_solve, in_solve);
        let built = build(self);
        self.in_solve = outer;
        built
    }

    /// Builds a run of operators or calls, each of which reports itself to `link`.
    fn chain<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let beside = std::mem::take(&mut self.height);
        let built = build(self);
        self.height = self.height.max(beside);
        built
    }

    /// Notes the `count`th link of the current chain.
    fn link(&mut self, count: usize, at: &Span) -> Built<()> {
        check_chain(count, at)?;
        self.height += 1;
        if self.height > MAX_HEIGHT {
            return Err(Diagnostic::error("this expression is too deep")
                .label(at, "its chains, one inside another, pass 12,000 links here")
                .hint("give some of its pieces names with `let`"));
        }
        Ok(())
    }
}

fn check_chain(count: usize, at: &Span) -> Built<()> {
    if count > MAX_CHAIN {
        return Err(Diagnostic::error("this chain is longer than the limit of 10,000 links")
            .label(at, "one too many")
            .hint("put the values in a list or a dict, or split the chain with `let`"));
    }
    Ok(())
}

/// The next pair, where the grammar promises one.
fn next<'s>(pairs: &mut Pairs<'s>) -> Pair<'s> {
    pairs.next().expect("the grammar requires it")
}

fn next_if<'s>(pairs: &mut Pairs<'s>, rule: Rule) -> Option<Pair<'s>> {
    if pairs.peek()?.as_rule() == rule { pairs.next() } else { None }
}

fn first_inside(pair: Pair<'_>) -> Pair<'_> {
    next(&mut pair.into_inner())
}

/// `what` is "field" or "argument".
fn check_distinct<'a>(names: impl Iterator<Item = &'a Name>, what: &str) -> Built<()> {
    let mut seen = FxHashMap::default();
    for name in names {
        if let Some(first) = seen.insert(name.text(), name) {
            return Err(Diagnostic::error(format!("the {what} `{}` is given twice", name.text()))
                .label(&name.0, "again here")
                .label(&first.0, "first here"));
        }
    }
    Ok(())
}
