//! The statements of a block: its constraints and its objective.

use std::rc::Rc;
use std::slice::from_ref;

use super::linear_terms::Sum;
use super::stray_texts::WrittenTexts;
use super::undecided::compare;
use crate::diagnostic::Span;
use crate::engine::linear::{Constraint, Goal, LinearForm, Relation};
use crate::eval::operand::Child;
use crate::eval::{Builder, Expr, Frame, Machine, Site, Stmt, closure};
use crate::ir::{Kind, Node};
use crate::solve::Problem;
use crate::syntax::ast::CompareOp;
use crate::value::{Fault, Value, strictly_equal};

impl Machine {
    /// The forms of a plain sum, with the innermost problem, if that takes them as they are.
    #[inline(always)]
    fn plainly<const N: usize>(
        &mut self,
        f: &Frame,
        sum: &Sum,
    ) -> Option<([LinearForm; N], &mut Problem)> {
        let problem =
            self.solving.last().filter(|it| it.notes.is_none() && it.owner.guard_depth() == 0)?;
        Some((sum.forms(self, f, &problem.owner)?, self.solving.last_mut()?))
    }
}

impl Builder<'_> {
    /// A stated `==` goes straight to the comparison of unknowns, which refuses more slips.
    fn constraint_value(&mut self, node: &Node) -> Expr {
        let Kind::Compare(left, links) = &node.kind else { return self.expr(node) };
        let [(op, right)] = &links[..] else { return self.expr(node) };
        if *op != CompareOp::Equal {
            return self.expr(node);
        }
        let site = Site::new(&node.span, [&left.span, &right.span]);
        let texts = WrittenTexts::of(*op, [left, right]);
        let (left, right) = (self.operand(left), self.operand(right));
        closure(move |m, f| {
            let (a, b) = (left.eval(m, f)?, right.eval(m, f)?);
            let same = compare(CompareOp::Equal, &a, &b)
                .unwrap_or_else(|| strictly_equal(&a, &b).map(Value::from));
            m.check(same, &site).inspect(|_| texts.warn_of_strays(&*m.context.host, [&a, &b]))
        })
    }

    fn general_require(&mut self, constraint: &Node, loop_names: &[Node]) -> Stmt {
        let (truth, span) = (self.constraint_value(constraint), constraint.span.clone());
        let loop_names = loop_names.iter().filter_map(|read| {
            Some((Rc::clone(&self.tables[read.variable()?].name), self.expr(read)))
        });
        let loop_names: Vec<(Rc<str>, Expr)> = loop_names.collect();
        closure(move |m, f| {
            let mut noted = None;
            if let Some(size) = m.solving.last().filter(|it| it.notes.is_some()).map(Problem::size)
            {
                let values = loop_names.iter().map(|(name, value)| Ok((&**name, value(m, f)?)));
                noted = Some((size, values.collect::<Result<Vec<_>, _>>()?));
            }
            let truth = match truth(m, f) {
                Err(unwind) => m.rule_out(unwind).map(|()| Value::False)?,
                Ok(truth) => truth,
            };
            let Some(problem) = m.solving.last_mut() else { return Ok(()) };
            let stated = problem.require(truth, &span);
            if let (Some(notes), Some((size, values))) = (&mut problem.notes, noted) {
                notes.add(&problem.owner.model(), size, &span, &values);
            }
            stated.map_err(|fault| m.fail(fault, &span))
        })
    }

    pub fn require(&mut self, constraint: &Node, loop_names: &[Node]) -> Stmt {
        let general = self.general_require(constraint, loop_names);
        let (Kind::Compare(left, links), false) = (&constraint.kind, self.is_plain) else {
            return general;
        };
        let (relation, sign, right) = match &links[..] {
            [(CompareOp::Equal, right)] => (Relation::Equal, 1, right),
            [(CompareOp::LessOrEqual, right)] => (Relation::AtMost, 1, right),
            [(CompareOp::GreaterOrEqual, right)] => (Relation::AtMost, -1, right),
            _ => return general,
        };
        let Some(sum) = self.plain_sum(&[(sign, left), (-sign, right)]) else { return general };
        let constraint = move |form| Constraint { form, relation };
        closure(move |m, f| {
            if let Some((forms, problem)) = m.plainly::<1>(f, &sum) {
                problem.owner.model().linear.constraints.extend(forms.map(constraint));
            } else if let (Relation::Equal, Some((forms, problem))) =
                (relation, m.plainly::<2>(f, &sum))
            {
                problem.owner.model().linear.constraints.extend(forms.map(constraint));
            } else {
                return general(m, f);
            }
            Ok(())
        })
    }

    pub fn objective(&mut self, maximize: bool, value: &Node, span: &Span) -> Stmt {
        let sum =
            self.plain_sum(&[(if maximize { -1 } else { 1 }, value)]).filter(|_| !self.is_plain);
        let (objective, span, value_span) = (self.expr(value), span.clone(), value.span.clone());
        closure(move |m, f| {
            if let Some(([form], problem)) = sum.as_ref().and_then(|sum| m.plainly(f, sum))
                && problem.objective.is_none()
            {
                problem.objective = Some((maximize, span.clone()));
                problem.owner.model().linear.goal = Goal::Minimize(form);
                return Ok(());
            }
            let objective = objective(m, f)?;
            let aimed = m
                .solving
                .last_mut()
                .map_or(Ok(()), |problem| problem.aim(&objective, maximize, &span));
            aimed.map_err(|fault| m.fail(fault, &value_span))
        })
    }

    /// A statement that is not directly in a `solve` block, and so cannot state anything.
    pub fn dropping_no_constraint(&mut self, node: &Node) -> Stmt {
        let (value, span) = (self.expr(node), node.span.clone());
        // `debug(c)` leaves the constraint in its variable.
        let is_kept = matches!(&node.kind, Kind::CallLibrary { overloads, args }
            if overloads[0].builtin.has_effect && args.iter().all(Node::is_leaf));
        let is_constraint = Value::is_unknown_bool;
        closure(move |m, f| {
            let value = value(m, f)?;
            if !m.solving.is_empty()
                && !is_kept
                && value.stored_items().unwrap_or(from_ref(&value)).iter().any(is_constraint)
            {
                let fault = Fault::new("this constraint is dropped, so it would not hold").hint(
                    "a function states only what it gives back: join its constraints with `and`",
                );
                return Err(m.fail(fault, &span));
            }
            value.discard();
            Ok(())
        })
    }
}
