//! Fitting a template to a text: where each hole lies, or where the text stops fitting.

mod elements;
mod misfit;
mod search;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::ops::Range;

pub use elements::{Run, is_word_char};
pub use misfit::locate_misfit;
pub use search::{Ending, Search};

use crate::runtime::limits::poll;
use elements::{Element, header};
use search::Rules;

pub enum Piece {
    Text(String),
    Hole(Run),
}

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

pub struct Compiled {
    pieces: Vec<Piece>,
    exact: Vec<Element>,
    forgiving: OnceCell<Vec<Element>>,
    /// Tabs in its texts then part fields, and are no space.
    has_tab: bool,
}

/// The start of the first line from byte `at` on that is not blank.
#[inline]
pub fn next_line(text: &str, at: usize) -> Option<usize> {
    let blank = &text[at..text.len() - text[at..].trim_start().len()];
    (at + blank.len() < text.len()).then(|| blank.rfind('\n').map_or(at, |end| at + end + 1))
}

impl Compiled {
    pub fn new(pieces: Vec<Piece>) -> Compiled {
        let exact = elements::of(&pieces, Strictness::Exact);
        let has_tab =
            pieces.iter().any(|it| matches!(it, Piece::Text(text) if text.contains('\t')));
        Compiled { pieces, exact, forgiving: OnceCell::new(), has_tab }
    }

    /// Whether a character is space that is ignored at the ends of a text.
    #[inline(always)]
    fn is_margin(&self, c: char) -> bool {
        c.is_whitespace() && !(self.has_tab && c == '\t')
    }

    /// The bytes of a text that lie between its margins.
    #[inline]
    pub fn trimmed(&self, text: &str) -> Range<usize> {
        let end = text.trim_end_matches(|c| self.is_margin(c)).len();
        self.first_byte(&text[..end], 0)..end
    }

    /// False if the text's first byte rules out an exact fit.
    #[inline(always)]
    pub fn may_start_with(&self, byte: Option<&u8>) -> bool {
        !matches!(self.exact.first(), Some(Element::Literal(it)) if it.as_bytes().first() != byte)
    }

    /// Whether its last hole takes all that is left of a line.
    #[inline(always)]
    pub fn ends_open(&self) -> bool {
        matches!(self.exact.last(), Some(Element::Run(Run::Any, _))) && !self.has_tab
    }

    #[inline(always)]
    pub fn ends_in_text_hole(&self) -> bool {
        matches!(self.exact.last(), Some(Element::Run(Run::Text, _)))
    }

    /// Searches from byte `start`. The search holds the holes' places, or where it got stuck.
    #[inline]
    pub fn search<'a>(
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
    pub fn search_line<'a>(
        &'a self,
        text: &'a str,
        line: usize,
        strictness: Strictness,
    ) -> Search<'a> {
        let rules = self.rules(Ending::Line, strictness);
        Search::run(self.elements(strictness), text, self.first_byte(text, line), rules)
    }

    #[inline]
    pub fn first_byte(&self, text: &str, line: usize) -> usize {
        text.len() - text[line..].trim_start_matches(|c| self.is_margin(c)).len()
    }

    /// Has the `text` hole that ends a match run up to the next one that is as exact. A header is
    /// enough to start that, so that a damaged record is an error and no part of this one.
    pub fn take_up_to_next_match<'a>(
        &self,
        search: &mut Search,
        options: impl Iterator<Item = &'a Compiled>,
        strictness: Strictness,
    ) {
        let (text, Some(hole)) = (search.text, search.holes.last_mut()) else { return };
        let start_of = |option: &'a Compiled| {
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
