//! Runs a script's parts or its examples.

use std::cell::Cell;
use std::rc::Rc;

use super::boundary::now;
use super::{INPUT, SCRIPT, messages, no_files};
use crate::diagnostic::{Diagnostic, Source, decode_input, decode_script};
use crate::eval::Host;
use crate::library::picture_of;
use crate::picture::Show;
use crate::resolve::Example;
use crate::runtime::limits;
use crate::runtime::stack::deeper;
use crate::session::{Event, Parts, Program, Session, Setup};
use crate::value::decimals::gloss;
use crate::value::print::display;
use crate::value::{Fault, Value};

struct Page {
    /// How many more are wanted.
    explanations: Cell<usize>,
}

impl Host for Page {
    fn print(&self, line: &str) -> Result<(), Diagnostic> {
        messages::line("print", line);
        Ok(())
    }

    fn note(&self, line: &str) {
        messages::line("note", line);
    }

    fn warn(&self, warning: &Diagnostic) {
        messages::problem(warning);
    }

    fn wants_explanations(&self) -> bool {
        self.explanations.get() > 0
    }

    fn explain(&self, explanation: &Diagnostic) {
        self.explanations.update(|left| left.saturating_sub(1));
        messages::explanation(explanation);
    }

    fn open(&self, path: &str, _: &Rc<Source>) -> Result<(String, Vec<u8>), Diagnostic> {
        Err(no_files(path))
    }
}

/// Checks the script, and reports whatever is wrong with it or with what `work` does with it.
pub(super) fn with_program(
    script: Vec<u8>,
    explanations: usize,
    work: impl FnOnce(&mut Session, &Program) -> Result<(), Diagnostic>,
) {
    let mut session = Session::new(Rc::new(Page { explanations: explanations.into() }));
    let source = decode_script(SCRIPT, script).map_err(|error| vec![error]);
    match source.and_then(|source| session.compile(&source)) {
        Ok(program) => {
            program.warnings.iter().for_each(messages::problem);
            // Room is found once here, rather than for each value that is shown or dropped.
            deeper(|| work(&mut session, &program))
                .unwrap_or_else(|error| messages::problem(&error));
        }
        Err(problems) => problems.iter().for_each(messages::problem),
    }
    // The instance is about to be thrown away, and deep values might overflow the stack if freed.
    std::mem::forget(session);
}

/// `own` has the name of each part with an input of its own, and that input, in turn.
pub(super) fn run(
    session: &mut Session,
    program: &Program,
    shared: Vec<u8>,
    own: &[Vec<u8>],
) -> Result<(), Diagnostic> {
    let mut setups = by_part(program, &shared, own)?;
    if setups.is_empty() {
        setups.push(setup(session, program, shared)?);
    }
    let parts: Vec<&str> = program.parts().collect();
    let latest = |part: &&str| setups.iter().position(|setup| setup.parts.includes(part));
    let pictured = parts.iter().rev().find_map(latest).unwrap_or(0);
    for (index, setup) in setups.into_iter().enumerate() {
        session.reset();
        let mut part_started = now();
        session.run(program, &Setup { shows: index == pictured, ..setup }, &mut |event| {
            match event {
                Event::PartStarted(_) => part_started = now(),
                Event::Answer(part, value) => {
                    let rank = parts.iter().position(|it| *it == part).unwrap_or(0);
                    messages::answer(part, rank, &display(&value)?, now() - part_started);
                    show_if_steps(&value)?;
                }
                Event::Result(value) => {
                    messages::result(&display(&value)?, gloss(&value));
                    show_if_steps(&value)?;
                }
                Event::Show(title, value) => show(title, &value)?,
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn show(title: &str, value: &Value) -> Result<(), Fault> {
    messages::show(&Show { title: title.into(), picture: picture_of(value)? });
    Ok(())
}

/// The steps of a `solve` are too long to read as a value, so they play even with no `show`.
fn show_if_steps(value: &Value) -> Result<(), Fault> {
    let is_step = |item: &Value| matches!(item, Value::Record(record) if record.step.is_some());
    match value.as_seq() {
        Some(items) if !items.is_empty() && items.iter().all(is_step) => show("Steps", value),
        _ => Ok(()),
    }
}

/// There are no setups unless some part has an input of its own.
fn by_part(program: &Program, shared: &[u8], own: &[Vec<u8>]) -> Result<Vec<Setup>, Diagnostic> {
    let own_of = |part: &str| own.chunks(2).find(|it| it[0] == part.as_bytes()).map(|it| &it[1]);
    if !program.uses_input || program.parts().all(|part| own_of(part).is_none()) {
        return Ok(Vec::new());
    }
    program.setups(&Parts::All, |part| {
        let input = match own_of(part) {
            Some(own) => decode_input(&format!("{INPUT} {part}"), own.clone())?,
            None => decode_input(INPUT, shared.into())?,
        };
        if input.text.is_empty() {
            messages::line("note", &format!("Part {part} has no input yet, so it is skipped."));
        }
        Ok(Some(input).filter(|input| !input.text.is_empty()))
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
            messages::line("note", "The input is empty, so this is the script's first example.");
            return session.example_setup(example);
        }
        messages::line("note", "The input is empty.");
    }
    Ok(Setup { input: Some(input), ..Setup::default() })
}

pub(super) fn test(session: &mut Session, program: &Program) -> Result<(), Diagnostic> {
    if program.examples.is_empty() {
        let form = r#"example { input = "…"; part 1 = … }"#;
        messages::line("note", &format!("The script has no example. Add one such as: {form}"));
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
        messages::line("note", &format!("{title} lists no answers."));
    }
    for verdict in &verdicts {
        messages::verdict(title, verdict);
    }
    Ok(())
}
