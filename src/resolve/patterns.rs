//! Patterns, and the arms of a `match`.

use rustc_hash::FxHashMap;

use super::expressions::literal;
use super::names::{Binding, Lookup};
use super::top_level::declared_twice;
use super::{Pass, Usage};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Arm, Kind, Node, Pattern, PatternKind, VarId};
use crate::library;
use crate::runtime::stack::deeper;
use crate::syntax::ast::{self, Name, PatternKind as Written, PatternPiece};
use crate::value::FieldName;

/// What a pattern's names become; the flag says whether they may change.
#[derive(Clone, Copy)]
pub enum Declare {
    Local(bool),
    Global(bool),
}

/// Visits the names that a pattern binds. Of alternatives, only the first counts.
pub fn each_name<'a>(pattern: &'a ast::Pattern, visit: &mut impl FnMut(&'a Name)) {
    match &pattern.kind {
        Written::Ignore | Written::Literal(_) | Written::Rest(None) => {}
        Written::Name(name) | Written::Inout(name) | Written::Rest(Some(name)) => visit(name),
        Written::Either(options) => {
            options.iter().take(1).for_each(|option| each_name(option, visit));
        }
        Written::Sequence(items) => items.iter().for_each(|item| each_name(item, visit)),
        Written::Record(fields) => fields.iter().for_each(|(_, field)| each_name(field, visit)),
        Written::Template(pieces) => holes(pieces).flatten().for_each(visit),
    }
}

/// Whether any of its `inout` names passes the test.
pub fn any_inout(pattern: &ast::Pattern, test: &impl Fn(&Name) -> bool) -> bool {
    match &pattern.kind {
        Written::Inout(name) => test(name),
        Written::Sequence(items) => items.iter().any(|item| any_inout(item, test)),
        Written::Record(fields) => fields.iter().any(|(_, field)| any_inout(field, test)),
        Written::Ignore
        | Written::Name(_)
        | Written::Rest(_)
        | Written::Literal(_)
        | Written::Either(_)
        | Written::Template(_) => false,
    }
}

fn holes(pieces: &[PatternPiece]) -> impl Iterator<Item = Option<&Name>> {
    pieces.iter().filter_map(|piece| match piece {
        PatternPiece::Hole { name, .. } => Some(name.as_ref()),
        PatternPiece::Text(_) => None,
    })
}

fn sorted_names(pattern: &ast::Pattern) -> Vec<&str> {
    let mut names = Vec::new();
    each_name(pattern, &mut |name| names.push(name.text()));
    names.sort_unstable();
    names
}

fn always_fits(pattern: &ast::Pattern) -> bool {
    match &pattern.kind {
        Written::Ignore | Written::Name(_) => true,
        Written::Either(options) => options.iter().any(always_fits),
        _ => false,
    }
}

