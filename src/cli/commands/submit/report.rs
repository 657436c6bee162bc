//! Saying what the site made of an answer, and recording it.

use super::Submission;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::answers::{Recorded, path_for};
use crate::cli::files::paths::shown;
use crate::cli::process::exit::FAILED;
use crate::cli::site::client::Client;
use crate::cli::site::reply::{Reply, Verdict, news_in};
use crate::cli::site::waits::spelt;
use crate::cli::terminal::console::{self, Stream, Style};
use crate::diagnostic::Diagnostic;

impl Submission {
    pub(super) fn report(&self, reply: &Reply, page: &str) -> Outcome {
        let Submission { target, client, answer, .. } = self;
        let (part, guesses) = (&target.part, self.guesses(&target.part));
        let tell = |style, line: &str| {
            say(style, line);
            let news = news_in(page);
            if !news.is_empty() {
                client.quoted(&format!("the site adds: {news}")).lines().for_each(console::notice);
            }
        };
        match *reply {
            Reply::Right | Reply::Finished if target.is_last_star() => {
                tell(Style::Green, &format!("you have every star of {}", target.puzzle.year));
                return Ok(());
            }
            Reply::Right | Reply::Finished => {
                tell(Style::Green, &format!("{answer} is right"));
                let remembered = guesses.add(Verdict::Right, answer);
                return self.record(answer).and(remembered);
            }
            Reply::Wrong { verdict, wait, suits_another } => {
                let how = if verdict == Verdict::Wrong { "" } else { "wrong: " };
                let then = wait.map(|it| format!("; wait {} before the next", spelt(it)));
                let (words, then) = (verdict.words(), then.unwrap_or_default());
                tell(Style::Red, &format!("{answer} is {how}{words}{then}"));
                if suits_another {
                    console::notice("this may be another account's verdict, so it is not kept");
                } else {
                    guesses.add(verdict, answer)?;
                }
                wait.map_or(Ok(()), |seconds| self.wait.start(seconds))?;
            }
            Reply::TooSoon(wait) => {
                let time = wait.map_or("a while".into(), spelt);
                tell(
                    Style::Yellow,
                    &format!("too soon: wait {time} and submit again, or add --wait"),
                );
                wait.map_or(Ok(()), |seconds| self.wait.start(seconds))?;
            }
            Reply::WrongLevel => {
                let accepted = self.accepted().inspect_err(|it| console::report(&it.diagnostics));
                if let Ok(Some(accepted)) = accepted {
                    return self.report_solved(&accepted);
                }
                let or_else = if part == "1" { "" } else { ", or part 1 is not" };
                let line =
                    format!("part {part} is already solved{or_else}; {answer} was not judged");
                tell(Style::Yellow, &line);
            }
            Reply::LoggedOut => return Err(Client::logged_out().into()),
            Reply::Unknown => {
                let message = "the site's reply is not understood, so nothing is recorded";
                return Err(client.unexpected(message, page).into());
            }
        }
        Failure::already_told(FAILED)
    }

    pub(super) fn report_cut(&self, error: Diagnostic) -> Outcome {
        console::report(&[error]);
        let answer = &self.answer;
        console::notice(&format!("{answer} may have arrived, so the day's page is read"));
        if let Some(accepted) = self.accepted()? {
            return self.report_solved(&accepted);
        }
        let line =
            format!("the page shows no accepted answer: {answer} was wrong, or did not arrive");
        say(Style::Yellow, &line);
        Failure::already_told(FAILED)
    }

    /// The part's answer on the day's page, which is noted as a verdict.
    fn accepted(&self) -> Outcome<Option<String>> {
        let part = &self.target.part;
        let answers = self.client.accepted_answers(self.target.puzzle)?;
        let accepted = answers.into_iter().nth(usize::from(part == "2"));
        if let Some(accepted) = &accepted {
            self.guesses(part).add_accepted(accepted)?;
        }
        Ok(accepted)
    }

    pub(super) fn report_solved(&self, accepted: &str) -> Outcome {
        let solved = format!("part {} is already solved, with", self.target.part);
        if accepted == self.answer {
            say(Style::Green, &format!("{solved} this answer"));
            return self.record(accepted);
        }
        say(Style::Red, &format!("{solved} {accepted}; {} is not that", self.answer));
        self.record(accepted).and(Failure::already_told(FAILED))
    }

    /// An answer that the script does not give replaces another only if it is surely this input's.
    fn record(&self, accepted: &str) -> Outcome {
        let (script, part) = (&self.target.script, &self.target.part);
        let (recorded, file) =
            (Recorded::of(script, std::iter::empty())?, shown(&path_for(script)));
        let is_sure = accepted == self.answer || self.guesses(part).is_fetcher == Some(true);
        match recorded.answer(part) {
            Some(old) if old == accepted => {}
            Some(old) if !is_sure => console::notice(&format!(
                "{file} keeps {old}, as the input may be of another puzzle or account"
            )),
            old => {
                recorded.save_with(script, part, accepted)?;
                let old = old.map(|old| format!(", in place of {old}")).unwrap_or_default();
                console::notice(&format!("recorded {accepted} in {file}{old}"));
            }
        }
        Ok(())
    }
}

fn say(style: Style, line: &str) {
    console::print(&Stream::Out.styled(style, line));
}
