//! The process in which `puz all` runs scripts. For each it prints the answers as `--json` does,
//! and then a `Done`. A script that fails ends the process instead.

use std::time::{Duration, Instant};

use clap::ArgMatches;
use serde::{Deserialize, Serialize};

use crate::cli::arguments;
use crate::cli::commands::run::Answers;
use crate::cli::failure::Outcome;
use crate::cli::files::host::Files;
use crate::cli::job::Job;
use crate::cli::job::request::Request;
use crate::cli::process::interrupts;
use crate::cli::terminal::console;
use crate::runtime::limits::memory_used;

/// Starting a process takes longer than a small script, so one goes on to the next script, unless
/// the last took this long or left this many bytes behind.
const QUICK: Duration = Duration::from_millis(20);
const TIDY: usize = 256 << 10;

#[derive(Serialize, Deserialize)]
pub struct Done {
    pub time: Duration,
    pub goes_on: bool,
}

pub fn work(args: &ArgMatches) -> Outcome {
    let mut scripts = arguments::paths(args).into_iter();
    while let Some(script) = scripts.next() {
        interrupts::clear();
        let started = Instant::now();
        let request = Request {
            input: Some(script.with_extension("txt")),
            script: Some(script),
            timeout: arguments::timeout(args),
            is_row: true,
            ..Request::default()
        };
        let (mut job, mut answers) = (Job::open(&request, &Files::silent())?, Answers::new(args));
        let outcome = job.run(&mut |event| answers.hear(event));
        answers.finish();
        let time = started.elapsed();
        if time < QUICK {
            drop(job);
        } else {
            // Ending the process frees a large run's values in no time.
            std::mem::forget(job);
        }
        outcome?;
        let goes_on = time < QUICK && memory_used() < TIDY && scripts.len() > 0;
        console::print(&serde_json::json!(Done { time, goes_on }).to_string());
        console::flush();
        if !goes_on {
            break;
        }
    }
    Ok(())
}
