//! `solve` blocks: running one states a problem, which the linear engine then answers.

mod linear_terms;
mod undecided;

use std::rc::Rc;
use std::slice::from_ref;

use smallvec::SmallVec;

use self::linear_terms::Sum;
use super::machine::Jump;
use super::operand::{Child, Operand};
use super::{Builder, Eval, Expr, Frame, Machine, Stmt, closure};
use crate::diagnostic::Span;
use crate::engine::linear::{self, Constraint, Form, Goal, Outcome, Problem, Relation, Unknown};
use crate::engine::number::Num;
use crate::ir::{self, Kind, Node};
use crate::runtime::limits::{afford, poll};
use crate::syntax::ast::{CompareOp, SolveForm};
use crate::value::arithmetic::negate;
use crate::value::print::shortened;
use crate::value::unknown::{Linear, Owner, check_owner};
use crate::value::{Fault, FieldName, Record, Result, Value};

/// A problem as far as its block has stated it.
pub struct Statement {
    problem: Problem,
    owner: Owner,
    /// Whether a plain `false` was stated.
    is_impossible: bool,
    /// Whether the objective is to be maximised, and where it is written.
    objective: Option<(bool, Span)>,
}

impl Statement {
    fn require(&mut self, truth: Value) -> Result<()> {
        match truth {
            Value::True => {}
            Value::False => self.is_impossible = true,
            Value::Constraints(constraints) => {
                check_owner(&self.owner, &constraints.owner)?;
                let is_rational =
                    |(unknown, _): &(usize, Num)| !self.problem.unknowns[*unknown].whole;
                let mut strict = constraints
                    .all
                    .iter()
                    .filter(|constraint| constraint.relation == Relation::Below);
                if strict.any(|constraint| constraint.form.terms.iter().any(is_rational)) {
                    return Err(Fault::new("`<` and `>` cannot be used with a `rat` unknown")
                        .hint("use `<=` or `>=`"));
                }
                self.problem.constraints.extend(Rc::unwrap_or_clone(constraints).all);
            }
            other => {
                let fault = Fault::new(format!(
                    "expected a constraint or a bool, found {}",
                    other.describe()
                ));
                return Err(fault.hint(
                    "each expression in a `solve` block states something, such as `x + y == 10`",
                ));
            }
        }
        Ok(())
    }

    fn aim(&mut self, objective: Value, maximize: bool, span: &Span) -> Result<()> {
        if self.objective.replace((maximize, span.clone())).is_some() {
            return Err(Fault::new("a `solve` can have only one objective")
                .hint("add them up into one, with weights"));
        }
        let objective =
            if maximize && objective.is_scalar() { negate(objective)? } else { objective };
        self.problem.goal = Goal::Minimize(match objective {
            Value::Linear(sum) => {
                check_owner(&self.owner, &sum.owner)?;
                Rc::unwrap_or_clone(sum).form
            }
            _ if let Some(constant) = objective.as_number() => Form { constant, ..Form::default() },
            _ => {
                return Err(Fault::new(format!(
                    "an objective must be one number, not {}",
                    objective.describe()
                )));
            }
        });
        Ok(())
    }
}

impl Machine {
    /// The forms of a plain sum, with the innermost problem.
    #[inline(always)]
    fn plainly<const N: usize>(
        &mut self,
        f: &Frame,
        sum: &Sum,
    ) -> Option<([Form; N], &mut Statement)> {
        let forms = sum.forms(self, f, &self.solving.last()?.owner)?;
        Some((forms, self.solving.last_mut()?))
    }
}

enum Domain {
    Fixed(Unknown),
    Range(Operand, Span),
}

struct Group {
    /// Each one's slot, and its length if it is a list.
    unknowns: Vec<(usize, Option<(Operand, Span)>)>,
    domain: Domain,
}

/// How many unknowns each name stands for; `None` for a single one.
type Lengths = SmallVec<[Option<usize>; 4]>;

struct Block {
    form: SolveForm,
    groups: Vec<Group>,
    body: Stmt,
    locals: Box<[usize]>,
    /// The fields of a solution without an objective, and with one.
    fields: [Rc<[FieldName]>; 2],
    head: Span,
}

