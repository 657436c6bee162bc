//! `puz SCRIPT`, `puz run` and `puz -e`.

use std::rc::Rc;
use std::time::{Duration, Instant};

use clap::ArgMatches;

use crate::cli::arguments;
use crate::cli::failure::Outcome;
use crate::cli::files::answers::{Recorded, path_for};
use crate::cli::files::host::{Files, has_text};
use crate::cli::job::Job;
use crate::cli::job::profile::Profile;
use crate::cli::job::request::Request;
use crate::cli::terminal::console::{self, Stream, Style};
use crate::cli::terminal::status::duration;
use crate::diagnostic::{Severity, Source};
use crate::picture::json::quoted;
use crate::session::Event;
use crate::value::print::display;
use crate::value::{Fault, Value};

pub fn run(args: &ArgMatches) -> Outcome {
    let (request, mut answers) = (Request::new(args)?, Answers::new(args));
    let open = if arguments::flag(args, "profile") { Files::profiled } else { Files::new };
    let files = if request.is_row { Files::silent() } else { open(answers.json.is_some()) };
    let mut job = Job::open(&request, &files)?;
    answers.compare_with_record(&request, &job);
    let mut run = || job.run(&mut |event| answers.hear(event));
    let outcome = match &files.lines {
        Some(lines) => {
            let (outcome, profile) = Profile::of(run);
            profile.report(lines);
            outcome
        }
        None => run(),
    };
    answers.finish();
    // The process is about to end, which frees the script's values in no time.
    std::mem::forget(job);
    outcome
}

/// Prints a run's answers in the form that was asked for.
pub struct Answers {
    is_quiet: bool,
    is_timed: bool,
    json: Option<Json>,
    recorded: Option<Recorded>,
    run_started: Instant,
    part_started: Instant,
}

#[derive(Default)]
struct Json {
    parts: Vec<String>,
    result: Option<String>,
}

impl Json {
    fn object(&self) -> String {
        let result = self.result.as_ref().map(|result| format!(r#", "result": {result}"#));
        format!(r#"{{"parts": [{}]{}}}"#, self.parts.join(", "), result.unwrap_or_default())
    }
}

impl Answers {
    pub fn new(args: &ArgMatches) -> Answers {
        let now = Instant::now();
        let json = arguments::flag(args, "json").then(Json::default);
        console::set_final_output(json.as_ref().map(Json::object));
        Answers {
            is_quiet: arguments::flag(args, "quiet"),
            is_timed: arguments::flag(args, "time"),
            json,
            recorded: None,
            run_started: now,
            part_started: now,
        }
    }

    /// From now on, says when an answer is not the recorded one. That holds only for the script's
    /// own input and params.
    pub fn compare_with_record(&mut self, request: &Request, job: &Job) {
        let Some(script) = request.script.as_ref().filter(|_| !request.is_row) else { return };
        let is_own = |input: &Rc<Source>| has_text(&script.with_extension("txt"), &input.text);
        if path_for(script).is_file()
            && request.settings.is_empty()
            && job.setup.input.as_ref().is_none_or(is_own)
        {
            match Recorded::of(script, job.program.parts()) {
                Ok(recorded) => self.recorded = Some(recorded),
                Err(mut failure) => {
                    failure.diagnostics.iter_mut().for_each(|it| it.severity = Severity::Warning);
                    console::report(&failure.diagnostics);
                }
            }
        }
    }

    pub fn hear(&mut self, event: Event) -> Result<(), Fault> {
        match (event, &mut self.json) {
            (Event::PartStarted(_), _) => self.part_started = Instant::now(),
            (Event::Answer(name, value), _) => {
                self.answer(name, &value, self.part_started.elapsed())?;
            }
            (Event::Result(value), Some(json)) => json.result = Some(quoted(&display(&value)?)),
            (Event::Result(value), None) => console::print(&display(&value)?),
            (Event::Show(..), _) => {}
        }
        Ok(())
    }

    fn answer(&mut self, name: &str, value: &Value, time: Duration) -> Result<(), Fault> {
        let answer = display(value)?;
        if let Some(json) = &mut self.json {
            let (name, answer, seconds) = (quoted(name), quoted(&answer), time.as_secs_f64());
            json.parts.push(format!(
                r#"{{"name": {name}, "answer": {answer}, "seconds": {seconds:.6}}}"#
            ));
            console::set_final_output(Some(json.object()));
        } else if self.is_quiet {
            console::print(&answer);
        } else {
            console::print(&answer_line(name, &answer));
        }
        console::flush();
        console::end_if_unread(Stream::Out);
        console::report(
            self.recorded.as_ref().and_then(|it| it.difference(name, &answer)).as_slice(),
        );
        if self.is_timed {
            console::notice(&format!("part {name} took {}", duration(time)));
        }
        Ok(())
    }

    /// Also after an error, so that no answer is lost.
    pub fn finish(&self) {
        if let Some(json) = &self.json {
            console::set_final_output(None);
            console::print(&json.object());
        }
        if self.is_timed {
            console::notice(&format!("the run took {}", duration(self.run_started.elapsed())));
        }
    }
}

pub fn answer_line(part: &str, answer: &str) -> String {
    let label = Stream::Out.styled(Style::Bold, &format!("part {part}:"));
    format!("{label}{}{answer}", if answer.contains('\n') { '\n' } else { ' ' })
}
