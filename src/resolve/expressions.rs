//! Expressions.

use super::names::{Binding, Lookup, Meaning};
use super::statements::is_effect;
use super::{Pass, Usage};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Access, Bounds, Brackets, Key, Kind, NewField, Node, Piece};
use crate::library::{self, Builtin, Intrinsic};
use crate::runtime::stack::deeper;
use crate::syntax::ast::{self, ExprKind, Literal, Name, TemplatePiece};
use crate::value::{FieldName, Function, Target, Value};

pub fn literal(literal: &Literal) -> Value {
    match literal {
        Literal::None => Value::None,
        Literal::Bool(truth) => (*truth).into(),
        Literal::Number(number) => number.clone().into(),
        Literal::Text(text) => text.as_str().into(),
    }
}

impl Pass<'_> {
    /// An expression whose value is used.
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Node {
        self.expr_for(expr, Usage::Kept)
    }

    pub(super) fn boxed(&mut self, expr: &ast::Expr) -> Box<Node> {
        Box::new(self.expr(expr))
    }

    /// A block, `if` or `match` passes its `usage` on to its branches.
    pub(super) fn expr_for(&mut self, expr: &ast::Expr, usage: Usage) -> Node {
        let span = &expr.span;
        self.record(|it| it.reach(span));
        deeper(|| match &expr.kind {
            ExprKind::Block(block) => self.block(block, usage),
            ExprKind::Match { subject, arms } => {
                self.match_expression(subject, arms, usage).at(span)
            }
            ExprKind::If { branches, otherwise } => {
                let branches = branches.iter().map(|(condition, body)| {
                    self.scoped(|pass| (pass.condition(condition), pass.block(body, usage)))
                });
                let branches = branches.collect();
                let otherwise = otherwise
                    .as_ref()
                    .map_or_else(|| Node::none(span), |body| self.block(body, usage));
                Kind::If { branches, otherwise: Box::new(otherwise) }.at(span)
            }
            _ => {
                let node = self.plain(expr).at(span);
                match usage {
                    Usage::Constraint if !is_effect(&node) || shows_comparison(&node) => {
                        return Kind::Require {
                            loop_names: Vec::new(),
                            constraint: Box::new(node),
                        }
                        .at(span);
                    }
                    Usage::Dropped => self.check_dropped(&node),
                    _ => {}
                }
                node
            }
        })
    }

    fn plain(&mut self, expr: &ast::Expr) -> Kind {
        let span = &expr.span;
        match &expr.kind {
            ExprKind::Block(_) | ExprKind::If { .. } | ExprKind::Match { .. } => {
                self.expr(expr).kind
            }
            ExprKind::Literal(written) => Kind::Const(literal(written)),
            ExprKind::Template(pieces) => Kind::Format(
                pieces
                    .iter()
                    .map(|piece| match piece {
                        TemplatePiece::Text(text) => Kind::Const(text.as_str().into()).at(span),
                        TemplatePiece::Hole(hole) => self.expr(hole),
                        TemplatePiece::Formatted(hole, format) => {
                            Kind::Formatted(self.boxed(hole), *format).at(&hole.span)
                        }
                    })
                    .collect(),
            ),
            ExprKind::Name(name) => self.name(name),
            ExprKind::Tuple(items) => self.items(items.iter(), Brackets::Round),
            ExprKind::List(items) => self.items(items.iter(), Brackets::Square),
            ExprKind::Set(items) => self.items(items.iter(), Brackets::Curly),
            ExprKind::Merge(entries) => self.merge(entries),
            ExprKind::Update { base, fields } => self.update(base, fields),
            ExprKind::Spread(_) => {
                self.fail(Diagnostic::error("items cannot be spread here").at(span))
            }
            ExprKind::Dict(entries) => Kind::Dict(
                entries
                    .iter()
                    .flat_map(|(key, value)| [key, value])
                    .map(|part| self.expr(part))
                    .collect(),
            ),
            ExprKind::Record(fields) => Kind::Record(
                fields.iter().map(|(name, _)| FieldName::new(name.text())).collect(),
                fields.iter().map(|(_, value)| self.expr(value)).collect(),
            ),
            ExprKind::Comprehension(written) => self.comprehension(written, span),
            ExprKind::Range { start: None, .. } => self.fail(
                Diagnostic::error("this range has no start")
                    .at(span)
                    .hint("only a slice may leave it out; write `0..`"),
            ),
            ExprKind::Range { start, end, inclusive } => {
                Kind::Range(self.bounds(start.as_deref(), end.as_deref(), *inclusive, span))
            }
            ExprKind::Negate(operand) => Kind::Negate(self.boxed(operand)),
            ExprKind::Not(operand) => Kind::Not(self.boxed(operand)),
            ExprKind::Binary { op, left, right } => {
                Kind::Binary(*op, self.boxed(left), self.boxed(right))
            }
            ExprKind::And(..) | ExprKind::Is { .. } => {
                self.scoped(|pass| pass.condition(expr)).kind
            }
            ExprKind::Or(left, right) => Kind::Or(self.boxed(left), self.boxed(right)),
            ExprKind::Compare { first, links } => Kind::Compare(
                self.boxed(first),
                links.iter().map(|(op, operand)| (*op, self.expr(operand))).collect(),
            ),
            ExprKind::Lambda { params, body } => self.lambda(params, body),
            ExprKind::Call { callee, args } => self.call(callee, args, span),
            ExprKind::Method { receiver, name, args } => {
                self.method_call(receiver, name, args, span)
            }
            ExprKind::Index { base, index } => {
                let base = self.expr(base);
                match self.index(index) {
                    Node { kind: Kind::Range(bounds), .. } => Kind::Slice(Box::new(base), bounds),
                    index => inside(base, Access::at_index(index, span)),
                }
            }
            ExprKind::Field { base, name } => {
                inside(self.expr(base), Access::at_field(FieldName::new(name.text()), span))
            }
            ExprKind::Optional(base) => Kind::Optional(self.boxed(base)),
            ExprKind::OptionalChain(chain) => Kind::OptionalChain(self.boxed(chain)),
            ExprKind::Solve(solve) => self.solve(solve),
            ExprKind::Return(value) => self.return_expression(value.as_deref(), span),
            ExprKind::Break => self.jump(Kind::Break, span),
            ExprKind::Continue => self.jump(Kind::Continue, span),
        }
    }

    /// The items of a literal, or the arguments of a call that has a spread.
    pub(super) fn items<'e>(
        &mut self,
        items: impl Iterator<Item = &'e ast::Expr> + Clone,
        brackets: Brackets,
    ) -> Kind {
        if items.clone().any(ast::Expr::is_spread) {
            let piece = |item: &ast::Expr| match &item.kind {
                ExprKind::Spread(items) => Piece::Spread(self.expr(items)),
                _ => Piece::Item(self.expr(item)),
            };
            return Kind::Spliced(brackets, items.map(piece).collect());
        }
        let items = items.map(|item| self.expr(item)).collect();
        match brackets {
            Brackets::Round => Kind::Tuple(items),
            Brackets::Square => Kind::List(items),
            Brackets::Curly => Kind::Set(items),
        }
    }

    fn merge(&mut self, entries: &[ast::Entry]) -> Kind {
        let piece = |entry: &ast::Entry| match entry {
            ast::Entry::Pair(key, value) => Piece::Entry(self.expr(key), self.expr(value)),
            ast::Entry::Spread(dict) => Piece::Spread(self.expr(dict)),
        };
        Kind::Spliced(Brackets::Curly, entries.iter().map(piece).collect())
    }

    fn update(&mut self, base: &ast::Expr, fields: &[(Name, ast::Expr)]) -> Kind {
        let base = self.boxed(base);
        let field = |(name, value): &(Name, ast::Expr)| NewField {
            access: Access::at_field(FieldName::new(name.text()), &name.0),
            value: self.expr(value),
        };
        Kind::Updated(base, fields.iter().map(field).collect())
    }

    /// What stands in square brackets, where a range may leave out its start.
    pub(super) fn index(&mut self, index: &ast::Expr) -> Node {
        let is_range = |expr: &ast::Expr| matches!(expr.kind, ExprKind::Range { .. });
        let kind = match &index.kind {
            ExprKind::Range { start, end, inclusive } => {
                Kind::Range(self.bounds(start.as_deref(), end.as_deref(), *inclusive, &index.span))
            }
            ExprKind::Tuple(parts) if parts.iter().any(is_range) => {
                Kind::Tuple(parts.iter().map(|part| self.index(part)).collect())
            }
            _ => return self.expr(index),
        };
        kind.at(&index.span)
    }

    fn bounds(
        &mut self,
        start: Option<&ast::Expr>,
        end: Option<&ast::Expr>,
        inclusive: bool,
        span: &Span,
    ) -> Bounds {
        let start =
            start.map_or_else(|| Kind::Const(Value::Int(0)).at(span), |start| self.expr(start));
        let is_negated = |end: &ast::Expr| match &end.kind {
            ExprKind::Literal(Literal::Number(number)) => number.is_negative(),
            other => matches!(other, ExprKind::Negate(_)),
        };
        let runs_through_last = inclusive && end.is_some_and(is_negated);
        Bounds {
            start: Box::new(start),
            end: end.map(|end| self.boxed(end)),
            inclusive,
            runs_through_last,
            is_fleeting: false,
        }
    }

    fn name(&mut self, name: &Name) -> Kind {
        match self.lookup(name, Lookup::Value) {
            None => Kind::Const(Value::None),
            Some(Meaning::Script(binding)) if self.lender(binding).is_some() => {
                let text = name.text();
                let message =
                    format!("`{text}` has an `inout` parameter, so it can only be called");
                let hint =
                    format!("to call it on each item, write `for inout x in xs {{ {text}(x) }}`");
                self.fail(Diagnostic::error(message).at(&name.0).hint(hint))
            }
            Some(Meaning::Script(Binding::Function(function))) => Kind::Closure(function),
            Some(Meaning::Script(Binding::Variable { var, .. } | Binding::Replaceable(var))) => {
                Kind::read(var, &name.0)
            }
            Some(Meaning::Library(found))
                if library::overloads(found).any(Builtin::changes_first) =>
            {
                self.fail(
                    Diagnostic::error(format!(
                        "`{found}` changes a `var`, so it can only be called"
                    ))
                    .at(&name.0)
                    .hint(format!("call it in a loop or a lambda: `x => xs.{found}(x)`")),
                )
            }
            Some(Meaning::Library(found)) => Self::library_value(found),
        }
    }

    pub(super) fn library_value(name: &'static str) -> Kind {
        let constant = library::overloads(name).find_map(Builtin::constant);
        let (name, target) = (Some(name.into()), Target::Library(name));
        Kind::Const(
            constant.unwrap_or_else(|| Function { name, target, captures: Vec::new() }.into()),
        )
    }
}

/// An index or field of `base`, which extends it if it is a place.
fn inside(base: Node, step: Access) -> Kind {
    match (base, step) {
        (Node { kind: Kind::Read(mut place), .. }, step) => {
            place.path.push(step);
            Kind::Read(place)
        }
        (base, Access { key: Key::Index(index), .. }) => {
            Kind::Index(Box::new(base), Box::new(index))
        }
        (base, Access { key: Key::Field(name), .. }) => Kind::Field(Box::new(base), name),
    }
}

/// `debug(x >= 5)`, which states its constraint as well.
fn shows_comparison(node: &Node) -> bool {
    node.intrinsic() == Some(Intrinsic::Debug)
        && matches!(node.children()[0].kind, Kind::Compare(..) | Kind::And(..))
}
