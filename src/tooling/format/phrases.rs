//! Which layout each form gets, and the plainest: its words and parts with a space between.

use prettyless::DocAllocator;

use super::{Doc, INDENT, Layout};
use crate::runtime::stack::deeper;
use crate::syntax::{Pair, Rule};

impl<'a> Layout<'a> {
    pub(super) fn node(&mut self, pair: Pair<'_>) -> Doc<'a> {
        deeper(|| match pair.as_rule() {
            Rule::name
            | Rule::number
            | Rule::negative
            | Rule::constant
            | Rule::jump
            | Rule::var
            | Rule::assign
            | Rule::solve_form
            | Rule::rest
            | Rule::field
            | Rule::optional_field => self.take(pair.as_str().len()),
            Rule::plain_text
            | Rule::raw_text
            | Rule::long_text
            | Rule::plain_template
            | Rule::long_template => self.literal(&pair),
            Rule::expr | Rule::guard => self.expression(pair),
            Rule::pattern => self.choices(pair),
            Rule::arguments
            | Rule::parentheses
            | Rule::parameters
            | Rule::index
            | Rule::list
            | Rule::braces
            | Rule::round_pattern
            | Rule::list_pattern => self.brackets(pair),
            Rule::comprehension => self.clauses(pair),
            Rule::block | Rule::arms => self.block(pair).group(),
            Rule::if_else => self.if_else(pair),
            _ => self.phrase(pair),
        })
    }

    fn phrase(&mut self, pair: Pair<'_>) -> Doc<'a> {
        let end = pair.as_span().end();
        let is_statement = pair.as_rule() != Rule::lambda;
        let (mut doc, mut last) = (self.arena.nil(), "");
        for part in pair.into_inner() {
            let follows_comma = self.skip().has_separator;
            while let Some(word) = self.word_before(&part) {
                doc +=
                    self.arena.text(if last.is_empty() || word == ":" { "" } else { " " }) + word;
                last = word;
            }
            let (rule, written) = (part.as_rule(), &self.text[self.at..part.as_span().end()]);
            if follows_comma {
                let line = self.or_comments(self.arena.line());
                doc += self.arena.text(",") + (line + self.node(part)).nest(INDENT).group();
            } else if last.ends_with(['=', ':']) || last == "=>" {
                doc += self.value(part, is_statement && last != ":");
            } else if matches!(last, "" | "..")
                || matches!(rule, Rule::parameters | Rule::arguments | Rule::index)
            {
                doc += self.node(part);
            } else {
                doc += self.arena.space() + self.node(part);
            }
            last = if rule == Rule::assign { written } else { "part" };
        }
        // A bare `return`, or the colon of a short field.
        doc + self.text[std::mem::replace(&mut self.at, end)..end].trim()
    }

    /// The next keyword or sign, if one stands before `part`.
    pub(super) fn word_before(&mut self, part: &Pair<'_>) -> Option<&'a str> {
        self.skip();
        let before = self.text.get(self.at..part.as_span().start())?;
        let word =
            before.split([' ', '\t', '\r', '\n', '#']).next().filter(|word| !word.is_empty())?;
        self.at += word.len();
        Some(word)
    }

    /// What follows `=`, `=>` or `:`.
    fn value(&mut self, pair: Pair<'_>, may_move_down: bool) -> Doc<'a> {
        if !self.comments.is_empty() {
            let comments = self.or_comments(self.arena.nil());
            return (comments + self.node(pair)).nest(INDENT);
        }
        let is_choice = may_move_down && is_only(&pair, Rule::if_else);
        let value = self.piece(|layout| layout.node(pair));
        let beside = self.arena.space() + value.doc.clone();
        if !is_choice || value.is_tall {
            return beside;
        }
        // One more line is better than the four that opening its blocks would take.
        let below = (self.arena.hard_line() + value.doc.flatten()).nest(INDENT);
        below.union(beside.clone()).flat_alt(beside).group()
    }

    fn clauses(&mut self, pair: Pair<'_>) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for clause in pair.into_inner() {
            self.skip();
            doc += self.or_comments(self.arena.line()) + self.node(clause);
        }
        doc
    }
}

/// Whether `pair` is a `rule`, perhaps as all of an expression or a statement.
pub fn is_only(pair: &Pair<'_>, rule: Rule) -> bool {
    let mut inner = pair.clone().into_inner();
    pair.as_rule() == rule
        || matches!(pair.as_rule(), Rule::expr | Rule::action)
            && inner.len() == 1
            && inner.next().is_some_and(|only| is_only(&only, rule))
}
