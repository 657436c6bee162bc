//! Reading past errors, for an editor. A run stops at the first, and never comes here.
//!
//! The statement that holds an error is blanked out, and reading goes on from the last whole item
//! before it. Blanking moves nothing, so every place stays true.

use std::ops::Range;
use std::rc::Rc;

use super::ast::{Item, Script};
use super::build::Builder;
use super::grammar::{self, Fault, Pair, Rule};
use super::mistakes;
use super::tokens::{Kind, Token, tokens};
use crate::diagnostic::{Diagnostic, Source, Span};

/// After this many, the rest of the script is skipped.
const MAX_ERRORS: usize = 30;

pub struct Recovered {
    /// All that could be read.
    pub script: Script,
    /// The syntax errors, or else the warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The lines that were left out.
    pub skipped: Vec<Range<usize>>,
}

/// Where reading stopped.
struct Stop {
    error: Diagnostic,
    at: usize,
    /// The forms that are open there, outermost first, each with its start.
    open: Vec<(Rule, usize)>,
}

pub fn parse_past_errors(source: &Rc<Source>) -> Recovered {
    let mut source = Rc::clone(source);
    let (mut items, mut errors, mut skipped) = (Vec::<Item>::new(), Vec::new(), Vec::new());
    let mut last_stop = None;
    while skipped.len() < MAX_ERRORS {
        let stop = match read_on(&source, &mut items) {
            Ok(warnings) => {
                let diagnostics = if errors.is_empty() { warnings } else { errors };
                return Recovered { script: Script { items }, diagnostics, skipped };
            }
            Err(stop) => stop,
        };
        let lines = statement_lines(&source.text, culprit(&source.text, &stop));
        // What is left of a statement that was not indented is no new error.
        let is_closer = starts_line(&source.text, stop.at)
            && source.text[stop.at..].starts_with([')', ']', '}']);
        let is_echo = last_stop.is_some_and(|last| stop.at <= last || is_closer);
        last_stop = last_stop.max(Some(stop.at));
        errors.extend((!is_echo).then_some(stop.error));
        items.truncate(items.partition_point(|item| item.span.range().end <= lines.start));
        source = source.without([lines.clone()]);
        skipped.push(lines);
    }
    skipped.push(end_of(&items)..source.text.len());
    Recovered { script: Script { items }, diagnostics: errors, skipped }
}

fn end_of(items: &[Item]) -> usize {
    items.last().map_or(0, |item| item.span.range().end)
}

/// Adds the items that follow those already read, and gives their warnings.
fn read_on(source: &Rc<Source>, items: &mut Vec<Item>) -> Result<Vec<Diagnostic>, Stop> {
    let start = end_of(items);
    let rest = Span::new(source, start..source.text.len());
    let (tree, fault) = match grammar::read_partly(Rule::script, rest.text()) {
        Ok(tree) => (Some(tree), None),
        Err((tree, fault)) => (tree, Some(fault)),
    };
    let sound =
        fault.as_ref().map_or(usize::MAX, |fault| fault.open.get(1).map_or(fault.at, |it| it.1));
    let pairs = tree.into_iter().flat_map(Pair::into_inner);
    let mut builder = Builder::starting_at(source, start);
    for pair in pairs.take_while(|pair| pair.as_span().start() < sound) {
        match builder.item(pair.clone()) {
            Ok(item) => items.push(item),
            Err(error) => {
                let at = error.labels.first().map_or(start, |label| label.span.range().start);
                return Err(Stop { error, at, open: forms_around(pair, at - start, start) });
            }
        }
    }
    let Some(fault) = fault else { return Ok(builder.into_warnings()) };
    Err(Stop {
        error: mistakes::explain(&rest, &fault),
        at: start + fault.at,
        open: open_at(fault, start),
    })
}

fn open_at(Fault { kind, mut open, previous, .. }: Fault, offset: usize) -> Vec<(Rule, usize)> {
    // A statement that is whole but does not end is as much to blame as one that is not whole.
    open.extend((kind == Rule::no_end).then_some((Rule::action, previous.start)));
    open.into_iter().map(|(rule, start)| (rule, offset + start)).collect()
}

fn forms_around(item: Pair<'_>, at: usize, offset: usize) -> Vec<(Rule, usize)> {
    let holds = |pair: &Pair<'_>| (pair.as_span().start()..pair.as_span().end()).contains(&at);
    let path = std::iter::successors(Some(item), |pair| pair.clone().into_inner().find(holds));
    let path = path.map(|pair| (pair.as_rule(), offset + pair.as_span().start()));
    std::iter::once((Rule::script, offset)).chain(path).collect()
}

/// A place on the first line of the innermost statement that is to blame and starts its line.
fn culprit(text: &str, stop: &Stop) -> usize {
    let has_statements = |rule| matches!(rule, Rule::script | Rule::block | Rule::arms);
    let is_stray = stop.open.last().is_none_or(|&(rule, _)| has_statements(rule))
        && starts_line(text, stop.at)
        && stop.at < text.len();
    if is_stray {
        return stop.at;
    }
    let statements = stop.open.windows(2).filter(|pair| has_statements(pair[0].0));
    let mut starts = statements.map(|pair| pair[1].1);
    let outermost = starts.clone().next().unwrap_or(stop.at);
    starts.rfind(|&start| starts_line(text, start)).unwrap_or(outermost)
}

fn starts_line(text: &str, at: usize) -> bool {
    text[line_start(text, at)..at].trim().is_empty()
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |before| before + 1)
}

/// The line at `at` and those that belong to it, going by their indentation.
fn statement_lines(text: &str, at: usize) -> Range<usize> {
    let start = line_start(text, at);
    let code = &text[start..];
    let indentation = code.len() - code.trim_start().len();
    let starts_another = |[before, token]: &[Token; 2]| {
        let (_, indent) = code[before.end()..token.start].rsplit_once('\n')?;
        let goes_on = token.closes() || matches!(token.text, "." | ".." | "else");
        (token.kind != Kind::Comment && indent.len() + usize::from(goes_on) <= indentation)
            .then(|| token.start - indent.len())
    };
    start..start + tokens(code).array_windows().find_map(starts_another).unwrap_or(code.len())
}
