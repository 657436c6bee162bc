//! Which puzzle each fetched input came from. An input is known by its text, wherever it is moved.

use std::path::{Path, PathBuf};

use super::client::Client;
use super::puzzle::Puzzle;
use super::records::{self, fingerprint};
use crate::cli::failure::Outcome;
use crate::cli::files::folders::state_folder;
use crate::cli::files::host::Files;
use crate::cli::files::paths::shown;
use crate::diagnostic::Diagnostic;

/// One fetch of an input. Its line is the year, the day, the login's fingerprint and the path.
pub struct Origin {
    pub puzzle: Puzzle,
    pub login: String,
    path: String,
}

impl Origin {
    fn read(line: &str) -> Option<Origin> {
        let mut fields = line.splitn(4, ' ');
        let (year, day) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        let (login, path) = (fields.next()?.into(), fields.next()?.into());
        Some(Origin { puzzle: Puzzle::new(year, day).ok()?, login, path })
    }
}

fn record_for(text: &str) -> Option<PathBuf> {
    Some(state_folder()?.join("inputs").join(fingerprint(text)))
}

fn place_of(input: &Path) -> String {
    shown(&std::path::absolute(input).unwrap_or(input.into())).escape_debug().to_string()
}

/// `text` is that of the input once it is cleaned.
pub fn note(client: &Client, Puzzle { year, day }: Puzzle, input: &Path, text: &str) -> Outcome {
    let line = format!("{year} {day} {} {}", client.login(), place_of(input));
    record_for(text).map_or(Ok(()), |record| records::add_line(&record, &line))
}

/// The fetches that gave this file's text, newest first. If one was to this very path, it is the
/// only one. There are none for an input that was saved or changed by hand.
pub fn of(input: &Path) -> Outcome<Vec<Origin>> {
    let source = input.is_file().then(|| Files::default().input(input).ok()).flatten();
    let Some(record) = source.and_then(|it| record_for(&it.text)) else { return Ok(Vec::new()) };
    let mut origins: Vec<_> =
        records::read(&record)?.lines().rev().filter_map(Origin::read).collect();
    if let Some(own) = origins.iter().position(|it| it.path == place_of(input)) {
        origins = vec![origins.swap_remove(own)];
    }
    Ok(origins)
}

/// Of the `origins` of this input, that for the puzzle. It is an error if it has only others.
pub fn check(input: &Path, origins: Vec<Origin>, puzzle: Puzzle) -> Outcome<Option<Origin>> {
    let (own, others): (Vec<_>, Vec<_>) = origins.into_iter().partition(|it| it.puzzle == puzzle);
    match (own.into_iter().next(), others.first()) {
        (None, Some(Origin { puzzle: other, .. })) => {
            let message = format!("{} is the input of {other}, not of {puzzle}", shown(input));
            let Puzzle { year, day } = puzzle;
            let hint = format!(
                "check the year and the day, or give this puzzle a script of its own: \
                 `puz fetch {year} {day} {year}/day{day:02}`"
            );
            Err(Diagnostic::error(message).hint(hint).into())
        }
        (own, _) => Ok(own),
    }
}
