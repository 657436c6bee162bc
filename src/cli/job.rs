//! The steps that every command which runs a script starts with: open it, check it, and find
//! its input and params.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use super::alarms::{self, Deadline};
use super::failure::{Failure, MISUSED, Outcome};
use super::files::{Files, cannot_open, is_script, shown};
use super::status::Status;
use super::{arguments, console, input};
use crate::diagnostic::{Diagnostic, Source, decode_script};
use crate::resolve::nearest;
use crate::session::{Event, Listener, Parts, Program, Session, Setup};
use crate::value::Value;

/// What the command line asks for.
#[derive(Clone, Default)]
pub struct Request {
    /// `None` where there is `code` instead.
    pub script: Option<PathBuf>,
    pub code: Option<String>,
    pub input: Option<PathBuf>,
    pub may_read_stdin: bool,
    pub parts: Vec<String>,
    /// Each param's name and expression.
    pub settings: Vec<(String, String)>,
    pub timeout: Option<Duration>,
}

/// A checked script that is ready to run.
pub struct Job {
    /// First, so that `--timeout` stops counting before the values are freed.
    _deadline: Deadline,
    pub session: Session,
    pub program: Program,
    pub setup: Setup,
}

impl Job {
    pub fn open(request: &Request, files: &Rc<Files>) -> Outcome<Job> {
        let mut job = Job::compile(request, files)?;
        job.set_up(request, files)?;
        Ok(job)
    }

    /// Goes as far as reporting the script's warnings.
    pub fn compile(request: &Request, files: &Rc<Files>) -> Outcome<Job> {
        let deadline = Deadline::after(request.timeout);
        let mut session = Session::new(files.clone());
        let source = request.source(files)?;
        let program = session.compile(&source).map_err(|errors| request.explain(errors))?;
        console::report(&program.warnings);
        Ok(Job { session, program, setup: Setup::default(), _deadline: deadline })
    }

    pub fn set_up(&mut self, request: &Request, files: &Files) -> Outcome {
        let Job { session, program, setup, .. } = self;
        for part in &request.parts {
            check_known("part", part, &program.parts().collect::<Vec<_>>())?;
        }
        let params = request.params(session, program)?;
        if program.uses_input {
            let found = input::find(request, files, session, program)?;
            *setup = found.ok_or_else(|| input::missing(request))?;
        } else if let Some(path) = request.input.as_ref().filter(|path| !input::is_stdin(path)) {
            path.metadata().map_err(|error| cannot_open(&shown(path), &error))?;
        }
        setup.params.extend(params);
        if !request.parts.is_empty() {
            setup.parts = Parts::Only(request.parts.clone());
        }
        Ok(())
    }

    pub fn run(&mut self, listener: &mut Listener) -> Outcome {
        Ok(run_with_status(&mut self.session, &self.program, &self.setup, listener)?)
    }
}

/// Runs a program with the status line, and with Ctrl-C as an error at its place.
pub fn run_with_status(
    session: &mut Session,
    program: &Program,
    setup: &Setup,
    listener: &mut Listener,
) -> Result<(), Diagnostic> {
    let status = Status::start();
    let mut listener = |event: Event| {
        match event {
            Event::PartStarted(name) => status.label(format_args!("part {name}")),
            Event::Answer(..) => status.label(format_args!("running")),
            Event::Show(..) | Event::Result(_) => {}
        }
        listener(event)
    };
    alarms::interruptible(|| session.run(program, setup, &mut listener))
}

impl Request {
    pub fn source(&self, files: &Files) -> Outcome<Rc<Source>> {
        let Some(script) = &self.script else {
            return Ok(decode_script("-e", self.code.clone().unwrap_or_default().into())?);
        };
        if let Some(input) = self.input.as_ref().filter(|input| is_script(input))
            && !is_script(script)
            && (script.exists() || input::is_stdin(script))
        {
            let hint = format!("swap them: {} {}", shown(input), shown(script));
            let error = Diagnostic::error("the script must come first, and its input second");
            return Err(Failure::usage(error.hint(hint)));
        }
        files.script(script).map_err(|mut failure| {
            if failure.status == MISUSED && !script.is_file() {
                failure.diagnostics[0].hint = what_was_meant(script);
            }
            failure
        })
    }

    /// Says so where a script fails because it is really an input.
    fn explain(&self, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        if let Some(given) = self.script.as_ref().filter(|given| !is_script(given))
            && given.with_extension("puz").is_file()
        {
            let (script, given) = (shown(&given.with_extension("puz")), shown(given));
            errors.truncate(1);
            errors[0].hint = Some(format!("if {given} is the input, run `puz {script} {given}`"));
        }
        errors
    }

    /// The values given with `--set`.
    pub fn params(
        &self,
        session: &mut Session,
        program: &Program,
    ) -> Outcome<Vec<(String, Value)>> {
        let mut params = Vec::new();
        for (name, expression) in &self.settings {
            check_known("param", name, &program.params().collect::<Vec<_>>())?;
            let source = Source::new(format!("--set {name}"), expression);
            let value = alarms::interruptible(|| session.evaluate(&source));
            let value = value.map_err(|mut diagnostics| {
                if expression.starts_with(char::is_alphabetic) && !expression.contains('(') {
                    let hint = format!("a text needs quotes: --set '{name}=\"{expression}\"'");
                    diagnostics[0].hint = Some(hint);
                }
                Failure { status: MISUSED, diagnostics }
            })?;
            params.push((name.clone(), value));
        }
        Ok(params)
    }
}

fn check_known(what: &str, name: &str, known: &[&str]) -> Outcome {
    let hint = match known {
        _ if known.contains(&name) => return Ok(()),
        [] => format!("it has no {what}s at all"),
        [only] => format!("its only {what} is {only}"),
        [first @ .., last] => format!("its {what}s are {} and {last}", first.join(", ")),
    };
    Err(Failure::usage(Diagnostic::error(format!("the script has no {what} {name}")).hint(hint)))
}

/// A guess at what someone meant who named a script that is not there.
fn what_was_meant(script: &Path) -> Option<String> {
    let typed = shown(script);
    let completed = script.with_extension("puz");
    if completed.is_file() {
        return Some(format!("did you mean {}?", shown(&completed)));
    }
    if script.is_dir() {
        return Some(format!("name a script in it, or run their examples with `puz test {typed}`"));
    }
    let command = arguments::command();
    match nearest(&typed, command.get_subcommands().map(clap::Command::get_name)) {
        Some(name) if name == typed => Some(format!("a command comes first: `puz {name} …`")),
        Some(name) => Some(format!("did you mean the command `puz {name}`?")),
        None if typed.contains(['(', '+', '*']) => Some("to run code, put -e before it".into()),
        None if script.extension().is_none() => Some("`puz --help` lists the commands".into()),
        None => None,
    }
}
