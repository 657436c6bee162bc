//! Blocks and statements.

use rustc_hash::FxHashMap;

use super::names::Binding;
use super::patterns::{Declare, any_inout};
use super::top_level::declared_twice;
use super::{Pass, Usage};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{FnId, Kind, Memo, Node};
use crate::syntax::ast::{self, StmtKind};

impl Usage {
    /// For the statements whose value is not the block's.
    fn of_statements(self) -> Usage {
        if self == Usage::Constraint { Usage::Constraint } else { Usage::Dropped }
    }
}

impl Pass<'_> {
    pub(super) fn block(&mut self, block: &ast::Block, usage: Usage) -> Node {
        self.scoped(|pass| {
            let mut nodes = Vec::new();
            let mut functions = pass.declare_local_fns(block, &mut nodes).into_iter();
            for (i, stmt) in block.stmts.iter().enumerate() {
                if let StmtKind::Fn(decl) = &stmt.kind
                    && let Some(function) = functions.next()
                {
                    pass.fn_body(function, decl);
                }
                let is_last = i + 1 == block.stmts.len();
                nodes.push(
                    pass.statement(stmt, if is_last { usage } else { usage.of_statements() }),
                );
            }
            pass.record(|it| it.reach_end(&block.span));
            Kind::Block(nodes).at(&block.span)
        })
    }

    /// A `fn` is visible in its whole block.
    fn declare_local_fns(&mut self, block: &ast::Block, nodes: &mut Vec<Node>) -> Vec<FnId> {
        let mut functions = Vec::new();
        let mut seen = FxHashMap::default();
        for stmt in &block.stmts {
            let StmtKind::Fn(decl) = &stmt.kind else { continue };
            if let Some(first) = seen.insert(decl.name.text(), &decl.name.0) {
                self.report(declared_twice(&decl.name, first));
            }
            let cache = decl.memo.then(|| self.temporary());
            nodes.extend(cache.map(|cache| Kind::NewCache(cache).at(&decl.name.0)));
            let function = self.new_fn(decl, cache.map(Memo::Local));
            self.declare_local(&decl.name, Binding::Function(function));
            functions.push(function);
        }
        functions
    }

    pub(super) fn statement(&mut self, stmt: &ast::Stmt, usage: Usage) -> Node {
        let kind = match &stmt.kind {
            StmtKind::Expr(expr) => return self.expr_for(expr, usage),
            StmtKind::Fn(_) => return Node::none(&stmt.span),
            StmtKind::Let { mutable, pattern, value } => {
                return self.let_statement(pattern, value, Declare::Local(*mutable), &stmt.span);
            }
            StmtKind::Assign { target, op, value } => self.assignment(target, *op, value),
            StmtKind::Objective { maximize, value } => self.objective(*maximize, value, &stmt.span),
            StmtKind::For { pattern, items, body } if any_inout(pattern, &|_| true) => {
                self.for_inout(pattern, items, |pass| pass.loop_body(body, usage))
            }
            StmtKind::For { pattern, items, body } => {
                let items = self.boxed(items);
                self.scoped(|pass| {
                    let pattern = pass.pattern(pattern, Declare::Local(false));
                    pattern.each_var(&mut |var| pass.loop_names.push(var));
                    Kind::For { pattern, items, body: Box::new(pass.loop_body(body, usage)) }
                })
            }
            StmtKind::While { condition, body } => self.scoped(|pass| Kind::While {
                condition: Box::new(pass.condition(condition)),
                body: Box::new(pass.loop_body(body, usage)),
            }),
        };
        kind.at(&stmt.span)
    }

    fn loop_body(&mut self, body: &ast::Block, usage: Usage) -> Node {
        let outer = std::mem::replace(&mut self.context.in_loop, true);
        let body = self.block(body, usage.of_statements());
        self.context.in_loop = outer;
        body
    }

    pub(super) fn let_statement(
        &mut self,
        pattern: &ast::Pattern,
        value: &ast::Expr,
        declare: Declare,
        span: &Span,
    ) -> Node {
        let value = self.boxed(value);
        let pattern = self.pattern(pattern, declare);
        pattern.each_var(&mut |var| self.tables()[var].ready_at = span.range().end);
        Kind::Let(pattern, value).at(span)
    }

    pub(super) fn jump(&mut self, jump: Kind, span: &Span) -> Kind {
        if self.context.in_loop {
            return jump;
        }
        if let Some(error) = self.leaving_sequence(span.text(), span) {
            return self.fail(error);
        }
        let error = Diagnostic::error(format!(
            "`{}` is only for the body of a `for` or `while`",
            span.text()
        ));
        self.fail(error.at(span).hint("it cannot leave a function; `return` does that"))
    }

    pub(super) fn return_expression(&mut self, value: Option<&ast::Expr>, span: &Span) -> Kind {
        let value = value.map_or_else(|| Node::none(span), |value| self.expr(value));
        if let Some(error) = self.leaving_sequence("return", span) {
            return self.fail(error);
        }
        let Some(returns) = &mut self.context.returns else {
            let error = Diagnostic::error("`return` is only for a function or a part").at(span);
            return self.fail(error.hint("`break` leaves a loop"));
        };
        *returns = true;
        self.resolver.tables[self.context.function]
            .returns
            .push([span.clone(), value.span.clone()]);
        Kind::Return(Box::new(value))
    }

    /// Warns if all that a statement does is compute a value.
    pub(super) fn check_dropped(&mut self, node: &Node) {
        if does_something(node) {
            return;
        }
        let hint = match &node.kind {
            Kind::Compare(_, links) if links[0].0 == ast::CompareOp::Equal => {
                "`==` compares; `=` assigns".into()
            }
            Kind::CallLibrary { overloads, args }
                if args.first().is_some_and(|first| first.place().is_some()) =>
            {
                let (name, first) = (overloads[0].builtin.name, args[0].span.text());
                format!(
                    "`{name}` leaves `{first}` as it is and gives a new value: keep it with `let` or `=`"
                )
            }
            _ => "keep it with `let`, or show it with `print`".into(),
        };
        self.report(
            Diagnostic::warning("this value is computed and then dropped")
                .at(&node.span)
                .hint(hint),
        );
    }
}

pub(super) fn is_effect(node: &Node) -> bool {
    match &node.kind {
        Kind::Change { .. } | Kind::Return(_) | Kind::Break | Kind::Continue => true,
        Kind::CallLibrary { overloads, .. } => overloads[0].builtin.has_effect,
        Kind::Block(statements) => statements.iter().any(|it| matches!(it.kind, Kind::Lend(_))),
        _ => false,
    }
}

fn does_something(node: &Node) -> bool {
    match &node.kind {
        Kind::Const(value) => value.is_none(),
        Kind::CallFn { .. } | Kind::CallValue { .. } | Kind::If { .. } | Kind::Match { .. } => true,
        Kind::And(_, last)
        | Kind::Or(_, last)
        | Kind::Binary(ast::BinaryOp::Coalesce, _, last)
        | Kind::OptionalChain(last) => does_something(last),
        _ => is_effect(node),
    }
}
