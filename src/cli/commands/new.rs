//! `puz new`: a starter script.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use clap::ArgMatches;

use crate::cli::arguments;
use crate::cli::failure::{Failure, Outcome, cannot_write};
use crate::cli::files::paths::{as_script, shown};
use crate::cli::terminal::console;
use crate::diagnostic::Diagnostic;

const STARTER: &str = include_str!("starter.puz");

pub fn new(args: &ArgMatches) -> Outcome {
    let path = as_script(&arguments::one::<PathBuf>(args, "NAME").unwrap_or_default());
    let (script, input) = (shown(&path), shown(&path.with_extension("txt")));
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(|error| cannot_write(&path, &error))?;
    }
    match File::create_new(&path).and_then(|mut file| file.write_all(STARTER.as_bytes())) {
        Ok(()) => console::notice(&format!(
            "wrote {script}; save the puzzle's input as {input}, and run `puz watch {script}`"
        )),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            let error = Diagnostic::error(format!("{script} already exists, and is left alone"));
            return Err(Failure::usage(error.hint("pick another name")));
        }
        Err(error) => return Err(cannot_write(&path, &error)),
    }
    Ok(())
}
