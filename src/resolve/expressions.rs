//! Expressions.

use super::names::{Binding, Lookup, Meaning};
use super::patterns::Declare;
use super::statements::is_effect;
use super::{Pass, Usage};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Bounds, Clause, Collect, Comprehension, Kind, Node, Step};
use crate::library::{self, Builtin, Run};
use crate::runtime::limits::MAX_CHAIN;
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

    fn exprs(&mut self, exprs: &[ast::Expr]) -> Vec<Node> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// A block, `if` or `match` passes its `usage` on to its branches.
    pub(super) fn expr_for(&mut self, expr: &ast::Expr, usage: Usage) -> Node {
        let span = &expr.span;
        deeper(|| match &expr.kind {
            ExprKind::Block(block) => self.block(block, usage),
            ExprKind::Match { subject, arms } => {
                self.match_expression(subject, arms, usage).at(span)
            }
            ExprKind::If { branches, otherwise } => {
                let branches = branches
                    .iter()
                    .map(|(condition, body)| (self.expr(condition), self.block(body, usage)));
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
                        return Kind::Require(Box::new(node)).at(span);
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
            ExprKind::Tuple(items) => Kind::Tuple(self.exprs(items)),
            ExprKind::List(items) => Kind::List(self.exprs(items)),
            ExprKind::Set(items) => Kind::Set(self.exprs(items)),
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
            ExprKind::And(left, right) => Kind::And(self.boxed(left), self.boxed(right)),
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
                match &index.kind {
                    ExprKind::Range { start, end, inclusive } => Kind::Slice(
                        Box::new(base),
                        self.bounds(start.as_deref(), end.as_deref(), *inclusive, &index.span),
                    ),
                    _ => inside(base, Step::Index(self.expr(index)), span),
                }
            }
            ExprKind::Field { base, name } => {
                inside(self.expr(base), Step::Field(FieldName::new(name.text())), span)
            }
            ExprKind::Optional(base) => Kind::Optional(self.boxed(base)),
            ExprKind::OptionalChain(chain) => Kind::OptionalChain(self.boxed(chain)),
            ExprKind::Update { .. }
            | ExprKind::Merge(_)
            | ExprKind::Spread(_)
            | ExprKind::Is { .. } => {
                self.fail(Diagnostic::error("this form cannot run yet").at(span))
            }
            ExprKind::Solve(solve) => self.solve(solve),
            ExprKind::Return(value) => self.return_expression(value.as_deref(), span),
            ExprKind::Break => self.jump(Kind::Break, span),
            ExprKind::Continue => self.jump(Kind::Continue, span),
        }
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
        Bounds { start: Box::new(start), end: end.map(|end| self.boxed(end)), inclusive }
    }

    fn name(&mut self, name: &Name) -> Kind {
        match self.lookup(name, Lookup::Value) {
            None => Kind::Const(Value::None),
            Some(Meaning::Script(Binding::Function(function))) => Kind::Closure(function),
            Some(Meaning::Script(Binding::Variable { var, .. } | Binding::Replaceable(var))) => {
                Kind::read(var, &name.0)
            }
            Some(Meaning::Library(found)) => match library::forms(found).next() {
                Some(Builtin { run: Run::Constant(value), .. }) => Kind::Const(value()),
                Some(builtin) if builtin.changes_first() => self.fail(
                    Diagnostic::error(format!(
                        "`{found}` changes a `var`, so it can only be called"
                    ))
                    .at(&name.0)
                    .hint(format!("call it in a loop or a lambda: `x => xs.{found}(x)`")),
                ),
                _ => {
                    let function = Function {
                        name: Some(found.into()),
                        target: Target::Library(found),
                        captures: Vec::new(),
                    };
                    Kind::Const(function.into())
                }
            },
        }
    }

    /// A bare one is a list, until a library function that can take it item by item says so.
    fn comprehension(&mut self, written: &ast::Comprehension, span: &Span) -> Kind {
        if written.clauses.len() > MAX_CHAIN {
            return self.fail(
                Diagnostic::error("a comprehension may have at most 10,000 clauses").at(span),
            );
        }
        let collect = match written.collect {
            ast::Collect::List | ast::Collect::Bare => Collect::List,
            ast::Collect::Sequence => {
                return self.fail(Diagnostic::error("this form cannot run yet").at(span));
            }
            ast::Collect::Set => Collect::Set,
            ast::Collect::Dict => Collect::Dict,
        };
        self.scoped(|pass| {
            let clauses = written.clauses.iter().map(|clause| pass.clause(clause)).collect();
            Kind::Comprehension(Box::new(Comprehension {
                collect,
                clauses,
                item: pass.expr(&written.item),
            }))
        })
    }

    fn clause(&mut self, clause: &ast::Clause) -> Clause {
        match clause {
            ast::Clause::If(condition) => Clause::If(self.expr(condition)),
            ast::Clause::For { pattern, items } => {
                let items = self.expr(items);
                Clause::For(self.pattern(pattern, Declare::Local(false)), items)
            }
            ast::Clause::Let { pattern, value } => {
                let value = self.expr(value);
                Clause::Let(self.pattern(pattern, Declare::Local(false)), value)
            }
        }
    }
}

/// An index or field of `base`, which extends it if it is a place.
fn inside(base: Node, step: Step, span: &Span) -> Kind {
    match (base, step) {
        (Node { kind: Kind::Read(mut place), .. }, step) => {
            place.steps.push((step, span.clone()));
            Kind::Read(place)
        }
        (base, Step::Index(index)) => Kind::Index(Box::new(base), Box::new(index)),
        (base, Step::Field(name)) => Kind::Field(Box::new(base), name),
    }
}

/// `debug(x >= 5)`, which states its constraint as well.
fn shows_comparison(node: &Node) -> bool {
    matches!(&node.kind, Kind::CallLibrary { forms, args }
        if forms[0].builtin.name == "debug" && matches!(args[0].kind, Kind::Compare(..) | Kind::And(..)))
}
