//! Which script is to run, and how.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use clap::ArgMatches;

use crate::cli::arguments::{self, many, one, timeout};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::host::Files;
use crate::cli::files::paths::{is_script, is_stdin, shown};
use crate::cli::process::exit::MISUSED;
use crate::cli::process::interrupts;
use crate::diagnostic::{Diagnostic, Source, decode_script};
use crate::resolve::nearest;
use crate::session::{Parts, Program, Session};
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
    /// Whether `puz all` is asking, which wants only answers and errors.
    pub is_row: bool,
}

impl Request {
    /// The script that a command is to run, and how.
    pub fn new(args: &ArgMatches) -> Outcome<Request> {
        let code = one(args, "code");
        refuse_extra_files(args)?;
        let misuse = |message, hint| Err(Failure::usage(Diagnostic::error(message).hint(hint)));
        let (script, input) = match (&code, one(args, "SCRIPT"), one(args, "INPUT")) {
            (None, None, _) => {
                return misuse("there is no script to run", "name one, or use -e CODE");
            }
            (None, script, input) => (script, input),
            (Some(_), input, None) => (None, input),
            (Some(_), _, Some(_)) => {
                return misuse("-e takes its code and at most one input", "put the code in quotes");
            }
        };
        let (parts, settings, timeout) = (many(args, "part"), many(args, "set"), timeout(args));
        let is_row = arguments::flag(args, "row");
        Ok(Request { script, code, input, may_read_stdin: true, parts, settings, timeout, is_row })
    }

    pub fn wanted(&self) -> Parts {
        if self.parts.is_empty() { Parts::All } else { Parts::Only(self.parts.clone()) }
    }

    pub fn source(&self, files: &Files) -> Outcome<Rc<Source>> {
        let Some(script) = &self.script else {
            return Ok(decode_script("-e", self.code.clone().unwrap_or_default().into())?);
        };
        if let Some(input) = self.input.as_ref().filter(|input| is_script(input))
            && !is_script(script)
            && (script.exists() || is_stdin(script))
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
    pub fn explain(&self, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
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
            let value = interrupts::interruptible(|| session.evaluate(&source));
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

/// More than a script and an input is most often a shell's `*.puz`.
fn refuse_extra_files(args: &ArgMatches) -> Outcome {
    let paths: Vec<PathBuf> =
        ["SCRIPT", "INPUT", "EXTRA"].iter().flat_map(|it| many(args, it)).collect();
    if paths.len() <= 2 || args.contains_id("code") {
        return Ok(());
    }
    let scripts: Vec<String> =
        paths.iter().filter(|it| is_script(it)).map(|it| shown(it)).collect();
    Err(Failure::usage(if scripts.len() > 1 {
        let scripts = scripts.join(" ");
        Diagnostic::error("only one script can be run this way")
            .hint(format!("`puz all {scripts}` runs each on its own input"))
    } else {
        Diagnostic::error("a script takes only one input")
            .hint("run it once for each, or use `read(\"FILE\")` in the script")
    }))
}

pub fn check_known(what: &str, name: &str, known: &[&str]) -> Outcome {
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