impl Block {
    fn run(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        let goal = match self.form {
            SolveForm::One => Goal::Unique,
            SolveForm::Any => Goal::Any,
            SolveForm::All | SolveForm::Count | SolveForm::Forced => Goal::All,
        };
        let problem = Problem { unknowns: Vec::new(), constraints: Vec::new(), goal };
        let mut statement =
            Statement { problem, owner: Rc::new(()), is_impossible: false, objective: None };
        let lengths = self.declare_unknowns(m, f, &mut statement)?;
        m.solving.push(statement);
        let stated = (self.body)(m, f);
        let statement = m.solving.pop();
        self.locals.iter().for_each(|&slot| f[slot].set(Value::Unset));
        let Some(statement) = statement else { return Ok(Value::None) };
        if Rc::strong_count(&statement.owner) > 1 && (stated.is_ok() || m.jump != Jump::Error) {
            return Err(m.fail(escaping(), &self.head));
        }
        stated?;
        self.answer(&statement, &lengths).map_err(|fault| {
            let objective = statement.objective.as_ref().map(|(_, span)| span);
            m.fail(fault, objective.unwrap_or(&self.head))
        })
    }

    fn declare_unknowns(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        statement: &mut Statement,
    ) -> Eval<Lengths> {
        let mut lengths = Lengths::new();
        let unknowns = &mut statement.problem.unknowns;
        for group in &self.groups {
            let first = unknowns.len();
            let mut next = first;
            let mut fresh = || {
                next += 1;
                Linear::unknown(next - 1, &statement.owner)
            };
            for (slot, length) in &group.unknowns {
                let length = match length {
                    Some((length, span)) => Some(
                        list_length(&length.eval(m, f)?).map_err(|fault| m.fail(fault, span))?,
                    ),
                    None => None,
                };
                f[*slot].set(length.map_or_else(&mut fresh, |_| Value::Unset));
                if let Some(length) = length {
                    f[*slot] = (0..length).map(|_| fresh()).collect();
                }
                lengths.push(length);
            }
            let domain = match &group.domain {
                Domain::Fixed(domain) => domain.clone(),
                Domain::Range(range, span) => {
                    range_domain(&range.eval(m, f)?).map_err(|fault| m.fail(fault, span))?
                }
            };
            unknowns.resize(next, domain);
        }
        Ok(lengths)
    }

    fn answer(&self, statement: &Statement, lengths: &Lengths) -> Result<Value> {
        let record = |solution: &[Num]| self.record(statement, lengths, solution);
        match if statement.is_impossible {
            Outcome::Impossible
        } else {
            linear::solve(&statement.problem)?
        } {
            Outcome::Impossible if self.form == SolveForm::All => Ok(Vec::new().into()),
            Outcome::Impossible => Ok(Value::None),
            Outcome::Found(solution) => Ok(record(&solution)),
            Outcome::All(solutions) => solutions
                .into_iter()
                .map(|solution| Ok(poll().map(|()| record(&solution))?))
                .collect(),
            Outcome::Several(one, another) => {
                let [one, another] =
                    [one, another].map(|solution| shortened(&record(&solution), 200));
                Err(Fault::new("there are several solutions").detail(format!("{one}\n{another}")).hint(
                    "pick one with `minimize` or `maximize`, take any with `solve any`, or list them with `solve all`",
                ))
            }
            Outcome::Endless => {
                Err(Fault::new("there are endlessly many solutions, so they cannot all be listed")
                    .hint("bound the unknowns, or use `solve any`"))
            }
            Outcome::Unbounded => {
                Err(Fault::new("there is no best solution: each one has a better one")
                    .hint("add a constraint that bounds the objective"))
            }
            Outcome::Refuted => Err(Fault::new("the solution found does not meet the constraints")
                .hint("this is a bug in puz; please report it with the script")),
        }
    }

    fn record(&self, statement: &Statement, lengths: &Lengths, solution: &[Num]) -> Value {
        let mut numbers = solution.iter().cloned().map(Value::from);
        let mut values: SmallVec<[Value; 4]> = SmallVec::new();
        for length in lengths {
            values.push(match *length {
                Some(length) => numbers.by_ref().take(length).collect(),
                None => numbers.next().into(),
            });
        }
        if let (Goal::Minimize(form), Some((maximize, _))) =
            (&statement.problem.goal, &statement.objective)
        {
            let terms =
                form.terms.iter().map(|(unknown, coefficient)| coefficient * &solution[*unknown]);
            let least = terms.fold(form.constant.clone(), |sum, term| &sum + &term);
            values.push(if *maximize { -&least } else { least }.into());
        }
        Record::new(Rc::clone(&self.fields[usize::from(statement.objective.is_some())]), values)
            .into()
    }
}

fn list_length(value: &Value) -> Result<usize> {
    let length = value.as_whole().filter(|length| !length.is_negative());
    let length = length.ok_or_else(|| Fault::expected("how many unknowns there are", value))?;
    let length = usize::try_from(length.saturated()).unwrap_or(usize::MAX);
    afford::<(Linear, Unknown, [Value; 2])>(length)?;
    Ok(length)
}

