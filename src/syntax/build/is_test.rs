//! `subject is pattern`.

use super::{Builder, Built, Pair, first_inside};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{Expr, ExprKind, Pattern, PatternKind};
use crate::syntax::mistakes::quote;

impl<'s> Builder<'s> {
    pub(super) fn pattern_test(&mut self, subject: Expr, pair: Pair<'s>) -> Built<Expr> {
        let pattern = self.pattern(first_inside(pair))?;
        let span = subject.span.to(&pattern.span);
        if let Some(name) = bare_name(&pattern) {
            let (subject, name_text) = (quote(subject.span.text()), name.text());
            let error = Diagnostic::error("a bare name after `is` fits anything").at(name);
            return Err(match name_text {
                "_" => error.hint("the test is always true, so leave it out"),
                "None" | "True" | "False" => {
                    error.hint(format!("write `{subject} == {}`", name_text.to_lowercase()))
                }
                "str" => error.hint(format!("write `kind({subject}) == \"text\"`")),
                "int" | "bool" | "text" | "list" | "tuple" | "set" | "dict" | "record" | "grid" => {
                    error.hint(format!("write `kind({subject}) == \"{name_text}\"`"))
                }
                _ => error.hint(format!("to compare, write `{subject} == {}`", quote(name_text))),
            });
        }
        let kind = ExprKind::Is { subject: Box::new(subject), pattern: Box::new(pattern) };
        Ok(Expr { kind, span })
    }
}

fn bare_name(pattern: &Pattern) -> Option<&Span> {
    match &pattern.kind {
        PatternKind::Ignore | PatternKind::Name(_) => Some(&pattern.span),
        PatternKind::Either(options) => options.iter().find_map(bare_name),
        _ => None,
    }
}

/// `is` and a comparison side by side.
pub(super) fn chained(first: &Span, second: &Span) -> Diagnostic {
    Diagnostic::error("`is` does not chain")
        .at(second)
        .hint(format!("join two tests with `and`, or write `({})`", quote(first.text())))
}

pub(super) fn operator_after_pattern(operator: &Span) -> Diagnostic {
    let hint = if operator.text().starts_with("..") {
        "to test a range, use `in` in place of `is`"
    } else {
        "to compare with a value, use `==` in place of `is`"
    };
    Diagnostic::error(format!("`{}` cannot follow a pattern", operator.text()))
        .at(operator)
        .hint(hint)
}
