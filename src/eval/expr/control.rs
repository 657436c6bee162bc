//! Blocks, branches and jumps.

use super::conditions::Condition;
use crate::eval::machine::Jump;
use crate::eval::operand::Child;
use crate::eval::patterns::no_arm_fits;
use crate::eval::solve::Outcome;
use crate::eval::{Builder, Closure, Eval, Expr, Frame, Machine, Stmt, Unwind, closure};
use crate::ir::{Arm, Kind, Node};
use crate::runtime::stack::deeper;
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

#[inline(always)]
fn first_that_holds<T: Outcome, Body: Child<T>>(
    m: &mut Machine,
    f: &mut Frame,
    branches: &[(Condition, Body)],
    otherwise: &Body,
) -> Eval<T> {
    for (at, (condition, body)) in branches.iter().enumerate() {
        match condition.test.eval(m, f) {
            Ok(true) => return body.eval(m, f),
            Ok(false) => {}
            Err(unwind) => return undecided(m, f, unwind, &branches[at..], otherwise),
        }
    }
    otherwise.eval(m, f)
}

/// Goes on from the first branch, whose test has failed or is on unknowns.
#[cold]
#[inline(never)]
fn undecided<T: Outcome, Body: Child<T>>(
    m: &mut Machine,
    f: &mut Frame,
    unwind: Unwind,
    branches: &[(Condition, Body)],
    otherwise: &Body,
) -> Eval<T> {
    let (condition, body) = &branches[0];
    let rest = |m: &mut Machine, f: &mut Frame| {
        deeper(|| first_that_holds(m, f, &branches[1..], otherwise))
    };
    m.undecided_if(f, unwind, &condition.guarded, [&|m, f| body.eval(m, f), &rest])
}

impl Builder<'_> {
    pub fn body(&mut self, node: &Node) -> Statements {
        match &node.kind {
            Kind::Block(nodes) => self.in_order(nodes),
            _ => self.in_order(std::slice::from_ref(node)),
        }
    }

    fn in_order(&mut self, nodes: &[Node]) -> Statements {
        let (mut statements, mut rest) = (Vec::new(), nodes.iter().rev().collect::<Vec<_>>());
        while let Some(node) = rest.pop() {
            match &node.kind {
                Kind::Const(_) => {}
                Kind::Block(inner) => rest.extend(inner.iter().rev()),
                _ => statements.push(self.stmt(node)),
            }
        }
        Statements(statements.into())
    }

    pub fn statements(&mut self, nodes: &[Node]) -> Stmt {
        let statements = self.in_order(nodes);
        closure(move |m, f| statements.eval(m, f))
    }

    pub fn block(&mut self, nodes: &[Node]) -> Expr {
        let Some((last, before)) = nodes.split_last() else {
            return closure(|_, _| Ok(Value::None));
        };
        let (before, last) = (self.in_order(before), self.operand(last));
        closure(move |m, f| {
            before.eval(m, f)?;
            last.eval(m, f)
        })
    }

    pub fn if_statement(&mut self, branches: &[(Node, Node)], otherwise: &Node) -> Stmt {
        let ([(condition, body)], Some(_)) = (branches, otherwise.constant()) else {
            return self.branches(branches, otherwise, Builder::body);
        };
        let (condition, body) = (self.condition(condition, [body]), self.body(body));
        closure(move |m, f| match condition.test.eval(m, f) {
            Ok(true) => body.eval(m, f),
            Ok(false) => Ok(()),
            Err(unwind) => m.undecided_if(
                f,
                unwind,
                &condition.guarded,
                [&|m, f| body.eval(m, f), &|_, _| Ok(())],
            ),
        })
    }

    /// An `if` that gives what its bodies give, as `build` makes them.
    pub fn branches<T: Outcome + 'static, Body: Child<T>>(
        &mut self,
        branches: &[(Node, Node)],
        otherwise: &Node,
        build: fn(&mut Self, &Node) -> Body,
    ) -> Closure<T> {
        let tests: Vec<_> = branches.iter().map(|(test, body)| (test, Some(body))).collect();
        let conditions = self.conditions(&tests, Some(otherwise)).into_iter();
        let branches: Vec<_> = conditions
            .zip(branches)
            .map(|(condition, (_, body))| (condition, build(self, body)))
            .collect();
        let otherwise = build(self, otherwise);
        closure(move |m, f| first_that_holds(m, f, &branches, &otherwise))
    }

    pub fn match_arms<T: 'static, Body: Child<T>>(
        &mut self,
        subject: &Node,
        arms: &[Arm],
        build: fn(&mut Self, &Node) -> Body,
    ) -> Closure<T> {
        let arm = |arm: &Arm| {
            let guard = arm.guard.as_ref().map(|guard| Box::new(self.condition(guard, [])));
            (self.matcher(&arm.pattern), guard, build(self, &arm.body))
        };
        let arms: Vec<_> = arms.iter().map(arm).collect();
        let has_literals =
            !self.is_plain && arms.iter().any(|(pattern, ..)| pattern.leading.is_some());
        let (span, subject) = (subject.span.clone(), self.operand(subject));
        closure(move |m, f| {
            let value = subject.eval(m, f)?;
            let leading = if has_literals { value.leading_word() } else { None };
            for (pattern, guard, body) in &arms {
                if pattern.may_lead_with(leading)
                    && pattern.fits(m, f, &value)?
                    && guard.as_ref().map_or(Ok(true), |guard| guard.holds(m, f))?
                {
                    value.discard();
                    return body.eval(m, f);
                }
            }
            Err(no_arm_fits(m, f, &value, &mut arms.iter().map(|(pattern, ..)| pattern), &span))
        })
    }

    pub fn returnable(&mut self, body: &Node) -> Expr {
        let body = self.expr(body);
        closure(move |m, f| match body(m, f) {
            Err(_) if m.jump == Jump::Return => Ok(m.returned.take()),
            outcome => outcome,
        })
    }

    pub fn return_with<T: 'static>(&mut self, value: &Node) -> Closure<T> {
        let value = self.operand(value);
        closure(move |m, f| {
            let value = value.eval(m, f)?;
            m.returned.set(value);
            Err(m.leave(Jump::Return))
        })
    }
}

pub fn jump<T: 'static>(jump: Jump) -> Closure<T> {
    closure(move |m, _| Err(m.leave(jump)))
}
