//! `inout`: lending a place to a function or to the body of a loop.

use super::Pass;
use super::patterns::Declare;
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Access, ForInout, Kind, Lend, Node, Pattern, PatternKind, VarId};
use crate::syntax::ast::{self, PatternKind as Written};
use crate::value::{FieldName, Value};

impl Pass<'_> {
    /// A call that lends the arguments for which `lent_slot` gives a parameter. The function gives
    /// back its result and then those values, in the order of its parameters.
    pub(super) fn lending_call(
        &mut self,
        args: &[&ast::Expr],
        lent_slot: impl Fn(usize) -> Option<usize>,
        call: impl FnOnce(Vec<Node>) -> Kind,
        span: &Span,
    ) -> Kind {
        let (mut statements, mut loans, mut passed) = (Vec::new(), Vec::new(), Vec::new());
        for (at, arg) in args.iter().enumerate() {
            let var = self.temporary();
            passed.push(Kind::moved(var, &arg.span).at(&arg.span));
            let Some(slot) = lent_slot(at) else {
                statements.push(self.expr(arg).named(var));
                continue;
            };
            if let Some(mut place) = self.place(arg, "passed as `inout`") {
                self.fix_indices(&mut place, &mut statements);
                loans.push((slot, place, var));
            }
        }
        loans.sort_by_key(|(slot, ..)| *slot);
        let result = self.temporary();
        let given_back = [result].into_iter().chain(loans.iter().map(|(.., var)| *var));
        let items = given_back.map(|var| Pattern::bind(var, span)).collect();
        let pattern =
            Pattern { kind: PatternKind::Sequence { items, rest: None }, span: span.clone() };
        let body = Kind::Let(pattern, Box::new(call(passed).at(span))).at(span);
        let loans = loans.into_iter().map(|(_, place, var)| (place, var)).collect();
        statements.push(Kind::Lend(Box::new(Lend { loans, body })).at(span));
        statements.push(Kind::moved(result, span).at(span));
        Kind::Block(statements)
    }

    pub(super) fn for_inout(
        &mut self,
        written: &ast::Pattern,
        items: &ast::Expr,
        body: impl FnOnce(&mut Self) -> Node,
    ) -> Kind {
        let (place, span) = (self.place(items, "gone over with `inout`"), &items.span);
        let collection = self.temporary();
        let each = self.scoped(|pass| {
            let pattern = pass.pattern(written, Declare::Local(false));
            let mut changed = Vec::new();
            find_inout(written, &pattern, &mut Vec::new(), &mut changed);
            ForInout {
                collection,
                collection_span: span.clone(),
                pattern,
                changed,
                body: body(pass),
            }
        });
        let Some(place) = place else { return Node::none(span).kind };
        let mut reached = None;
        each.body.each(|node| {
            let mut places = node.place().into_iter().chain(node.changed_places());
            reached = reached
                .take()
                .or(places.find(|it| it.var == place.var).map(|it| it.var_span.clone()));
        });
        if let Some(reached) = reached {
            let name = place.var_span.text();
            let error = Diagnostic::error(format!(
                "`{name}` cannot be used while a loop changes its items"
            ))
            .label(&reached, "used here")
            .label(span, "gone over here");
            self.report(error.hint(format!("copy it before the loop: `let before = {name}`")));
        }
        let body = Kind::ForInout(Box::new(each)).at(span);
        Kind::Lend(Box::new(Lend { loans: vec![(place, collection)], body }))
    }
}

/// Gathers each `inout` name with the way to it, which so far is `path`.
fn find_inout(
    written: &ast::Pattern,
    resolved: &Pattern,
    path: &mut Vec<Access>,
    found: &mut Vec<(VarId, Vec<Access>)>,
) {
    let mut inside = |access, written, resolved| {
        path.push(access);
        find_inout(written, resolved, path, found);
        path.pop();
    };
    match (&written.kind, &resolved.kind) {
        (Written::Sequence(parts), PatternKind::Sequence { items, rest }) => {
            for (at, (part, item)) in parts.iter().zip(items).enumerate() {
                let from_end = if rest.is_some_and(|rest| at > rest) { items.len() } else { 0 };
                let index = Kind::Const(Value::Int(at as i64 - from_end as i64)).at(&part.span);
                inside(Access::at_index(index, &part.span), part, item);
            }
        }
        (Written::Record(parts), PatternKind::Record(fields)) => {
            for ((name, part), (_, field)) in parts.iter().zip(fields) {
                inside(Access::at_field(FieldName::new(name.text()), &part.span), part, field);
            }
        }
        (Written::Inout(_), PatternKind::Bind(var)) => found.push((*var, path.clone())),
        _ => {}
    }
}
