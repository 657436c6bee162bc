//! `puz fetch`: a day's input, and a script to go with it.

use std::path::{Path, PathBuf};

use clap::ArgMatches;

use super::new;
use crate::cli::arguments::{self, one};
use crate::cli::failure::{Outcome, cannot_write};
use crate::cli::files::paths::{as_script, shown};
use crate::cli::files::saving::create;
use crate::cli::site::client::Client;
use crate::cli::site::puzzle::Puzzle;
use crate::cli::site::{origins, waits};
use crate::cli::terminal::console;
use crate::diagnostic::{decode_input, plural};

pub fn fetch(args: &ArgMatches) -> Outcome {
    let [year, day] = ["YEAR", "DAY"].map(|name| one(args, name).unwrap_or_default());
    let puzzle = Puzzle::new(year, day)?;
    let script = as_script(&one::<PathBuf>(args, "SCRIPT").unwrap_or(puzzle.usual_script()));
    let input = script.with_extension("txt");
    if input.symlink_metadata().is_ok() {
        origins::check(&input, origins::of(&input)?, puzzle)?;
        console::notice(&format!("{} is there already, and is left alone", shown(&input)));
    } else {
        if !arguments::flag(args, "wait") {
            puzzle.check_open()?;
        }
        let client = Client::new(arguments::timeout(args))?;
        waits::sleep_until(puzzle.opening(), &format!("{puzzle} opens"));
        download(&client, puzzle, &input)?;
    }
    if new::start(&script)? {
        console::notice(&format!(
            "wrote {0}; `puz watch {0}` runs it on each save",
            shown(&script)
        ));
    }
    Ok(())
}

fn download(client: &Client, puzzle: Puzzle, path: &Path) -> Outcome {
    let text = client.input(puzzle)?;
    let input = decode_input("the reply", text.clone().into())
        .map_err(|it| client.unexpected(&it.message, &text).hint("the login may have expired"))?;
    if input.text.is_empty() {
        return Err(client.unexpected("the site sent an empty input", "").into());
    }
    origins::note(client, puzzle, path, &input.text)?;
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folder.and_then(|()| create(path, &text)).map_err(|error| cannot_write(path, &error))?;
    let lines = plural(text.lines().count(), "line");
    console::notice(&format!("wrote {}, which has {lines}", shown(path)));
    Ok(())
}
