//! `puz check`: errors and warnings, with nothing run.

use clap::ArgMatches;

use super::arguments;
use super::failure::{Failure, Outcome};
use super::files::{Files, scripts_in};
use super::job::{Job, Request};

pub fn check(args: &ArgMatches) -> Outcome {
    let mut status = 0;
    for script in scripts_in(&arguments::paths(args))? {
        let request = Request { script: Some(script), ..Request::default() };
        if let Err(failure) = Job::compile(&request, &Files::new(false)) {
            status = status.max(failure.report());
        }
    }
    Failure::already_told(status)
}
