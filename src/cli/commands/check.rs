//! `puz check`: errors and warnings, with nothing run.

use clap::ArgMatches;

use crate::cli::arguments;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::host::Files;
use crate::cli::files::search::scripts_in;
use crate::cli::job::Job;
use crate::cli::job::request::Request;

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
