//! Gives a flat run of operands and operators its shape, by precedence climbing.

use std::iter::Peekable;

use super::{Builder, Built, Pair, Pairs, check_chain, first_inside, is_test};
use crate::diagnostic::{Diagnostic, Span};
use crate::engine::number::Num;
use crate::runtime::stack::deeper;
use crate::syntax::ast::{BinaryOp, CompareOp, Expr, ExprKind, Literal};
use crate::syntax::grammar::Rule;
use crate::syntax::mistakes::{self, quote};
use crate::syntax::precedence::{Infix, Level};

/// What is left of one expression's operands and operators.
struct Run<'s> {
    pairs: Peekable<Pairs<'s>>,
    /// Whether the expression stands in `xs[…]`, where a range may count from the end.
    is_index: bool,
    operators_taken: usize,
}

impl<'s> Run<'s> {
    fn next_infix(&mut self, wanted: impl Fn(Level) -> bool) -> Option<(Infix, Pair<'s>)> {
        let infix = Infix::of(self.pairs.peek()?).filter(|infix| wanted(infix.level()))?;
        self.operators_taken += 1;
        Some((infix, self.pairs.next()?))
    }

    fn at_operand(&mut self) -> bool {
        self.pairs.peek().is_some_and(|pair| Infix::of(pair).is_none())
    }
}

impl<'s> Builder<'s> {
    pub(super) fn expr(&mut self, pair: Pair<'s>) -> Built<Expr> {
        self.expr_at(pair, false)
    }

    /// The expression that `pair` wraps.
    pub fn inner_expr(&mut self, pair: Pair<'s>) -> Built<Expr> {
        self.expr(first_inside(pair))
    }

    /// What stands in `xs[…]`. Several values make a tuple.
    pub(super) fn index(&mut self, pair: Pair<'s>) -> Built<Expr> {
        let parts = pair.into_inner().map(|part| self.expr_at(part, true));
        let mut parts = parts.collect::<Built<Vec<_>>>()?;
        if parts.len() == 1 {
            return Ok(parts.remove(0));
        }
        let span = parts[0].span.to(&parts[parts.len() - 1].span);
        Ok(Expr { kind: ExprKind::Tuple(parts), span })
    }

    fn expr_at(&mut self, pair: Pair<'s>, is_index: bool) -> Built<Expr> {
        let mut pairs = pair.into_inner();
        deeper(|| {
            if let Some(arrow) = pairs.clone().next_back().filter(|p| p.as_rule() == Rule::lambda) {
                pairs.next_back();
                return self.lambda(pairs, arrow);
            }
            let mut run = Run { pairs: pairs.peekable(), is_index, operators_taken: 0 };
            self.tighter_than(Level::Any, &mut run)
        })
    }

    fn tighter_than(&mut self, floor: Level, run: &mut Run<'s>) -> Built<Expr> {
        self.chain(|builder| {
            let mut left = builder.prefixed(floor, run)?;
            let mut links = 0;
            while let Some((infix, pair)) = run.next_infix(|level| level > floor) {
                let at = builder.span(&pair);
                left = builder.join(left, infix, pair, run)?;
                links += 1;
                builder.link(links, &at)?;
            }
            Ok(left)
        })
    }

    fn join(&mut self, left: Expr, infix: Infix, pair: Pair<'s>, run: &mut Run<'s>) -> Built<Expr> {
        let at = &self.span(&pair);
        let right = match infix {
            Infix::Is => return self.last_test(left, pair, run),
            Infix::Range => return self.range(Some(left), at, run),
            Infix::Compare(op) => return self.comparison(left, op, run),
            Infix::Binary(BinaryOp::Coalesce) => self.fallback(&left, run)?,
            Infix::Binary(BinaryOp::Power) => {
                self.nested(at, |builder| builder.tighter_than(Level::Negate, run))?
            }
            Infix::Binary(BinaryOp::FloorDivide) if self.starts_comment(at) => {
                return Err(mistakes::slash_comment(at));
            }
            _ => self.tighter_than(infix.level(), run)?,
        };
        let span = left.span.to(&right.span);
        let (left, right) = (Box::new(left), Box::new(right));
        let kind = match infix {
            Infix::Binary(op) => ExprKind::Binary { op, left, right },
            Infix::Or => ExprKind::Or(left, right),
            _ => ExprKind::And(left, right),
        };
        Ok(Expr { kind, span })
    }

