//! Cuts the few lines that an error shows out of a source of any size.
//!
//! miette sees only these excerpts: it would print a long line whole, count columns in bytes and
//! pass control characters on.

use std::ops::Range;
use std::rc::Rc;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};
use unicode_width::UnicodeWidthChar;

use super::printable::{printable, push_printable};
use super::{Label, Span};

/// A label over more lines than this marks only its first.
const MAX_LINES: usize = 6;
const TAB: &str = "    ";

pub struct Excerpt {
    /// `name:line:column` of the first label.
    place: String,
    first_line: usize,
    text: String,
    pub marks: Vec<LabeledSpan>,
}

/// One excerpt for each label, except that labels side by side on a line share one.
pub fn excerpts(labels: &[Label], columns: usize) -> Vec<Excerpt> {
    let mut groups: Vec<Group<'_>> = Vec::new();
    for label in labels {
        if !groups.iter_mut().any(|group| group.admit(label)) {
            groups.push(Group::around(label, columns));
        }
    }
    groups.iter().map(Group::excerpt).collect()
}

struct Group<'a> {
    first: &'a Span,
    /// The part of each line that is shown.
    windows: Vec<Range<usize>>,
    marks: Vec<(Range<usize>, &'a str)>,
}

impl<'a> Group<'a> {
    fn around(label: &'a Label, columns: usize) -> Group<'a> {
        let text = label.span.source.text.as_str();
        let start = label.span.range().start;
        let marked = label.span.text().trim_end_matches('\n');
        let breaks = memchr::memchr_iter(b'\n', marked.as_bytes()).take(MAX_LINES);
        let mut windows = vec![window(text, start, columns)];
        windows.extend(breaks.map(|at| window(text, start + at + 1, columns)));
        if windows.len() > MAX_LINES {
            windows.truncate(1);
        }
        let end = (start + marked.len()).min(windows[windows.len() - 1].end);
        Group { first: &label.span, windows, marks: vec![(start..end, &label.text)] }
    }

    fn admit(&mut self, label: &'a Label) -> bool {
        let range = label.span.range();
        let is_apart = |other: &Range<usize>| {
            range.start >= other.end.max(other.start + 1)
                || other.start >= range.end.max(range.start + 1)
        };
        let fits = Rc::ptr_eq(&label.span.source, &self.first.source)
            && matches!(&self.windows[..], [line] if line.start <= range.start && range.end <= line.end)
            && self.marks.iter().all(|(other, _)| is_apart(other));
        if fits {
            self.marks.push((range, &label.text));
        }
        fits
    }

    fn excerpt(&self) -> Excerpt {
        let source = self.first.source.text.as_str();
        let mut text = String::new();
        // Where each shown position of the source lands in `text`.
        let mut landings = Vec::new();
        for window in &self.windows {
            if window.start > 0 && !source[..window.start].ends_with('\n') {
                text.push('…');
            }
            for (at, character) in source[window.clone()].char_indices() {
                landings.push((window.start + at, text.len()));
                match character {
                    '\t' => text.push_str(TAB),
                    _ => push_printable(&mut text, character),
                }
            }
            landings.push((window.end, text.len()));
            // The space gives a mark at the end of the line something to stand under.
            let is_cut = window.end < source.len() && !source[window.end..].starts_with('\n');
            text.push_str(if is_cut { "…\n" } else { " \n" });
        }
        let land = |at: usize| landings[landings.partition_point(|&(from, _)| from < at)].1;
        let marks = self.marks.iter().enumerate().map(|(index, (range, words))| {
            let words = (!words.is_empty()).then(|| printable(words).into_owned());
            let shown = land(range.start)..land(range.end);
            if index == 0 {
                LabeledSpan::new_primary_with_span(words, shown)
            } else {
                LabeledSpan::new_with_span(words, shown)
            }
        });
        let (line, column) = self.first.line_and_column();
        let place = format!("{}:{line}:{column}", one_line(&self.first.source.name));
        Excerpt { place, first_line: line, marks: marks.collect(), text }
    }
}

pub fn one_line(name: &str) -> String {
    printable(name).replace('\n', "␊")
}

/// As much of the line around `focus` as fits in `columns`.
fn window(text: &str, focus: usize, columns: usize) -> Range<usize> {
    let in_line = |character: &char| *character != '\n';
    let before = || text[..focus].chars().rev().take_while(in_line);
    let after = || text[focus..].chars().take_while(in_line);
    let (_, lead) = fitting(before(), columns / 3);
    let (bytes_after, used) = fitting(after(), columns - lead);
    let (bytes_before, _) = fitting(before(), columns - used);
    focus - bytes_before..focus + bytes_after
}

/// The bytes and the columns of as many of `characters` as fit in `room`.
fn fitting(characters: impl Iterator<Item = char>, room: usize) -> (usize, usize) {
    let (mut bytes, mut columns) = (0, 0);
    for character in characters {
        // A combining mark counts too, so that a flood of them cannot make the window endless.
        let width =
            if character == '\t' { TAB.len() } else { character.width().unwrap_or(1).max(1) };
        if columns + width > room {
            break;
        }
        bytes += character.len_utf8();
        columns += width;
    }
    (bytes, columns)
}

impl SourceCode for Excerpt {
    /// The whole excerpt, whatever is asked for.
    fn read_span<'a>(
        &'a self,
        _span: &SourceSpan,
        _lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        Ok(Box::new(MietteSpanContents::new_named(
            self.place.clone(),
            self.text.as_bytes(),
            (0..self.text.len()).into(),
            self.first_line - 1,
            0,
            self.text.lines().count(),
        )))
    }
}
