//! `puz fmt`: scripts rewritten in the one style.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use clap::ArgMatches;

use crate::cli::arguments;
use crate::cli::failure::{Failure, Outcome, cannot_open, cannot_write};
use crate::cli::files::host::read_all;
use crate::cli::files::paths::{is_stdin, shown};
use crate::cli::files::saving;
use crate::cli::files::search::scripts_in;
use crate::cli::process::exit::FAILED;
use crate::cli::terminal::console;
use crate::diagnostic::{FileKind, decode_script, encode_like};
use crate::tooling::format::format;

pub fn fmt(args: &ArgMatches) -> Outcome {
    console::await_verdict();
    let only_checks = arguments::flag(args, "check");
    let mut status = 0;
    for script in scripts_in(&arguments::paths(args))? {
        if let Err(failure) = format_file(&script, only_checks) {
            status = status.max(failure.report());
        }
    }
    Failure::already_told(status)
}

fn format_file(path: &Path, only_checks: bool) -> Outcome {
    let name = if is_stdin(path) { "standard input".to_owned() } else { shown(path) };
    let saved = if is_stdin(path) {
        read_all(&name, io::stdin(), 0, FileKind::Script)?
    } else {
        let file = File::open(path).map_err(|error| cannot_open(&name, &error))?;
        read_all(&name, file, 0, FileKind::Script)?
    };
    let formatted = encode_like(&saved, &format(&decode_script(&name, saved.clone())?)?);
    let written = if only_checks && formatted != saved {
        console::print(&format!("{name} is not formatted"));
        return Failure::already_told(FAILED);
    } else if is_stdin(path) && !only_checks {
        io::stdout().write_all(&formatted).and_then(|()| io::stdout().flush())
    } else if formatted != saved {
        saving::replace(path, &formatted)
    } else {
        Ok(())
    };
    written.map_err(|error| cannot_write(path, &error))
}
