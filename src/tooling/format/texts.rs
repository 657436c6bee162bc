//! Texts and templates, which are copied as they are but for the indentation of long ones.

use prettyless::DocAllocator;

use super::{Doc, INDENT, Layout};
use crate::syntax::{Pair, Rule};

const BLANKS: [char; 2] = [' ', '\t'];
const QUOTES: &str = "\"\"\"";

impl<'a> Layout<'a> {
    pub(super) fn literal(&mut self, pair: &Pair<'_>) -> Doc<'a> {
        self.skip();
        let written = &self.text[self.at..pair.as_span().end()];
        self.at += written.len();
        let Some((opening, body)) = written.split_once('\n') else {
            return self.arena.text(written);
        };
        self.breaks += 1;
        let opening = opening.trim_end_matches(BLANKS);
        let has_tall_hole = pair.clone().into_inner().any(|hole| hole.as_str().contains('\n'));
        if opening.trim_start_matches(['f', 'r']) != QUOTES || has_tall_hole {
            return self.arena.multiline_text(written);
        }
        // The indentation that all its lines share is no part of the text.
        let body = &body[..body.len() - QUOTES.len()];
        let indentation = |line: &str| line.len() - line.trim_start_matches(BLANKS).len();
        let is_blank = |line: &str| indentation(line) == line.len();
        let shared = body.split('\n').filter(|line| !is_blank(line)).map(indentation).min();
        let (mut lines, mut doc) = (body.split('\n').peekable(), self.arena.nil());
        while let Some(line) = lines.next() {
            doc += self.arena.hard_line();
            if lines.peek().is_some() || !is_blank(line) {
                doc += &line[indentation(line).min(shared.unwrap_or(usize::MAX))..];
            }
        }
        self.arena.text(opening) + (doc + QUOTES).nest(INDENT)
    }
}

/// Each comment, found apart from the layout so as to check it. Those in a template's holes are
/// copied with the template.
pub fn comments<'t>(text: &'t str, tree: Pair<'_>) -> Vec<&'t str> {
    let mut comments = Vec::new();
    let mut search = |code: &'t str| {
        comments
            .extend(code.split('\n').filter_map(|line| Some(line[line.find('#')?..].trim_end())));
    };
    let mut at = 0;
    for pair in tree.into_inner().flatten() {
        let is_literal = matches!(
            pair.as_rule(),
            Rule::plain_text
                | Rule::raw_text
                | Rule::long_text
                | Rule::plain_template
                | Rule::long_template
        );
        if is_literal && pair.as_span().start() >= at {
            search(&text[at..pair.as_span().start()]);
            at = pair.as_span().end();
        }
    }
    search(&text[at..]);
    comments
}
