//! The lens on each example, which runs it when asked and then shows its answers.

use std::io::{self, Write};
use std::ops::Range;
use std::process::{Child, Stdio};
use std::time::Duration;

use clap::ArgMatches;
use lsp_server::RequestId;
use serde_json::{Value as Json, json};

use super::documents::{Document, Documents};
use super::places::Lines;
use super::trial::{Finding, Report, Trial};
use super::wire::{MessageType, Reply, ReplyError, respond, show};
use crate::cli::arguments;
use crate::cli::files::paths::reason;
use crate::cli::process::child;
use crate::tooling::analysis::{Analysis, Kind, Symbol};

pub const COMMAND: &str = "puz.runExample";

const TIMEOUT: Duration = Duration::from_secs(10);
const MAX_MEMORY: u64 = 1 << 30;

/// An example that was asked for since the last edit.
struct Run {
    script: String,
    example: usize,
    request: RequestId,
    state: State,
}

enum State {
    Running(Process),
    Ended(Report),
}

/// Ends when it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        drop((self.0.kill(), self.0.wait()));
    }
}

pub struct Examples {
    timeout: Duration,
    max_memory: u64,
    runs: Vec<Run>,
}

fn examples_in(analysis: &Analysis) -> impl Iterator<Item = Symbol> {
    analysis.symbols().into_iter().filter(|symbol| symbol.kind == Kind::Example)
}

/// Runs the example with that index, counted from 0.
fn command(title: &str, document: &Document, index: usize) -> Json {
    json!({ "title": title, "command": COMMAND, "arguments": [document.uri, index] })
}

/// A code action for each example that `chosen` touches, as not every editor shows lenses.
pub fn actions(document: &Document, analysis: &Analysis, chosen: &Range<usize>) -> Vec<Json> {
    let is_touched = |it: &Symbol| it.range.start <= chosen.end && chosen.start <= it.range.end;
    let touched = examples_in(analysis).enumerate().filter(|(_, example)| is_touched(example));
    touched.map(|(index, it)| command(&format!("Run {}", it.name), document, index)).collect()
}

fn summary(report: &Report) -> String {
    let shown = |it: &Finding| format!("{} {}", if it.passed { '✓' } else { '✗' }, it.text);
    if report.is_empty() {
        "it lists no answers".into()
    } else {
        report.iter().map(shown).collect::<Vec<_>>().join("  ")
    }
}

impl Examples {
    pub fn new(args: &ArgMatches) -> Examples {
        let timeout = arguments::timeout(args).unwrap_or(TIMEOUT);
        let max_memory = arguments::max_memory(args).unwrap_or(MAX_MEMORY);
        Examples { timeout, max_memory, runs: Vec::new() }
    }

    pub fn lenses(&self, documents: &Documents, params: &Json) -> Reply {
        let document = documents
            .get(&params["textDocument"]["uri"])
            .ok_or_else(|| ReplyError::invalid("that document is not open"))?;
        let lines = Lines::of(&document.source);
        let lenses = examples_in(documents.analysis(document)).enumerate().map(|(index, example)| {
            let run = self.runs.iter().find(|run| run.script == document.source.name && run.example == index);
            let title = match run.map(|run| &run.state) {
                None => "▶ Run example".into(),
                Some(State::Running(_)) => "Running…".into(),
                Some(State::Ended(report)) => summary(report),
            };
            json!({ "range": lines.range(example.name_range), "command": command(&title, document, index) })
        });
        Ok(lenses.collect())
    }

    /// The request is answered once the run has ended, of which another thread tells `tell`.
    pub fn start(
        &mut self,
        request: RequestId,
        documents: &Documents,
        params: &Json,
        tell: impl FnOnce(RequestId, Option<Report>) + Send + 'static,
    ) -> Result<(), ReplyError> {
        let (Some(document), Some(example), true) = (
            documents.get(&params["arguments"][0]),
            params["arguments"][1].as_u64(),
            params["command"] == COMMAND,
        ) else {
            return Err(ReplyError::invalid(
                "to run an example, put the cursor in it and ask for code actions",
            ));
        };
        let (script, example) = (document.source.name.clone(), example as usize);
        self.stop(|run| run.script == script && run.example == example);
        let buffers =
            documents.all().map(|it| (it.source.name.clone(), it.source.text.clone())).collect();
        let trial = json!(Trial { script: script.clone(), example, buffers }).to_string();
        let mut child = self.spawn().map_err(|error| {
            ReplyError::failed(format!("cannot run the example: {}", reason(&error)))
        })?;
        let (pipes, id) = (child.stdin.take().zip(child.stdout.take()), request.clone());
        std::thread::spawn(move || {
            let report = pipes.and_then(|(mut input, output)| {
                input.write_all(trial.as_bytes()).ok()?;
                drop(input);
                serde_json::from_reader(io::BufReader::new(output)).ok()
            });
            tell(id, report);
        });
        self.runs.push(Run { script, example, request, state: State::Running(Process(child)) });
        Ok(())
    }

    fn spawn(&self) -> io::Result<Child> {
        let mut command = child::command("lsp", Some(self.timeout), Some(self.max_memory))?;
        command
            .arg("--trial")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
    }

    /// A process with no report was ended at once, for passing a limit by far.
    pub fn finish(&mut self, request: &RequestId, report: Option<Report>) {
        let is_it =
            |run: &&mut Run| run.request == *request && matches!(run.state, State::Running(_));
        let Some(run) = self.runs.iter_mut().find(is_it) else { return };
        let text = "it was stopped at its limit of time or memory".into();
        let report = report.unwrap_or_else(|| vec![Finding { text, passed: false, range: None }]);
        let summary = summary(&report);
        show(MessageType::Info, &summary);
        respond(request.clone(), Ok(summary.into()));
        run.state = State::Ended(report);
    }

    pub fn cancel(&mut self, request: &RequestId) {
        self.stop(|run| run.request == *request && matches!(run.state, State::Running(_)));
    }

    /// After an edit, no answer is sure. Gives whether there were any.
    pub fn forget(&mut self) -> bool {
        let had_runs = !self.runs.is_empty();
        self.stop(|_| true);
        had_runs
    }

    fn stop(&mut self, is_chosen: impl Fn(&Run) -> bool) {
        for run in self.runs.extract_if(.., |run| is_chosen(run)) {
            if let State::Running(process) = run.state {
                drop(process);
                respond(run.request, Err(ReplyError::cancelled()));
            }
        }
    }

    /// Each wrong answer and error, as a diagnostic at its place.
    pub fn failures(&self, analysis: &Analysis) -> Vec<Json> {
        let mut failures = Vec::new();
        for run in self.runs.iter().filter(|run| run.script == analysis.source.name) {
            let State::Ended(report) = &run.state else { continue };
            let Some(example) = examples_in(analysis).nth(run.example) else { continue };
            let lines = Lines::of(&analysis.source);
            failures.extend(report.iter().filter(|it| !it.passed).map(|finding| {
                let range = lines.range(finding.range.clone().unwrap_or(example.name_range.clone()));
                json!({ "range": range, "severity": 1, "source": example.name, "message": finding.text })
            }));
        }
        failures
    }
}
