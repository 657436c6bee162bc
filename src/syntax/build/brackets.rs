//! What round brackets hold: arguments, tuples, records and sequences.

use super::{Builder, Built, Pair, check_distinct, inout, next, next_if};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{Arg, Collect, Expr, ExprKind};
use crate::syntax::grammar::Rule;
use crate::syntax::mistakes::quote;

impl<'s> Builder<'s> {
    pub(super) fn arguments(&mut self, pair: Pair<'s>) -> Built<Vec<Arg>> {
        self.call_arguments(pair, Collect::Bare)
    }

    /// In `x.f(…)` the first argument is `x`, so a comprehension in the parentheses is a list.
    pub(super) fn method_arguments(&mut self, pair: Pair<'s>) -> Built<Vec<Arg>> {
        self.call_arguments(pair, Collect::List)
    }

    fn call_arguments(&mut self, pair: Pair<'s>, first: Collect) -> Built<Vec<Arg>> {
        let args = self.nested(&self.span(&pair), |builder| builder.round(pair, first))?;
        let mut from_first_named = args.iter().skip_while(|arg| arg.name.is_none());
        if let Some(late) = from_first_named.find(|arg| arg.name.is_none()) {
            return Err(Diagnostic::error("an argument with no name cannot follow a named one")
                .at(&late.value.span)
                .hint("put the named arguments last"));
        }
        check_distinct(args.iter().filter_map(|arg| arg.name.as_ref()), "argument")?;
        Ok(args)
    }

    pub(super) fn parentheses(&mut self, pair: Pair<'s>) -> Built<ExprKind> {
        let last = pair.clone().into_inner().next_back().map(|last| last.as_rule());
        let mut items = self.round(pair, Collect::Sequence)?;
        if items.iter().any(|item| item.name.is_some()) {
            return record(items);
        }
        if items.len() == 1 && last != Some(Rule::last_comma) && !items[0].value.is_spread() {
            return Ok(items.remove(0).value.kind);
        }
        Ok(ExprKind::Tuple(items.into_iter().map(|item| item.value).collect()))
    }

    /// `first` is what a comprehension in first place makes.
    fn round(&mut self, pair: Pair<'s>, first: Collect) -> Built<Vec<Arg>> {
        let is_call = first != Collect::Sequence;
        let mut inner = pair.into_inner();
        let mut args = Vec::with_capacity(inner.len());
        while let Some(pair) = inner.next() {
            let (name, mut value) = match pair.as_rule() {
                Rule::last_comma => break,
                Rule::var => {
                    return Err(Diagnostic::error("`var` stands here only before a parameter")
                        .at(&self.span(&pair))
                        .hint("pass the value alone; the function gets a copy of its own"));
                }
                Rule::inout_name => return Err(inout::in_argument(&self.span(&pair))),
                Rule::named => {
                    let mut parts = pair.into_inner();
                    let label = next(&mut parts);
                    let name = self.name(&label);
                    let value = match parts.next() {
                        Some(value) => self.expr(value)?,
                        None => self.primary(label)?,
                    };
                    (Some(name), value)
                }
                _ => (None, self.element(pair)?),
            };
            if let Some(default) = next_if(&mut inner, Rule::default) {
                return Err(equals_in_parentheses(&value, &self.span(&default), is_call));
            }
            if let Some(clauses) = next_if(&mut inner, Rule::comprehension) {
                let span = value.span.to(&self.span(&clauses));
                if !(args.is_empty() && name.is_none() && (is_call || inner.is_empty())) {
                    return Err(needs_brackets(&span));
                }
                value = Expr { kind: self.comprehension(first, value, clauses)?, span };
            }
            args.push(Arg { name, value });
        }
        Ok(args)
    }
}

/// A record, or the update of one.
fn record(items: Vec<Arg>) -> Built<ExprKind> {
    let mut items = items.into_iter().peekable();
    let base = items.next_if(|first| first.value.is_spread());
    let fields = items
        .map(|Arg { name, value }| match name {
            Some(name) => Ok((name, value)),
            None if value.is_spread() => {
                Err(Diagnostic::error("an update starts with the one record that it changes")
                    .at(&value.span)
                    .hint("the form is `(..r, hp: 3)`"))
            }
            None => Err(unnamed_field(&value.span)),
        })
        .collect::<Built<Vec<_>>>()?;
    check_distinct(fields.iter().map(|(name, _)| name), "field")?;
    Ok(match base {
        Some(base) => ExprKind::Update { base: Box::new(base.value.without_spread()), fields },
        None => ExprKind::Record(fields),
    })
}

pub(super) fn unnamed_field(at: &Span) -> Diagnostic {
    Diagnostic::error("every field of a record needs a name")
        .label(at, "this has none")
        .hint("name them all, as in `(cost: 3, at: p)`, or none, for a tuple")
}

fn needs_brackets(at: &Span) -> Diagnostic {
    Diagnostic::error("a comprehension needs brackets, unless it is a call's first argument")
        .at(at)
        .hint(format!("write `[{}]`", quote(at.text())))
}

fn equals_in_parentheses(left: &Expr, rest: &Span, is_call: bool) -> Diagnostic {
    let equals = rest.text().find('=').unwrap_or(0);
    let (target, value) = (quote(left.span.text()), quote(&rest.text()[equals + 1..]));
    let at = rest.part(equals..equals + 1);
    if is_call && matches!(left.kind, ExprKind::Name(_)) {
        return Diagnostic::error("an argument is named with `:`, not `=`")
            .at(&at)
            .hint(format!("write `{target}: {value}`"));
    }
    Diagnostic::error("`=` cannot stand inside parentheses").at(&at).hint(format!(
        "to compare, write `{target} == {value}`; a record's field is written `name: value`"
    ))
}
