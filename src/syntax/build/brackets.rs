//! What brackets hold: arguments, tuples, records, lists, sets, dicts and comprehensions.

use super::{Builder, Built, Pair, check_distinct, next, next_if};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{Arg, Clause, Collect, Comprehension, Expr, ExprKind};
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
        let args = self.nested(&self.span(&pair), |builder| builder.round(pair, Some(first)))?;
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
        let has_last_comma =
            pair.clone().into_inner().next_back().is_some_and(|p| p.as_rule() == Rule::last_comma);
        let mut items = self.round(pair, None)?;
        if items.iter().all(|item| item.name.is_none()) {
            if items.len() == 1 && !has_last_comma {
                return Ok(items.remove(0).value.kind);
            }
            return Ok(ExprKind::Tuple(items.into_iter().map(|item| item.value).collect()));
        }
        let fields = items
            .into_iter()
            .map(|Arg { name, value }| match name {
                Some(name) => Ok((name, value)),
                None => Err(unnamed_field(&value.span)),
            })
            .collect::<Built<Vec<_>>>()?;
        check_distinct(fields.iter().map(|(name, _)| name), "field")?;
        Ok(ExprKind::Record(fields))
    }

    /// `first` is what a comprehension in first place makes, if one may stand there.
    fn round(&mut self, pair: Pair<'s>, first: Option<Collect>) -> Built<Vec<Arg>> {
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
                Rule::named => {
                    let mut parts = pair.into_inner();
                    (Some(self.name(&next(&mut parts))), self.expr(next(&mut parts))?)
                }
                _ => (None, self.expr(pair)?),
            };
            if let Some(default) = next_if(&mut inner, Rule::default) {
                return Err(equals_in_parentheses(&value, &self.span(&default), first.is_some()));
            }
            if let Some(clauses) = next_if(&mut inner, Rule::comprehension) {
                let span = value.span.to(&self.span(&clauses));
                let Some(collect) = first.filter(|_| args.is_empty() && name.is_none()) else {
                    return Err(needs_brackets(&span));
                };
                value = Expr { kind: self.comprehension(collect, value, clauses)?, span };
            }
            args.push(Arg { name, value });
        }
        Ok(args)
    }

    /// A list, a set or a dict.
    pub(super) fn collection(&mut self, pair: Pair<'s>) -> Built<ExprKind> {
        let is_list = pair.as_rule() == Rule::list;
        let mut inner = pair.into_inner();
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        while let Some(pair) = inner.next() {
            let item = self.expr(pair)?;
            let value = next_if(&mut inner, Rule::entry_value);
            let value = value.map(|value| self.inner_expr(value)).transpose()?;
            if let Some(clauses) = next_if(&mut inner, Rule::comprehension) {
                if !(items.is_empty() && entries.is_empty() && inner.is_empty()) {
                    return Err(not_alone(&item.span.to(&self.span(&clauses))));
                }
                let (collect, item) = match value {
                    Some(value) => {
                        let span = item.span.to(&value.span);
                        (Collect::Dict, Expr { kind: ExprKind::Tuple(vec![item, value]), span })
                    }
                    None if is_list => (Collect::List, item),
                    None => (Collect::Set, item),
                };
                return self.comprehension(collect, item, clauses);
            }
            match value {
                Some(value) => entries.push((item, value)),
                None => items.push(item),
            }
        }
        match (items.first(), entries.first()) {
            _ if is_list => Ok(ExprKind::List(items)),
            (None, _) => Ok(ExprKind::Dict(entries)),
            (Some(_), None) => Ok(ExprKind::Set(items)),
            (Some(item), Some((key, value))) => {
                Err(Diagnostic::error("these braces hold a set's item and a dict's entry")
                    .label(&item.span, "this has no value")
                    .label(&key.span.to(&value.span), "this has one")
                    .hint("in a dict, write every entry as `key: value`"))
            }
        }
    }

    fn comprehension(&mut self, collect: Collect, item: Expr, pair: Pair<'s>) -> Built<ExprKind> {
        let mut clauses = Vec::new();
        for pair in pair.into_inner() {
            // Each clause is a loop or a test inside the one before it.
            self.link(clauses.len() + 1, &self.span(&pair))?;
            clauses.push(self.clause(pair)?);
        }
        Ok(ExprKind::Comprehension(Box::new(Comprehension { collect, item, clauses })))
    }

    fn clause(&mut self, pair: Pair<'s>) -> Built<Clause> {
        let rule = pair.as_rule();
        if rule == Rule::if_clause {
            return self.inner_expr(pair).map(Clause::If);
        }
        let mut inner = pair.into_inner();
        let (pattern, value) = (self.pattern(next(&mut inner))?, self.expr(next(&mut inner))?);
        Ok(if rule == Rule::for_clause {
            Clause::For { pattern, items: value }
        } else {
            Clause::Let { pattern, value }
        })
    }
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

fn not_alone(at: &Span) -> Diagnostic {
    Diagnostic::error("a comprehension must be alone in its brackets")
        .at(at)
        .hint("to make pairs, write `[(a, b) for …]`; to add items, write `[a] + [b for …]`")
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
