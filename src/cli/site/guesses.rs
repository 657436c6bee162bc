//! The answers that the site has judged, so that none is sent in vain.

use std::fmt::Write as _;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use dashu_int::IBig;
use md5::{Digest, Md5};

use super::client::Client;
use super::puzzle::Puzzle;
use super::reply::Verdict;
use crate::cli::failure::{Outcome, cannot_open, cannot_write};
use crate::cli::files::paths::shown;
use crate::cli::files::saving::replace;

/// Those for one part. Its file has a line such as `too high: 41` for each.
pub struct Guesses {
    path: PathBuf,
    text: String,
}

impl Guesses {
    /// They belong to an input, which outlasts a login and tells one user from another.
    pub fn open(client: &Client, puzzle: &Puzzle, part: &str, input: &str) -> Outcome<Guesses> {
        let mut name = format!("{}-{:02}-{part}-", puzzle.year, puzzle.day);
        for byte in &Md5::digest(format!("{}\n{input}", client.address))[..8] {
            let _ = write!(name, "{byte:02x}");
        }
        let path = client.folder.join("guesses").join(name);
        match fs::read(&path) {
            Ok(bytes) => Ok(Guesses { path, text: String::from_utf8_lossy(&bytes).into() }),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Ok(Guesses { path, text: String::new() })
            }
            Err(error) => Err(cannot_open(&shown(&path), &error)),
        }
    }

    fn all(&self) -> impl Iterator<Item = (Verdict, &str)> {
        self.text.lines().filter_map(|line| {
            let (words, answer) = line.split_once(": ")?;
            Some((Verdict::ALL.into_iter().find(|it| it.words() == words)?, answer))
        })
    }

    pub fn right_one(&self) -> Option<&str> {
        self.all().find(|(verdict, _)| *verdict == Verdict::Right).map(|(_, answer)| answer)
    }

    /// An earlier guess which shows that this answer is wrong.
    pub fn ruling_out(&self, answer: &str) -> Option<(Verdict, &str)> {
        let number = |text: &str| text.parse::<IBig>().ok();
        self.all().find(|&(verdict, guess)| match (verdict, number(answer).zip(number(guess))) {
            (Verdict::Right, _) => guess != answer,
            (Verdict::TooHigh, Some((answer, guess))) => answer >= guess,
            (Verdict::TooLow, Some((answer, guess))) => answer <= guess,
            _ => guess == answer,
        })
    }

    pub fn add(&self, verdict: Verdict, answer: &str) -> Outcome {
        let text = format!("{}\n{}: {answer}\n", self.text.trim_end(), verdict.words());
        let folder = self.path.parent().map_or(Ok(()), fs::create_dir_all);
        let written = folder.and_then(|()| replace(&self.path, text.trim_start()));
        written.map_err(|error| cannot_write(&self.path, &error))
    }
}
