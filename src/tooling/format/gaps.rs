//! What lies between two words: space, comments, and a `,` or `;`.

use prettyless::DocAllocator;

use super::{Doc, Layout};

pub struct Comment<'a> {
    text: &'a str,
    /// The line breaks between it and the code or comment before it.
    breaks: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Gap {
    /// The line breaks after its last comment.
    pub breaks: usize,
    pub has_separator: bool,
}

impl<'a> Layout<'a> {
    /// Moves to the next word, bracket or operator.
    pub(super) fn skip(&mut self) -> Gap {
        let mut gap = Gap::default();
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            match byte {
                b' ' | b'\t' | b'\r' => {}
                b'\n' => gap.breaks += 1,
                b',' | b';' => gap.has_separator = true,
                b'#' => {
                    let line = self.text[self.at..].split('\n').next().unwrap_or_default();
                    let breaks = std::mem::take(&mut gap.breaks);
                    self.comments.push(Comment { text: line.trim_end(), breaks });
                    self.at += line.len() - 1;
                }
                _ => break,
            }
            self.at += 1;
        }
        gap
    }

    /// The next `length` bytes of code, as they are.
    pub(super) fn take(&mut self, length: usize) -> Doc<'a> {
        self.skip();
        self.at += length;
        self.arena.text(&self.text[self.at - length..self.at])
    }

    pub(super) fn forced_break(&mut self) -> Doc<'a> {
        self.breaks += 1;
        self.arena.hard_line()
    }

    /// A place where a line may end: `plain`, unless comments are waiting.
    pub(super) fn or_comments(&mut self, plain: Doc<'a>) -> Doc<'a> {
        if self.comments.is_empty() { plain } else { self.flush(false) + self.forced_break() }
    }

    /// The start of a new line, after the waiting comments and at most one blank line.
    pub(super) fn new_line(&mut self, gap: Gap, is_first: bool) -> Doc<'a> {
        let is_at_top = is_first && self.comments.iter().all(|comment| comment.breaks == 0);
        if is_first && let Some(top) = self.comments.iter_mut().find(|comment| comment.breaks > 0) {
            top.breaks = 1;
        }
        let doc = self.flush(true) + self.forced_break();
        if gap.breaks > 1 && !is_at_top { doc + self.arena.hard_line() } else { doc }
    }

    /// The waiting comments. A line break must follow them.
    pub(super) fn flush(&mut self, keeps_blank_lines: bool) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for (index, comment) in std::mem::take(&mut self.comments).into_iter().enumerate() {
            self.breaks += 1;
            if index == 0 && comment.breaks == 0 {
                doc += (self.arena.text("  ") + comment.text).as_line_suffix();
                doc += self.arena.expand_parent();
                continue;
            }
            if keeps_blank_lines && comment.breaks > 1 {
                doc += self.arena.hard_line();
            }
            doc += self.arena.hard_line() + comment.text;
        }
        doc
    }

    /// A comment on a script's first line stands alone, though no line break is before it.
    pub(super) fn start_script(&mut self) -> Gap {
        let gap = self.skip();
        if let Some(first) = self.comments.first_mut() {
            first.breaks = 1;
        }
        gap
    }
}