type Bound<'a> = FxHashMap<&'a str, (VarId, &'a Span)>;

impl Pass<'_> {
    /// Declares the pattern's names in the current scope.
    pub(super) fn pattern(&mut self, pattern: &ast::Pattern, declare: Declare) -> Pattern {
        let mut bound = Bound::default();
        each_name(pattern, &mut |name| {
            let is_inout = any_inout(pattern, &|other| std::ptr::eq(name, other));
            let var = self.declare(name, if is_inout { Declare::Local(true) } else { declare });
            if let Some((_, first)) = bound.insert(name.text(), (var, &name.0)) {
                self.report(
                    declared_twice(name, first)
                        .hint("to ask that two parts be equal, compare them after `if`"),
                );
            }
        });
        self.shape(pattern, &bound)
    }

    pub(super) fn declare(&mut self, name: &Name, declare: Declare) -> VarId {
        match declare {
            Declare::Global(mutable) => self.declare_global(name, mutable),
            Declare::Local(mutable) => {
                let owner = self.context.function;
                let var = self.tables().new_variable(name.text(), Some(owner), mutable);
                self.declare_local(name, Binding::Variable { var, mutable });
                var
            }
        }
    }

    fn shape(&mut self, pattern: &ast::Pattern, bound: &Bound) -> Pattern {
        let var_of = |name: &Name| bound.get(name.text()).map(|&(var, _)| var);
        let kind = match &pattern.kind {
            Written::Ignore | Written::Rest(None) => PatternKind::Ignore,
            Written::Name(name) | Written::Inout(name) | Written::Rest(Some(name)) => {
                var_of(name).map_or(PatternKind::Ignore, PatternKind::Bind)
            }
            Written::Literal(written) => PatternKind::Literal(literal(written)),
            Written::Either(options) => {
                for option in &options[1..] {
                    each_name(option, &mut |name| {
                        var_of(name).into_iter().for_each(|var| {
                            self.record(|it| it.mention(name, None, Some(Binding::fixed(var))));
                        });
                    });
                }
                let names = sorted_names(pattern);
                if let Some(odd) = options.iter().find(|option| sorted_names(option) != names) {
                    self.report(
                        Diagnostic::error("each side of `|` in a pattern must bind the same names")
                            .at(&odd.span),
                    );
                }
                PatternKind::Either(
                    options.iter().map(|option| self.shape(option, bound)).collect(),
                )
            }
            Written::Sequence(items) => PatternKind::Sequence {
                rest: items.iter().position(|item| matches!(item.kind, Written::Rest(_))),
                items: items.iter().map(|item| self.shape(item, bound)).collect(),
            },
            Written::Record(fields) => PatternKind::Record(
                fields
                    .iter()
                    .map(|(name, field)| (FieldName::new(name.text()), self.shape(field, bound)))
                    .collect(),
            ),
            Written::Template(pieces) => PatternKind::Template(
                pieces.clone(),
                holes(pieces).map(|name| var_of(name?)).collect(),
            ),
        };
        Pattern { kind, span: pattern.span.clone() }
    }

    pub(super) fn match_expression(
        &mut self,
        subject: &ast::Expr,
        arms: &[ast::Arm],
        usage: Usage,
    ) -> Kind {
        let subject = self.boxed(subject);
        let errors_before = self.diagnostics.len();
        let resolved = arms.iter().map(|arm| self.scoped(|pass| pass.arm(arm, usage))).collect();
        let mut pairs = arms.iter().zip(arms.iter().skip(1));
        if let Some((wide, next)) =
            pairs.find(|(arm, _)| arm.guard.is_none() && always_fits(&arm.pattern))
            && !self.diagnostics[errors_before..].iter().any(Diagnostic::is_error)
        {
            let error = Diagnostic::error("this arm can never be reached")
                .label(&next.pattern.span, "never tried")
                .label(&wide.pattern.span, "this one always fits");
            self.report(
                error.hint(
                    "a name in a pattern fits anything; to compare, write `v if v == name =>`",
                ),
            );
        }
        Kind::Match { subject, arms: resolved }
    }

    fn arm(&mut self, arm: &ast::Arm, usage: Usage) -> Arm {
        let (pattern, hiding) = self.tested_pattern(&arm.pattern);
        let guard = arm.guard.as_ref().map(|guard| self.condition(guard));
        let body = self.expr_for(&arm.body, usage);
        for (name, var) in hiding {
            self.refuse_if_unused(&name, var, |text| format!("`v if v == {text} =>`"));
        }
        Arm { pattern, guard, body }
    }

    /// An expression that leaves the names of its `is` tests declared, for what runs if it holds.
    pub(super) fn condition(&mut self, expr: &ast::Expr) -> Node {
        let kind = match &expr.kind {
            ast::ExprKind::And(left, right) => deeper(|| {
                Kind::And(Box::new(self.condition(left)), Box::new(self.condition(right)))
            }),
            ast::ExprKind::Is { subject, pattern } => {
                let subject = self.boxed(subject);
                let (pattern, hiding) = self.tested_pattern(pattern);
                self.hiding.extend(hiding);
                Kind::Is(subject, pattern)
            }
            _ => return self.expr(expr),
        };
        kind.at(&expr.span)
    }

    /// A pattern that may not fit, with those of its names that hide others.
    fn tested_pattern(&mut self, written: &ast::Pattern) -> (Pattern, Vec<(Span, VarId)>) {
        let mut hiding = Vec::new();
        each_name(written, &mut |name| {
            // Unlike a direction, `letters` is a likely name for a part of a value.
            let is_constant = name.text() != "letters"
                && library::overloads(name.text()).any(library::Builtin::is_constant);
            let is_outer = self.declared(name.text(), Lookup::Value).is_some();
            if is_constant || is_outer || self.file.imported.contains_key(name.text()) {
                hiding.push(name);
            }
        });
        let pattern = self.pattern(written, Declare::Local(false));
        let var_of = |name: &Name| self.declared(name.text(), Lookup::Value)?.var();
        let hiding = hiding.into_iter().filter_map(|name| Some((name.0.clone(), var_of(name)?)));
        (pattern, hiding.collect())
    }

    /// A name that hides another and is never used was surely meant to be compared with it.
    pub(super) fn refuse_if_unused(
        &mut self,
        name: &Span,
        var: VarId,
        comparing: fn(&str) -> String,
    ) {
        if !self.resolver.tables[var].used {
            let text = name.text();
            let error =
                Diagnostic::error(format!("`{text}` here is a new name that fits anything"))
                    .label(name, format!("not compared with the `{text}` outside"));
            let hint =
                format!("to compare, write {}; to ignore the value, write `_`", comparing(text));
            self.report(error.hint(hint));
        }
    }
}
