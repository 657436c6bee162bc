//! Places that can change, and assigning to them.

use super::names::{Binding, Lookup, Meaning};
use super::{Act, Pass};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Access, Key, Kind, Node, Pattern, PatternKind, Place, VarId};
use crate::syntax::ast::{self, BinaryOp, ExprKind, Name};
use crate::value::FieldName;

impl Pass<'_> {
    pub(super) fn assignment(
        &mut self,
        target: &ast::Expr,
        op: Option<BinaryOp>,
        value: &ast::Expr,
    ) -> Kind {
        if op.is_none() && is_pattern(target) {
            let (mut before, mut after) = (Vec::new(), Vec::new());
            let pattern = self.take_apart(target, &mut before, &mut after);
            before.push(Kind::Let(pattern, self.boxed(value)).at(&value.span));
            before.append(&mut after);
            return Kind::Block(before);
        }
        let place = self.place(target, "assigned to");
        let value = self.expr(value);
        let Some(mut place) = place else { return Node::none(&target.span).kind };
        let value = Box::new(self.stored_in(&place, value));
        if op != Some(BinaryOp::Coalesce) {
            return Kind::Assign { place, op, value };
        }
        let mut nodes = Vec::new();
        let same_place = Place { may_lack_key: true, ..self.fix_indices(&mut place, &mut nodes) };
        let current = Box::new(Kind::Read(same_place).at(&target.span));
        let assign = Box::new(Kind::Assign { place, op: None, value }.at(&target.span));
        nodes.extend([
            Kind::Binary(BinaryOp::Coalesce, current, assign).at(&target.span),
            Node::none(&target.span),
        ]);
        Kind::Block(nodes)
    }

    /// Turns `(a, xs[i])` into a pattern of temporaries, with the statements that evaluate the
    /// indices `before` the right side, and those that assign `after` it.
    fn take_apart(
        &mut self,
        target: &ast::Expr,
        before: &mut Vec<Node>,
        after: &mut Vec<Node>,
    ) -> Pattern {
        let span = &target.span;
        if let ExprKind::Tuple(items) | ExprKind::List(items) = &target.kind
            && let Some(second) = items.iter().filter(|item| item.is_spread()).nth(1)
        {
            self.report(Diagnostic::error("only one `..` can take the rest").at(&second.span));
        }
        let kind = match &target.kind {
            ExprKind::Tuple(items) | ExprKind::List(items) => PatternKind::Sequence {
                items: items.iter().map(|item| self.take_apart(item, before, after)).collect(),
                rest: items.iter().position(ast::Expr::is_spread),
            },
            ExprKind::Spread(rest) => return self.take_apart(rest, before, after),
            _ if is_pattern(target) => PatternKind::Ignore,
            _ => self.place(target, "assigned to").map_or(PatternKind::Ignore, |mut place| {
                self.fix_indices(&mut place, before);
                let part = self.temporary();
                let value = Box::new(self.stored_in(&place, Kind::read(part, span).at(span)));
                after.push(Kind::Assign { place, op: None, value }.at(span));
                PatternKind::Bind(part)
            }),
        };
        Pattern { kind, span: span.clone() }
    }

    /// Evaluates a place's indices once, into temporaries, and gives a second copy of the place.
    pub(super) fn fix_indices(&mut self, place: &mut Place, statements: &mut Vec<Node>) -> Place {
        let owner = self.context.function;
        for step in &mut place.path {
            if let Key::Index(index) = &mut step.key {
                statements.push(self.tables().hoist(owner, index));
            }
        }
        place.clone()
    }

    /// A `var` or something inside one. `how` completes "cannot be …".
    pub(super) fn place(&mut self, target: &ast::Expr, how: &str) -> Option<Place> {
        let mut links = Vec::new();
        let mut root = target;
        while let ExprKind::Index { base, .. } | ExprKind::Field { base, .. } = &root.kind {
            links.push(root);
            root = base;
        }
        let ExprKind::Name(name) = &root.kind else {
            self.expr(root);
            let error =
                Diagnostic::error(format!("only a `var`, or a place inside one, can be {how}"));
            self.report(error.at(&target.span).hint("keep the value in a `var` first"));
            return None;
        };
        let mut place = self.changeable(name, links.is_empty() && how == "assigned to", how);
        for link in links.into_iter().rev() {
            let step = match &link.kind {
                ExprKind::Field { name, .. } => {
                    Access::at_field(FieldName::new(name.text()), &link.span)
                }
                ExprKind::Index { index, .. } => Access::at_index(self.index(index), &link.span),
                _ => continue,
            };
            place.as_mut()?.path.push(step);
        }
        place
    }

    fn changeable(&mut self, name: &Name, is_bare: bool, how: &str) -> Option<Place> {
        let Name(span) = name;
        let text = span.text();
        let is_new = !matches!(self.meaning(name, Lookup::Value), Some(Meaning::Script(_)));
        if is_new && is_bare && !self.file.later.contains_key(text) {
            return self.undeclared_target(span);
        }
        if let Some(Binding::Variable { var, mutable: true }) = self.declared(text, Lookup::Value)
            && self.sequence_inside(var).is_some()
        {
            let error = Diagnostic::error(format!("a sequence cannot change `{text}`")).at(span);
            self.report(
                error.hint(
                    "its items are worked out later; square brackets make a list here and now",
                ),
            );
            return None;
        }
        let (what, hint) = match self.lookup(name, Lookup::Value)? {
            Meaning::Script(Binding::Variable { var, mutable: true }) => {
                if self.tables()[var].is_global() {
                    self.note(name, Act::Changes);
                }
                return Some(Place::whole(var, span));
            }
            Meaning::Script(Binding::Variable { .. })
                if self.context.solve.is_some() && is_bare =>
            {
                ("fixed", format!("a constraint is written with `==`: `{text} == …`"))
            }
            Meaning::Script(Binding::Variable { var, .. }) if self.loop_names.contains(&var) => (
                "fixed",
                format!(
                    "to change the item of a list, dict or grid itself, write `inout {text}` in the loop's head; \
                     for a copy, start the body with `var {text} = {text}`"
                ),
            ),
            Meaning::Script(Binding::Variable { var, .. }) if self.is_parameter(var) => (
                "fixed",
                format!(
                    "declare it as `var {text}` for a copy, or as `inout {text}` to change the caller's own"
                ),
            ),
            Meaning::Script(Binding::Variable { .. }) => (
                "fixed",
                format!(
                    "declare it as `var {text}`; for a name in an arm, make a copy first: `var {text} = {text}`"
                ),
            ),
            Meaning::Script(_) => ("a function", "declare a `var` with another name".into()),
            Meaning::Library(_) => {
                ("part of the library", format!("declare your own with `var {text} = …`"))
            }
        };
        self.report(
            Diagnostic::error(format!("`{text}` is {what}, so it cannot be {how}"))
                .at(span)
                .hint(hint),
        );
        None
    }

    fn is_parameter(&self, var: VarId) -> bool {
        let function = &self.resolver.tables[self.context.function];
        function.name.is_some() && function.arguments.contains(&var)
    }

    fn undeclared_target(&mut self, span: &Span) -> Option<Place> {
        let text = span.text();
        if !self.reported.iter().any(|seen| seen == text) {
            self.reported.push(text.into());
            let hint = format!(
                "declare it with `let {text} = …`, or with `var {text} = …` if it will change"
            );
            self.report(
                Diagnostic::error(format!("`{text}` has not been declared")).at(span).hint(hint),
            );
        }
        None
    }
}

fn is_pattern(target: &ast::Expr) -> bool {
    match &target.kind {
        ExprKind::Tuple(_) | ExprKind::List(_) => true,
        ExprKind::Name(name) => name.text() == "_",
        _ => false,
    }
}
