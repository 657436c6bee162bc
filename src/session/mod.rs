//! Compiling scripts and running them. The command line, the REPL and the browser all go
//! through a `Session`.

mod program;
mod replay;

use std::rc::Rc;
use std::sync::Arc;

use crate::analyse::blame_solve;
use crate::diagnostic::{Diagnostic, Source, Span, decode_input, decode_script};
use crate::eval::{Host, Machine, PostMortem, Threads};
use crate::ir::{FnId, Home, INPUT, Param, VarId, listing};
use crate::lower::lower;
use crate::optimise::{optimise, stop_early};
use crate::resolve::{Example, Resolver, Role, Step, Unit};
use crate::runtime::stack;
use crate::syntax::{parse, parse_expression};
use crate::value::{Fault, Target, Value, equal};
pub use program::{Parts, Program, Setup};
use replay::Replay;

pub struct Session {
    resolver: Resolver,
    machine: Machine,
    host: Rc<dyn Host>,
    /// Those of a script in the optimised mode, if the host has any.
    threads: Option<Threads>,
    replay: Replay,
}

pub enum Event<'a> {
    PartStarted(&'a str),
    Answer(&'a str, Value),
    Show(&'a str, Value),
    /// The last statement's value, unless it is `none`.
    Result(Value),
}

/// Hears of each event as it happens. A fault ends the run, with an error at that step.
pub type Listener<'a> = dyn FnMut(Event) -> Result<(), Fault> + 'a;

/// How one part of an example came out.
pub struct Verdict {
    pub part: String,
    pub expected: Value,
    pub actual: Value,
    pub passed: bool,
    /// Where the expected answer is written.
    pub span: Span,
}

/// The parts that run next, before anything changes a global.
fn parts_next(steps: &[Step], parts: &Parts) -> Vec<FnId> {
    let is_wanted = |step: &&Step| matches!(&step.role, Role::Part(name) if parts.includes(name));
    let next = steps.iter().take_while(|step| matches!(step.role, Role::Part(_) | Role::Show(_)));
    next.filter(is_wanted).take(64).map(|step| step.code).collect()
}

impl Session {
    /// A session for one script.
    pub fn new(host: Rc<dyn Host>) -> Session {
        Session::with_mode(host, false)
    }

    /// A session in which each program sees the names of those before it, and may replace them.
    pub fn interactive(host: Rc<dyn Host>) -> Session {
        Session::with_mode(host, true)
    }

    fn with_mode(host: Rc<dyn Host>, interactive: bool) -> Session {
        Session {
            resolver: Resolver::new(interactive),
            machine: Machine::new(Rc::clone(&host)),
            threads: host
                .threads()
                .filter(|it| !interactive && !host.is_plain() && it.count != Some(1))
                .filter(|_| !host.wants_explanations()),
            replay: Replay::default(),
            host,
        }
    }

    /// Checks a script and the files it uses. On failure, gives every error and warning, and
    /// declares nothing.
    pub fn compile(&mut self, source: &Rc<Source>) -> Result<Program, Vec<Diagnostic>> {
        let host = Rc::clone(&self.host);
        stack::deeper(|| {
            let mut parsed = parse(source).map_err(|error| vec![error])?;
            let resolve = |resolver: &mut Resolver, replay: &mut Replay| {
                resolver.script(source, &parsed.script, &mut |path, from| {
                    let file =
                        host.open(path, from).inspect(|it| replay.note_file(path, from, it))?;
                    decode_script(&file.0, file.1)
                })
            };
            match self.load(source, true, resolve) {
                Ok(Unit { steps, examples, diagnostics, uses_input, mentions, .. }) => {
                    parsed.warnings.extend(diagnostics);
                    Ok(Program { steps, examples, warnings: parsed.warnings, uses_input, mentions })
                }
                Err(diagnostics) => Err(parsed.warnings.into_iter().chain(diagnostics).collect()),
            }
        })
    }

    /// Compiles an entry of the REPL as if no variable had any of these names.
    pub fn compile_without<'n>(
        &mut self,
        source: &Rc<Source>,
        names: impl Iterator<Item = &'n str>,
    ) -> Result<Program, Vec<Diagnostic>> {
        let bring_back = self.resolver.hide(&names.collect::<Vec<_>>());
        let outcome = self.compile(source);
        bring_back(&mut self.resolver);
        outcome
    }

    fn load(
        &mut self,
        source: &Source,
        is_script: bool,
        resolve: impl FnOnce(&mut Resolver, &mut Replay) -> Unit,
    ) -> Result<Unit, Vec<Diagnostic>> {
        let before = self.resolver.clone();
        let mut replay = self.replay.clone();
        let unit = resolve(&mut self.resolver, &mut replay);
        let checked = lower(&mut self.resolver.tables, unit);
        let mut unit = checked.inspect_err(|_| self.resolver = before)?;
        let (tables, mut bodies) = (&mut self.resolver.tables, std::mem::take(&mut unit.bodies));
        stop_early(tables, &mut bodies);
        let unsound = if self.host.is_plain() { Vec::new() } else { optimise(tables, &mut bodies) };
        if self.host.wants_ir() {
            listing(tables, &bodies).lines().for_each(|line| self.host.note(line));
        }
        self.machine.load(tables, &bodies, self.threads.is_some());
        if !unsound.is_empty() && self.host.wants_verified_moves() {
            return Err(unsound);
        }
        if let Some(threads) = self.threads {
            replay.units.push((Arc::new(source.copy()), is_script));
            self.replay = replay.clone();
            self.machine.use_threads(threads, Box::new(move || replay.machine()));
        }
        Ok(unit)
    }

    fn expression(&mut self, source: &Rc<Source>) -> Result<Unit, Vec<Diagnostic>> {
        let expr = parse_expression(source).map_err(|error| vec![error])?;
        self.load(source, false, |resolver, _| resolver.lone_expression(&expr))
    }

    /// The value of an expression that sees only the library, as `--set` gives one.
    pub fn evaluate(&mut self, source: &Rc<Source>) -> Result<Value, Vec<Diagnostic>> {
        let unit = self.expression(source)?;
        self.step(&unit.steps[0]).map_err(|error| vec![error])
    }

    fn step(&mut self, step: &Step) -> Result<Value, Diagnostic> {
        let outcome = self.machine.run(step.code, &step.span);
        outcome.map_err(|error| blame_solve(&self.resolver.tables, error))
    }

    /// Runs a step, and then gives every `var` its old value back.
    fn step_apart(&mut self, step: &Step) -> Result<Value, Diagnostic> {
        let checkpoint = self.machine.checkpoint();
        let outcome = self.step(step);
        self.machine.roll_back(checkpoint);
        outcome
    }

    fn answer(&mut self, part: &Step) -> Result<Value, Diagnostic> {
        let answer = self.step_apart(part)?;
        let is_sequence = |value: &Value| value.as_sequence().is_some();
        if is_sequence(&answer)
            || answer.as_slice().is_some_and(|it| it.wide().iter().any(is_sequence))
        {
            let error = Diagnostic::error("a sequence cannot be an answer").at(&part.span);
            return Err(
                error.hint("take what you want of it, with `first`, `take`, `sum` or `list`")
            );
        }
        Ok(answer)
    }

    fn set(&mut self, var: VarId, value: Value) {
        if let Home::Global(slot) = self.resolver.tables[var].home {
            self.machine.set_global(slot, value);
        }
    }

    pub fn run(
        &mut self,
        program: &Program,
        setup: &Setup,
        listener: &mut Listener,
    ) -> Result<(), Diagnostic> {
        let mut failed_part = None;
        let outcome = self.run_steps(program, setup, listener, &mut failed_part);
        self.machine.forget_parts();
        failed_part.map_or(outcome, Err)
    }

    /// Forgets the values of the last run, so that the next may have another input.
    pub fn reset(&mut self) {
        self.machine.reset();
    }

    fn run_steps(
        &mut self,
        program: &Program,
        setup: &Setup,
        listener: &mut Listener,
        failed_part: &mut Option<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if let Some(input) = &setup.input {
            self.set(INPUT, Span::whole(input).into());
        }
        for (at, step) in program.steps.iter().enumerate() {
            let mut tell =
                |event| listener(event).map_err(|fault| fault.into_diagnostic().at(&step.span));
            match (&step.role, &setup.parts) {
                (Role::Statement, _) | (Role::Result, Parts::Only(_)) => drop(self.step(step)?),
                (Role::Result, _) => match self.step(step)? {
                    Value::None => {}
                    value => tell(Event::Result(value))?,
                },
                (Role::Param(name, var), _) => {
                    let given = setup.params.iter().rfind(|(given, _)| given == name);
                    let value =
                        given.map_or_else(|| self.step(step), |(_, value)| Ok(value.clone()))?;
                    self.set(*var, value);
                }
                (Role::Part(name), parts) if !parts.includes(name) || failed_part.is_some() => {}
                (Role::Part(name), _) => {
                    tell(Event::PartStarted(name))?;
                    self.machine.expect_parts(&parts_next(&program.steps[at + 1..], &setup.parts));
                    match self.answer(step) {
                        // The pictures may well show what went wrong.
                        Err(error) if setup.shows => *failed_part = Some(error),
                        answer => tell(Event::Answer(name, answer?))?,
                    }
                }
                (Role::Show(title), _) if setup.shows => {
                    tell(Event::Show(title, self.step_apart(step)?))?;
                }
                (Role::Show(_), _) => {}
            }
        }
        Ok(())
    }

    /// Runs one part alone, with the values that the names have now.
    pub fn run_part(&mut self, program: &Program, name: &str) -> Result<Value, Diagnostic> {
        let is_it = |step: &&Step| matches!(&step.role, Role::Part(part) if part == name);
        program.steps.iter().find(is_it).map_or(Ok(Value::None), |step| self.answer(step))
    }

    /// The input and params of an example, with all parts to be run.
    pub fn example_setup(&mut self, example: &Example) -> Result<Setup, Diagnostic> {
        let mut setup = Setup::default();
        if let Some(step) = &example.input {
            let input = self.step(step)?;
            let not_text = || {
                Fault::expected("a text as the example's input", &input)
                    .into_diagnostic()
                    .at(&step.span)
            };
            let text = input.as_str().ok_or_else(not_text)?;
            setup.input = Some(match input.origin() {
                Some(span) if span.range().len() == span.source.text.len() => {
                    Rc::clone(&span.source)
                }
                _ => decode_input("the example's input", text.into())?,
            });
        }
        for step in &example.entries {
            if let Role::Param(name, _) = &step.role {
                setup.params.push((name.clone(), self.step(step)?));
            }
        }
        Ok(setup)
    }

    /// Runs the script afresh for an example, with only the parts that it lists.
    pub fn run_example(
        &mut self,
        program: &Program,
        example: &Example,
    ) -> Result<Vec<Verdict>, Diagnostic> {
        if program.uses_input && example.input.is_none() {
            let error = Diagnostic::error("the script uses `input`, but this example gives none");
            return Err(error
                .at(&example.span)
                .hint(r#"add `input = "…"` to it, or `input = read("FILE")`"#));
        }
        self.machine.reset();
        let mut verdicts = Vec::new();
        for step in &example.entries {
            if let Role::Part(name) = &step.role {
                let (part, expected, span) = (name.clone(), self.step(step)?, step.span.clone());
                verdicts.push(Verdict { part, expected, actual: Value::None, passed: false, span });
            }
        }
        let parts = Parts::Only(verdicts.iter().map(|verdict| verdict.part.clone()).collect());
        let setup = Setup { parts, ..self.example_setup(example)? };
        let outcome = self.run(program, &setup, &mut |event| {
            if let Event::Answer(part, actual) = event
                && let Some(verdict) = verdicts.iter_mut().find(|verdict| verdict.part == part)
            {
                (verdict.passed, verdict.actual) = (equal(&actual, &verdict.expected)?, actual);
            }
            Ok(())
        });
        self.machine.reset();
        outcome.map(|()| verdicts)
    }

    /// Runs `work`, and if it fails takes back every name it declared and every value it changed.
    pub fn atomically<T, E>(
        &mut self,
        work: impl FnOnce(&mut Session) -> Result<T, E>,
    ) -> Result<T, E> {
        let (names, checkpoint) = (self.resolver.declarations(), self.machine.checkpoint());
        let outcome = work(self);
        if outcome.is_ok() {
            self.machine.commit(checkpoint);
        } else {
            self.resolver.go_back_to(names);
            self.machine.roll_back(checkpoint);
        }
        outcome
    }

    /// The top-level names that have a value. In the REPL that includes the `fn`s, `input` and `_`.
    pub fn names(&self) -> Vec<(&str, Value)> {
        let value_of = |var: VarId| match self.resolver.tables[var].home {
            Home::Global(slot) => self.machine.global(slot),
            Home::Local { .. } => Value::Unset,
        };
        let names = self.resolver.globals().into_iter().map(|(name, var)| (name, value_of(var)));
        names.filter(|(_, value)| !value.is_unset()).collect()
    }

    /// The parameters of one of the script's own functions.
    pub fn parameters(&self, value: &Value) -> Option<&[Param]> {
        let Value::Function(function) = value else { return None };
        let Target::Script(index) = function.target else { return None };
        Some(&self.resolver.tables[FnId(index)].params)
    }

    /// Lets later entries see the names around an error as if they were of the top level.
    pub fn enter(&mut self, post_mortem: PostMortem) {
        for (slot, value) in post_mortem.globals.into_iter().enumerate() {
            self.machine.set_global(slot, value);
        }
        for (name, value) in post_mortem.names.into_iter().rev() {
            let var = self.resolver.declare_afresh(&name);
            self.set(var, value);
        }
    }

    /// Has the next program read as a script of its own, which reads each used file afresh.
    pub fn prepare_to_load(&mut self) {
        self.resolver.prepare_to_load();
    }

    /// Gives a new value to a top-level name, such as the REPL's `_` or `input`. The result is its
    /// old one.
    pub fn assign(&mut self, name: &str, value: Value) -> Value {
        let home = self.resolver.own_global(name).map(|var| &self.resolver.tables[var].home);
        let Some(&Home::Global(slot)) = home else { return Value::Unset };
        let old = self.machine.global(slot);
        self.machine.set_global(slot, value);
        old
    }
}
