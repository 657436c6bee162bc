//! Patterns.

use super::brackets::unnamed_field;
use super::{Builder, Built, Pair, check_distinct, next};
use crate::diagnostic::Diagnostic;
use crate::runtime::stack::deeper;
use crate::syntax::ast::{Name, Pattern, PatternKind};
use crate::syntax::grammar::Rule;

impl<'s> Builder<'s> {
    pub(super) fn pattern(&mut self, pair: Pair<'s>) -> Built<Pattern> {
        self.pattern_or_rest(pair).and_then(refuse_rest)
    }

    fn pattern_or_rest(&mut self, pair: Pair<'s>) -> Built<Pattern> {
        let span = self.span(&pair);
        let mut choices = pair.into_inner();
        deeper(|| {
            if choices.len() == 1 {
                return self.choice(next(&mut choices));
            }
            let choices = self.with_inout(false, |builder| {
                choices.map(|pair| builder.choice(pair).and_then(refuse_rest)).collect::<Built<_>>()
            })?;
            Ok(Pattern { kind: PatternKind::Either(choices), span })
        })
    }

    pub(super) fn choice(&mut self, pair: Pair<'s>) -> Built<Pattern> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => self.bound_name(&pair).map_or(PatternKind::Ignore, PatternKind::Name),
            Rule::inout_name => self.inout_name(pair)?,
            Rule::rest => {
                PatternKind::Rest(pair.into_inner().next().and_then(|name| self.bound_name(&name)))
            }
            Rule::round_pattern | Rule::list_pattern => {
                self.nested(&span, |builder| builder.bracketed_pattern(pair))?
            }
            Rule::plain_template | Rule::long_template => {
                PatternKind::Template(self.template_pattern(pair)?)
            }
            _ => PatternKind::Literal(self.literal(pair)?),
        };
        Ok(Pattern { kind, span })
    }

    /// `_` binds nothing.
    pub(super) fn bound_name(&self, pair: &Pair<'s>) -> Option<Name> {
        (pair.as_str() != "_").then(|| self.name(pair))
    }

    fn bracketed_pattern(&mut self, pair: Pair<'s>) -> Built<PatternKind> {
        let mut only_groups = pair.as_rule() == Rule::round_pattern;
        let (mut items, mut fields) = (Vec::new(), Vec::new());
        for pair in pair.into_inner() {
            match pair.as_rule() {
                Rule::last_comma => only_groups = false,
                Rule::field_pattern => {
                    let mut parts = pair.into_inner();
                    let label = next(&mut parts);
                    let name = self.name(&label);
                    let pattern = match parts.next() {
                        Some(pattern) => self.pattern(pattern)?,
                        None => self.choice(label)?,
                    };
                    fields.push((name, pattern));
                }
                _ => items.push(self.pattern_or_rest(pair)?),
            }
        }
        if !fields.is_empty() {
            if let Some(item) = items.first() {
                return Err(unnamed_field(&item.span));
            }
            check_distinct(fields.iter().map(|(name, _)| name), "field")?;
            return Ok(PatternKind::Record(fields));
        }
        let mut rests = items.iter().filter(|item| matches!(item.kind, PatternKind::Rest(_)));
        match (rests.next(), rests.next()) {
            (Some(first), Some(second)) => {
                Err(Diagnostic::error("a pattern has room for one `..`")
                    .label(&second.span, "nothing is left for this")
                    .label(&first.span, "this takes the other items"))
            }
            (None, _) if only_groups && items.len() == 1 => Ok(items.remove(0).kind),
            _ => Ok(PatternKind::Sequence(items)),
        }
    }
}

fn refuse_rest(pattern: Pattern) -> Built<Pattern> {
    if matches!(pattern.kind, PatternKind::Rest(_)) {
        return Err(Diagnostic::error("`..` stands only inside a list or tuple pattern")
            .at(&pattern.span)
            .hint("write `[first, ..rest]`; the pattern that fits anything is `_`"));
    }
    Ok(pattern)
}
