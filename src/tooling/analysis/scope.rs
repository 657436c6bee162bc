//! What a script's own text offers at the cursor.

use super::descriptions::{describe, parameter_name, parameters};
use super::names::words;
use super::{Analysis, Kind};
use crate::syntax::tokens::{self, Token, tokens};
use crate::tooling::completion::{Completions, Offer, Scope, complete};
use crate::tooling::cursor::Call;

struct Cursor<'a> {
    analysis: &'a Analysis,
    at: usize,
}

impl Scope for Cursor<'_> {
    fn names(&self) -> Vec<Offer> {
        let Cursor { analysis, at } = *self;
        let mut visible = analysis.visible(at);
        visible.retain(|it| !analysis.is_own(&it.name) || it.name.range().end != at);
        let own = visible.into_iter().map(|it| {
            let kind = if it.is_function { Kind::Function } else { Kind::Variable };
            Offer { description: Some(describe(it)), ..Offer::plain(it.name.text(), kind) }
        });
        own.collect()
    }

    fn guesses(&self) -> Vec<&str> {
        self.analysis.words_of_skipped(self.at).collect()
    }

    fn labels(&self, call: &Call) -> Option<Vec<String>> {
        let own = self.analysis.visible_as(call.name, self.at, call.is_method)?;
        let head = describe(own).form;
        let all = parameters(&head).into_iter().map(|range| &head[range]);
        let optional = all.filter(|it| own.is_function && it.contains('='));
        Some(optional.map(|it| parameter_name(it).into()).collect())
    }

    fn fields(&self, _: &[Token]) -> Vec<String> {
        self.analysis.fields(self.analysis.word_at(self.at).start).map(String::from).collect()
    }
}

impl Analysis {
    pub fn complete(&self, at: usize) -> Completions {
        complete(&self.text()[..at], &Cursor { analysis: self, at })
    }

    /// Values have no types, so these are all the fields that the script writes or reads.
    fn fields(&self, typing: usize) -> impl Iterator<Item = &str> {
        let tokens = tokens(self.text());
        let (mut fields, mut open) = (Vec::new(), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            let before = index.checked_sub(1).map(|index| &tokens[index]);
            let after = tokens.get(index + 1).map(|after| after.text);
            if token.opens() {
                let is_called = |before: &Token| {
                    before.end() == token.start
                        && (before.kind == tokens::Kind::Word || before.closes())
                };
                open.push(token.text == "(" && !before.is_some_and(is_called));
            } else if token.closes() {
                open.pop();
            }
            let is_written = open.last() == Some(&true) && after == Some(":");
            let is_read =
                self.follows_dot(token.start) && after != Some("(") && token.start != typing;
            if token.kind == tokens::Kind::Word && (is_written || is_read) {
                fields.push(token.text);
            }
        }
        let unknowns = self.declarations.iter().filter(|it| it.is_unknown);
        fields.into_iter().chain(unknowns.map(|it| it.name.text())).chain(["x", "y"])
    }

    /// What a skipped statement declares is not known, so any of its words may be a name.
    fn words_of_skipped(&self, typing: usize) -> impl Iterator<Item = &str> {
        let word = self.word_at(typing);
        let parts = self.skipped.iter().flat_map(move |lines| {
            [lines.start..word.start.min(lines.end), word.end.max(lines.start)..lines.end]
        });
        let words = parts.filter_map(|part| self.text().get(part)).flat_map(words);
        words.filter(|word| !word.starts_with(|first: char| first.is_ascii_digit()))
    }
}
