//! The operands of an expression: literals, lambdas, `if`, `match` and `solve`.

use super::{Builder, Built, Pair, Pairs, check_chain, first_inside, next, next_if, read_number};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{
    Arg, Arm, Block, Domain, Expr, ExprKind, Literal, Name, Param, Solve, SolveForm, Stmt,
    StmtKind, UnknownGroup,
};
use crate::syntax::grammar::Rule;
use crate::syntax::mistakes::quote;

impl<'s> Builder<'s> {
    pub(super) fn primary(&mut self, pair: Pair<'s>) -> Built<Expr> {
        let span = self.span(&pair);
        let kind = match pair.as_rule() {
            Rule::name => ExprKind::Name(self.name(&pair)),
            Rule::parentheses => self.nested(&span, |builder| builder.parentheses(pair))?,
            Rule::list | Rule::braces => self.nested(&span, |builder| builder.collection(pair))?,
            Rule::plain_template | Rule::long_template => ExprKind::Template(self.template(pair)?),
            Rule::if_else => self.if_else(pair)?,
            Rule::match_on => self.match_on(pair)?,
            Rule::solve => ExprKind::Solve(Box::new(self.solve(pair, &span)?)),
            Rule::leave => {
                let value = pair.into_inner().next().map(|value| self.expr(value)).transpose()?;
                ExprKind::Return(value.map(Box::new))
            }
            Rule::jump if pair.as_str() == "break" => ExprKind::Break,
            Rule::jump => ExprKind::Continue,
            _ => ExprKind::Literal(self.literal(pair)?),
        };
        Ok(Expr { kind, span })
    }

    pub(super) fn literal(&self, pair: Pair<'s>) -> Built<Literal> {
        Ok(match pair.as_rule() {
            Rule::number => Literal::Number(read_number(&self.span(&pair))?),
            Rule::negative => Literal::Number(-&read_number(&self.span(&first_inside(pair)))?),
            Rule::constant if pair.as_str() == "none" => Literal::None,
            Rule::constant => Literal::Bool(pair.as_str() == "true"),
            _ => Literal::Text(self.text(&pair)?),
        })
    }

    /// `head` is what stands before the `=>`, as it was read when taken for an expression.
    pub(super) fn lambda(&mut self, mut head: Pairs<'s>, arrow: Pair<'s>) -> Built<Expr> {
        let first = next(&mut head);
        let last = head.next_back();
        let head = self.span(&first).to(&self.span(last.as_ref().unwrap_or(&first)));
        let (params, body) = self.with_in_solve(false, |builder| {
            let params = if first.as_rule() == Rule::name && last.is_none() {
                vec![Param { mutable: false, pattern: builder.choice(first)?, default: None }]
            } else {
                builder.read(Rule::lambda_head, head.range(), Builder::lambda_head)?
            };
            Ok((params, builder.body(first_inside(arrow))?))
        })?;
        self.warn_of_block_for_set(&body, true);
        let span = head.to(&body.span);
        Ok(Expr { kind: ExprKind::Lambda { params, body: Box::new(body) }, span })
    }

    fn lambda_head(&mut self, pair: Pair<'s>) -> Built<Vec<Param>> {
        let pair = first_inside(pair);
        if pair.as_rule() == Rule::parameters {
            self.parameters(pair, false)
        } else {
            Ok(vec![self.parameter(pair, false)?])
        }
    }

    /// `=> {x}` reads like a set, but is a block that gives `x`.
    fn warn_of_block_for_set(&mut self, body: &Expr, in_lambda: bool) {
        let ExprKind::Block(block) = &body.kind else { return };
        let [Stmt { kind: StmtKind::Expr(only), .. }] = block.stmts.as_slice() else { return };
        let is_tight = only.span.text().len() + 2 == block.span.text().len();
        let looks_like_set = match only.kind {
            ExprKind::Name(_) => is_tight || in_lambda && !block.span.text().contains('\n'),
            ExprKind::Literal(_)
            | ExprKind::Tuple(_)
            | ExprKind::Binary { .. }
            | ExprKind::Field { .. }
            | ExprKind::Index { .. } => is_tight,
            _ => false,
        };
        if looks_like_set {
            let item = quote(only.span.text());
            self.warn(
                Diagnostic::warning("after `=>` these braces make a block, not a set")
                    .at(&block.span)
                    .hint(format!(
                        "for a set add parentheses: `({{{item}}})`; otherwise drop the braces"
                    )),
            );
        }
    }

