//! Templates as patterns: taking a text apart, and showing where it stopped fitting.

mod elements;
mod holes;
mod misfit;
mod repeated;
mod search;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::ops::Range;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::eval::variables::Slot;
use crate::eval::{Eval, Frame, Machine};
use crate::syntax::ast::{HoleKind, PatternPiece};
use crate::value::Value;
use elements::{Element, Run};
use holes::read_hole;
use repeated::next_line;
use search::{Ending, Rules, Search};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    Exact,
    /// If the text does not fit exactly, letter case and spaces next to punctuation are ignored.
    Forgiving,
}

impl Strictness {
    /// What to try a choice with: every exact fit comes before any other.
    pub fn in_turn(self) -> &'static [Strictness] {
        match self {
            Strictness::Exact => &[Strictness::Exact],
            Strictness::Forgiving => &[Strictness::Exact, Strictness::Forgiving],
        }
    }
}

pub struct Template {
    pieces: Vec<PatternPiece>,
    exact: Vec<Element>,
    forgiving: OnceCell<Vec<Element>>,
    holes: Vec<(HoleKind, Option<Slot>)>,
    has_tab: bool,
    span: Span,
}

/// Whether a character is space that a template ignores at the ends of a text.
#[inline(always)]
fn is_margin(c: char, has_tab: bool) -> bool {
    c.is_whitespace() && !(has_tab && c == '\t')
}

/// The bytes of a text that lie between its leading and trailing space.
#[inline]
fn trimmed(text: &str, has_tab: bool) -> Range<usize> {
    let end = text.trim_end_matches(|c| is_margin(c, has_tab)).len();
    end - text[..end].trim_start_matches(|c| is_margin(c, has_tab)).len()..end
}

impl Template {
    pub fn new(pieces: &[PatternPiece], slots: Vec<Option<Slot>>, span: &Span) -> Template {
        let kinds = pieces.iter().filter_map(|piece| match piece {
            PatternPiece::Hole { kind, .. } => Some(*kind),
            PatternPiece::Text(_) => None,
        });
        Template {
            pieces: pieces.to_vec(),
            exact: elements::of(pieces, Strictness::Exact),
            forgiving: OnceCell::new(),
            holes: kinds.zip(slots).collect(),
            has_tab: elements::has_tab(pieces),
            span: span.clone(),
        }
    }

    /// Searches from byte `start`. The search holds the holes' places, or where it got stuck.
    #[inline]
    fn search<'a>(
        &'a self,
        text: &'a str,
        start: usize,
        ending: Ending,
        strictness: Strictness,
    ) -> Search<'a> {
        let search = |strictness| {
            Search::run(self.elements(strictness), text, start, self.rules(ending, strictness))
        };
        let exact = search(Strictness::Exact);
        if exact.end.is_some() || strictness == Strictness::Exact {
            exact
        } else {
            search(strictness)
        }
    }

    #[inline(always)]
    fn elements(&self, strictness: Strictness) -> &[Element] {
        match strictness {
            Strictness::Exact => &self.exact,
            Strictness::Forgiving => {
                self.forgiving.get_or_init(|| elements::of(&self.pieces, strictness))
            }
        }
    }

    #[inline(always)]
    fn rules(&self, ending: Ending, strictness: Strictness) -> Rules {
        Rules { ending, strictness, has_tab: self.has_tab }
    }

    /// Searches from the line that starts at this byte, with only this strictness.
    #[inline]
    fn search_line<'a>(&'a self, text: &'a str, line: usize, strictness: Strictness) -> Search<'a> {
        let rules = self.rules(Ending::Line, strictness);
        Search::run(self.elements(strictness), text, self.first_byte(text, line), rules)
    }

    #[inline]
    fn first_byte(&self, text: &str, line: usize) -> usize {
        text.len() - text[line..].trim_start_matches(|c| is_margin(c, self.has_tab)).len()
    }

    /// Binds the holes if all of `value` is a text that fits.
    pub fn fit(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        value: &Value,
        strictness: Strictness,
    ) -> Eval<bool> {
        let Some(text) = value.as_str() else { return Ok(false) };
        let inside = trimmed(text, self.has_tab);
        if let (Strictness::Exact, Some(Element::Literal(first))) = (strictness, self.exact.first())
            && text.as_bytes().get(inside.start) != first.as_bytes().first()
        {
            return Ok(false);
        }
        let ends_open = matches!(self.exact.last(), Some(Element::Run(Run::Any, _)));
        let ending = if ends_open && !self.has_tab && value.is_one_line() {
            Ending::OnlyLine
        } else {
            Ending::Text
        };
        let search = self.search(&text[..inside.end], inside.start, ending, strictness);
        m.poll(&self.span)?;
        if search.end.is_some() {
            self.bind(m, f, value, &search)?;
        }
        Ok(search.end.is_some())
    }

    #[inline]
    fn bind(&self, m: &mut Machine, f: &mut Frame, whole: &Value, search: &Search) -> Eval<()> {
        for ((kind, slot), place) in self.holes.iter().zip(&search.holes) {
            if let Some(slot) = slot {
                let value = read_hole(*kind, whole, &search.text[place.clone()]);
                let value = value.map_err(|fault| m.fail(fault, &self.span))?;
                slot.declare(m, f, value);
            }
        }
        Ok(())
    }

    /// The error for a text that `fit` refused.
    pub fn mismatch(&self, value: &Value) -> Diagnostic {
        let text = value.as_str().unwrap_or_default();
        let inside = trimmed(text, self.has_tab);
        self.explain(
            value,
            inside.start,
            &self.search(&text[..inside.end], inside.start, Ending::Text, Strictness::Forgiving),
        )
    }

    #[cold]
    fn explain(&self, value: &Value, start: usize, search: &Search) -> Diagnostic {
        let text = value.as_str().unwrap_or_default();
        let whole =
            value.origin().cloned().unwrap_or_else(|| Span::whole(&Source::new("the text", text)));
        let (at, expected) = misfit::locate(search, start);
        let width = text[at..].chars().next().filter(|&c| c != '\n').map_or(0, char::len_utf8);
        let place = whole.part(at..at + width);
        let file = &place.source.text;
        let is_file = value.origin().is_some();
        let is_cut_off = is_file && at > start && file[place.range().start..].trim().is_empty();
        let message = match (is_cut_off, is_file) {
            (true, _) => "the input ends in the middle of what this template reads",
            (_, true) => "this line does not fit the template",
            _ => "this text does not fit the template",
        };
        let error = Diagnostic::error(message)
            .label(&place, format!("expected {expected} here"))
            .label(&self.span, "the template");
        let first_break = file.find('\n').filter(|&at| is_file && place.range().start <= at);
        let second_line = first_break.and_then(|at| next_line(file, at));
        if is_cut_off {
            error.hint("the last record looks cut off; copy the whole input again")
        } else if second_line.is_some_and(|line| {
            self.search(file, self.first_byte(file, line), Ending::Line, Strictness::Forgiving)
                .end
                .is_some()
        }) {
            error.hint("what follows does fit: if this first line is a title, remove it")
        } else {
            error
        }
    }
}
