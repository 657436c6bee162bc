//! What other Rust programs may use. All of it is promised for good, so there is little.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Source, decode_input, decode_script};
use crate::eval::{Host, Threads};
use crate::session::{Event, Session, Setup};
use crate::value::print::display;

/// What a script gave, with each value as the command would print it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// Each part's name and answer.
    pub parts: Vec<(String, String)>,
    /// The value of the last statement, if it is an expression and not `none`.
    pub value: Option<String>,
    /// What `print` wrote.
    pub printed: String,
}

/// Why a script was refused or stopped. It displays as the command shows it, without colour.
#[derive(Clone, Debug)]
pub struct Error {
    message: String,
    report: String,
}

impl Error {
    /// What is wrong, in one line and without its place.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.message
    }

    fn of(diagnostics: &[Diagnostic]) -> Error {
        let first = diagnostics.iter().find(|diagnostic| diagnostic.is_error());
        Error {
            message: first.map(|error| error.message.clone()).unwrap_or_default(),
            report: diagnostics.iter().map(|diagnostic| diagnostic.render(false, 100)).collect(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.report)
    }
}

impl std::error::Error for Error {}

/// Keeps what is printed, and has no files.
#[derive(Default)]
pub struct Recorder {
    pub printed: RefCell<String>,
    is_plain: bool,
    threads: Option<Threads>,
}

impl Host for Recorder {
    fn threads(&self) -> Option<Threads> {
        self.threads
    }

    fn is_plain(&self) -> bool {
        self.is_plain
    }

    fn print(&self, line: &str) -> Result<(), Diagnostic> {
        self.printed.borrow_mut().extend([line, "\n"]);
        Ok(())
    }

    fn note(&self, _: &str) {}

    fn open(&self, path: &str, _: &Rc<Source>) -> Result<(String, Vec<u8>), Diagnostic> {
        Err(Diagnostic::error(format!("cannot open {path}: this script was given no files")))
    }
}

fn script_source(script: &str) -> Result<Rc<Source>, Vec<Diagnostic>> {
    decode_script("script.puz", script.into()).map_err(|error| vec![error])
}

fn run_in(
    session: &mut Session,
    recorder: &Recorder,
    script: &str,
    input: &str,
) -> Result<Output, Vec<Diagnostic>> {
    let program = session.compile(&script_source(script)?)?;
    let input = decode_input("input.txt", input.into()).map_err(|error| vec![error])?;
    let mut output = Output::default();
    let outcome =
        session.run(&program, &Setup { input: Some(input), ..Setup::default() }, &mut |event| {
            match event {
                Event::Answer(part, answer) => output.parts.push((part.into(), display(&answer)?)),
                Event::Result(value) => output.value = Some(display(&value)?),
                _ => {}
            }
            Ok(())
        });
    output.printed.clone_from(&recorder.printed.borrow());
    outcome.map(|()| output).map_err(|error| vec![error])
}

/// Runs a script on an input. It has no files, so `use` and `read` fail.
///
/// ```
/// let output = puz::run("part 1 = input.ints().sum()", "1 2 3")?;
/// assert_eq!(output.parts, [("1".to_string(), "6".to_string())]);
/// # Ok::<(), puz::Error>(())
/// ```
///
/// # Errors
///
/// If the script fails its checks, or fails while running.
pub fn run(script: &str, input: &str) -> Result<Output, Error> {
    let recorder = Rc::new(Recorder::default());
    run_in(&mut Session::new(recorder.clone()), &recorder, script, input)
        .map_err(|errors| Error::of(&errors))
}

/// Everything that a run shows in one mode, for comparing with the other: what it printed, and
/// then its answers or its error.
#[cfg(any(test, fuzzing))]
pub fn transcript(script: &str, is_plain: bool) -> String {
    recorded(script, Recorder { is_plain, ..Recorder::default() })
}

/// The same on several threads, which take on all the work that they may, however small.
#[cfg(test)]
pub fn transcript_on_threads(script: &str) -> String {
    let threads = Some(Threads { count: Some(3), patience: std::time::Duration::ZERO });
    recorded(script, Recorder { threads, ..Recorder::default() })
}

#[cfg(any(test, fuzzing))]
fn recorded(script: &str, recorder: Recorder) -> String {
    let recorder = Rc::new(recorder);
    match run_in(&mut Session::new(recorder.clone()), &recorder, script, "") {
        Ok(output) => format!("{}{:?} {:?}", output.printed, output.parts, output.value),
        Err(mut errors) => {
            // The plain mode moves no value, and so has more of them to show.
            for error in &mut errors {
                error.loops.clear();
                error
                    .trace
                    .iter_mut()
                    .for_each(|call| (call.arguments, call.loops) = Default::default());
            }
            format!("{}{}", recorder.printed.borrow(), Error::of(&errors))
        }
    }
}

/// Checks a script without running it.
///
/// ```
/// assert_eq!(puz::check("totl + 1").unwrap_err().message(), "unknown name `totl`");
/// ```
///
/// # Errors
///
/// If it has a syntax error, an unknown name or a call that fits no function.
pub fn check(script: &str) -> Result<(), Error> {
    let compiled = script_source(script)
        .and_then(|source| Session::new(Rc::new(Recorder::default())).compile(&source));
    compiled.map(drop).map_err(|errors| Error::of(&errors))
}
