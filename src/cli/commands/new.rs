//! `puz new`: a starter script.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clap::ArgMatches;

use crate::cli::arguments;
use crate::cli::failure::{Failure, Outcome, cannot_write};
use crate::cli::files::paths::{as_script, shown};
use crate::cli::files::saving::create;
use crate::cli::terminal::console;
use crate::diagnostic::Diagnostic;

pub const STARTER: &str = include_str!("starter.puz");

pub fn new(args: &ArgMatches) -> Outcome {
    let path = as_script(&arguments::one::<PathBuf>(args, "NAME").unwrap_or_default());
    let (script, input) = (shown(&path), shown(&path.with_extension("txt")));
    if !start(&path)? {
        let error = Diagnostic::error(format!("{script} already exists, and is left alone"));
        return Err(Failure::usage(error.hint("pick another name")));
    }
    console::notice(&format!(
        "wrote {script}; save the puzzle's input as {input}, and run `puz watch {script}`"
    ));
    Ok(())
}

/// Writes the starter, and gives false if the script exists already.
pub fn start(script: &Path) -> Outcome<bool> {
    if script.symlink_metadata().is_ok() {
        return Ok(false);
    }
    script.parent().map_or(Ok(()), fs::create_dir_all).map_err(|it| cannot_write(script, &it))?;
    match create(script, STARTER) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(cannot_write(script, &error)),
    }
}