    /// A `//` that goes on with a division is indented right under its statement.
    fn starts_comment(&self, slashes: &Span) -> bool {
        let text = self.source.text.as_str();
        let before = text[..slashes.range().start].trim_end_matches([' ', '\t']);
        let after = text[slashes.range().end..].trim_start_matches([' ', '\t']);
        if !before.ends_with('\n') || after.starts_with(|c: char| c.is_ascii_digit() || c == '(') {
            return false;
        }
        if before[..before.len() - 1].trim_end_matches([' ', '\t']).ends_with('\n') {
            return true;
        }
        let first_line = &text[text[..self.statement_start].rfind('\n').map_or(0, |at| at + 1)..];
        let indentation = first_line.len() - first_line.trim_start_matches([' ', '\t']).len();
        slashes.range().start - before.len() <= indentation
    }

    fn comparison(&mut self, first: Expr, op: CompareOp, run: &mut Run<'s>) -> Built<Expr> {
        let mut links = vec![(op, self.tighter_than(Level::Compare, run)?)];
        while let Some((infix, pair)) = run.next_infix(|level| level == Level::Compare) {
            let Infix::Compare(op) = infix else {
                let so_far = first.span.to(&links[links.len() - 1].1.span);
                return Err(is_test::chained(&so_far, &self.span(&pair)));
            };
            check_chain(links.len() + 1, &self.span(&pair))?;
            links.push((op, self.tighter_than(Level::Compare, run)?));
        }
        let span = first.span.to(&links[links.len() - 1].1.span);
        Ok(Expr { kind: ExprKind::Compare { first: Box::new(first), links }, span })
    }

    /// An `is`, which only `and` and `or` may follow.
    fn last_test(&mut self, subject: Expr, pair: Pair<'s>, run: &mut Run<'s>) -> Built<Expr> {
        let test = self.pattern_test(subject, pair)?;
        match run.next_infix(|level| level >= Level::Compare) {
            None => Ok(test),
            Some((Infix::Compare(_) | Infix::Is, next)) => {
                Err(is_test::chained(&test.span, &self.span(&next)))
            }
            Some((_, next)) => Err(is_test::operator_after_pattern(&self.span(&next))),
        }
    }

    /// The right side of `??`.
    fn fallback(&mut self, left: &Expr, run: &mut Run<'s>) -> Built<Expr> {
        let taken = run.operators_taken;
        let right = self.tighter_than(Level::Coalesce, run)?;
        if run.operators_taken == taken {
            return Ok(right);
        }
        let mut first = &right;
        while let ExprKind::Binary { left: inner, .. } | ExprKind::Range { start: Some(inner), .. } =
            &first.kind
            && inner.span.range().start == right.span.range().start
        {
            first = inner;
        }
        let (left, whole) = (quote(left.span.text()), quote(right.span.text()));
        let rest = quote(&right.span.text()[first.span.text().len()..]);
        let first = quote(first.span.text());
        Err(Diagnostic::error("an operator after `??` needs parentheses")
            .label(&right.span, "this can be read in two ways")
            .hint(format!("write `({left} ?? {first}) {rest}` or `{left} ?? ({whole})`")))
    }

