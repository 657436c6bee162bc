//! Templates as patterns: taking a text apart, and showing where it stopped fitting.

mod holes;

use std::cmp::Reverse;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::engine::template::{
    Compiled, Ending, Piece, Search, Strictness, locate_misfit, next_line,
};
use crate::eval::variables::Slot;
use crate::eval::{Eval, Frame, Machine};
use crate::syntax::ast::{HoleKind, PatternPiece};
use crate::value::Value;
use holes::{read_hole, run_of};

pub struct Template {
    compiled: Compiled,
    holes: Vec<(HoleKind, Option<Slot>)>,
    span: Span,
}

impl Template {
    pub fn new(pieces: &[PatternPiece], slots: Vec<Option<Slot>>, span: &Span) -> Template {
        let mut kinds = Vec::new();
        let pieces = pieces.iter().map(|piece| match piece {
            PatternPiece::Text(text) => Piece::Text(text.clone()),
            PatternPiece::Hole { kind, .. } => {
                kinds.push(*kind);
                Piece::Hole(run_of(*kind))
            }
        });
        let compiled = Compiled::new(pieces.collect());
        Template { compiled, holes: kinds.into_iter().zip(slots).collect(), span: span.clone() }
    }

    /// Binds the holes if all of `value` is a text that fits.
    pub fn fit(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        value: &Value,
        strictness: Strictness,
    ) -> Eval<bool> {
        let (compiled, Some(text)) = (&self.compiled, value.as_str()) else { return Ok(false) };
        let inside = compiled.trimmed(text);
        if strictness == Strictness::Exact
            && !compiled.may_start_with(text.as_bytes().get(inside.start))
        {
            return Ok(false);
        }
        let is_only_line = compiled.ends_open() && value.is_one_line();
        let ending = if is_only_line { Ending::OnlyLine } else { Ending::Text };
        let search = compiled.search(&text[..inside.end], inside.start, ending, strictness);
        m.poll(&self.span)?;
        if search.end.is_some() {
            self.bind(m, f, value, &search)?;
        }
        Ok(search.end.is_some())
    }

    /// Reads a text as a run of matches, each of which starts on a new line. Binds the holes of the
    /// first of `options` that matches at or after byte `at`, unless only space is left.
    #[inline]
    pub fn bind_next<'a>(
        options: impl Iterator<Item = &'a Template> + Clone,
        m: &mut Machine,
        f: &mut Frame,
        value: &Value,
        at: &mut usize,
    ) -> Eval<bool> {
        let text = value.as_str().unwrap_or_default();
        let Some(line) = next_line(text, *at) else { return Ok(false) };
        for &strictness in Strictness::Forgiving.in_turn() {
            for template @ Template { compiled, .. } in options.clone() {
                let mut search = compiled.search_line(text, line, strictness);
                if search.end.is_some() && compiled.ends_in_text_hole() {
                    let options = options.clone().map(|it| &it.compiled);
                    compiled.take_up_to_next_match(&mut search, options, strictness);
                }
                m.poll(&template.span)?;
                if let Some(end) = search.end {
                    *at = end;
                    return template.bind(m, f, value, &search).map(|()| true);
                }
            }
        }
        let failures =
            options.map(|it| (it, it.compiled.search_line(text, line, Strictness::Forgiving)));
        let nearest = failures.min_by_key(|(_, search)| Reverse(search.stuck().0));
        nearest.map_or(Ok(false), |(template, search)| {
            m.poll(&template.span)?;
            Err(m.raise(template.explain(value, template.compiled.first_byte(text, line), &search)))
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
        let std::ops::Range { start, end } = self.compiled.trimmed(text);
        let search = self.compiled.search(&text[..end], start, Ending::Text, Strictness::Forgiving);
        self.explain(value, start, &search)
    }

    #[cold]
    fn explain(&self, value: &Value, start: usize, search: &Search) -> Diagnostic {
        let text = value.as_str().unwrap_or_default();
        let whole =
            value.origin().cloned().unwrap_or_else(|| Span::whole(&Source::new("the text", text)));
        let (at, expected) = locate_misfit(search, start);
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
        let fits = |line| {
            let search = |&strictness| self.compiled.search_line(file, line, strictness);
            Strictness::Forgiving.in_turn().iter().map(search).any(|it| it.end.is_some())
        };
        if is_cut_off {
            error.hint("the last record looks cut off; copy the whole input again")
        } else if second_line.is_some_and(fits) {
            error.hint("what follows does fit: if this first line is a title, remove it")
        } else {
            error
        }
    }
}
