//! Blocks, branches and jumps.

use super::conditions::Condition;
use crate::diagnostic::Span;
use crate::eval::machine::{Jump, Unwind};
use crate::eval::operand::{Child, Operand};
use crate::eval::patterns::{Matcher, no_arm_fits};
use crate::eval::{Builder, Closure, Eval, Expr, Frame, Machine, Stmt, closure};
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

/// The arms of a `match`.
pub struct Arms<Body> {
    pub all: Vec<(Matcher, Option<Condition>, Body)>,
    has_literals: bool,
    subject: Span,
}

impl<Body> Arms<Body> {
    #[inline(always)]
    pub fn run<T>(&self, m: &mut Machine, f: &mut Frame, value: Value) -> Eval<T>
    where
        Body: Child<T>,
    {
        let leading = if self.has_literals { value.leading_word() } else { None };
        for (pattern, guard, body) in &self.all {
            if pattern.may_lead_with(leading)
                && pattern.fits(m, f, &value)?
                && guard.as_ref().map_or(Ok(true), |guard| guard.holds(m, f))?
            {
                value.discard();
                return body.eval(m, f);
            }
        }
        Err(self.none_fits(m, f, &value))
    }

    pub fn none_fits(&self, m: &mut Machine, f: &mut Frame, value: &Value) -> Unwind {
        no_arm_fits(m, f, value, &mut self.all.iter().map(|(pattern, ..)| pattern), &self.subject)
    }
}

impl Builder<'_> {
    pub(in crate::eval) fn body(&mut self, node: &Node) -> Statements {
        match &node.kind {
            Kind::Block(nodes) => self.in_order(nodes),
            _ => self.in_order(std::slice::from_ref(node)),
        }
    }

    fn in_order(&mut self, nodes: &[Node]) -> Statements {
        Statements(
            nodes
                .iter()
                .filter(|node| node.constant().is_none())
                .map(|node| self.stmt(node))
                .collect(),
        )
    }

    pub(in crate::eval) fn statements(&mut self, nodes: &[Node]) -> Stmt {
        let statements = self.in_order(nodes);
        closure(move |m, f| statements.eval(m, f))
    }

    pub(in crate::eval) fn block(&mut self, nodes: &[Node]) -> Expr {
        let Some((last, before)) = nodes.split_last() else {
            return closure(|_, _| Ok(Value::None));
        };
        let (before, last) = (self.in_order(before), self.operand(last));
        closure(move |m, f| {
            before.eval(m, f)?;
            last.eval(m, f)
        })
    }

    pub(in crate::eval) fn if_statement(
        &mut self,
        branches: &[(Node, Node)],
        otherwise: &Node,
    ) -> Stmt {
        let ([(condition, body)], Some(_)) = (branches, otherwise.constant()) else {
            return self.branches(branches, otherwise, Builder::body);
        };
        let (condition, body) = (self.condition(condition), self.body(body));
        closure(move |m, f| if condition.holds(m, f)? { body.eval(m, f) } else { Ok(()) })
    }

    /// An `if` that gives what its bodies give, as `build` makes them.
    pub(in crate::eval) fn branches<T: 'static, Body: Child<T>>(
        &mut self,
        branches: &[(Node, Node)],
        otherwise: &Node,
        build: fn(&mut Self, &Node) -> Body,
    ) -> Closure<T> {
        let otherwise = build(self, otherwise);
        if let [(condition, body)] = branches {
            let (condition, body) = (self.condition(condition), build(self, body));
            return closure(move |m, f| {
                if condition.holds(m, f)? { body.eval(m, f) } else { otherwise.eval(m, f) }
            });
        }
        let branches: Box<[(Condition, Body)]> = branches
            .iter()
            .map(|(condition, body)| (self.condition(condition), build(self, body)))
            .collect();
        closure(move |m, f| {
            for (condition, body) in &branches {
                if condition.holds(m, f)? {
                    return body.eval(m, f);
                }
            }
            otherwise.eval(m, f)
        })
    }

    pub(in crate::eval) fn arms<Body>(
        &mut self,
        subject: &Node,
        arms: &[Arm],
        build: fn(&mut Self, &Node) -> Body,
    ) -> Arms<Body> {
        let arm = |arm: &Arm| {
            let guard = arm.guard.as_ref().map(|guard| self.condition(guard));
            (self.matcher(&arm.pattern), guard, build(self, &arm.body))
        };
        let arms: Vec<_> = arms.iter().map(arm).collect();
        let has_literals =
            !self.is_plain && arms.iter().any(|(pattern, ..)| pattern.leading.is_some());
        Arms { all: arms, has_literals, subject: subject.span.clone() }
    }

    pub(in crate::eval) fn match_arms<T: 'static, Body: Child<T>>(
        &mut self,
        subject: &Node,
        arms: &[Arm],
        build: fn(&mut Self, &Node) -> Body,
    ) -> Closure<T> {
        let (arms, subject) = (self.arms(subject, arms, build), self.operand(subject));
        closure(move |m, f| {
            let value = subject.eval(m, f)?;
            arms.run(m, f, value)
        })
    }

    pub(in crate::eval) fn returnable(&mut self, body: &Node) -> Expr {
        let body = self.expr(body);
        closure(move |m, f| match body(m, f) {
            Err(_) if m.jump == Jump::Return => Ok(m.returned.take()),
            outcome => outcome,
        })
    }

    pub(in crate::eval) fn jump<T: 'static>(&mut self, node: &Node) -> Closure<T> {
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
