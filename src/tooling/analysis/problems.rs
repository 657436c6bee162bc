//! Errors and warnings, each at a place in the script.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Analysis;
use crate::diagnostic::{Diagnostic, Label};
use crate::syntax::ast::ItemKind;

pub struct Problem<'a> {
    /// For an error in a used file, this is the `use`.
    pub range: Range<usize>,
    pub diagnostic: &'a Diagnostic,
    /// What to write at `range` instead.
    pub fix: Option<&'a str>,
}

impl Analysis {
    pub fn problems(&self) -> Vec<Problem<'_>> {
        // A skipped line may declare a name, read a value, or be a part.
        let skipped: FxHashSet<&str> = self.skipped_words().collect();
        let is_sure = |diagnostic: &&Diagnostic| {
            let is_doubtful = |label: &Label| skipped.contains(label.span.text().trim_matches('"'));
            self.skipped.is_empty()
                || diagnostic.is_error() && !diagnostic.labels.first().is_some_and(is_doubtful)
        };
        let of_names = self.of_names.iter().filter(is_sure);
        let mut problems: Vec<_> =
            self.of_syntax.iter().chain(of_names).filter_map(|it| self.placed(it)).collect();
        problems.sort_by_key(|problem| problem.range.start);
        problems
    }

    fn placed<'a>(&self, diagnostic: &'a Diagnostic) -> Option<Problem<'a>> {
        let place = diagnostic.labels.first().map(|label| &label.span);
        if let Some(place) = place.filter(|place| place.source.name == self.source.name) {
            let hint = diagnostic.hint.as_deref().unwrap_or_default();
            let fix = hint.strip_prefix("did you mean `").and_then(|rest| rest.strip_suffix("`?"));
            return Some(Problem { range: place.range(), diagnostic, fix });
        }
        let uses = || {
            self.script.items.iter().filter_map(|item| match &item.kind {
                ItemKind::Use { path } => Some((self.used_file(path), item.span.range())),
                _ => None,
            })
        };
        let file = place.map(|place| place.source.name.as_str());
        let cause = uses().find(|(used, _)| *used == file).or_else(|| uses().next());
        let range = cause.map_or(0..0, |(_, range)| range);
        diagnostic.is_error().then_some(Problem { range, diagnostic, fix: None })
    }
}
