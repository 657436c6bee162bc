//! Statements, blocks and functions.

use super::{Builder, Built, Pair, first_inside, inout, next, next_if};
use crate::diagnostic::{Diagnostic, Span};
use crate::runtime::stack::deeper;
use crate::syntax::ast::{Block, Expr, ExprKind, FnDecl, Param, Stmt, StmtKind};
use crate::syntax::grammar::{self, Rule};
use crate::syntax::precedence::binary_op;

impl<'s> Builder<'s> {
    pub(super) fn statement(&mut self, pair: Pair<'s>) -> Built<Stmt> {
        let span = self.span(&pair);
        let outer = std::mem::replace(&mut self.statement_start, span.range().start);
        let kind = deeper(|| self.statement_kind(pair, &span))?;
        self.statement_start = outer;
        Ok(Stmt { kind, span })
    }

    fn statement_kind(&mut self, pair: Pair<'s>, span: &Span) -> Built<StmtKind> {
        match pair.as_rule() {
            Rule::action => self.action(pair),
            Rule::objective => self.objective(pair, span),
            Rule::function => self.function(pair, span).map(StmtKind::Fn),
            Rule::binding => {
                let mut inner = pair.into_inner();
                Ok(StmtKind::Let {
                    mutable: span.text().starts_with("var"),
                    pattern: self.pattern(next(&mut inner))?,
                    value: self.expr(next(&mut inner))?,
                })
            }
            Rule::for_loop => {
                let mut inner = pair.into_inner();
                Ok(StmtKind::For {
                    pattern: self.pattern_with_inout(next(&mut inner), true)?,
                    items: self.expr(next(&mut inner))?,
                    body: self.block(next(&mut inner))?,
                })
            }
            Rule::while_loop => {
                let mut inner = pair.into_inner();
                Ok(StmtKind::While {
                    condition: self.expr(next(&mut inner))?,
                    body: self.block(next(&mut inner))?,
                })
            }
            _ => Err(only_at_top_level(span)),
        }
    }

    fn action(&mut self, pair: Pair<'s>) -> Built<StmtKind> {
        let mut inner = pair.into_inner();
        let target = self.expr(next(&mut inner))?;
        let Some(assign) = inner.next() else { return Ok(StmtKind::Expr(target)) };
        let op = binary_op(assign.as_str().trim_end_matches('='));
        Ok(StmtKind::Assign { target, op, value: self.expr(next(&mut inner))? })
    }

    fn objective(&mut self, pair: Pair<'s>, span: &Span) -> Built<StmtKind> {
        let action = first_inside(pair);
        let word = span.part(0.."minimize".len());
        if self.in_solve && action.clone().into_inner().len() == 1 {
            let maximize = word.text() == "maximize";
            return Ok(StmtKind::Objective { maximize, value: self.inner_expr(action)? });
        }
        if grammar::read(Rule::lone_action, span.text()).is_ok() {
            return self.read(Rule::lone_action, span.range(), |builder, pair| {
                builder.action(first_inside(pair))
            });
        }
        let word_text = word.text();
        Err(Diagnostic::error(format!("`{word_text}` and a value stand only in a `solve` block"))
            .at(&word)
            .hint(format!("for example: `solve x: 0..10 {{ {word_text} 3 * x }}`")))
    }

    fn function(&mut self, pair: Pair<'s>, span: &Span) -> Built<FnDecl> {
        let mut inner = pair.into_inner();
        let name = self.name(&next(&mut inner));
        let parameters = next(&mut inner);
        let head = span.part(0..self.span(&parameters).range().end - span.range().start);
        let (params, body) = self.with_in_solve(false, |builder| {
            Ok((builder.parameters(parameters, true)?, builder.body(next(&mut inner))?))
        })?;
        // `fn single(x) = {x}` is a fair way to make a set; the spaces are what suggest a block.
        if body.span.text().starts_with("{ ") || body.span.text().starts_with("{\n") {
            self.warn_of_set_for_block(&body, head.text());
        }
        let function = FnDecl { name, memo: span.text().starts_with("memo"), params, body };
        inout::check_parameters(&function)?;
        Ok(function)
    }

    pub(super) fn parameters(&mut self, pair: Pair<'s>, of_fn: bool) -> Built<Vec<Param>> {
        pair.into_inner().map(|pair| self.parameter(pair, of_fn)).collect()
    }

    pub(super) fn parameter(&mut self, pair: Pair<'s>, of_fn: bool) -> Built<Param> {
        let mut inner = pair.into_inner();
        let mutable = next_if(&mut inner, Rule::var).is_some();
        let pattern = next(&mut inner);
        let is_inout = first_inside(pattern.clone()).as_rule() == Rule::inout_name;
        Ok(Param {
            mutable,
            pattern: self.pattern_with_inout(pattern, of_fn && is_inout)?,
            default: inner.next().map(|default| self.inner_expr(default)).transpose()?,
        })
    }

    pub(super) fn block(&mut self, pair: Pair<'s>) -> Built<Block> {
        let span = self.span(&pair);
        let stmts = self.nested(&span, |builder| {
            pair.into_inner().map(|pair| builder.statement(pair)).collect()
        })?;
        Ok(Block { stmts, span })
    }

    /// A block or an expression.
    pub(super) fn body(&mut self, pair: Pair<'s>) -> Built<Expr> {
        if pair.as_rule() != Rule::block {
            return self.expr(pair);
        }
        let block = self.block(pair)?;
        Ok(Expr { span: block.span.clone(), kind: ExprKind::Block(block) })
    }
}

fn only_at_top_level(form: &Span) -> Diagnostic {
    let length = form.text().bytes().take_while(u8::is_ascii_lowercase).count();
    let word = form.part(0..length);
    Diagnostic::error(format!("`{}` stands only at the top level of a script", word.text()))
        .at(&word)
        .hint("move it out of this block, or look for a missing `}` above it")
}
