//! Where names are declared and used.

use std::ops::Range;

use super::Analysis;
use crate::diagnostic::Span;
use crate::resolve::Declaration;
use crate::syntax::ast::{Item, ItemKind, Stmt, StmtKind};
use crate::syntax::tokens::{Kind, is_in_word, tokens};

impl Analysis {
    /// The word that `at` lies in or touches. It may be empty.
    pub fn word_at(&self, at: usize) -> Range<usize> {
        let (before, after) = self.text().split_at(at);
        let length = after.find(|next| !is_in_word(next)).unwrap_or(after.len());
        before.trim_end_matches(is_in_word).len()..at + length
    }

    /// The declaration of the name at `at`.
    pub fn declaration(&self, at: usize) -> Option<&Declaration> {
        let word = self.word_at(at);
        let is_here = |span: &Span| span.range() == word && self.is_own(span);
        if let Some((_, index)) = self.occurrences().find(|(span, _)| is_here(span)) {
            return Some(&self.declarations[index]);
        }
        let is_skipped = self.skipped.iter().any(|lines| lines.contains(&word.start));
        let is_method = self.follows_dot(word.start);
        is_skipped.then(|| self.visible_as(&self.text()[word], at, is_method)).flatten()
    }

    /// Whether another script can name it: it is of the top level, or is a parameter of a function
    /// there, which an argument may name.
    pub fn is_shared(&self, declared: &Declaration) -> bool {
        let has_in_head = |item: &Item| match &item.kind {
            ItemKind::Stmt(Stmt { kind: StmtKind::Fn(function), .. }) => {
                let head = item.span.range().start..function.body.span.range().start;
                head.contains(&declared.name.range().start)
            }
            _ => false,
        };
        declared.scope.is_none()
            || !self.is_own(&declared.name)
            || self.script.items.iter().any(has_in_head)
    }

    /// The name of the file that the `use` at `at` brings in.
    pub fn file_used_at(&self, at: usize) -> Option<&str> {
        match &self.script.items.iter().find(|item| item.span.range().contains(&at))?.kind {
            ItemKind::Use { path } => self.used_file(path),
            _ => None,
        }
    }

    pub(super) fn used_file(&self, path: &str) -> Option<&str> {
        self.used_files.iter().find(|(written, _)| written == path).map(|(_, name)| name.as_str())
    }

    /// Each place in this script that declares or names what is declared at `declared`.
    pub fn references(&self, declared: &Span) -> Vec<&Span> {
        let is_it = |name: &Span| {
            name.source.name == declared.source.name && name.range() == declared.range()
        };
        let mut found: Vec<&Span> = self
            .occurrences()
            .filter(|&(span, index)| self.is_own(span) && is_it(&self.declarations[index].name))
            .map(|(span, _)| span)
            .collect();
        found.sort_by_key(|span| span.range().start);
        found.dedup_by_key(|span| span.range().start);
        found
    }

    /// Each declaration and use of a name, with the index of the declaration.
    pub(super) fn occurrences(&self) -> impl Iterator<Item = (&Span, usize)> {
        let declarations = self.declarations.iter().map(|it| &it.name).zip(0..);
        declarations.chain(self.uses.iter().map(|(span, index)| (span, *index)))
    }

    /// The names in sight at `at`. Of two that are spelt alike, the first hides the second.
    pub(super) fn visible(&self, at: usize) -> Vec<&Declaration> {
        let mut visible: Vec<_> = self.declarations.iter().filter(|it| self.sees(it, at)).collect();
        visible.sort_by_key(|it| {
            let size = it.scope.as_ref().map_or(usize::MAX, |scope| scope.range().len());
            (!self.is_own(&it.name), size, std::cmp::Reverse(it.name.range().start))
        });
        visible
    }

    pub(super) fn visible_as(
        &self,
        name: &str,
        at: usize,
        is_method: bool,
    ) -> Option<&Declaration> {
        self.visible(at)
            .into_iter()
            .find(|it| it.name.text() == name && (it.is_function || !is_method))
    }

    fn sees(&self, declaration: &Declaration, at: usize) -> bool {
        let Declaration { name, scope, .. } = declaration;
        match scope {
            None => self.is_own(name) || self.uses(&name.source.name),
            Some(scope) => {
                self.is_own(name) && (scope.range().start..=scope.range().end).contains(&at)
            }
        }
    }

    pub(super) fn is_own(&self, span: &Span) -> bool {
        span.source.name == self.source.name
    }

    pub(super) fn follows_dot(&self, at: usize) -> bool {
        self.text()[..at].ends_with('.') && !self.text()[..at].ends_with("..")
    }

    pub(super) fn skipped_words(&self) -> impl Iterator<Item = &str> {
        self.skipped.iter().flat_map(|lines| words(&self.text()[lines.clone()]))
    }
}

/// The words and numbers of some code and of its texts, whose holes may hold names.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    let code = tokens(code).into_iter().filter(|token| token.kind != Kind::Comment);
    code.flat_map(|token| token.text.split(|next| !is_in_word(next)))
        .filter(|word| !word.is_empty())
}