    fn range(&mut self, start: Option<Expr>, dots: &Span, run: &mut Run<'s>) -> Built<Expr> {
        let end = if run.at_operand() { Some(self.tighter_than(Level::Range, run)?) } else { None };
        let span = start.as_ref().map_or(dots, |start| &start.span);
        let span = span.to(end.as_ref().map_or(dots, |end| &end.span));
        let inclusive = dots.text() == "..=";
        if inclusive && end.is_none() {
            return Err(Diagnostic::error("`..=` needs the range's last number after it")
                .at(dots)
                .hint("a range with no end is written with `..`, as in `0..`"));
        }
        if start.is_none() && !run.is_index {
            return Err(Diagnostic::error("only a slice may leave out the start of a range")
                .at(&span)
                .hint(format!(
                    "write `0{}`; items are spread only inside brackets",
                    quote(span.text())
                )));
        }
        if let Some((_, pair)) = run.next_infix(|level| level >= Level::Range) {
            return Err(Diagnostic::error(format!("`{}` cannot follow a range", pair.as_str()))
                .at(&self.span(&pair))
                .hint("put the range in parentheses; for a step, write `(0..10).step(2)`"));
        }
        if !run.is_index
            && let Some(from) = start.as_ref().and_then(written_number)
            && let Some(to) = end.as_ref().and_then(written_number)
            && from > to
        {
            let low = if inclusive { to } else { &to + &Num::ONE };
            self.warn(
                Diagnostic::warning("this range is empty, as a range only counts up")
                    .at(&span)
                    .hint(format!("to count down, write `({low}..={from}).reversed()`")),
            );
        }
        let (start, end) = (start.map(Box::new), end.map(Box::new));
        Ok(Expr { kind: ExprKind::Range { start, end, inclusive }, span })
    }

    fn prefixed(&mut self, floor: Level, run: &mut Run<'s>) -> Built<Expr> {
        let pair = run.pairs.next().expect("an operand follows every operator");
        match pair.as_rule() {
            Rule::range => self.range(None, &self.span(&pair), run),
            Rule::prefix => self.prefix(&self.span(&pair), floor, run),
            _ => self.chain(|builder| builder.postfixed(pair, run)),
        }
    }

    fn prefix(&mut self, at: &Span, floor: Level, run: &mut Run<'s>) -> Built<Expr> {
        let level = if at.text() == "-" { Level::Negate } else { Level::Not };
        let operand = Box::new(self.nested(at, |builder| builder.tighter_than(level, run))?);
        let span = at.to(&operand.span);
        if floor > level {
            return Err(Diagnostic::error("`not` needs parentheses here")
                .at(at)
                .hint(format!("write `({})`", quote(span.text()))));
        }
        let kind =
            if level == Level::Not { ExprKind::Not(operand) } else { ExprKind::Negate(operand) };
        Ok(Expr { kind, span })
    }

    /// A primary with the calls, indices and fields that follow it.
    fn postfixed(&mut self, primary: Pair<'s>, run: &mut Run<'s>) -> Built<Expr> {
        let mut expr = self.primary(primary)?;
        let (mut links, mut is_optional) = (0, false);
        while let Some(pair) = run.pairs.next_if(|pair| Infix::of(pair).is_none()) {
            let mut at = self.span(&pair);
            let start = expr.span.clone();
            let mut base = Box::new(expr);
            if pair.as_rule() == Rule::optional_field {
                is_optional = true;
                base = Box::new(Expr { kind: ExprKind::Optional(base), span: start.clone() });
            }
            let kind = match pair.as_rule() {
                Rule::arguments => ExprKind::Call { callee: base, args: self.arguments(pair)? },
                Rule::index => {
                    let index = self.nested(&at, |builder| builder.index(pair))?;
                    ExprKind::Index { base, index: Box::new(index) }
                }
                _ => {
                    let name = self.name(&first_inside(pair));
                    if let Some(call) = run.pairs.next_if(|p| p.as_rule() == Rule::arguments) {
                        at = at.to(&self.span(&call));
                        let args = self.method_arguments(call)?;
                        ExprKind::Method { receiver: base, name, args }
                    } else {
                        ExprKind::Field { base, name }
                    }
                }
            };
            expr = Expr { kind, span: start.to(&at) };
            links += 1;
            self.link(links, &at)?;
        }
        if is_optional {
            expr = Expr { span: expr.span.clone(), kind: ExprKind::OptionalChain(Box::new(expr)) };
        }
        Ok(expr)
    }
}

fn written_number(expr: &Expr) -> Option<Num> {
    match &expr.kind {
        ExprKind::Literal(Literal::Number(number)) => number.to_i64().map(Num::from),
        ExprKind::Negate(operand) => written_number(operand).map(|number| -&number),
        _ => None,
    }
}
