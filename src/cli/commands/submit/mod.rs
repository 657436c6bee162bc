//! `puz submit`: the examples, then the part, then its answer to the site, unless that is in vain.

mod report;
mod solve;
mod target;

use std::io::{self, IsTerminal};

use clap::ArgMatches;

use crate::cli::arguments::flag;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::answers::Recorded;
use crate::cli::files::host::Files;
use crate::cli::files::paths::shown;
use crate::cli::process::interrupts;
use crate::cli::site::client::{Client, Sent};
use crate::cli::site::guesses::{Guess, Guesses};
use crate::cli::site::reply::{Reply, Verdict};
use crate::cli::site::waits::{Wait, sleep_until, time_until};
use crate::cli::terminal::console;
use crate::diagnostic::{Diagnostic, printable};
use target::Target;

/// With `--wait`, how often an answer is sent that the site keeps finding too soon.
const MOST_TRIES: usize = 3;
/// In seconds, for when the site does not say how long.
const USUAL_WAIT: u64 = 60;
const FORCE: &str = "--force sends it anyway";

/// An answer on its way to the site.
struct Submission {
    target: Target,
    client: Client,
    /// The puzzle's input, which verdicts belong to even if the script does without it.
    input: String,
    answer: String,
    wait: Wait,
}

pub fn submit(args: &ArgMatches) -> Outcome {
    console::await_verdict();
    let target = Target::new(args)?;
    target.puzzle.check_open()?;
    let client = Client::new(None)?;
    let (files, is_forced) = (Files::default(), flag(args, "force"));
    if !is_forced && target.part == "1" && solve::is_starter(&files.script(&target.script)?) {
        let message = format!("{} is still the starter, so nothing is sent", shown(&target.script));
        let hint = "write a solution, and put the puzzle's sample in the example";
        return Err(Diagnostic::error(message).hint(format!("{hint}; {FORCE}")).into());
    }
    // The site's own button for the last star sends a zero.
    let answer = if target.is_last_star() { "0".into() } else { solve::solve(&target, args)? };
    let input = target.input().exists().then(|| files.input(&target.input())).transpose()?;
    let input = input.map(|it| it.text.clone()).unwrap_or_default();
    let wait = Wait::open(&client, target.puzzle);
    let submission = Submission { target, client, input, answer, wait };
    if !is_forced {
        submission.check_differs_from_first(args)?;
    }
    submission.send(args)
}

impl Submission {
    fn guesses(&self, part: &str) -> Guesses {
        let Target { puzzle, origin, .. } = &self.target;
        Guesses::new(&self.client, *puzzle, part, &self.input, origin.as_ref())
    }

    fn not_sent(&self, why: &str, hint: &str) -> Failure {
        Diagnostic::error(format!("{} is not sent: {why}", self.answer)).hint(hint).into()
    }

    fn check_differs_from_first(&self, args: &ArgMatches) -> Outcome {
        if self.target.part == "1" || self.target.is_last_star() {
            return Ok(());
        }
        let recorded = Recorded::of(&self.target.script, std::iter::empty())?;
        let first = self.guesses("1").right_one()?.map(|it| it.answer);
        let first = first.or_else(|| recorded.answer("1").map(String::from));
        let first = first.or_else(|| solve::first_answer(&self.target, args));
        if interrupts::was_interrupted() {
            return Err(Diagnostic::error("interrupted, so nothing is sent").into());
        } else if first.as_ref() == Some(&self.answer) {
            return Err(self.not_sent("it is the same as the answer to part 1", FORCE));
        }
        Ok(())
    }

    /// Looks at the verdicts afresh after each wait, as another run may have added one.
    fn send(&self, args: &ArgMatches) -> Outcome {
        let Submission { target, client, answer, wait, .. } = self;
        let (is_forced, may_wait) = (flag(args, "force"), flag(args, "wait"));
        let (mut is_agreed, mut tries) = (flag(args, "yes"), 0);
        loop {
            if !is_forced && let Some(guess) = self.guesses(&target.part).deciding(answer)? {
                return self.report_earlier(&guess);
            }
            let end = wait.end()?.filter(|_| may_wait || !is_forced);
            if let Some(left) = end.and_then(time_until).filter(|_| !may_wait) {
                let why = format!("the site asked for a wait, and {left} of it is left");
                return Err(self.not_sent(&why, &format!("--wait sends it after that; {FORCE}")));
            }
            if !std::mem::replace(&mut is_agreed, true) {
                self.ask()?;
            }
            if let Some(end) = end {
                sleep_until(end, &format!("{answer} is sent"));
                continue;
            }
            tries += 1;
            let page = match client.answer(target.puzzle, &target.part, answer)? {
                Sent::Page(page) => page,
                Sent::Cut(error) => return self.report_cut(error),
            };
            match Reply::of(&page) {
                Reply::TooSoon(seconds) if may_wait && tries < MOST_TRIES => {
                    wait.start(seconds.unwrap_or(USUAL_WAIT))?;
                }
                reply => return self.report(&reply, &page),
            }
        }
    }

    fn report_earlier(&self, Guess { verdict, answer, file }: &Guess) -> Outcome {
        let why = match (verdict, *answer == self.answer) {
            (Verdict::Right, true) => return self.report_solved(answer),
            (Verdict::Right, false) => {
                format!("part {} is already solved, with {answer}", self.target.part)
            }
            (_, true) => format!("it was already refused as {}", verdict.words()),
            (_, false) => format!("{answer} was already {}", verdict.words()),
        };
        Err(self.not_sent(&why, &format!("that verdict is kept in {}; {FORCE}", shown(file))))
    }

    fn ask(&self) -> Outcome {
        let Target { puzzle, part, .. } = &self.target;
        let question = if self.target.is_last_star() {
            format!("claim the last star of {}?", puzzle.year)
        } else {
            format!("send {} for part {part} of day {}, {}?", self.answer, puzzle.day, puzzle.year)
        };
        console::write_err(&format!("{} [y/N] ", printable(&question)));
        let answer = io::stdin().lines().next().and_then(Result::ok);
        if answer.is_none() || !io::stdin().is_terminal() {
            console::write_err("\n");
        }
        if answer.is_some_and(|answer| console::is_yes(&answer)) {
            return Ok(());
        }
        Err(Diagnostic::error("nothing is sent").hint("answer `y`, or add --yes").into())
    }
}
