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
    /// The input's own file, which outlasts a login.
    shared: PathBuf,
    /// For what may be true of this login's account alone.
    own: PathBuf,
    /// Whether this login fetched the input, if that is known.
    pub is_fetcher: Option<bool>,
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
        let folder = client.folder.join("guesses");
        let (own, shared) = (folder.join(format!("{name}-{login}")), folder.join(name));
        Guesses { shared, own, is_fetcher: origin.map(|it| it.login == login) }
    }

    fn all(&self) -> Outcome<Vec<Guess>> {
        let mut all = Vec::new();
        for file in [&self.shared, &self.own] {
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
        let mut all = self.all()?;
        let right = all.iter().rposition(|it| it.verdict == Verdict::Right);
        Ok(right.or_else(|| all.iter().position(rules_out)).map(|at| all.swap_remove(at)))
    }

    /// Notes a verdict on an answer that was worked out from this input.
    pub fn add(&self, verdict: Verdict, answer: &str) -> Outcome {
        let is_sure = verdict == Verdict::Right || self.is_fetcher != Some(false);
        self.note(is_sure, verdict, answer)
    }

    /// Notes an answer that the site has accepted from this login, for whatever input.
    pub fn add_accepted(&self, answer: &str) -> Outcome {
        self.note(self.is_fetcher == Some(true), Verdict::Right, answer)
    }

    fn note(&self, is_sure: bool, verdict: Verdict, answer: &str) -> Outcome {
        let file = if is_sure { &self.shared } else { &self.own };
        records::add_line(file, &format!("{}: {answer}", verdict.words()))
    }
}
