//! `puz SCRIPT`, `puz run` and `puz -e`.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use clap::ArgMatches;

use crate::cli::arguments;
use crate::cli::failure::Outcome;
use crate::cli::files::answers::{Recorded, path_for};
use crate::cli::files::host::{Files, has_text};
use crate::cli::files::inputs;
use crate::cli::job::Job;
use crate::cli::job::profile::Profile;
use crate::cli::job::request::Request;
use crate::cli::terminal::console::{self, Stream, Style};
use crate::cli::terminal::status::duration;
use crate::diagnostic::Severity;
use crate::picture::json::quoted;
use crate::session::Event;
use crate::value::Fault;
use crate::value::print::display;

pub fn run(args: &ArgMatches) -> Outcome {
    let (request, mut answers) = (Request::new(args)?, Answers::new(args));
    let open = if arguments::flag(args, "profile") { Files::profiled } else { Files::new };
    let files = if request.is_row { Files::silent() } else { open(answers.json.is_some()) };
    let mut job = Job::open(&request, &files)?;
    answers.expect(&request, &job);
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
    /// The parts that are yet to be printed, in the script's order. Parts that share an input run
    /// together, so an answer may come before its turn.
    due: VecDeque<Due>,
    run_started: Instant,
    part_started: Instant,
}

struct Due {
    part: String,
    /// Whether its input is the one beside the script, which a recorded answer is for.
    has_usual_input: bool,
    answer: Option<(String, Duration)>,
}

#[derive(Default)]
struct Json {
    parts: Vec<String>,
    skipped: Vec<String>,
    result: Option<String>,
}

impl Json {
    fn object(&self) -> String {
        let result = self.result.as_ref().map(|result| format!(r#", "result": {result}"#));
        let skipped = (!self.skipped.is_empty())
            .then(|| format!(r#", "skipped": [{}]"#, self.skipped.join(", ")));
        let rest: String = skipped.into_iter().chain(result).collect();
        format!(r#"{{"parts": [{}]{rest}}}"#, self.parts.join(", "))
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
            due: VecDeque::new(),
            run_started: now,
            part_started: now,
        }
    }

    /// Makes ready for a job's answers, and to say when one is not the recorded one. That holds
    /// only for the script's own inputs and params.
    pub fn expect(&mut self, request: &Request, job: &Job) {
        let script = request.script.as_ref().filter(|script| {
            !request.is_row && request.settings.is_empty() && path_for(script).is_file()
        });
        let wanted = request.wanted();
        for part in job.program.parts().filter(|part| wanted.includes(part)) {
            let Some(setup) = job.setup_of(part) else {
                self.json.iter_mut().for_each(|json| json.skipped.push(quoted(part)));
                continue;
            };
            let usual = script.and_then(|script| inputs::of_part(script, part));
            let has_usual_input = (setup.input.as_ref())
                .is_none_or(|input| usual.is_some_and(|path| has_text(&path, &input.text)));
            self.due.push_back(Due { part: part.into(), has_usual_input, answer: None });
        }
        if let Some(script) = script.filter(|_| self.due.iter().any(|due| due.has_usual_input)) {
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
                let time = self.part_started.elapsed();
                if let Some(due) = self.due.iter_mut().find(|due| due.part == name) {
                    due.answer = Some((display(&value)?, time));
                }
                while let Some(due) = self.due.pop_front_if(|due| due.answer.is_some()) {
                    self.print(due);
                }
            }
            (Event::Result(value), Some(json)) => json.result = Some(quoted(&display(&value)?)),
            (Event::Result(value), None) => console::print(&display(&value)?),
            (Event::Show(..), _) => {}
        }
        Ok(())
    }

    fn print(&mut self, due: Due) {
        let (name, Some((answer, time))) = (&*due.part, due.answer) else { return };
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
        let recorded = self.recorded.as_ref().filter(|_| due.has_usual_input);
        console::report(recorded.and_then(|it| it.difference(name, &answer)).as_slice());
        if self.is_timed {
            console::notice(&format!("part {name} took {}", duration(time)));
        }
    }

    /// Also after an error, so that no answer is lost.
    pub fn finish(&mut self) {
        std::mem::take(&mut self.due).into_iter().for_each(|due| self.print(due));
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
