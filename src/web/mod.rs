//! The interpreter as the playground's WebAssembly module.
//!
//! The page's worker makes a new instance for each run, so nothing here outlives one. It writes
//! the script and the input where `room_for` says, calls `run` or `test`, and gets messages.

mod allocator;
mod boundary;
mod messages;

use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Source, decode_input, decode_script};
use crate::eval::Host;
use crate::library::picture_of;
use crate::picture::Show;
use crate::resolve::Example;
use crate::runtime::limits;
use crate::session::{Event, Program, Session, Setup};
use crate::value::print::display;
use boundary::now;

/// The names by which errors point to the page's two editors.
const SCRIPT: &str = "script";
const INPUT: &str = "input";

struct Page;

impl Host for Page {
    fn print(&self, line: &str) -> Result<(), Diagnostic> {
        messages::line("print", line);
        Ok(())
    }

    fn note(&self, line: &str) {
        messages::line("note", line);
    }

    fn open(&self, path: &str, _: &Rc<Source>) -> Result<(String, Vec<u8>), Diagnostic> {
        Err(Diagnostic::error(format!("cannot open {path}: the playground has no files"))
            .hint("paste what it holds into the script or the input"))
    }
}

/// Checks the script, and reports whatever is wrong with it or with what `work` does with it.
fn with_program(
    script: Vec<u8>,
    work: impl FnOnce(&mut Session, &Program) -> Result<(), Diagnostic>,
) {
    let mut session = Session::new(Rc::new(Page));
    let source = decode_script(SCRIPT, script).map_err(|error| vec![error]);
    match source.and_then(|source| session.compile(&source)) {
        Ok(program) => {
            program.warnings.iter().for_each(messages::problem);
            work(&mut session, &program).unwrap_or_else(|error| messages::problem(&error));
        }
        Err(problems) => problems.iter().for_each(messages::problem),
    }
    // The instance is about to be thrown away, and deep values might overflow the stack if freed.
    std::mem::forget(session);
}

fn run(session: &mut Session, program: &Program, input: Vec<u8>) -> Result<(), Diagnostic> {
    let setup = Setup { shows: true, ..setup(session, program, input)? };
    let mut part_started = now();
    session.run(program, &setup, &mut |event| {
        match event {
            Event::PartStarted(_) => part_started = now(),
            Event::Answer(part, value) => {
                messages::answer(part, &display(&value)?, now() - part_started);
            }
            Event::Result(value) => messages::line("result", &display(&value)?),
            Event::Show(title, value) => {
                messages::show(&Show { title: title.into(), picture: picture_of(&value)? });
            }
        }
        Ok(())
    })
}

/// An empty input gives way to that of the script's first example.
fn setup(session: &mut Session, program: &Program, input: Vec<u8>) -> Result<Setup, Diagnostic> {
    if !program.uses_input {
        return Ok(Setup::default());
    }
    let input = decode_input(INPUT, input)?;
    if input.text.is_empty() {
        if let Some(example) = program.examples.iter().find(|example| example.input.is_some()) {
            Page.note("The input is empty, so this is the script's first example.");
            return session.example_setup(example);
        }
        Page.note("The input is empty.");
    }
    Ok(Setup { input: Some(input), ..Setup::default() })
}

fn test(session: &mut Session, program: &Program) -> Result<(), Diagnostic> {
    if program.examples.is_empty() {
        return Err(Diagnostic::error("the script has no examples to test")
            .hint(r#"add one: `example { input = "…"; part 1 = … }`"#));
    }
    for (number, example) in (1..).zip(&program.examples) {
        let title = example.name.clone().unwrap_or_else(|| format!("example {number}"));
        test_example(session, program, example, &title).unwrap_or_else(|error| {
            messages::problem(&error);
            limits::clear_alarm();
        });
    }
    Ok(())
}

fn test_example(
    session: &mut Session,
    program: &Program,
    example: &Example,
    title: &str,
) -> Result<(), Diagnostic> {
    let verdicts = session.run_example(program, example)?;
    if verdicts.is_empty() {
        Page.note(&format!("{title} lists no answers."));
    }
    for verdict in &verdicts {
        messages::verdict(title, verdict);
    }
    Ok(())
}
