//! The steps that every command which runs a script starts with: open it, check it, and find
//! its input and params.

pub mod input;
pub mod profile;
pub mod request;

use std::rc::Rc;

use crate::cli::failure::{Outcome, cannot_open};
use crate::cli::files::host::Files;
use crate::cli::files::paths::{is_stdin, shown};
use crate::cli::process::interrupts::{self, Deadline};
use crate::cli::terminal::console;
use crate::cli::terminal::status::Status;
use crate::diagnostic::Diagnostic;
use crate::session::{Event, Listener, Parts, Program, Session, Setup};
use input::Run;
use request::{Request, check_known};

/// A checked script that is ready to run.
pub struct Job {
    /// First, so that `--timeout` stops counting before the values are freed.
    _deadline: Deadline,
    pub session: Session,
    pub program: Program,
    pub runs: Vec<Run>,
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
        if !request.is_row {
            console::report(&program.warnings);
        }
        Ok(Job { session, program, runs: Vec::new(), _deadline: deadline })
    }

    pub fn set_up(&mut self, request: &Request, files: &Files) -> Outcome {
        self.set_up_with(request, |session, program| {
            input::find_each(request, files, session, program)
        })
    }

    /// For one run with the script's `show`s, and none of its parts.
    pub fn set_up_shows(&mut self, request: &Request, files: &Files) -> Outcome {
        self.set_up_with(request, |session, program| {
            Ok(Vec::from_iter(input::find(request, files, session, program)?))
        })?;
        for Run { setup, .. } in &mut self.runs {
            (setup.shows, setup.parts) = (true, Parts::Only(Vec::new()));
        }
        Ok(())
    }

    fn set_up_with(
        &mut self,
        request: &Request,
        find_inputs: impl FnOnce(&mut Session, &Program) -> Outcome<Vec<Run>>,
    ) -> Outcome {
        let Job { session, program, runs, .. } = self;
        for part in &request.parts {
            check_known("part", part, &program.parts().collect::<Vec<_>>())?;
        }
        let params = request.params(session, program)?;
        if program.uses_input {
            *runs = find_inputs(session, program)?;
        } else {
            if let Some(path) = request.input.as_ref().filter(|path| !is_stdin(path)) {
                path.metadata().map_err(|error| cannot_open(&shown(path), &error))?;
            }
            let setup = Setup { parts: request.wanted(), ..Setup::default() };
            *runs = vec![Run { setup, file: None }];
        }
        runs.iter_mut().for_each(|run| run.setup.params.extend(params.iter().cloned()));
        if runs.is_empty() { Err(input::missing(request)) } else { Ok(()) }
    }

    /// `None` for a part that is not wanted, or whose input has not come.
    pub fn setup_of(&self, part: &str) -> Option<&Setup> {
        self.runs.iter().map(|run| &run.setup).find(|setup| setup.parts.includes(part))
    }

    pub fn run(&mut self, listener: &mut Listener) -> Outcome {
        Ok(run_each(&mut self.session, &self.program, &self.runs, listener).map_err(|it| it.0)?)
    }
}

/// Stops at the first error, and gives the run that it was in.
pub fn run_each<'a>(
    session: &mut Session,
    program: &Program,
    runs: &'a [Run],
    listener: &mut Listener,
) -> Result<(), (Diagnostic, &'a Run)> {
    for (index, run) in runs.iter().enumerate() {
        if index > 0 {
            session.reset();
        }
        run_with_status(session, program, &run.setup, listener).map_err(|error| (error, run))?;
    }
    Ok(())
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
    interrupts::interruptible(|| session.run(program, setup, &mut listener))
}
