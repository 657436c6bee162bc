//! Runs of operators. A long one fills its lines, and breaks before its loosest operators.

use prettyless::DocAllocator;

use super::{Doc, INDENT, Layout};
use crate::syntax::{Pair, Rule, level};

impl<'a> Layout<'a> {
    pub(super) fn expression(&mut self, pair: Pair<'_>) -> Doc<'a> {
        let parts: Vec<Pair<'_>> = pair.into_inner().collect();
        match parts.split_last() {
            Some((arrow, head)) if arrow.as_rule() == Rule::lambda => {
                self.operations(head) + " " + self.node(arrow.clone())
            }
            _ => self.operations(&parts),
        }
    }

    fn operations(&mut self, parts: &[Pair<'_>]) -> Doc<'a> {
        let Some(loosest) = parts.iter().filter_map(level).min() else {
            return self.operand(parts);
        };
        let mut operands = parts.split(|part| level(part) == Some(loosest));
        let operators = parts.iter().filter(|part| level(part) == Some(loosest));
        let mut left = operands.next().unwrap_or_default();
        let mut doc = self.operations(left);
        for (operator, right) in operators.zip(operands) {
            doc += match operator.as_rule() {
                Rule::is_test => self.arena.space() + self.node(operator.clone()),
                Rule::range => self.take(operator.as_str().len()) + self.operations(right),
                _ if is_tight(left, operator, right, parts.len()) => {
                    self.take(operator.as_str().len()) + self.operations(right)
                }
                _ => self.operation(left, operator, right),
            };
            left = right;
        }
        doc
    }

    fn operation(&mut self, left: &[Pair<'_>], operator: &Pair<'_>, right: &[Pair<'_>]) -> Doc<'a> {
        let was_below = self.skip().breaks > 0;
        self.at = operator.as_span().end();
        let symbol = &self.text[operator.as_span().start()..self.at];
        let symbol = if symbol.starts_with("not") { "not in" } else { symbol };
        // On one line, `return` and `..` would take the operator for the start of their value.
        let is_open =
            |last: &Pair<'_>| last.as_str().ends_with("..") || last.as_str().ends_with("return");
        let line = if was_below && left.last().is_some_and(is_open) {
            self.forced_break()
        } else {
            self.arena.line()
        };
        self.joined(line, symbol, |layout| layout.operations(right))
    }

    /// `symbol` and what follows it, on a new line if they do not fit on this one.
    fn joined(
        &mut self,
        line: Doc<'a>,
        symbol: &'a str,
        right: impl FnOnce(&mut Self) -> Doc<'a>,
    ) -> Doc<'a> {
        self.skip();
        let is_forced = !self.comments.is_empty() || matches!(*line, prettyless::Doc::HardLine);
        let line = self.or_comments(line);
        let right = self.piece(right);
        let rest = self.arena.text(symbol) + " " + right.doc;
        if right.is_tall && !is_forced {
            self.arena.space() + rest
        } else {
            (line + rest).nest(INDENT).group()
        }
    }

    /// A pattern, with its alternatives.
    pub(super) fn choices(&mut self, pair: Pair<'_>) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for choice in pair.into_inner() {
            doc += match self.word_before(&choice) {
                Some(bar) => self.joined(self.arena.line(), bar, |layout| layout.node(choice)),
                None => self.node(choice),
            };
        }
        doc
    }

    fn operand(&mut self, parts: &[Pair<'_>]) -> Doc<'a> {
        let prefixes = parts.iter().take_while(|part| part.as_rule() == Rule::prefix).count();
        let mut doc = self.arena.nil();
        for prefix in &parts[..prefixes] {
            doc +=
                self.take(prefix.as_str().len()) + if prefix.as_str() == "not" { " " } else { "" };
        }
        doc + self.chain(&parts[prefixes..])
    }
}

/// `x**2`, and a fraction such as `1/2` that is all `length` parts of its product.
fn is_tight(left: &[Pair<'_>], operator: &Pair<'_>, right: &[Pair<'_>], length: usize) -> bool {
    let word = |operand: &[Pair<'_>]| match operand {
        [only] => Some(only.as_rule()),
        [sign, only] if sign.as_str() == "-" => Some(only.as_rule()),
        _ => None,
    };
    match (word(left), operator.as_str(), word(right)) {
        (Some(Rule::name | Rule::number), "**", Some(Rule::name | Rule::number)) => true,
        (Some(Rule::number), "/", Some(Rule::number)) => left.len() + 1 + right.len() == length,
        _ => false,
    }
}