fn range_domain(value: &Value) -> Result<Unknown> {
    let Value::Range(range) = value else {
        return Err(Fault::expected("`nat`, `int`, `rat` or a range", value));
    };
    let hint = "declare how many steps are taken, and multiply that unknown by the step";
    let greatest =
        range.unbroken().map_err(|fault| fault.hint(hint))?.end.as_ref().map(|end| end - &Num::ONE);
    Ok(Unknown { whole: true, least: Some(range.start.clone()), greatest })
}

#[cold]
fn escaping() -> Fault {
    Fault::new("an unknown cannot leave its `solve` block")
        .hint("read its value from the solution: `solve x: int { … }.x`")
}

impl Builder<'_> {
    pub(super) fn solve(&mut self, solve: &ir::Solve) -> Expr {
        let names =
            || solve.groups.iter().flat_map(|group| &group.unknowns).map(|(_, name, _)| *name);
        let block = Block {
            form: solve.form,
            groups: solve.groups.iter().map(|group| self.group(group)).collect(),
            body: self.stmt(&solve.body),
            locals: solve.locals.iter().map(|&var| self.frame_index(var)).collect(),
            fields: [names().collect(), names().chain([FieldName::new("value")]).collect()],
            head: solve.head.clone(),
        };
        closure(move |m, f| block.run(m, f))
    }

    fn group(&mut self, group: &ir::UnknownGroup) -> Group {
        let unknowns = group.unknowns.iter().map(|(var, _, length)| {
            (
                self.frame_index(*var),
                length.as_ref().map(|length| (self.operand(length), length.span.clone())),
            )
        });
        let unknowns = unknowns.collect();
        let fixed = |whole, least| Domain::Fixed(Unknown { whole, least, greatest: None });
        let domain = match &group.domain {
            ir::Domain::Nat => fixed(true, Some(Num::ZERO)),
            ir::Domain::Int => fixed(true, None),
            ir::Domain::Rat => fixed(false, None),
            ir::Domain::Range(range) => Domain::Range(self.operand(range), range.span.clone()),
        };
        Group { unknowns, domain }
    }

    /// A statement that adds the value of `node` to the innermost problem.
    fn stating(
        &mut self,
        node: &Node,
        add: impl Fn(&mut Statement, Value) -> Result<()> + 'static,
    ) -> Stmt {
        let (value, span) = (self.expr(node), node.span.clone());
        closure(move |m, f| {
            let value = value(m, f)?;
            let added = m.solving.last_mut().map_or(Ok(()), |statement| add(statement, value));
            added.map_err(|fault| m.fail(fault, &span))
        })
    }

    pub(super) fn require(&mut self, constraint: &Node) -> Stmt {
        let general = self.stating(constraint, Statement::require);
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
                statement.problem.constraints.extend(forms.map(constraint));
            } else if let (Relation::Equal, Some((forms, statement))) =
                (relation, m.plainly::<2>(f, &sum))
            {
                statement.problem.constraints.extend(forms.map(constraint));
            } else {
                return general(m, f);
            }
            Ok(())
        })
    }

    pub(super) fn objective(&mut self, maximize: bool, value: &Node, span: &Span) -> Stmt {
        let (span, place) = (span.clone(), span.clone());
        let general = self
            .stating(value, move |statement, objective| statement.aim(objective, maximize, &place));
        let Some(sum) =
            self.plain_sum(&[(if maximize { -1 } else { 1 }, value)]).filter(|_| !self.is_plain)
        else {
            return general;
        };
        closure(move |m, f| match m.plainly(f, &sum) {
            Some(([form], statement)) if statement.objective.is_none() => {
                (statement.objective, statement.problem.goal) =
                    (Some((maximize, span.clone())), Goal::Minimize(form));
                Ok(())
            }
            _ => general(m, f),
        })
    }

    /// A statement that is not directly in a `solve` block, and so cannot state anything.
    pub(super) fn dropping_no_constraint(&mut self, node: &Node) -> Stmt {
        let (value, span) = (self.expr(node), node.span.clone());
        // `debug(c)` leaves the constraint in its variable.
        let is_kept = matches!(&node.kind, Kind::CallLibrary { forms, args }
            if forms[0].builtin.has_effect && args.iter().all(Node::is_leaf));
        let is_constraint = |value: &Value| matches!(value, Value::Constraints(_));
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

    pub(super) fn known(&mut self, node: &Node) -> Expr {
        let (value, span) = (self.expr(node), node.span.clone());
        closure(move |m, f| match value(m, f)? {
            value if value.holds_unknown() => Err(m.fail(escaping(), &span)),
            value => Ok(value),
        })
    }
}
