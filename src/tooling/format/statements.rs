//! Scripts, blocks, the arms of a `match`, and `if`.

use prettyless::DocAllocator;

use super::gaps::Gap;
use super::{Doc, INDENT, Layout};
use crate::syntax::{Pair, Rule};

impl<'a> Layout<'a> {
    pub(super) fn script(&mut self, pair: Pair<'_>) -> Doc<'a> {
        let gap = self.start_script();
        self.lines(pair, gap, ";") + self.arena.hard_line()
    }

    /// One line each, but for those that were written side by side and still fit so.
    fn lines(&mut self, pair: Pair<'_>, mut gap: Gap, separator: &'a str) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for (index, statement) in pair.into_inner().enumerate() {
            if index > 0 && gap.breaks == 0 && self.comments.is_empty() {
                doc += (self.between(separator) + self.statement(statement)).group();
            } else {
                doc += self.new_line(gap, index == 0) + self.statement(statement);
            }
            gap = self.skip();
        }
        doc + self.flush(true)
    }

    fn between(&self, separator: &'a str) -> Doc<'a> {
        self.arena.hard_line().flat_alt(self.arena.text(separator) + " ")
    }

    fn statement(&mut self, pair: Pair<'_>) -> Doc<'a> {
        self.statement_start = self.at;
        self.node(pair)
    }

    /// A block or arms. If written on one line, it stays so as long as the group around it fits.
    pub(super) fn block(&mut self, pair: Pair<'_>) -> Doc<'a> {
        let separator = if pair.as_rule() == Rule::arms { "," } else { ";" };
        let open = self.take(1);
        let gap = self.skip();
        if self.comments.is_empty() && self.text[self.at..].starts_with('}') {
            return open + self.take(1);
        }
        if !is_on_one_line(&pair) || !self.comments.is_empty() {
            let lines = self.lines(pair, gap, separator);
            return open + lines.nest(INDENT) + self.forced_break() + self.take(1);
        }
        let mut inside = self.arena.nil();
        for (index, statement) in pair.into_inner().enumerate() {
            inside += if index == 0 { self.arena.line() } else { self.between(separator) };
            self.skip();
            inside += self.statement(statement);
        }
        open + inside.nest(INDENT) + self.arena.line() + self.take(1)
    }

    /// The blocks of an `if` on one line open together. Otherwise each keeps its own shape, and an
    /// `else` under a one-line block stays there.
    pub(super) fn if_else(&mut self, pair: Pair<'_>) -> Doc<'a> {
        let is_one_line = is_on_one_line(&pair);
        self.skip();
        let else_indent = if self.at == self.statement_start { 0 } else { INDENT };
        let (mut doc, mut last_block, mut indent) = (self.arena.nil(), None, 0);
        for part in pair.into_inner() {
            let mut step = self.arena.nil();
            if let Some(was_one_line) = last_block.take() {
                let is_below = self.skip().breaks > 0 && was_one_line;
                if is_below {
                    indent = else_indent;
                }
                let space = if is_below { self.forced_break() } else { self.arena.space() };
                step += self.or_comments(space);
            } else if part.as_rule() == Rule::block {
                step += " ";
            }
            while let Some(word) = self.word_before(&part) {
                step += self.arena.text(word) + " ";
            }
            if part.as_rule() == Rule::block {
                last_block = Some(is_on_one_line(&part));
                let block = self.block(part);
                step += if is_one_line { block } else { block.group() };
            } else {
                step += self.node(part);
            }
            doc += step.nest(indent);
        }
        doc.group()
    }
}

fn is_on_one_line(pair: &Pair<'_>) -> bool {
    !pair.as_str().contains('\n')
}
