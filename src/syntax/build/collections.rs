//! Lists, sets, dicts, spreads and comprehensions.

use super::{Builder, Built, Pair, next, next_if};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{Clause, Collect, Comprehension, Entry, Expr, ExprKind};
use crate::syntax::grammar::Rule;
use crate::syntax::mistakes::quote;

impl<'s> Builder<'s> {
    /// An expression, or a spread of one.
    pub(super) fn element(&mut self, pair: Pair<'s>) -> Built<Expr> {
        if pair.as_rule() != Rule::spread {
            return self.expr(pair);
        }
        let span = self.span(&pair);
        Ok(Expr { kind: ExprKind::Spread(Box::new(self.inner_expr(pair)?)), span })
    }

    /// A list, a set or a dict.
    pub(super) fn collection(&mut self, pair: Pair<'s>) -> Built<ExprKind> {
        let is_list = pair.as_rule() == Rule::list;
        let mut inner = pair.into_inner();
        let mut members = Vec::new();
        while let Some(pair) = inner.next() {
            let item = self.element(pair)?;
            let value = next_if(&mut inner, Rule::entry_value);
            let value = value.map(|value| self.inner_expr(value)).transpose()?;
            if item.is_spread() && value.is_some() {
                return Err(Diagnostic::error("a spread cannot be a key")
                    .at(&item.span)
                    .hint("a spread dict brings its own values, as in `{..d, \"k\": 1}`"));
            }
            if let Some(clauses) = next_if(&mut inner, Rule::comprehension) {
                if !(members.is_empty() && inner.is_empty()) {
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
            members.push((item, value));
        }
        let has_no_entry = members.iter().all(|(_, value)| value.is_none());
        if is_list || has_no_entry && !members.is_empty() {
            let items = members.into_iter().map(|(item, _)| item).collect();
            return Ok(if is_list { ExprKind::List(items) } else { ExprKind::Set(items) });
        }
        dict(members)
    }

    pub(super) fn comprehension(
        &mut self,
        collect: Collect,
        item: Expr,
        pair: Pair<'s>,
    ) -> Built<ExprKind> {
        if let ExprKind::Spread(items) = &item.kind {
            let (clauses, items) = (quote(pair.as_str()), quote(items.span.text()));
            return Err(Diagnostic::error("a comprehension's item cannot be spread")
                .at(&item.span)
                .hint(format!("write `item {clauses} for item in {items}`")));
        }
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

fn dict(members: Vec<(Expr, Option<Expr>)>) -> Built<ExprKind> {
    let loose = members.iter().find(|(item, value)| value.is_none() && !item.is_spread());
    if let Some((item, _)) = loose
        && let Some((key, Some(value))) = members.iter().find(|(_, value)| value.is_some())
    {
        return Err(Diagnostic::error("these braces hold a set's item and a dict's entry")
            .label(&item.span, "this has no value")
            .label(&key.span.to(&value.span), "this has one")
            .hint("in a dict, write every entry as `key: value`"));
    }
    if members.iter().all(|(_, value)| value.is_some()) {
        let pairs = members.into_iter().filter_map(|(key, value)| Some((key, value?)));
        return Ok(ExprKind::Dict(pairs.collect()));
    }
    let entry = |(key, value): (Expr, Option<Expr>)| match value {
        Some(value) => Entry::Pair(key, value),
        None => Entry::Spread(key.without_spread()),
    };
    Ok(ExprKind::Merge(members.into_iter().map(entry).collect()))
}

fn not_alone(at: &Span) -> Diagnostic {
    Diagnostic::error("a comprehension must be alone in its brackets")
        .at(at)
        .hint("to make pairs, write `[(a, b) for …]`; to add items, write `[a] + [b for …]`")
}
