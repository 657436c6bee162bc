//! The top level of a script: parts, params, examples, shows and uses.

use super::{Builder, Built, Pair, first_inside, next, next_if};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{
    Example, Expr, ExprKind, Item, ItemKind, Part, Script, Setting, StmtKind,
};
use crate::syntax::grammar::Rule;
use crate::syntax::mistakes::quote;

impl<'s> Builder<'s> {
    pub fn script(&mut self, pair: Pair<'s>) -> Built<Script> {
        let items = pair.into_inner().map(|pair| self.item(pair)).collect::<Built<_>>()?;
        Ok(Script { items })
    }

    pub fn item(&mut self, pair: Pair<'s>) -> Built<Item> {
        let span = self.span(&pair);
        self.statement_start = span.range().start;
        let kind = match pair.as_rule() {
            Rule::part => {
                let part = self.part(pair)?;
                self.warn_of_set_for_block(&part.value, &format!("part {}", part.name_span.text()));
                ItemKind::Part(part)
            }
            Rule::param => {
                let mut inner = pair.into_inner();
                let name = self.name(&next(&mut inner));
                ItemKind::Param(Setting { name, value: self.expr(next(&mut inner))? })
            }
            Rule::example => ItemKind::Example(self.example(pair)?),
            Rule::show => {
                let mut inner = pair.into_inner();
                let title = self.text(&next(&mut inner))?;
                ItemKind::Show { title, value: self.expr(next(&mut inner))? }
            }
            Rule::import => ItemKind::Use { path: self.text(&first_inside(pair))? },
            _ => ItemKind::Stmt(self.statement(pair)?),
        };
        Ok(Item { kind, span })
    }

    fn part(&mut self, pair: Pair<'s>) -> Built<Part> {
        let mut inner = pair.into_inner();
        let title = next(&mut inner);
        let name_span = self.span(&title);
        let name = if title.as_rule() != Rule::number {
            self.text(&title)?
        } else if title.as_str().bytes().all(|byte| byte.is_ascii_digit()) {
            title.as_str().to_owned()
        } else {
            return Err(Diagnostic::error("a part's name is a whole number or a text")
                .at(&name_span)
                .hint(format!("write `part \"{}\"`", quote(title.as_str()))));
        };
        Ok(Part { name, name_span, value: self.body(next(&mut inner))? })
    }

    fn example(&mut self, pair: Pair<'s>) -> Built<Example> {
        let mut inner = pair.into_inner();
        let mut example = Example { name: None, settings: Vec::new(), parts: Vec::new() };
        let block = if let Some(block) = next_if(&mut inner, Rule::block) {
            block
        } else {
            example.name = Some(self.text(&next(&mut inner))?);
            next(&mut inner)
        };
        for line in block.into_inner() {
            if line.as_rule() == Rule::part {
                example.parts.push(self.part(line)?);
            } else {
                example.settings.push(self.setting(line)?);
            }
        }
        Ok(example)
    }

    fn setting(&mut self, pair: Pair<'s>) -> Built<Setting> {
        let span = self.span(&pair);
        if pair.as_rule() == Rule::action
            && let StmtKind::Assign { target, op: None, value } = self.statement(pair)?.kind
            && let ExprKind::Name(name) = target.kind
        {
            return Ok(Setting { name, value });
        }
        Err(Diagnostic::error("an example holds only its input, its params and its answers")
            .at(&span)
            .hint("write `input = \"…\"`, `size = 7` for a `param size`, or `part 1 = 41`"))
    }

    /// `head = { f() }` reads like a block, but makes a set of one item.
    pub(super) fn warn_of_set_for_block(&mut self, value: &Expr, head: &str) {
        if let ExprKind::Set(items) = &value.kind
            && let [item] = items.as_slice()
            && !matches!(item.kind, ExprKind::Literal(_) | ExprKind::Spread(_))
            && value.span.text().starts_with('{')
        {
            let (head, item) = (quote(head), quote(item.span.text()));
            self.warn(
                Diagnostic::warning("these braces make a set of one item, not a block")
                    .at(&value.span)
                    .hint(format!(
                        "for a block drop the `=`: `{head} {{ {item} }}`; \
                         for a set add parentheses: `({{{item}}})`"
                    )),
            );
        }
    }
}
