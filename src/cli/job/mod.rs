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
use request::{Request, check_known};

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
        if !request.is_row {
            console::report(&program.warnings);
        }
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
        } else if let Some(path) = request.input.as_ref().filter(|path| !is_stdin(path)) {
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
    interrupts::interruptible(|| session.run(program, setup, &mut listener))
}
