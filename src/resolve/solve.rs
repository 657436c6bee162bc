//! `solve` blocks.

use rustc_hash::FxHashMap;

use super::names::Binding;
use super::survey::Surveyor;
use super::top_level::declared_twice;
use super::{Pass, Usage};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Domain, Kind, Node, Place, Solve, UnknownGroup, VarId};
use crate::syntax::ast::{self, SolveForm};
use crate::value::FieldName;

impl Pass<'_> {
    pub(super) fn solve(&mut self, solve: &ast::Solve) -> Kind {
        if matches!(solve.form, SolveForm::Count | SolveForm::Forced) {
            return self.fail(Diagnostic::error("this form cannot run yet").at(&solve.head));
        }
        let first = VarId(self.resolver.tables.variables.len());
        let groups: Vec<UnknownGroup> =
            solve.groups.iter().map(|group| self.unknown_group(group)).collect();
        let outer = self.context.solve.replace((solve.form, first));
        let body = self.scoped(|pass| {
            let names = solve.groups.iter().flat_map(|group| &group.unknowns);
            let mut seen = FxHashMap::default();
            for ((name, _), (var, ..)) in names.zip(groups.iter().flat_map(|group| &group.unknowns))
            {
                if let Some(first) = seen.insert(name.text(), &name.0) {
                    pass.report(declared_twice(name, first));
                } else if name.text() == "value" {
                    let error = Diagnostic::error("an unknown cannot be named `value`").at(&name.0);
                    pass.report(error.hint("a solution's `value` is that of its objective"));
                }
                pass.declare_local(name, Binding::fixed(*var));
                pass.survey(Surveyor::mark_unknown);
            }
            pass.block(&solve.body, Usage::Constraint)
        });
        self.context.solve = outer;
        let tables = &self.resolver.tables;
        let locals = (first.0..tables.variables.len()).map(VarId);
        let locals = locals.filter(|&var| tables.owns(self.context.function, var)).collect();
        Kind::Solve(Box::new(Solve {
            form: solve.form,
            groups,
            body,
            locals,
            head: solve.head.clone(),
        }))
    }

    fn unknown_group(&mut self, group: &ast::UnknownGroup) -> UnknownGroup {
        let unknowns = group.unknowns.iter().map(|(name, len)| {
            (self.temporary(), FieldName::new(name.text()), len.as_ref().map(|len| self.expr(len)))
        });
        let unknowns = unknowns.collect();
        let domain = match &group.domain {
            ast::Domain::Nat => Domain::Nat,
            ast::Domain::Int => Domain::Int,
            ast::Domain::Rat => Domain::Rat,
            ast::Domain::Range(range) => Domain::Range(self.expr(range)),
        };
        UnknownGroup { unknowns, domain }
    }

    pub(super) fn objective(&mut self, maximize: bool, value: &ast::Expr, span: &Span) -> Kind {
        let value = self.boxed(value);
        let error = match self.context.solve {
            Some((SolveForm::One, _)) => return Kind::Objective { maximize, value },
            Some(_) => Diagnostic::error("`solve any` and `solve all` take no objective")
                .hint("a plain `solve` with an objective gives a best solution"),
            None => Diagnostic::error(
                "an objective belongs in the `solve` block itself, not in a function",
            ),
        };
        self.fail(error.at(span))
    }

    /// Guards a value on its way into a variable from outside the `solve` block, if in one.
    pub(super) fn stored_in(&self, place: &Place, value: Node) -> Node {
        match self.context.solve {
            Some((_, first)) if place.var < first => {
                let span = value.span.clone();
                Kind::Known(Box::new(value)).at(&span)
            }
            _ => value,
        }
    }
}
