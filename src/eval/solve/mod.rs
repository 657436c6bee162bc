//! `solve` blocks: running one states a problem, which an engine then answers.

mod guarded;
mod linear_terms;
mod stating;
mod stray_texts;
#[cfg(test)]
mod tests;
mod undecided;

pub use guarded::{Guard, Guarded, refused};
pub use stray_texts::WrittenTexts;
pub use undecided::Outcome;

use std::rc::{Rc, Weak};

use super::code::Code;
use super::machine::Jump;
use super::names::Role;
use super::operand::{Child, Operand};
use super::{Builder, Eval, Expr, Frame, Machine, Stmt, closure};
use crate::diagnostic::{Diagnostic, Span};
use crate::engine::linear::{Goal, Unknown};
use crate::engine::number::Num;
use crate::ir::{self, Node};
use crate::solve::{Declared, Problem, Question, Shape};
use crate::syntax::ast::SolveForm;
use crate::value::unknown::{Domain, Owner};
use crate::value::{self, Fault, FieldName, Value};

/// Something in the head of a block that is worked out when it runs.
struct Spanned(Operand, Span);

impl Spanned {
    fn read<T>(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        read: impl FnOnce(Value) -> value::Result<T>,
    ) -> Eval<T> {
        read(self.0.eval(m, f)?).map_err(|fault| m.fail(fault, &self.1))
    }
}

struct Group {
    /// Each one's slot, and what gives its shape.
    unknowns: Vec<(usize, Option<Spanned>)>,
    domain: Result<Domain, Spanned>,
}

struct Block {
    question: Question,
    option: Option<Spanned>,
    groups: Vec<Group>,
    body: Stmt,
    locals: Box<[usize]>,
    /// The function that it is in.
    code: Weak<Code>,
}

impl Block {
    fn run(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        let Question { form, fields, head } = &self.question;
        let owner = Owner::new(match form {
            SolveForm::One => Goal::Unique,
            SolveForm::Any | SolveForm::Count | SolveForm::Forced | SolveForm::Steps => Goal::Any,
            SolveForm::All => Goal::All,
        });
        let option = self.option.as_ref().map(|it| it.read(m, f, |value| option_of(*form, &value)));
        let option = option.transpose()?;
        let explains = m.context.host.wants_explanations();
        let occasion = if explains { self.occasion(f) } else { String::new() };
        let mut declared = Declared::default();
        self.declare(m, f, &mut declared)?;
        let mut problem = Problem::new(owner, explains || *form == SolveForm::Steps);
        let mut slots = self.groups.iter().flat_map(|group| &group.unknowns).map(|(slot, _)| *slot);
        let made = declared.make_unknowns(&mut problem, &fields[0], |unknown| {
            if let Some(slot) = slots.next() {
                f[slot].set(unknown);
            }
        });
        made.map_err(|fault| m.fail(fault, head))?;
        m.solving.push(problem);
        let stated = (self.body)(m, f);
        let problem = m.solving.pop();
        self.locals.iter().for_each(|&slot| f[slot].set(Value::Unset));
        let Some(mut problem) = problem else { return Ok(Value::None) };
        if problem.close() && (stated.is_ok() || m.jump != Jump::Error) {
            return Err(m.fail(escaping(), head));
        }
        stated?;
        let explain = explains.then_some(|why: Diagnostic| {
            m.context.host.explain(&Diagnostic { loops: occasion, ..why });
        });
        let answer = self.question.answer(&problem, &declared, option, explain);
        answer.map_err(|(fault, span)| m.fail(fault, &span))
    }

    /// The arguments and loop values that tell this run of the block from others.
    fn occasion(&self, f: &Frame) -> String {
        let here = Diagnostic::warning("").at(&self.question.head);
        let listed = |role| Some(self.code.upgrade()?.names.get()?.listed(role, &here, f));
        let both = [Role::Parameter, Role::Loop].into_iter().filter_map(listed);
        both.filter(|values| !values.is_empty()).collect::<Vec<_>>().join(", ")
    }

    fn declare(&self, m: &mut Machine, f: &mut Frame, declared: &mut Declared) -> Eval<()> {
        for group in &self.groups {
            for (_, shape) in &group.unknowns {
                declared.add_name(
                    shape.as_ref().map_or(Ok(Shape::One), |shape| shape.read(m, f, Shape::of))?,
                );
            }
            declared.end_group(match &group.domain {
                Ok(domain) => domain.clone(),
                Err(items) => items.read(m, f, Domain::of)?,
            });
        }
        Ok(())
    }
}

/// Checks the `seed` of `solve any`, or the `limit` of another form.
fn option_of(form: SolveForm, value: &Value) -> value::Result<Num> {
    let is_seed = form == SolveForm::Any;
    let wanted = if is_seed { "an int for the seed" } else { "a limit of 0 or more" };
    let option = value.as_whole().filter(|it| is_seed || !it.is_negative());
    option.ok_or_else(|| Fault::expected(wanted, value))
}

#[cold]
fn escaping() -> Fault {
    Fault::new("an unknown cannot leave its `solve` block")
        .hint("read its value from the solution: `solve x: int { … }.x`")
}

impl Builder<'_> {
    pub fn solve(&mut self, solve: &ir::Solve) -> Expr {
        let names = || solve.unknowns().map(|(_, name)| name);
        let last = FieldName::new(if solve.form == SolveForm::Steps { "because" } else { "value" });
        let fields = [names().collect(), names().chain([last]).collect()];
        let block = Block {
            question: Question { form: solve.form, fields, head: solve.head.clone() },
            option: solve.option.as_ref().map(|option| self.spanned(option)),
            groups: solve.groups.iter().map(|group| self.group(group)).collect(),
            body: self.stmt(&solve.body),
            locals: solve.locals.iter().map(|&var| self.frame_index(var)).collect(),
            code: Rc::downgrade(&self.functions[self.function.0]),
        };
        closure(move |m, f| block.run(m, f))
    }

    fn spanned(&mut self, node: &Node) -> Spanned {
        Spanned(self.operand(node), node.span.clone())
    }

    fn group(&mut self, group: &ir::UnknownGroup) -> Group {
        let unknowns = group.unknowns.iter().map(|(var, _, shape)| {
            (self.frame_index(*var), shape.as_ref().map(|shape| self.spanned(shape)))
        });
        let unknowns = unknowns.collect();
        let numbers = |whole, least| Ok(Domain::Numbers(Unknown { whole, least, greatest: None }));
        let domain = match &group.domain {
            ir::Domain::Nat => numbers(true, Some(Num::ZERO)),
            ir::Domain::Int => numbers(true, None),
            ir::Domain::Rat => numbers(false, None),
            ir::Domain::Bool => Ok(Domain::Bools),
            ir::Domain::Items(items) => Err(self.spanned(items)),
        };
        Group { unknowns, domain }
    }

    /// A value that leaves a `solve` block.
    pub fn known(&mut self, node: &Node) -> Expr {
        let (value, span) = (self.expr(node), node.span.clone());
        closure(move |m, f| match value(m, f)? {
            value if value.holds_unknown() => Err(m.fail(escaping(), &span)),
            value => Ok(value),
        })
    }
}
