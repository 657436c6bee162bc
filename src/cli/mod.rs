//! The `puz` command: the only place that touches files, the terminal or the clock.

mod allocator;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

pub use allocator::Allocator;

use crate::diagnostic::{Diagnostic, Source, decode_input, decode_script, printable};
use crate::eval::Host;
use crate::session::{Event, Parts, Session, Setup};
use crate::value::print::display;

struct Console;

impl Host for Console {
    fn print(&self, line: &str) -> Result<(), Diagnostic> {
        writeln!(std::io::stdout(), "{line}").map_err(|error| Diagnostic::error(error.to_string()))
    }

    fn note(&self, line: &str) {
        eprintln!("{}", printable(line));
    }

    fn open(&self, path: &str, from: &Rc<Source>) -> Result<(String, Vec<u8>), Diagnostic> {
        let path = Path::new(&from.name).with_file_name(path).display().to_string();
        Ok((path.clone(), read(&path)?))
    }
}

fn read(path: &str) -> Result<Vec<u8>, Diagnostic> {
    std::fs::read(path)
        .map_err(|_| Diagnostic::error(format!("cannot open {path}: there is no such file")))
}

fn report(diagnostics: &[Diagnostic]) {
    diagnostics.iter().for_each(|diagnostic| eprint!("{}", diagnostic.render(false, 100)));
}

#[must_use]
pub fn main() -> ExitCode {
    run().map_or_else(
        |errors| {
            report(&errors);
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), Vec<Diagnostic>> {
    let one = |error| vec![error];
    let mut session = Session::new(Rc::new(Console));
    let (mut script, mut setup, mut quiet) = (None, Setup::default(), false);
    let mut args = std::env::args().skip(1);
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "-e" => script = Some(Source::new("-e", args.next().unwrap_or_default())),
            "--quiet" => quiet = true,
            "--part" => setup.parts = Parts::Only(args.next().into_iter().collect()),
            "--set" => {
                let setting = args.next().unwrap_or_default();
                let (name, value) = setting.split_once('=').unwrap_or_default();
                setup.params.push((name.into(), session.evaluate(&Source::new("--set", value))?));
            }
            path if script.is_none() => {
                script = Some(read(path).and_then(|bytes| decode_script(path, bytes)).map_err(one)?)
            }
            path => {
                setup.input =
                    Some(read(path).and_then(|bytes| decode_input(path, bytes)).map_err(one)?)
            }
        }
    }
    let script = script.ok_or_else(|| one(Diagnostic::error("give a script")))?;
    let program = session.compile(&script)?;
    report(&program.warnings);
    if program.uses_input && setup.input.is_none() {
        let beside = Path::new(&script.name).with_extension("txt").display().to_string();
        setup.input =
            Some(read(&beside).and_then(|bytes| decode_input(&beside, bytes)).map_err(one)?);
    }
    let mut listener = |event: Event| {
        match event {
            Event::Answer(name, value) if !quiet => {
                let answer = display(&value)?;
                println!("part {name}:{}{answer}", if answer.contains('\n') { '\n' } else { ' ' });
            }
            Event::Answer(_, value) | Event::Result(value) => println!("{}", display(&value)?),
            Event::PartStarted(_) | Event::Show(..) => {}
        }
        Ok(())
    };
    session.run(&program, &setup, &mut listener).map_err(one)
}
