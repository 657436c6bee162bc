//! The answers that the site has judged, so that none is sent in vain.

use std::path::PathBuf;

use dashu_int::IBig;

use super::client::Client;
use super::origins::Origin;
use super::puzzle::Puzzle;
use super::records::{self, fingerprint};
use super::reply::Verdict;
use crate::cli::failure::Outcome;

/// Those for one part and one input. A file has a line such as `too high: 41` for each.
pub struct Guesses {
    /// The input's own file, which outlasts a login. If another login than this one fetched the
    /// input, it may be another account, and has a file to itself as well.
    files: Vec<PathBuf>,
}

pub struct Guess {
    pub verdict: Verdict,
    pub answer: String,
    pub file: PathBuf,
}

impl Guesses {
    pub fn new(
        client: &Client,
        Puzzle { year, day }: Puzzle,
        part: &str,
        input: &str,
        origin: Option<&Origin>,
    ) -> Guesses {
        let input = fingerprint(&format!("{}\n{input}", client.address()));
        let (name, login) = (format!("{year}-{day:02}-{part}-{input}"), client.login());
        let own = origin.filter(|it| it.login != login).map(|_| format!("{name}-{login}"));
        let names = [name].into_iter().chain(own);
        Guesses { files: names.map(|name| client.folder.join("guesses").join(name)).collect() }
    }

    fn all(&self) -> Outcome<Vec<Guess>> {
        let mut all = Vec::new();
        for file in &self.files {
            all.extend(records::read(file)?.lines().filter_map(|line| {
                let (words, answer) = line.split_once(": ")?;
                let verdict = Verdict::ALL.into_iter().find(|it| it.words() == words)?;
                Some(Guess { verdict, answer: answer.into(), file: file.clone() })
            }));
        }
        Ok(all)
    }

    pub fn right_one(&self) -> Outcome<Option<Guess>> {
        Ok(self.all()?.into_iter().rfind(|it| it.verdict == Verdict::Right))
    }

    /// An earlier guess which shows what the site would say to this answer.
    pub fn deciding(&self, answer: &str) -> Outcome<Option<Guess>> {
        let number = |text: &str| text.parse::<IBig>().ok();
        let rules_out = |it: &Guess| match (it.verdict, number(answer).zip(number(&it.answer))) {
            (Verdict::TooHigh, Some((answer, guess))) => answer >= guess,
            (Verdict::TooLow, Some((answer, guess))) => answer <= guess,
            _ => it.answer == answer,
        };
        Ok(self.right_one()?.or(self.all()?.into_iter().find(rules_out)))
    }

    /// Notes a verdict of the site's, which holds for this login at least.
    pub fn add(&self, verdict: Verdict, answer: &str) -> Outcome {
        let line = format!("{}: {answer}", verdict.words());
        self.files.last().map_or(Ok(()), |file| records::add_line(file, &line))
    }
}
