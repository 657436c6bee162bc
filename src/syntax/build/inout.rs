//! Where `inout` may stand.

use super::{Builder, Built, Pair, first_inside};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{FnDecl, Pattern, PatternKind};

impl<'s> Builder<'s> {
    pub(super) fn pattern_with_inout(&mut self, pair: Pair<'s>, allowed: bool) -> Built<Pattern> {
        self.with_inout(allowed, |builder| builder.pattern(pair))
    }

    pub(super) fn with_inout<T>(&mut self, allowed: bool, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.takes_inout, allowed);
        let built = build(self);
        self.takes_inout = outer;
        built
    }

    pub(super) fn inout_name(&self, pair: Pair<'s>) -> Built<PatternKind> {
        let span = self.span(&pair);
        if !self.takes_inout {
            return Err(Diagnostic::error(
                "`inout` stands only before a parameter of a `fn` or a name of a `for` loop",
            )
            .at(&span)
            .hint("the forms are `fn step(inout m) { … }` and `for inout u in units { … }`"));
        }
        let name = self.bound_name(&first_inside(pair));
        name.map(PatternKind::Inout).ok_or_else(|| {
            Diagnostic::error("`inout` needs a name to change").at(&span).hint("write `_`")
        })
    }
}

pub(super) fn check_parameters(function: &FnDecl) -> Built<()> {
    for param in &function.params {
        let PatternKind::Inout(name) = &param.pattern.kind else { continue };
        let (message, hint) = if function.memo {
            (
                "a `memo fn` cannot have an `inout` parameter",
                "a remembered call would change nothing; return the new value instead".to_owned(),
            )
        } else if param.mutable {
            ("an `inout` parameter needs no `var`", "remove `var`".to_owned())
        } else if param.default.is_some() {
            (
                "an `inout` parameter cannot have a default",
                format!("every call must give a `var` for `{}`", name.text()),
            )
        } else {
            continue;
        };
        return Err(Diagnostic::error(message).at(&param.pattern.span).hint(hint));
    }
    Ok(())
}

pub(super) fn in_argument(written: &Span) -> Diagnostic {
    let name = written.text()["inout".len()..].trim_start();
    Diagnostic::error("`inout` stands before the parameter, not before the argument")
        .at(written)
        .hint(format!("write `{name}`"))
}
