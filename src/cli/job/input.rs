//! Finding the input of a run.

use std::io;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::host::{Files, read_all};
use crate::cli::files::paths::{is_stdin, shown};
use crate::cli::job::request::Request;
use crate::cli::process::{interrupts, system};
use crate::cli::terminal::console::{self, Stream};
use crate::diagnostic::{Diagnostic, FileKind, Source, decode_input};
use crate::session::{Program, Session, Setup};

const STDIN: &str = "standard input";

/// The input, with the params that go with it, from the first place that has one.
pub fn find(
    request: &Request,
    files: &Files,
    session: &mut Session,
    program: &Program,
) -> Outcome<Option<Setup>> {
    if let Some(input) = from_outside(request, files)? {
        warn_if_empty(&input);
        return Ok(Some(Setup { input: Some(input), ..Setup::default() }));
    }
    let Some(example) = program.examples.iter().find(|example| example.input.is_some()) else {
        return Ok(None);
    };
    let lack = beside(request)
        .map_or("no input was given".into(), |path| format!("there is no {}", shown(&path)));
    let name = example.name.as_ref().map(|name| format!(" \"{name}\"")).unwrap_or_default();
    console::notice(&format!("{lack}, so the input is that of the example{name}"));
    Ok(Some(interrupts::interruptible(|| session.example_setup(example))?))
}

fn from_outside(request: &Request, files: &Files) -> Outcome<Option<Rc<Source>>> {
    match &request.input {
        Some(path) if is_stdin(path) => return Ok(Some(decode_input(STDIN, read_stdin()?)?)),
        Some(path) => return files.input(path).map(Some),
        None => {}
    }
    if request.may_read_stdin && system::stdin_has_data() {
        let bytes = read_stdin()?;
        if !bytes.is_empty() {
            return Ok(Some(decode_input(STDIN, bytes)?));
        }
    }
    beside(request).filter(|path| path.exists()).map(|path| files.input(&path)).transpose()
}

/// Where a script's input is when none is given.
pub fn beside(request: &Request) -> Option<PathBuf> {
    let script = request.script.as_ref()?;
    Some(script.with_extension("txt")).filter(|beside| beside != script)
}

fn read_stdin() -> Outcome<Vec<u8>> {
    if !system::stdin_is_ready(Duration::from_secs(1)) {
        let cure = if system::stdin_has_data() || !Stream::Err.is_terminal() {
            "to use a file instead, name it after the script"
        } else {
            "Ctrl-D ends it"
        };
        console::notice(&format!("waiting for the input on {STDIN}; {cure}"));
    }
    read_all(STDIN, io::stdin().lock(), 0, FileKind::Input)
}

pub fn warn_if_empty(input: &Source) {
    if input.text.is_empty() {
        let warning = Diagnostic::warning(format!("{} is empty", input.name));
        console::report(&[warning.hint("the script goes on with an empty `input`")]);
    }
}

pub fn missing(request: &Request) -> Failure {
    let hint = match beside(request) {
        Some(path) => {
            format!("save it as {}, name its file after the script, or pipe it in", shown(&path))
        }
        None => "name its file after the script, or pipe it in".into(),
    };
    Failure::usage(Diagnostic::error("the script uses `input`, but there is no input").hint(hint))
}
