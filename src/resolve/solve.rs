//! `solve` blocks.

use rustc_hash::FxHashMap;

use super::mentions::Recorder;
use super::names::{Binding, Lookup};
use super::top_level::declared_twice;
use super::{Pass, Usage};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Domain, Kind, Node, Place, Solve, UnknownGroup, VarId};
use crate::runtime::stack::deeper;
use crate::syntax::ast::{self, ExprKind, SolveForm};
use crate::value::FieldName;

/// Gives each constraint the names of the loops around it.
fn note_loop_names(node: &mut Node, around: &mut Vec<VarId>) {
    match &mut node.kind {
        Kind::Require { loop_names, .. } => {
            *loop_names =
                around.iter().map(|var| Kind::read(*var, &node.span).at(&node.span)).collect();
        }
        Kind::For { pattern, body, .. } => {
            let outer = around.len();
            pattern.each_var(&mut |var| around.extend((!around.contains(&var)).then_some(var)));
            deeper(|| note_loop_names(body, around));
            around.truncate(outer);
        }
        Kind::Solve(_) => {}
        _ => node
            .children_mut()
            .into_iter()
            .for_each(|child| deeper(|| note_loop_names(child, around))),
    }
}

impl Pass<'_> {
    pub(super) fn solve(&mut self, solve: &ast::Solve) -> Kind {
        self.resolver.tables.has_solve = true;
        let option = solve.option.as_ref().map(|option| self.expr(option));
        let first = VarId(self.resolver.tables.variables.len());
        let groups: Vec<UnknownGroup> =
            solve.groups.iter().map(|group| self.unknown_group(group)).collect();
        let outer = self.context.solve.replace((solve.form, first));
        let mut body = self.scoped(|pass| {
            let names = solve.groups.iter().flat_map(|group| &group.unknowns);
            let mut seen = FxHashMap::default();
            for ((name, _), (var, ..)) in names.zip(groups.iter().flat_map(|group| &group.unknowns))
            {
                if let Some(first) = seen.insert(name.text(), &name.0) {
                    pass.report(declared_twice(name, first));
                } else if name.text() == "value" {
                    let error = Diagnostic::error("an unknown cannot be named `value`").at(&name.0);
                    pass.report(error.hint("a solution's `value` is that of its objective"));
                } else if name.text() == "because" && solve.form == SolveForm::Steps {
                    let error =
                        Diagnostic::error("an unknown of `solve steps` cannot be named `because`");
                    pass.report(error.at(&name.0).hint("a step's `because` holds its reasons"));
                }
                pass.declare_local(name, Binding::fixed(*var));
                pass.record(Recorder::mark_unknown);
            }
            pass.block(&solve.body, Usage::Constraint)
        });
        self.context.solve = outer;
        note_loop_names(&mut body, &mut Vec::new());
        let tables = &self.resolver.tables;
        let locals = (first.0..tables.variables.len()).map(VarId);
        let locals = locals.filter(|&var| tables.owns(self.context.function, var)).collect();
        Kind::Solve(Box::new(Solve {
            form: solve.form,
            option,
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
            ast::Domain::Range(ast::Expr { kind: ExprKind::Name(name), .. })
                if name.text() == "bool" && self.meaning(name, Lookup::Value).is_none() =>
            {
                Domain::Bool
            }
            ast::Domain::Range(items) => Domain::Items(self.expr(items)),
        };
        UnknownGroup { unknowns, domain }
    }

    pub(super) fn objective(&mut self, maximize: bool, value: &ast::Expr, span: &Span) -> Kind {
        let value = self.boxed(value);
        let error = match self.context.solve {
            Some((SolveForm::One, _)) => return Kind::Objective { maximize, value },
            Some(_) => Diagnostic::error(
                "`solve any`, `all`, `count`, `forced` and `steps` take no objective",
            )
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
