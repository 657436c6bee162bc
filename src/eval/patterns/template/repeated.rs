//! Reading a whole text as a run of matches, each of which starts on a new line.

use std::cmp::Reverse;

use super::elements::{Element, Run, header};
use super::search::{Ending, Search};
use super::{Strictness, Template};
use crate::eval::{Eval, Frame, Machine};
use crate::runtime::limits::poll;
use crate::value::Value;

/// The start of the first line from byte `at` on that is not blank.
#[inline]
pub fn next_line(text: &str, at: usize) -> Option<usize> {
    let blank = &text[at..text.len() - text[at..].trim_start().len()];
    (at + blank.len() < text.len()).then(|| blank.rfind('\n').map_or(at, |end| at + end + 1))
}

impl Template {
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
        let Some(line) = next_line(text, *at) else { return Ok(false) };
        for &strictness in Strictness::Forgiving.in_turn() {
            for template in options.clone() {
                let mut search = template.search_line(text, line, strictness);
                if search.end.is_some()
                    && matches!(template.exact[..], [.., Element::Run(Run::Text, _)])
                {
                    template.take_up_to_next_match(&mut search, options.clone(), strictness);
                }
                m.poll(&template.span)?;
                if let Some(end) = search.end {
                    *at = end;
                    return template.bind(m, f, value, &search).map(|()| true);
                }
            }
        }
        let failures = options.map(|it| (it, it.search_line(text, line, Strictness::Forgiving)));
        let nearest = failures.min_by_key(|(_, search)| Reverse(search.stuck().0));
        nearest.map_or(Ok(false), |(template, search)| {
            m.poll(&template.span)?;
            Err(m.raise(template.explain(value, template.first_byte(text, line), &search)))
        })
    }

    /// Has the `text` hole that ends a match run up to the next one that is as exact. A header is
    /// enough to start that, so that a damaged record is an error and no part of this one.
    fn take_up_to_next_match<'a>(
        &self,
        search: &mut Search,
        options: impl Iterator<Item = &'a Template>,
        strictness: Strictness,
    ) {
        let (text, Some(hole)) = (search.text, search.holes.last_mut()) else { return };
        let start_of = |option: &'a Template| {
            let (all, rules) =
                (option.elements(strictness), option.rules(Ending::Line, strictness));
            (option, Search::new(header(all).unwrap_or(all), text, 0, rules))
        };
        let mut starts: Vec<_> = options.map(start_of).collect();
        let starts_match = |&line: &usize| {
            starts.iter_mut().any(|(option, start)| start.fits_from(option.first_byte(text, line)))
        };
        let line_after = |at: usize| next_line(text, at + text[at..].find('\n')?);
        // A header may have another straight under it.
        let before = text[..hole.start].trim_end_matches([' ', '\t']);
        let first = if before.ends_with('\n') && header(&self.exact).is_some() {
            next_line(text, before.len())
        } else {
            line_after(hole.start)
        };
        let lines = std::iter::successors(first, |&at| line_after(at));
        let end = lines.take_while(|_| poll().is_ok()).find(starts_match).unwrap_or(text.len());
        hole.end = text[..end].trim_end().len().max(hole.start);
        search.end = Some(end);
    }
}
