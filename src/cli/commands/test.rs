//! `puz test`: runs the examples, and shows what was expected beside what came.

use clap::ArgMatches;
use unicode_width::UnicodeWidthStr;

use crate::cli::arguments;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::host::Files;
use crate::cli::files::paths::shown;
use crate::cli::files::search::scripts_in;
use crate::cli::job::Job;
use crate::cli::job::request::Request;
use crate::cli::process::exit::FAILED;
use crate::cli::process::interrupts::{self, Deadline};
use crate::cli::terminal::columns::fitted;
use crate::cli::terminal::console::{self, Stream, Style};
use crate::cli::terminal::status::Status;
use crate::diagnostic::{Diagnostic, printable};
use crate::runtime::limits::{self, Halt};
use crate::session::{Program, Session, Verdict};
use crate::value::Value;
use crate::value::print::{display, shortened};

const LONGEST_VALUE: usize = 1000;
const MOST_ROWS: usize = 60;

pub fn test(args: &ArgMatches) -> Outcome {
    console::await_verdict();
    let _deadline = Deadline::after(arguments::timeout(args));
    let (mut tally, mut status) = (Tally::default(), 0);
    for script in scripts_in(&arguments::paths(args))? {
        let name = shown(&script);
        let request = Request { script: Some(script), ..Request::default() };
        match Job::compile(&request, &Files::new(false)) {
            Ok(mut job) => tally.run_examples(&name, &mut job.session, &job.program)?,
            Err(failure) => {
                announce(Style::Red, "FAIL", &format!("{name} does not run"));
                status = status.max(failure.report());
                tally.broken_scripts += 1;
            }
        }
    }
    console::print(&tally.summary());
    // Nothing tested is not a pass.
    let has_passed = tally.passed > 0 && tally.failed == 0;
    Failure::already_told(if has_passed { status } else { status.max(FAILED) })
}

#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    broken_scripts: usize,
    scripts_without_examples: usize,
}

impl Tally {
    /// Prints a line for each example. Only Ctrl-C and the time limit are passed on as errors.
    pub fn run_examples(
        &mut self,
        script: &str,
        session: &mut Session,
        program: &Program,
    ) -> Result<(), Diagnostic> {
        if program.examples.is_empty() {
            announce(Style::Yellow, "none", &format!("{script} has no examples"));
            self.scripts_without_examples += 1;
        }
        let status = Status::start();
        for (index, example) in program.examples.iter().enumerate() {
            let title = match &example.name {
                Some(name) => format!("{script}: example \"{name}\""),
                None => format!("{script}: example {}", index + 1),
            };
            status.label(format_args!("{title}"));
            let outcome = interrupts::interruptible(|| session.run_example(program, example));
            match limits::poll() {
                Err(Halt::OutOfMemory) => limits::clear_alarm(),
                Err(_) if let Err(error) = outcome => return Err(error),
                _ => {}
            }
            self.record(&title, outcome);
            console::flush();
        }
        Ok(())
    }

    fn record(&mut self, title: &str, outcome: Result<Vec<Verdict>, Diagnostic>) {
        match outcome {
            Ok(verdicts) if verdicts.is_empty() => {
                announce(Style::Yellow, "none", &format!("{title} lists no answers"));
            }
            Ok(verdicts) if verdicts.iter().all(|verdict| verdict.passed) => {
                announce(Style::Green, "ok  ", title);
                self.passed += 1;
            }
            outcome => {
                announce(Style::Red, "FAIL", title);
                self.failed += 1;
                match outcome {
                    Ok(verdicts) => {
                        verdicts.iter().filter(|verdict| !verdict.passed).for_each(explain);
                    }
                    Err(error) => console::report(&[error]),
                }
            }
        }
    }

    pub fn summary(&self) -> String {
        let scripts = |count, how| match count {
            0 => String::new(),
            1 => format!(", 1 script {how}"),
            _ => format!(", {count} scripts {how}"),
        };
        let examples = match (self.passed, self.failed) {
            (0, 0) => "no examples were run".into(),
            (passed, failed) => format!("{passed} passed, {failed} failed"),
        };
        let broken = scripts(self.broken_scripts, "with errors");
        let bare = scripts(self.scripts_without_examples, "without examples");
        Stream::Out.styled(Style::Bold, &format!("{examples}{broken}{bare}"))
    }
}

fn announce(style: Style, word: &str, text: &str) {
    console::print(&format!("{} {}", Stream::Out.styled(style, word), printable(text)));
}

fn explain(verdict: &Verdict) {
    let Verdict { part, expected, actual, span, .. } = verdict;
    let lines = match (rows(expected), rows(actual)) {
        (Some(left), Some(right)) if left != right && (left.len() > 1 || right.len() > 1) => {
            let heading = format!("part {part} differs ({span})");
            [heading].into_iter().chain(side_by_side(&left, &right)).collect()
        }
        _ => {
            let [expected, actual] =
                [expected, actual].map(|value| shortened(value, LONGEST_VALUE));
            vec![format!("part {part}: expected {expected}, got {actual} ({span})")]
        }
    };
    for line in lines {
        console::print(&format!("     {}", printable(&line)));
    }
}

/// The lines of a text or a grid.
fn rows(value: &Value) -> Option<Vec<String>> {
    let text =
        (value.is_text() || matches!(value, Value::Grid(_))).then(|| display(value))?.ok()?;
    Some(text.split('\n').map(String::from).collect())
}

/// Two columns, from shortly before the first row that differs. Such rows are marked.
fn side_by_side(expected: &[String], actual: &[String]) -> Vec<String> {
    let count = expected.len().max(actual.len());
    let differs = |&row: &usize| expected.get(row) != actual.get(row);
    let first = (0..count).find(differs).unwrap_or(0).saturating_sub(MOST_ROWS / 2);
    let shown = first..count.min(first + MOST_ROWS);
    let cell = |rows: &[String], row: usize| {
        rows.get(row).map(|text| fitted(text, LONGEST_VALUE)).unwrap_or_default()
    };
    let widths = shown.clone().map(|row| cell(expected, row).width());
    let width = widths.fold("expected".len(), usize::max);
    let line = |left: &str, mark: char, right: &str| {
        let padding = " ".repeat(width - left.width());
        format!("  {left}{padding} {mark} {right}").trim_end().to_owned()
    };
    let mut lines = vec![line("expected", ' ', "got")];
    lines.extend((first > 0).then(|| "  …".into()));
    lines.extend(shown.clone().map(|row| {
        line(&cell(expected, row), if differs(&row) { '≠' } else { ' ' }, &cell(actual, row))
    }));
    lines.extend((shown.end < count).then(|| "  …".into()));
    lines
}
