//! Runs a script in a process of its own, so that nothing it does can harm the others.

use std::io::{self, Read};
use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use clap::ArgMatches;
use serde::Deserialize;

use crate::cli::arguments;
use crate::cli::files::paths::reason;
use crate::cli::process::{child, interrupts};

const POLL: Duration = Duration::from_micros(500);

/// What `puz run --json` prints, and how the run ended.
#[derive(Default, Deserialize)]
pub struct Ran {
    /// Those that ended, even if a later one failed.
    pub parts: Vec<Part>,
    /// Those whose input has not come.
    #[serde(default)]
    pub skipped: Vec<String>,
    #[serde(skip)]
    pub time: Duration,
    /// As a run draws it, without colour.
    pub error: Option<String>,
}

#[derive(Deserialize)]
pub struct Part {
    pub name: String,
    pub answer: String,
    pub seconds: f64,
}

pub fn run(script: &Path, args: &ArgMatches) -> Ran {
    try_run(script, args).unwrap_or_else(|error| Ran {
        error: Some(format!("  × cannot run it: {}\n", reason(&error))),
        ..Ran::default()
    })
}

fn try_run(script: &Path, args: &ArgMatches) -> io::Result<Ran> {
    let mut command = child::command("run", arguments::timeout(args), arguments::max_memory(args))?;
    command.args(arguments::threads(args).map(|count| format!("--threads={count}")));
    command.args(["--json", "--row", "--"]).arg(script);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (started, mut child) = (Instant::now(), command.spawn()?);
    let (out, err) = (child.stdout.take(), child.stderr.take());
    let (out, err) = (thread::spawn(|| text_of(out)), thread::spawn(|| text_of(err)));
    while !out.is_finished() && !interrupts::was_interrupted() {
        thread::sleep(POLL);
    }
    let time = started.elapsed();
    if interrupts::was_interrupted() {
        child.kill()?;
    }
    let status = child.wait()?;
    let [out, err] = [out, err].map(|reader| reader.join().unwrap_or_default());
    let said = if err.is_empty() { format!("  × it ended with {status}\n") } else { err };
    let error = (!status.success()).then_some(said);
    Ok(Ran { time, error, ..serde_json::from_str(&out).unwrap_or_default() })
}

fn text_of(pipe: Option<impl Read>) -> String {
    pipe.and_then(|pipe| io::read_to_string(pipe).ok()).unwrap_or_default()
}
