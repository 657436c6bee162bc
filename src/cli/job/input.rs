//! Finding the inputs of a script.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::host::{Files, read_all};
use crate::cli::files::inputs;
use crate::cli::files::paths::{is_stdin, shown};
use crate::cli::job::request::Request;
use crate::cli::process::{interrupts, system};
use crate::cli::terminal::console::{self, Stream};
use crate::diagnostic::{Diagnostic, FileKind, Source, decode_input};
use crate::session::{Program, Session, Setup};

const STDIN: &str = "standard input";

/// One run of a script's top level, and of the parts that share an input.
#[derive(Clone, Default)]
pub struct Run {
    pub setup: Setup,
    /// Where the input is from, unless that is a pipe or an example.
    pub file: Option<PathBuf>,
}

impl Run {
    fn on(input: Rc<Source>, file: Option<PathBuf>) -> Run {
        warn_if_empty(&input);
        Run { setup: Setup { input: Some(input), ..Setup::default() }, file }
    }
}

/// One input for the whole script, from the first place that has one.
pub fn find(
    request: &Request,
    files: &Files,
    session: &mut Session,
    program: &Program,
) -> Outcome<Option<Run>> {
    given(request, files)?
        .map_or_else(|| latest(request, files, session, program), |it| Ok(Some(it)))
}

/// A run for each different input of the parts that are wanted. There is none with no input.
pub fn find_each(
    request: &Request,
    files: &Files,
    session: &mut Session,
    program: &Program,
) -> Outcome<Vec<Run>> {
    let mut whole = match (given(request, files)?, &request.script) {
        (Some(run), _) => Some(run),
        (None, Some(script)) if program.parts().any(|part| inputs::has_own(script, part)) => {
            return by_part(script, request, files, program);
        }
        (None, _) => latest(request, files, session, program)?,
    };
    whole.iter_mut().for_each(|run| run.setup.parts = request.wanted());
    Ok(whole.into_iter().collect())
}

fn by_part(
    script: &Path,
    request: &Request,
    files: &Files,
    program: &Program,
) -> Outcome<Vec<Run>> {
    let (mut read, mut lacking) = (Vec::<(PathBuf, Rc<Source>)>::new(), Vec::new());
    let setups = program.setups(&request.wanted(), |part| -> Outcome<_> {
        let Some(path) = inputs::of_part(script, part) else {
            let own = inputs::own(script, part).or_else(|| inputs::shared(script));
            let why = format!("there is no {}", shown(&own.unwrap_or_default()));
            lacking.push((part.to_owned(), why));
            return Ok(None);
        };
        // A named pipe can be read only once.
        let known = read.iter().find(|(known, _)| *known == path);
        let input = known.map_or_else(|| files.input(&path), |(_, input)| Ok(Rc::clone(input)))?;
        if input.text.is_empty() {
            lacking.push((part.to_owned(), format!("{} is empty", shown(&path))));
            return Ok(None);
        }
        read.push((path, Rc::clone(&input)));
        Ok(Some(input))
    })?;
    if let ([], [(part, why), ..]) = (&setups[..], &lacking[..]) {
        let error = Diagnostic::error(format!("part {part} has no input yet: {why}"));
        return Err(Failure::usage(error.hint("save the part's input in that file")));
    }
    for (part, why) in lacking.iter().filter(|_| !request.is_row) {
        console::notice(&format!("{why}, so part {part} is skipped"));
    }
    let file_of = |input: &Rc<Source>| read.iter().find(|(_, it)| Rc::ptr_eq(it, input));
    let run = |setup: Setup| Run {
        file: setup.input.as_ref().and_then(file_of).map(|(path, _)| path.clone()),
        setup,
    };
    Ok(setups.into_iter().map(run).collect())
}

/// The input on the command line or on standard input.
fn given(request: &Request, files: &Files) -> Outcome<Option<Run>> {
    let bytes = match &request.input {
        Some(path) if is_stdin(path) => Some(read_stdin()?),
        Some(path) => return Ok(Some(Run::on(files.input(path)?, Some(path.clone())))),
        None if request.may_read_stdin && system::stdin_has_data() => {
            Some(read_stdin()?).filter(|bytes| !bytes.is_empty())
        }
        None => None,
    };
    bytes.map(|bytes| Ok(Run::on(decode_input(STDIN, bytes)?, None))).transpose()
}

/// The input of the last part that has one beside the script, or else the first example's.
fn latest(
    request: &Request,
    files: &Files,
    session: &mut Session,
    program: &Program,
) -> Outcome<Option<Run>> {
    let parts: Vec<&str> = program.parts().collect();
    if let Some(script) = &request.script
        && let Some(path) = inputs::latest(script, &parts)
    {
        if parts.iter().any(|part| inputs::has_own(script, part)) {
            console::notice(&format!("the input is {}, the last part's that exists", shown(&path)));
        }
        return Ok(Some(Run::on(files.input(&path)?, Some(path))));
    }
    let Some(example) = program.examples.iter().find(|example| example.input.is_some()) else {
        return Ok(None);
    };
    let lack = beside(request)
        .map_or("no input was given".into(), |path| format!("there is no {}", shown(&path)));
    let name = example.name.as_ref().map(|name| format!(" \"{name}\"")).unwrap_or_default();
    console::notice(&format!("{lack}, so the input is that of the example{name}"));
    let setup = interrupts::interruptible(|| session.example_setup(example))?;
    Ok(Some(Run { setup, file: None }))
}

/// Where a script's input is when none is given.
pub fn beside(request: &Request) -> Option<PathBuf> {
    inputs::shared(request.script.as_ref()?)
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
