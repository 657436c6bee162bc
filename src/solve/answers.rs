//! Asks an engine, and makes a value or an error of its answer.

use std::fmt::Write;
use std::rc::Rc;

use super::Problem;
use super::declared::Declared;
use crate::diagnostic::{Diagnostic, Span};
use crate::engine::linear::{Goal, Outcome, Standing};
use crate::engine::logic::{self, Failure, Model};
use crate::engine::number::Num;
use crate::syntax::ast::SolveForm;
use crate::value::print::shortened;
use crate::value::{Fault, FieldName, Record, Result, StepNotes, Value};

/// Two solutions no longer than this are shown whole.
const SHORT: usize = 40;
const MOST_DIFFERENCES: usize = 8;

/// What a block asks for.
pub struct Question {
    pub form: SolveForm,
    /// The declared fields, and those with the last that an objective or a step adds.
    pub fields: [Rc<[FieldName]>; 2],
    pub head: Span,
}

struct Query<'a> {
    question: &'a Question,
    problem: &'a Problem,
    declared: &'a Declared,
    model: &'a Model,
    /// Its `limit` or `seed`.
    option: Option<Num>,
}

/// The engine's failure, or one in making a value of its answer.
enum Error {
    Engine(Failure),
    Script(Fault),
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        Error::Engine(failure)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Error {
        Error::Script(fault)
    }
}

impl Question {
    /// `explain` is told why there is no solution. For that the problem must have notes.
    pub fn answer(
        &self,
        problem: &Problem,
        declared: &Declared,
        option: Option<Num>,
        explain: Option<impl FnOnce(Diagnostic)>,
    ) -> std::result::Result<Value, (Fault, Span)> {
        let query =
            Query { question: self, problem, declared, model: &problem.owner.model(), option };
        let answer = query.solutions().and_then(|solutions| match (solutions, &problem.notes) {
            (Some(solutions), _) => Ok(solutions),
            (None, notes) => {
                if let (Some(notes), Some(explain)) = (notes, explain) {
                    explain(notes.explanation(query.model, &self.head)?);
                }
                Ok(match self.form {
                    SolveForm::All => Vec::new().into(),
                    SolveForm::Count => Value::Int(0),
                    _ => Value::None,
                })
            }
        });
        answer.map_err(|error| query.placed(error))
    }
}

