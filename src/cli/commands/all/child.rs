//! Runs a script in a process of its own, so that nothing it does can harm the others.
//!
//! The process starts up while the one before it runs, and then waits for its cue.

use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use clap::ArgMatches;
use serde_json::Value as Json;

use crate::cli::arguments;
use crate::cli::files::paths::reason;
use crate::cli::process::interrupts;

const LOOK_FOR_SIGNALS: Duration = Duration::from_millis(50);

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

/// A process that waits for its cue. If that never comes, it ends without running the script.
pub struct Waiting(io::Result<Child>);

impl Waiting {
    pub fn start(script: &Path, args: &ArgMatches) -> Waiting {
        Waiting(spawn(script, args))
    }

    pub fn run(self) -> Ran {
        let started = Instant::now();
        let ran = self.0.and_then(finish).unwrap_or_else(|error| Ran {
            error: Some(format!("  × cannot run it: {}\n", reason(&error))),
            ..Ran::default()
        });
        Ran { time: started.elapsed(), ..ran }
    }
}

/// In the process itself. Gives whether the cue came.
pub fn await_cue() -> bool {
    io::stdin().read_exact(&mut [0]).is_ok()
}

fn spawn(script: &Path, args: &ArgMatches) -> io::Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["run", "--row", "--json"]);
    command.args(arguments::timeout(args).map(|time| format!("--timeout={}", time.as_secs_f64())));
    command.args(arguments::max_memory(args).map(|bytes| format!("--max-memory={bytes}")));
    command.args(arguments::threads(args).map(|count| format!("--threads={count}")));
    command.arg("--").arg(script).arg(script.with_extension("txt"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

fn finish(mut child: Child) -> io::Result<Ran> {
    // If it has ended already, its status tells why.
    let _ = child.stdin.take().map(|mut cue| cue.write_all(b"\n"));
    let (out, err) = (child.stdout.take(), child.stderr.take());
    let (reading, ended) = mpsc::channel::<()>();
    let (out, err) = std::thread::scope(|scope| {
        let err = scope.spawn(|| text_of(err));
        let out = scope.spawn(|| {
            let _reading = reading;
            text_of(out)
        });
        while ended.recv_timeout(LOOK_FOR_SIGNALS) == Err(RecvTimeoutError::Timeout) {
            if interrupts::was_interrupted() {
                let _ = child.kill();
            }
        }
        (out.join().unwrap_or_default(), err.join().unwrap_or_default())
    });
    let status = child.wait()?;
    let error = || if err.is_empty() { format!("  × it ended with {status}\n") } else { err };
    Ok(Ran { parts: parts_in(&out), error: (!status.success()).then(error), ..Ran::default() })
}

fn text_of(stream: Option<impl Read>) -> String {
    stream.and_then(|stream| io::read_to_string(stream).ok()).unwrap_or_default()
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
