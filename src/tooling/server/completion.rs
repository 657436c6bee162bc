//! What may be typed at the cursor.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::descriptions::{Description, describe, parameter_name, parameters};
use super::names::words;
use super::{Analysis, Kind};
use crate::library;
use crate::syntax::tokens::{self, CONSTANTS, FORMS, KEYWORDS, Token, tokens};
use crate::tooling::cursor::{Call, code_before, open_call, solve_words};
use crate::tooling::reference::{self, Entry};

pub struct Completions {
    /// What an offer replaces: the word so far.
    pub range: Range<usize>,
    /// The likeliest first. The editor narrows them down as the word grows.
    pub offers: Vec<Offer>,
}

pub struct Offer {
    pub text: String,
    pub kind: Kind,
    pub description: Option<Description>,
}

fn plain(text: &str, kind: Kind) -> Offer {
    Offer { text: text.into(), kind, description: None }
}

impl Analysis {
    pub fn complete(&self, at: usize) -> Completions {
        let range = self.word_at(at).start..at;
        let is_number =
            self.text()[range.clone()].starts_with(|first: char| first.is_ascii_digit());
        let Some(before) = code_before(&self.text()[..range.start]).filter(|_| !is_number) else {
            return Completions { range, offers: Vec::new() };
        };
        let mut offers = Vec::new();
        if self.follows_dot(range.start) {
            offers.extend(self.fields(range.start).map(|field| plain(field, Kind::Field)));
            offers.extend(self.names(at).filter(|offer| offer.kind == Kind::Function));
        } else {
            let starts_argument = before.last().is_some_and(|last| matches!(last.text, "(" | ","));
            let call = open_call(&before).filter(|_| starts_argument);
            offers.extend(call.iter().flat_map(|call| self.labels(call, at)));
            offers.extend(solve_words(&before).iter().map(|word| plain(word, Kind::Keyword)));
            offers.extend(self.names(at));
            offers
                .extend(self.words_of_skipped(range.start).map(|word| plain(word, Kind::Variable)));
        }
        let mut seen = FxHashSet::default();
        offers.retain(|offer| seen.insert((offer.text.clone(), offer.kind == Kind::Field)));
        Completions { range, offers }
    }

    /// The script's own, then the library's, then the language's.
    fn names(&self, at: usize) -> impl Iterator<Item = Offer> {
        let described = |name: &str, kind, description| Offer {
            description: Some(description),
            ..plain(name, kind)
        };
        let own = self
            .visible(at)
            .into_iter()
            .filter(move |it| !self.is_own(&it.name) || it.name.range().end != at);
        let own = own.map(move |it| {
            described(
                it.name.text(),
                if it.is_function { Kind::Function } else { Kind::Variable },
                describe(it),
            )
        });
        let library = library::all().map(move |builtin| {
            let kind = if builtin.is_constant() { Kind::Constant } else { Kind::Function };
            described(builtin.name, kind, Entry::from(builtin).into())
        });
        let keywords = [KEYWORDS, CONSTANTS, FORMS, &["input"]].concat().into_iter().map(|word| {
            let entry = reference::KEYWORDS.iter().find(|entry| entry.name == word);
            Offer { description: entry.map(|&entry| entry.into()), ..plain(word, Kind::Keyword) }
        });
        own.chain(library).chain(keywords)
    }

    /// The arguments that may be named.
    fn labels(&self, call: &Call, at: usize) -> Vec<Offer> {
        let label = |name: &str| plain(&format!("{name}: "), Kind::Field);
        let Some(own) = self.visible_as(call.name, at, call.is_method) else {
            let all = library::forms(call.name).flat_map(|form| form.parameters().parameters);
            return all.filter(|it| it.by_name).map(|it| label(it.name)).collect();
        };
        let form = describe(own).form;
        let all = parameters(&form).into_iter().map(|range| &form[range]);
        all.filter(|it| own.is_function && it.contains('='))
            .map(|it| label(parameter_name(it)))
            .collect()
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
