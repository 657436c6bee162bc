//! Templates as patterns: taking a text apart, and showing where it stopped fitting.

mod elements;
mod holes;
mod misfit;
mod search;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::ops::Range;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::eval::variables::Slot;
use crate::eval::{Eval, Frame, Machine};
use crate::syntax::ast::{HoleKind, PatternPiece};
use crate::value::Value;
use elements::{Element, Run};
use holes::read_hole;
use search::{Ending, Search};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    Exact,
    /// If the text does not fit exactly, letter case and spaces next to punctuation are ignored.
    Forgiving,
}

pub struct Template {
    pieces: Vec<PatternPiece>,
    exact: Vec<Element>,
    forgiving: OnceCell<Vec<Element>>,
    holes: Vec<(HoleKind, Option<Slot>)>,
    span: Span,
}

/// The bytes of a text that lie between its leading and trailing space.
fn trimmed(text: &str) -> Range<usize> {
    let end = text.trim_end().len();
    end - text[..end].trim_start().len()..end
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
        let search = Search::run(&self.exact, text, start, ending, Strictness::Exact);
        if search.end.is_some() || strictness == Strictness::Exact {
            return search;
        }
        let elements = self.forgiving.get_or_init(|| elements::of(&self.pieces, strictness));
        Search::run(elements, text, start, ending, strictness)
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
        let inside = trimmed(text);
        if let (Strictness::Exact, Some(Element::Literal(first))) = (strictness, self.exact.first())
            && text.as_bytes().get(inside.start) != first.as_bytes().first()
        {
            return Ok(false);
        }
        let ends_open = matches!(self.exact.last(), Some(Element::Run(Run::Any, _)));
        let ending = if ends_open && value.is_one_line() { Ending::OnlyLine } else { Ending::Text };
        let search = self.search(&text[..inside.end], inside.start, ending, strictness);
        m.poll(&self.span)?;
        if search.end.is_some() {
            self.bind(m, f, value, &search)?;
        }
        Ok(search.end.is_some())
    }

    /// Binds the holes of the first of `options` that matches at or after byte `at`, unless only
    /// space is left.
    #[inline]
    pub fn bind_next<'a>(
        options: impl Iterator<Item = &'a Template> + Clone,
        m: &mut Machine,
        f: &mut Frame,
        value: &Value,
        at: &mut usize,
    ) -> Eval<bool> {
        let text = value.as_str().unwrap_or_default();
        let start = text.len() - text[*at..].trim_start().len();
        if start == text.len() {
            return Ok(false);
        }
        let search = |template: &'a Template| {
            (template, template.search(text, start, Ending::Line, Strictness::Forgiving))
        };
        for (template, search) in options.clone().map(search) {
            m.poll(&template.span)?;
            if let Some(end) = search.end {
                *at = end;
                return template.bind(m, f, value, &search).map(|()| true);
            }
        }
        let nearest = options.map(search).min_by_key(|(_, search)| Reverse(search.stuck().0));
        nearest.map_or(Ok(false), |(template, search)| {
            m.poll(&template.span)?;
            Err(m.raise(template.explain(value, start, &search)))
        })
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
        let inside = trimmed(text);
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
        let next_line =
            file.find('\n').filter(|&first_break| is_file && place.range().start <= first_break);
        let next_line = next_line.map(|at| file.len() - file[at..].trim_start().len());
        if is_cut_off {
            error.hint("the last record looks cut off; copy the whole input again")
        } else if next_line.is_some_and(|start| {
            self.search(file, start, Ending::Line, Strictness::Forgiving).end.is_some()
        }) {
            error.hint("what follows does fit: if this first line is a title, remove it")
        } else {
            error
        }
    }
}
