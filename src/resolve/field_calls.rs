//! `m.op(x)`, where `op` is no function but a record's field.

use super::names::Lookup;
use super::{Pass, foreign_names};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Kind, Node};
use crate::syntax::quote;

impl Pass<'_> {
    /// Comes last, as the record may be written below the call.
    pub(super) fn explain_field_calls(&mut self) {
        if self.unknown_methods.is_empty() && !self.resolver.interactive {
            return;
        }
        let mut calls = Vec::new();
        for (_, body) in &self.unit.bodies {
            body.each(|node| match &node.kind {
                Kind::Record(names, _) => {
                    self.resolver.fields.extend(names.iter().map(|name| name.as_str()));
                }
                Kind::CallValue { callee, args, .. } => {
                    let found = self.unknown_methods.iter().find(|(name, _)| is_at(callee, name));
                    calls.extend(found.map(|found| (found, node.span.clone(), args.len() > 1)));
                }
                _ => {}
            });
        }
        for ((name, error), call, has_arguments) in calls {
            if self.resolver.fields.contains(name.text()) {
                self.diagnostics[*error] = field_call(name, &call, has_arguments);
            }
        }
    }
}

fn is_at(node: &Node, span: &Span) -> bool {
    node.span.range() == span.range() && node.span.source.name == span.source.name
}

fn field_call(name: &Span, call: &Span, has_arguments: bool) -> Diagnostic {
    let (field, arguments) = call.text().split_at(name.range().end - call.range().start);
    let called = match quote(&format!("({field}){arguments}")) {
        "…" => format!("(r.{})(…)", name.text()),
        short => short.to_owned(),
    };
    let mut hint = format!("to call the function in a field, write `{called}`");
    if !has_arguments {
        hint += "; to read a field, leave out the `()`";
    }
    if let Some(habit) = foreign_names::for_name(name.text(), Lookup::Method) {
        hint = format!("{hint}; if this is no record, {habit}");
    }
    Diagnostic::error(format!("`{}` is a record's field, not a `fn`", name.text()))
        .at(name)
        .hint(hint)
}
