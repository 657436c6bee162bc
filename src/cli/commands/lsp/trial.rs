//! The process that runs one example for the server, which it can thus neither stall nor bring down.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::rc::Rc;

use clap::ArgMatches;
use serde::{Deserialize, Serialize};

use super::documents::{name_beside, read_saved};
use crate::cli::arguments;
use crate::cli::failure::Outcome;
use crate::cli::process::interrupts::{self, Deadline};
use crate::cli::terminal::console;
use crate::diagnostic::{Diagnostic, Source};
use crate::eval::Host;
use crate::session::{Session, Verdict};
use crate::value::print::shortened;

const LONGEST_VALUE: usize = 80;

/// What the process reads, as JSON.
#[derive(Serialize, Deserialize)]
pub struct Trial {
    pub script: String,
    /// Counted from 0.
    pub example: usize,
    /// The editor's texts by name, the script's among them.
    pub buffers: BTreeMap<String, String>,
}

/// What it writes: a finding for each part, or one for an error.
pub type Report = Vec<Finding>;

#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub text: String,
    pub passed: bool,
    /// In the script.
    pub range: Option<Range<usize>>,
}

impl Host for Trial {
    fn print(&self, _: &str) -> Result<(), Diagnostic> {
        Ok(())
    }

    fn note(&self, _: &str) {}

    fn open(&self, path: &str, from: &Rc<Source>) -> Result<(String, Vec<u8>), Diagnostic> {
        let name = name_beside(path, from);
        let buffer = self.buffers.get(&name).map(|text| Ok(text.clone().into_bytes()));
        buffer.unwrap_or_else(|| read_saved(path, &name)).map(|bytes| (name, bytes))
    }
}

pub fn run(args: &ArgMatches) -> Outcome {
    let trial: Rc<Trial> = serde_json::from_reader(io::stdin().lock())
        .map(Rc::new)
        .map_err(|_| Diagnostic::error("only `puz lsp` itself can start a trial"))?;
    let deadline = Deadline::after(arguments::timeout(args));
    let mut session = Session::new(trial.clone());
    let report = match verdicts(&trial, &mut session) {
        Ok(verdicts) => verdicts.iter().map(finding).collect(),
        Err(error) => {
            let place = error.labels.iter().find(|label| label.span.source.name == trial.script);
            let range = place.map(|label| label.span.range());
            vec![Finding { text: error.message, passed: false, range }]
        }
    };
    drop(deadline);
    console::print(&serde_json::to_string::<Report>(&report).unwrap_or_default());
    Ok(())
}

fn verdicts(trial: &Trial, session: &mut Session) -> Result<Vec<Verdict>, Diagnostic> {
    let text = trial.buffers.get(&trial.script).cloned().unwrap_or_default();
    let program = session
        .compile(&Source::new(&trial.script, text))
        .map_err(|_| Diagnostic::error("the script has errors"))?;
    let example = program
        .examples
        .get(trial.example)
        .ok_or_else(|| Diagnostic::error("there is no such example"))?;
    interrupts::interruptible(|| session.run_example(&program, example))
}

fn finding(Verdict { part, expected, actual, passed, span }: &Verdict) -> Finding {
    let [expected, actual] = [expected, actual].map(|value| shortened(value, LONGEST_VALUE));
    let text = if *passed {
        format!("part {part}: {actual}")
    } else {
        format!("part {part}: expected {expected}, got {actual}")
    };
    Finding { text, passed: *passed, range: Some(span.range()) }
}
