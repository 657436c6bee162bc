//! Named texts, and places in them.

use std::cell::Cell;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

/// A script or an input, already cleaned.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// How many blank lines were dropped before `text`, so that line numbers match the file.
    pub lines_skipped: usize,
    /// How many spaces the dropped lines just before and just after `text` held, until a warning
    /// has said so.
    pub spaces_dropped: Cell<[usize; 2]>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Rc<Source> {
        Source::starting_later(name, text, 0)
    }

    pub fn starting_later(
        name: impl Into<String>,
        text: impl Into<String>,
        lines_skipped: usize,
    ) -> Rc<Source> {
        Rc::new(Source {
            name: name.into(),
            text: text.into(),
            lines_skipped,
            spaces_dropped: Cell::default(),
        })
    }

    /// A copy with those ranges blanked out, so that all else keeps its place.
    pub fn without(&self, ranges: impl IntoIterator<Item = Range<usize>>) -> Rc<Source> {
        let mut text = self.text.clone();
        for range in ranges {
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            let blanks: String = text[range.clone()].bytes().map(blank).collect();
            text.replace_range(range, &blanks);
        }
        Source::starting_later(&self.name, text, self.lines_skipped)
    }
}

/// A source as it goes to another thread.
pub struct SourceCopy(String, String, usize, [usize; 2]);

impl Source {
    pub fn copy(&self) -> SourceCopy {
        SourceCopy(
            self.name.clone(),
            self.text.clone(),
            self.lines_skipped,
            self.spaces_dropped.get(),
        )
    }
}

impl SourceCopy {
    pub fn source(&self) -> Rc<Source> {
        let source = Source::starting_later(&self.0, &self.1, self.2);
        source.spaces_dropped.set(self.3);
        source
    }
}

/// A stretch of a source, in bytes.
#[derive(Clone)]
pub struct Span {
    pub source: Rc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(source: &Rc<Source>, range: Range<usize>) -> Span {
        Span { source: Rc::clone(source), start: range.start as u32, end: range.end as u32 }
    }

    pub fn whole(source: &Rc<Source>) -> Span {
        Span::new(source, 0..source.text.len())
    }

    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// The stretch at `range`, counted from this one's start.
    pub fn part(&self, range: Range<usize>) -> Span {
        let start = self.start as usize;
        Span::new(&self.source, start + range.start..start + range.end)
    }

    /// From the start of this stretch to the end of `last`.
    pub fn to(&self, last: &Span) -> Span {
        Span { source: Rc::clone(&self.source), start: self.start, end: last.end.max(self.end) }
    }

    /// Where it starts: both counted from 1, the column in characters.
    pub fn line_and_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.start as usize];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let breaks = memchr::memchr_iter(b'\n', before.as_bytes()).count();
        (self.source.lines_skipped + breaks + 1, before[line_start..].chars().count() + 1)
    }
}

/// `name:line:column`
impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.line_and_column();
        write!(out, "{}:{line}:{column}", self.source.name)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}", self.range())
    }
}
