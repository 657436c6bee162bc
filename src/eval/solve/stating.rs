//! The statements of a block: its constraints and its objective.

use std::rc::Rc;
use std::slice::from_ref;

use super::explain::Notes;
use super::linear_terms::Sum;
use super::stray_texts::WrittenTexts;
use super::undecided::compare;
use crate::diagnostic::Span;
use crate::engine::linear::{Constraint, Form, Goal, Relation};
use crate::eval::operand::Child;
use crate::eval::{Builder, Expr, Frame, Machine, Site, Stmt, closure};
use crate::ir::{Kind, Node};
use crate::syntax::ast::CompareOp;
use crate::value::arithmetic::negate;
use crate::value::unknown::Owner;
use crate::value::{Fault, Result, Value, strictly_equal};

/// A problem as far as its block has stated it.
pub struct Statement {
    pub owner: Owner,
    /// Whether the objective is to be maximised, and where it is written.
    pub(super) objective: Option<(bool, Span)>,
    pub(super) notes: Option<Box<Notes>>,
    /// Statements that brought operations which are not linear, with how many there then were.
    operations: Vec<(usize, Span)>,
}

impl Statement {
    pub(super) fn new(owner: Owner, takes_notes: bool) -> Statement {
        Statement {
            owner,
            objective: None,
            notes: takes_notes.then(Box::default),
            operations: Vec::new(),
        }
    }

    /// Ends the stating, and gives whether an unknown is still held elsewhere.
    pub(super) fn close(&mut self) -> bool {
        self.notes.iter_mut().for_each(|notes| notes.let_go_of_unknowns());
        self.owner.drop_guards(0);
        self.owner.has_unknowns_alive()
    }

    pub(super) fn place_of(&self, operation: usize) -> Option<&Span> {
        self.operations.iter().find(|(count, _)| *count > operation).map(|(_, span)| span)
    }

    fn note_operations(&mut self, span: &Span) {
        let count = self.owner.model().operation_count();
        if count > self.operations.last().map_or(0, |(count, _)| *count) {
            self.operations.push((count, span.clone()));
        }
    }

    /// How many constraints and rules there are.
    fn size(&self) -> (usize, usize) {
        let model = self.owner.model();
        (model.linear.constraints.len(), model.rules.len())
    }

    fn require(&mut self, truth: Value, span: &Span) -> Result<()> {
        self.note_operations(span);
        match truth {
            Value::True => Ok(()),
            _ if truth.may_be_bool() => self.owner.require(truth),
            _ => Err(Fault::new(format!(
                "expected a constraint or a bool, found {}",
                truth.describe()
            ))
            .hint("each expression in a `solve` block states something, such as `x + y == 10`")),
        }
    }

    fn aim(&mut self, objective: Value, maximize: bool, span: &Span) -> Result<()> {
        self.note_operations(span);
        if self.owner.guard_depth() > 0 {
            return Err(Fault::new("an objective cannot be under an unknown condition")
                .hint("put the `if` inside it: `minimize if c { a } else { b }`"));
        }
        if self.objective.replace((maximize, span.clone())).is_some() {
            return Err(Fault::new("a `solve` can have only one objective")
                .hint("add them up into one, with weights"));
        }
        let objective =
            if maximize && objective.is_scalar() { negate(objective)? } else { objective };
        let form = self.owner.form(&objective).map_err(|fault| match objective {
            Value::Linear(_) => fault,
            _ => {
                Fault::new(format!("an objective must be one number, not {}", objective.describe()))
            }
        })?;
        self.owner.model().linear.goal = Goal::Minimize(form);
        Ok(())
    }
}

impl Machine {
    /// The forms of a plain sum, with the innermost problem, if that takes them as they are.
    #[inline(always)]
    fn plainly<const N: usize>(
        &mut self,
        f: &Frame,
        sum: &Sum,
    ) -> Option<([Form; N], &mut Statement)> {
        let statement =
            self.solving.last().filter(|it| it.notes.is_none() && it.owner.guard_depth() == 0)?;
        Some((sum.forms(self, f, &statement.owner)?, self.solving.last_mut()?))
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
            if let Some(size) =
                m.solving.last().filter(|it| it.notes.is_some()).map(Statement::size)
            {
                let values = loop_names.iter().map(|(name, value)| Ok((&**name, value(m, f)?)));
                noted = Some((size, values.collect::<std::result::Result<Vec<_>, _>>()?));
            }
            let truth = match truth(m, f) {
                Err(unwind) => m.rule_out(unwind).map(|()| Value::False)?,
                Ok(truth) => truth,
            };
            let Some(statement) = m.solving.last_mut() else { return Ok(()) };
            let stated = statement.require(truth, &span);
            if let (Some(notes), Some((size, values))) = (&mut statement.notes, noted) {
                notes.add(&statement.owner.model(), size, &span, &values);
            }
            stated.map_err(|fault| m.fail(fault, &span))
        })
    }

    pub(in crate::eval) fn require(&mut self, constraint: &Node, loop_names: &[Node]) -> Stmt {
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
            if let Some((forms, statement)) = m.plainly::<1>(f, &sum) {
                statement.owner.model().linear.constraints.extend(forms.map(constraint));
            } else if let (Relation::Equal, Some((forms, statement))) =
                (relation, m.plainly::<2>(f, &sum))
            {
                statement.owner.model().linear.constraints.extend(forms.map(constraint));
            } else {
                return general(m, f);
            }
            Ok(())
        })
    }

    pub(in crate::eval) fn objective(&mut self, maximize: bool, value: &Node, span: &Span) -> Stmt {
        let sum =
            self.plain_sum(&[(if maximize { -1 } else { 1 }, value)]).filter(|_| !self.is_plain);
        let (objective, span, value_span) = (self.expr(value), span.clone(), value.span.clone());
        closure(move |m, f| {
            if let Some(([form], statement)) = sum.as_ref().and_then(|sum| m.plainly(f, sum))
                && statement.objective.is_none()
            {
                statement.objective = Some((maximize, span.clone()));
                statement.owner.model().linear.goal = Goal::Minimize(form);
                return Ok(());
            }
            let objective = objective(m, f)?;
            let aimed = m
                .solving
                .last_mut()
                .map_or(Ok(()), |statement| statement.aim(objective, maximize, &span));
            aimed.map_err(|fault| m.fail(fault, &value_span))
        })
    }

    /// A statement that is not directly in a `solve` block, and so cannot state anything.
    pub(in crate::eval) fn dropping_no_constraint(&mut self, node: &Node) -> Stmt {
        let (value, span) = (self.expr(node), node.span.clone());
        // `debug(c)` leaves the constraint in its variable.
        let is_kept = matches!(&node.kind, Kind::CallLibrary { forms, args }
            if forms[0].builtin.has_effect && args.iter().all(Node::is_leaf));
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