    fn if_else(&mut self, pair: Pair<'s>) -> Built<ExprKind> {
        let mut inner = pair.into_inner();
        let mut branches = Vec::new();
        while let Some(condition) = next_if(&mut inner, Rule::expr) {
            check_chain(branches.len(), &self.span(&condition))?;
            branches.push((self.expr(condition)?, self.block(next(&mut inner))?));
        }
        let otherwise = inner.next().map(|block| self.block(block)).transpose()?;
        Ok(ExprKind::If { branches, otherwise })
    }

    fn match_on(&mut self, pair: Pair<'s>) -> Built<ExprKind> {
        let mut inner = pair.into_inner();
        let subject = Box::new(self.expr(next(&mut inner))?);
        let arms = next(&mut inner);
        let arms = self.nested(&self.span(&arms), |builder| {
            arms.into_inner().map(|arm| builder.arm(arm)).collect()
        })?;
        Ok(ExprKind::Match { subject, arms })
    }

    fn arm(&mut self, pair: Pair<'s>) -> Built<Arm> {
        let mut inner = pair.into_inner();
        let pattern = self.pattern(next(&mut inner))?;
        let guard = next_if(&mut inner, Rule::guard).map(|guard| self.expr(guard)).transpose()?;
        let body = next(&mut inner);
        let body = if body.as_rule() == Rule::block {
            let block = self.body(body)?;
            self.warn_of_block_for_set(&block, false);
            block
        } else {
            match self.statement(body)? {
                Stmt { kind: StmtKind::Expr(expr), .. } => expr,
                stmt => {
                    let span = stmt.span.clone();
                    let block = Block { stmts: vec![stmt], span: span.clone() };
                    Expr { kind: ExprKind::Block(block), span }
                }
            }
        };
        Ok(Arm { pattern, guard, body })
    }

    fn solve(&mut self, pair: Pair<'s>, span: &Span) -> Built<Solve> {
        let mut inner = pair.into_inner();
        let form = match next_if(&mut inner, Rule::solve_form).map(|form| form.as_str()) {
            None => SolveForm::One,
            Some("any") => SolveForm::Any,
            Some("count") => SolveForm::Count,
            Some("forced") => SolveForm::Forced,
            Some("steps") => SolveForm::Steps,
            Some(_) => SolveForm::All,
        };
        let option = next_if(&mut inner, Rule::arguments).map(|it| self.solve_option(form, it));
        let option = option.transpose()?;
        let mut head = span.part(0..0);
        let mut groups = Vec::new();
        while let Some(group) = next_if(&mut inner, Rule::unknowns) {
            head = head.to(&self.span(&group));
            groups.push(self.unknowns(group)?);
        }
        let body = self.with_in_solve(true, |builder| builder.block(next(&mut inner)))?;
        Ok(Solve { form, option, groups, body, head })
    }

    fn solve_option(&mut self, form: SolveForm, pair: Pair<'s>) -> Built<Expr> {
        let span = self.span(&pair);
        let is_right = |name: &Name| Some(name.text()) == form.option();
        match <[Arg; 1]>::try_from(self.arguments(pair)?) {
            Ok([Arg { name: Some(name), value }]) if is_right(&name) => Ok(value),
            _ => Err(Diagnostic::error(match form.option() {
                Some(name) => format!("this form of `solve` takes only `{name}: …`"),
                None => "this form of `solve` takes no arguments".into(),
            })
            .at(&span)
            .hint(
                "there are `solve any(seed: 7)`, `solve all(limit: 5)` and `solve count(limit: 2)`",
            )),
        }
    }

    fn unknowns(&mut self, pair: Pair<'s>) -> Built<UnknownGroup> {
        let mut inner = pair.into_inner();
        let mut unknowns = Vec::new();
        while let Some(unknown) = next_if(&mut inner, Rule::unknown) {
            let mut parts = unknown.into_inner();
            let name = self.name(&next(&mut parts));
            unknowns.push((name, parts.next().map(|length| self.index(length)).transpose()?));
        }
        let domain = next(&mut inner);
        let domain = match domain.as_str() {
            "nat" => Domain::Nat,
            "int" => Domain::Int,
            "rat" => Domain::Rat,
            _ => Domain::Range(self.expr(domain)?),
        };
        Ok(UnknownGroup { unknowns, domain })
    }
}
