//! Which puzzle, part and script `puz submit` is asked about.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::ArgMatches;

use crate::cli::arguments;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::inputs;
use crate::cli::files::paths::{as_script, is_script, shown, tidy};
use crate::cli::site::origins::{self, Origin};
use crate::cli::site::puzzle::Puzzle;
use crate::diagnostic::Diagnostic;

pub struct Target {
    pub puzzle: Puzzle,
    pub part: String,
    pub script: PathBuf,
    /// That of the script's input, if puz fetched it.
    pub origin: Option<Origin>,
}

impl Target {
    pub fn new(args: &ArgMatches) -> Outcome<Target> {
        let words: Vec<OsString> = arguments::many(args, "WHAT");
        let number = |word: &OsString| word.to_str()?.parse::<u32>().ok();
        let numbers: Vec<Option<u32>> = words.iter().map(number).collect();
        let (date, part, script) = match numbers[..] {
            [Some(year), Some(day), Some(part @ 1..=2), ..] if words.len() <= 4 => {
                (Some(Puzzle::new(year, day)?), part, words.get(3))
            }
            [Some(part @ 1..=2)] | [Some(part @ 1..=2), _] => (None, part, words.get(1)),
            [None, Some(part @ 1..=2)] => (None, part, words.first()),
            _ => {
                let error = Diagnostic::error("write it as `puz submit [YEAR DAY] PART [SCRIPT]`");
                return Err(Failure::usage(error.hint("the part is 1 or 2")));
            }
        };
        let script = match (script, date) {
            (Some(script), _) => as_script(Path::new(script)),
            (None, Some(puzzle)) => puzzle.usual_script(),
            (None, None) => saved_last(part, arguments::flag(args, "yes"))?,
        };
        let input = input_of(&script, &part.to_string());
        let origins = origins::of(&input)?;
        let puzzle = date.map_or_else(|| puzzle_of(&input, &origins), Ok)?;
        let origin = origins::check(&input, origins, puzzle)?;
        Ok(Target { puzzle, part: part.to_string(), script, origin })
    }

    pub fn input(&self) -> PathBuf {
        input_of(&self.script, &self.part)
    }

    /// The second star of the last day is given for all the others, and has no answer.
    pub fn is_last_star(&self) -> bool {
        self.puzzle.day == self.puzzle.last_day() && self.part == "2"
    }
}

/// Where the part's input is, or else where `puz fetch` would put it.
fn input_of(script: &Path, part: &str) -> PathBuf {
    inputs::of_part(script, part).unwrap_or_else(|| script.with_extension("txt"))
}

fn puzzle_of(input: &Path, origins: &[Origin]) -> Outcome<Puzzle> {
    match origins {
        [first, rest @ ..] if rest.iter().all(|it| it.puzzle == first.puzzle) => Ok(first.puzzle),
        _ => Err(lacks_date(format!("it is not known which puzzle {} is of", shown(input)))),
    }
}

fn lacks_date(message: String) -> Failure {
    let hint = "name the year and the day: `puz submit YEAR DAY PART [SCRIPT]`";
    Failure::usage(Diagnostic::error(message).hint(hint))
}

/// Of the scripts in this folder that have an input. A choice among several needs a question.
fn saved_last(part: u32, is_unasked: bool) -> Outcome<PathBuf> {
    let files =
        Path::new(".").read_dir().into_iter().flatten().flatten().map(|it| tidy(&it.path()));
    let mut scripts: Vec<_> = files
        .filter(|it| is_script(it) && inputs::of_part(it, &part.to_string()).is_some())
        .collect();
    scripts.sort_by_cached_key(|it| it.metadata().and_then(|facts| facts.modified()).ok());
    match scripts.pop() {
        None => Err(lacks_date("no script in this folder has an input".into())),
        Some(last) if is_unasked && !scripts.is_empty() => {
            let error = Diagnostic::error("several scripts in this folder have an input");
            let hint = format!("with --yes, name one: `puz submit {part} {}`", shown(&last));
            Err(Failure::usage(error.hint(hint)))
        }
        Some(last) => Ok(last),
    }
}
