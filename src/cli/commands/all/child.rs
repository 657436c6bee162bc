//! Runs scripts in another process, so that nothing one does can harm the others.

use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use clap::ArgMatches;
use serde_json::Value as Json;

use super::worker::Done;
use crate::cli::arguments;
use crate::cli::files::paths::reason;
use crate::cli::process::{interrupts, own};

const LOOK_FOR_SIGNALS: Duration = Duration::from_millis(50);

/// Their paths must fit on a command line.
const MOST_SCRIPTS: usize = 32;

#[derive(Default)]
pub struct Ran {
    /// Those that ended, even if a later one failed.
    pub parts: Vec<Part>,
    pub time: Duration,
    /// As a run draws it, without colour.
    pub error: Option<String>,
}

pub struct Part {
    pub name: String,
    pub answer: String,
    pub seconds: f64,
}

pub struct Worker {
    child: Child,
    lines: Receiver<String>,
    errors: JoinHandle<io::Result<String>>,
}

/// Runs the first of the scripts. The `worker`, if there is one, has gone on to it already.
pub fn run(worker: &mut Option<Worker>, scripts: &[PathBuf], args: &ArgMatches) -> Ran {
    let running = worker.take().map_or_else(|| Worker::start(scripts, args), Ok);
    running.and_then(|running| running.finish_script(worker)).unwrap_or_else(|error| Ran {
        error: Some(format!("  × cannot run it: {}\n", reason(&error))),
        ..Ran::default()
    })
}

impl Worker {
    fn start(scripts: &[PathBuf], args: &ArgMatches) -> io::Result<Worker> {
        let ((out, out_end), (err, err_end)) = (io::pipe()?, io::pipe()?);
        let mut command = own::command()?;
        command.args(["all", "--worker", "--json"]);
        command
            .args(arguments::timeout(args).map(|time| format!("--timeout={}", time.as_secs_f64())));
        command.args(arguments::max_memory(args).map(|bytes| format!("--max-memory={bytes}")));
        command.args(arguments::threads(args).map(|count| format!("--threads={count}")));
        command.arg("--").args(scripts.iter().take(MOST_SCRIPTS));
        let child = command.stdin(Stdio::null()).stdout(out_end).stderr(err_end).spawn()?;
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(out).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Ok(Worker { child, lines, errors: std::thread::spawn(|| io::read_to_string(err)) })
    }

    /// Leaves itself in `next` if it goes on to another script.
    fn finish_script(mut self, next: &mut Option<Worker>) -> io::Result<Ran> {
        let started = Instant::now();
        let parts = self.line().map(|line| parts_in(&line)).unwrap_or_default();
        let done = self.line().and_then(|line| serde_json::from_str::<Done>(&line).ok());
        if let Some(Done { time, goes_on }) = done {
            if goes_on && !interrupts::was_interrupted() {
                *next = Some(self);
            } else {
                self.child.kill().and_then(|()| self.child.wait())?;
            }
            return Ok(Ran { parts, time, error: None });
        }
        let status = self.child.wait()?;
        let said = self.errors.join().ok().and_then(Result::ok).filter(|it| !it.is_empty());
        let error = said.unwrap_or_else(|| format!("  × it ended with {status}\n"));
        Ok(Ran { parts, time: started.elapsed(), error: Some(error) })
    }

    /// `None` once the process has ended.
    fn line(&mut self) -> Option<String> {
        loop {
            match self.lines.recv_timeout(LOOK_FOR_SIGNALS) {
                Err(RecvTimeoutError::Timeout) if interrupts::was_interrupted() => {
                    let _ = self.child.kill();
                }
                Err(RecvTimeoutError::Timeout) => {}
                line => return line.ok(),
            }
        }
    }
}

fn parts_in(output: &str) -> Vec<Part> {
    let part = |json: &Json| {
        let text = |field| json.get(field)?.as_str().map(String::from);
        Some(Part {
            name: text("name")?,
            answer: text("answer")?,
            seconds: json["seconds"].as_f64()?,
        })
    };
    let json: Json = serde_json::from_str(output).unwrap_or_default();
    json["parts"].as_array().into_iter().flatten().filter_map(part).collect()
}
