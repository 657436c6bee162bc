//! `puz fetch`: a day's input, and a script to go with it.

use clap::ArgMatches;

use super::new;
use crate::cli::failure::{Outcome, cannot_write};
use crate::cli::files::paths::shown;
use crate::cli::files::saving::create;
use crate::cli::site::client::Client;
use crate::cli::site::puzzle::Puzzle;
use crate::cli::terminal::console;
use crate::diagnostic::decode_input;
use crate::picture::counted;

pub fn fetch(args: &ArgMatches) -> Outcome {
    let puzzle = Puzzle::new(args);
    let (path, script) = (puzzle.input(), shown(&puzzle.script));
    if path.symlink_metadata().is_ok() {
        console::notice(&format!("{} is there already, and is left alone", shown(&path)));
    } else {
        let text = download(&puzzle)?;
        let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        folder.and_then(|()| create(&path, &text)).map_err(|error| cannot_write(&path, &error))?;
        let lines = counted(text.lines().count(), "line");
        console::notice(&format!("wrote {}, which has {lines}", shown(&path)));
    }
    if new::start(&puzzle.script)? {
        console::notice(&format!("wrote {script}; `puz watch {script}` runs it on each save"));
    }
    Ok(())
}

fn download(puzzle: &Puzzle) -> Outcome<String> {
    puzzle.check_open()?;
    let client = Client::new()?;
    let text = client.input(puzzle)?;
    match decode_input("the reply", text.clone().into()) {
        Ok(input) if !input.text.is_empty() => Ok(text),
        Ok(_) => Err(client.unexpected("the site sent an empty input", "").into()),
        Err(error) => {
            Err(client.unexpected(&error.message, &text).hint("the login may have expired").into())
        }
    }
}
