//! Blocks, branches and jumps.

use super::machine::Jump;
use super::operand::{Child, Operand};
use super::patterns::{Matcher, no_arm_fits};
use super::{Builder, Closure, Eval, Expr, Frame, Machine, Stmt, Test, closure};
use crate::ir::{Arm, Kind, Node};
use crate::value::Value;

/// Statements that run in order, held by their parent so that a block costs no call.
pub struct Statements(Box<[Stmt]>);

impl Child<()> for Statements {
    #[inline(always)]
    fn eval(&self, m: &mut Machine, f: &mut Frame) -> Eval<()> {
        for statement in &self.0 {
            statement(m, f)?;
        }
        Ok(())
    }
}

impl Builder<'_> {
    pub(super) fn body(&mut self, node: &Node) -> Statements {
        match &node.kind {
            Kind::Block(nodes) => self.sequence(nodes),
            _ => self.sequence(std::slice::from_ref(node)),
        }
    }

    fn sequence(&mut self, nodes: &[Node]) -> Statements {
        Statements(
            nodes
                .iter()
                .filter(|node| node.constant().is_none())
                .map(|node| self.stmt(node))
                .collect(),
        )
    }

    pub(super) fn statements(&mut self, nodes: &[Node]) -> Stmt {
        let statements = self.sequence(nodes);
        closure(move |m, f| statements.eval(m, f))
    }

    pub(super) fn block(&mut self, nodes: &[Node]) -> Expr {
        let Some((last, before)) = nodes.split_last() else {
            return closure(|_, _| Ok(Value::None));
        };
        let (before, last) = (self.sequence(before), self.operand(last));
        closure(move |m, f| {
            before.eval(m, f)?;
            last.eval(m, f)
        })
    }

    pub(super) fn if_statement(&mut self, branches: &[(Node, Node)], otherwise: &Node) -> Stmt {
        let ([(condition, body)], Some(_)) = (branches, otherwise.constant()) else {
            return self.branches(branches, otherwise, Builder::body);
        };
        let (condition, body) = (self.test(condition), self.body(body));
        closure(move |m, f| if condition(m, f)? { body.eval(m, f) } else { Ok(()) })
    }

    /// An `if` that gives what its bodies give, as `build` makes them.
    pub(super) fn branches<T: 'static, Body: Child<T>>(
        &mut self,
        branches: &[(Node, Node)],
        otherwise: &Node,
        build: fn(&mut Self, &Node) -> Body,
    ) -> Closure<T> {
        let otherwise = build(self, otherwise);
        if let [(condition, body)] = branches {
            let (condition, body) = (self.test(condition), build(self, body));
            return closure(
                move |m, f| if condition(m, f)? { body.eval(m, f) } else { otherwise.eval(m, f) },
            );
        }
        let branches: Box<[(Test, Body)]> = branches
            .iter()
            .map(|(condition, body)| (self.test(condition), build(self, body)))
            .collect();
        closure(move |m, f| {
            for (condition, body) in &branches {
                if condition(m, f)? {
                    return body.eval(m, f);
                }
            }
            otherwise.eval(m, f)
        })
    }

    pub(super) fn match_arms<T: 'static, Body: Child<T>>(
        &mut self,
        subject: &Node,
        arms: &[Arm],
        build: fn(&mut Self, &Node) -> Body,
    ) -> Closure<T> {
        let (span, subject) = (subject.span.clone(), self.operand(subject));
        let arms: Box<[(Matcher, Option<Test>, Body)]> = arms
            .iter()
            .map(|arm| {
                (
                    self.matcher(&arm.pattern),
                    arm.guard.as_ref().map(|guard| self.test(guard)),
                    build(self, &arm.body),
                )
            })
            .collect();
        let has_literals = arms.iter().any(|(pattern, ..)| pattern.leading.is_some());
        closure(move |m, f| {
            let value = subject.eval(m, f)?;
            let leading = if has_literals { value.leading_word() } else { None };
            for (pattern, guard, body) in &arms {
                if pattern.may_lead_with(leading)
                    && pattern.fits(m, f, &value)?
                    && guard.as_ref().map_or(Ok(true), |guard| guard(m, f))?
                {
                    value.discard();
                    return body.eval(m, f);
                }
            }
            Err(no_arm_fits(m, f, &value, &mut arms.iter().map(|(pattern, ..)| pattern), &span))
        })
    }

    pub(super) fn returnable(&mut self, body: &Node) -> Expr {
        let body = self.expr(body);
        closure(move |m, f| match body(m, f) {
            Err(_) if m.jump == Jump::Return => Ok(m.returned.take()),
            outcome => outcome,
        })
    }

    pub(super) fn jump<T: 'static>(&mut self, node: &Node) -> Closure<T> {
        match &node.kind {
            Kind::Return(value) => {
                let value: Operand = self.operand(value);
                closure(move |m, f| {
                    let value = value.eval(m, f)?;
                    m.returned.set(value);
                    Err(m.leave(Jump::Return))
                })
            }
            Kind::Break => closure(|m, _| Err(m.leave(Jump::Break))),
            _ => closure(|m, _| Err(m.leave(Jump::Continue))),
        }
    }
}
