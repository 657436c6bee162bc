//! Giving a name another spelling, unless that would change what a script means.

use std::ops::Range;
use std::rc::Rc;

use super::Analysis;
use crate::diagnostic::{Source, Span};
use crate::resolve::{Declaration, Loader};
use crate::syntax::ast::ExprKind;
use crate::syntax::parse_expression;

pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    /// Spells one name anew. `(hp:)` names both a field and a value, and only one of them changes.
    pub fn of(name: &Span, new: &str, is_value: bool) -> Edit {
        let (old, text) = (name.text(), &name.source.text);
        let Range { start, end } = name.range();
        let code = |line: &str| line.split('#').next().and_then(|code| code.trim().chars().next());
        let is_short = |after: &&str| matches!(after.lines().find_map(code), Some(',' | ')'));
        match text[end..].trim_start_matches([' ', '\t']).strip_prefix(':').filter(is_short) {
            None => Edit { span: name.clone(), text: new.into() },
            Some(after) => Edit {
                span: Span::new(&name.source, start..text.len() - after.len()),
                text: if is_value { format!("{old}: {new}") } else { format!("{new}: {old}") },
            },
        }
    }
}

/// `scripts` are all that may name `declared`. The error says why it is not renamed.
pub fn rename(
    declared: &Declaration,
    new: &str,
    scripts: &[Analysis],
    load: &mut Loader,
) -> Result<Vec<Edit>, String> {
    let parsed = parse_expression(&Source::new("", new));
    if new == "_"
        || !parsed.is_ok_and(|it| matches!(&it.kind, ExprKind::Name(name) if name.text() == new))
    {
        return Err(format!("`{new}` cannot be a name"));
    }
    let mut edits = Vec::new();
    for script in scripts {
        script.check_all_uses_known(declared)?;
        edits.extend(script.edits(declared, new));
    }
    let mut load =
        |path: &str, from: &Rc<Source>| load(path, from).map(|used| edited(&used, &edits));
    for before in scripts {
        let after = Analysis::new(&edited(&before.source, &edits), &mut load);
        if after.bindings() != before.bindings() || after.error_count() > before.error_count() {
            return Err(format!("`{new}` would clash with another name in {}", before.source.name));
        }
    }
    Ok(edits)
}

impl Analysis {
    fn check_all_uses_known(&self, declared: &Declaration) -> Result<(), String> {
        let old = declared.name.text();
        if self.skipped_words().any(|word| word == old) {
            return Err(format!("mend the syntax errors in {} first", self.source.name));
        }
        // A file with a syntax error gives no names, so that its users seem to use none.
        let home = &declared.name.source.name;
        if self.declarations.iter().all(|it| it.name.source.name != *home) {
            return Err(format!("mend the syntax errors in {home} first"));
        }
        let is_field = |(at, _): (usize, &str)| {
            let is_label =
                self.text()[at + old.len()..].starts_with(':') && self.declaration(at).is_none();
            self.word_at(at).len() == old.len() && (self.follows_dot(at) || is_label)
        };
        if declared.is_unknown && self.text().match_indices(old).any(is_field) {
            return Err(format!(
                "`{old}` is also a field of the solution, whose uses cannot all be found"
            ));
        }
        Ok(())
    }

    fn edits(&self, declared: &Declaration, new: &str) -> Vec<Edit> {
        let edit = |span: &Span| {
            let meant = self.declaration(span.range().start);
            Edit::of(span, new, meant.is_some_and(|it| it.name.range() == declared.name.range()))
        };
        self.references(&declared.name).into_iter().map(edit).collect()
    }

    /// Which declaration each name stands for, in an order that spelling does not change.
    fn bindings(&self) -> Vec<usize> {
        let place = |span: &'_ Span| (span.source.name.clone(), span.range().start);
        let mut declared: Vec<_> = self.declarations.iter().map(|it| place(&it.name)).collect();
        declared.sort();
        let rank = |index: usize| {
            declared.binary_search(&place(&self.declarations[index].name)).unwrap_or_default()
        };
        self.uses.iter().map(|&(_, index)| rank(index)).collect()
    }

    fn error_count(&self) -> usize {
        self.of_syntax.iter().chain(&self.of_names).filter(|it| it.is_error()).count()
    }
}

fn edited(source: &Rc<Source>, edits: &[Edit]) -> Rc<Source> {
    let mut text = source.text.clone();
    for edit in edits.iter().rev().filter(|edit| edit.span.source.name == source.name) {
        text.replace_range(edit.span.range(), &edit.text);
    }
    Source::new(&source.name, text)
}