impl Query<'_> {
    /// `None` if there are none.
    fn solutions(&self) -> std::result::Result<Option<Value>, Error> {
        let outcome = match self.question.form {
            _ if self.model.is_plainly_impossible() => return Ok(None),
            SolveForm::Count | SolveForm::All if self.option == Some(Num::ZERO) => {
                let is_count = self.question.form == SolveForm::Count;
                return Ok(Some(if is_count { Value::Int(0) } else { Vec::new().into() }));
            }
            SolveForm::Count => {
                let count = logic::count(self.model, self.option.as_ref())?;
                let count = count.ok_or_else(|| endless("counted"))?;
                return Ok(Some(count).filter(|count| !count.is_zero()).map(Value::from));
            }
            SolveForm::All if let Some(limit) = &self.option => {
                logic::all(self.model, Some(limit.saturated() as usize))?
            }
            SolveForm::Any if let Some(seed) = &self.option => {
                logic::seeded(self.model, seed)?.map_or(Outcome::Impossible, Outcome::Found)
            }
            SolveForm::Steps => return self.steps(),
            SolveForm::Forced => {
                let Some(agreed) = logic::forced(self.model)? else { return Ok(None) };
                let values = self.declared.solved(|at| agreed[at].as_ref())?;
                return Ok(Some(Record::new(Rc::clone(&self.question.fields[0]), values).into()));
            }
            SolveForm::One | SolveForm::Any | SolveForm::All => {
                let mut standing = Standing::default();
                logic::solve(self.model, &mut standing).map_err(|it| self.stopped(it, standing))?
            }
        };
        Ok(Some(match outcome {
            Outcome::Impossible => return Ok(None),
            Outcome::All(solutions) if solutions.is_empty() => return Ok(None),
            Outcome::Found(solution) => self.record(&solution)?,
            Outcome::All(solutions) => solutions
                .into_iter()
                .map(|solution| self.record(&solution))
                .collect::<Result<_>>()?,
            Outcome::Several(one, another) => return Err(self.several(&one, &another)?.into()),
            Outcome::Endless => return Err(endless("listed").into()),
            Outcome::Unbounded => {
                let fault = Fault::new("there is no best solution: each one has a better one");
                return Err(fault.hint("add a constraint that bounds the objective").into());
            }
            Outcome::Refuted => return Err(Failure::Refuted.into()),
        }))
    }

    /// Where the search for a best solution was halted, the error says how far it had come.
    fn stopped(&self, failure: Failure, Standing { best, bound }: Standing) -> Error {
        let (Failure::Halted(halt), Some((maximize, _))) = (failure, &self.problem.objective)
        else {
            return failure.into();
        };
        let shown = |cost: Num| Value::from(if *maximize { -&cost } else { cost });
        let best = best.map_or("no solution had been found".into(), |best| {
            format!("the best value so far was {:?}", shown(best))
        });
        let bound = bound.map_or(String::new(), |bound| {
            format!(
                ", and none can be {} than {:?}",
                if *maximize { "more" } else { "less" },
                shown(bound)
            )
        });
        Fault::from(halt).detail(best + &bound).into()
    }

    fn steps(&self) -> std::result::Result<Option<Value>, Error> {
        let Some(notes) = &self.problem.notes else { return Ok(None) };
        let Some(steps) = logic::steps(self.model, notes.groups())? else { return Ok(None) };
        let (mut known, mut records) = (vec![None; self.model.shown], Vec::new());
        let clues: Rc<[_]> = self.declared.clues().into();
        for step in steps {
            let keys = |all: &mut dyn Iterator<Item = usize>| {
                all.filter_map(|at| self.declared.key(at)).collect()
            };
            let found = keys(&mut step.found.iter().map(|found| found.0));
            let mentioned = keys(&mut step.mentioned.into_iter());
            step.found.into_iter().for_each(|(unknown, value)| known[unknown] = Some(value));
            let mut values = self.declared.solved(|at| known[at].as_ref())?;
            values.push(
                step.because.iter().map(|group| Value::from(notes.wording(*group))).collect(),
            );
            let mut record = Record::new(Rc::clone(&self.question.fields[1]), values);
            record.step = Some(Rc::new(StepNotes {
                number: records.len() + 1,
                found,
                mentioned,
                reasons: notes.places_of(&step.because),
                clues: Rc::clone(&clues),
            }));
            records.push(Value::from(record));
        }
        Ok(Some(records.into()))
    }

    fn record(&self, solution: &[Num]) -> Result<Value> {
        let mut values = self.declared.solved(|at| solution.get(at))?;
        let objective = self.problem.objective.as_ref();
        if let (Goal::Minimize(form), Some((maximize, _))) = (&self.model.linear.goal, objective) {
            let least = form.value_at(solution);
            values.push(if *maximize { -&least } else { least }.into());
        }
        Ok(Record::new(Rc::clone(&self.question.fields[usize::from(objective.is_some())]), values)
            .into())
    }

    fn several(&self, one: &[Num], another: &[Num]) -> Result<Fault> {
        let whole =
            [self.record(one)?, self.record(another)?].map(|record| shortened(&record, 2 * SHORT));
        let mut detail = whole.join("\n");
        if whole.iter().any(|shown| shown.len() > SHORT) {
            let differences: Vec<usize> =
                (0..self.model.shown).filter(|at| one[*at] != another[*at]).collect();
            detail = "two of them differ only in this:".into();
            for &at in differences.iter().take(MOST_DIFFERENCES) {
                let (label, Some(domain)) = self.declared.label(&self.question.fields[0], at)
                else {
                    continue;
                };
                let _ = write!(
                    detail,
                    "\n{label} is {:?} or {:?}",
                    domain.value(&one[at]),
                    domain.value(&another[at])
                );
            }
            if differences.len() > MOST_DIFFERENCES {
                let _ = write!(detail, "\nand {} more", differences.len() - MOST_DIFFERENCES);
            }
        }
        Ok(Fault::new("there are several solutions").detail(detail).hint(
            "pick one with `minimize` or `maximize`, take any with `solve any`, or list them with `solve all`",
        ))
    }

    fn placed(&self, error: Error) -> (Fault, Span) {
        let fault = match error {
            Error::Script(fault) => fault,
            Error::Engine(Failure::Halted(halt)) => halt.into(),
            Error::Engine(Failure::NeedsBounds { operation, unknown }) => {
                let (label, _) = self.declared.label(&self.question.fields[0], unknown);
                let has_bounds = self
                    .model
                    .linear
                    .unknowns
                    .get(unknown)
                    .is_some_and(|range| range.width().is_some());
                let bounds = if has_bounds { "narrower bounds" } else { "bounds" };
                let fault = Fault::new(format!("this is not linear, so `{label}` needs {bounds}"))
                    .hint(format!(
                        "give it a range as its domain, or state `low <= {label} <= high`"
                    ));
                return (
                    fault,
                    self.problem.place_of(operation).unwrap_or(&self.question.head).clone(),
                );
            }
            Error::Engine(Failure::Creeping | Failure::Refuted) => {
                Fault::internal("the solution found does not meet the constraints")
            }
        };
        let objective = self.problem.objective.as_ref().map(|(_, span)| span);
        (fault, objective.unwrap_or(&self.question.head).clone())
    }
}

fn endless(verb: &str) -> Fault {
    Fault::new(format!("there are endlessly many solutions, so they cannot all be {verb}"))
        .hint("bound the unknowns, or use `solve any`")
}
