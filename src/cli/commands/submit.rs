//! `puz submit`: the examples, then the part, then its answer to the site.

use std::io::{self, IsTerminal};

use clap::ArgMatches;

use super::run::answer_line;
use super::test::Tally;
use crate::cli::arguments;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::answers::{Recorded, path_for};
use crate::cli::files::host::Files;
use crate::cli::files::paths::shown;
use crate::cli::job::Job;
use crate::cli::job::request::Request;
use crate::cli::process::exit::FAILED;
use crate::cli::site::client::Client;
use crate::cli::site::guesses::Guesses;
use crate::cli::site::puzzle::{Puzzle, spelt};
use crate::cli::site::reply::{Reply, Verdict};
use crate::cli::terminal::console::{self, Stream, Style};
use crate::diagnostic::{Diagnostic, printable};
use crate::session::Event;
use crate::value::print::{display, shortened};
use crate::value::{Fault, Value};

/// An answer that is ready to be sent.
struct Solved {
    part: String,
    answer: String,
    input: String,
}

pub fn submit(args: &ArgMatches) -> Outcome {
    console::await_verdict();
    let puzzle = Puzzle::new(args);
    puzzle.check_open()?;
    let client = Client::new()?;
    let solved = solve(&puzzle, args)?;
    let Solved { part, answer, .. } = &solved;
    let guesses = Guesses::open(&client, &puzzle, part, &solved.input)?;
    if let Some((verdict, guess)) = guesses.ruling_out(answer) {
        let known = match verdict {
            Verdict::Right => format!("part {part} is already solved, with {guess}"),
            _ if guess == answer => format!("it was already refused as {}", verdict.words()),
            _ => format!("{guess} was already {}", verdict.words()),
        };
        return Err(Diagnostic::error(format!("{answer} is not sent: {known}")).into());
    }
    if guesses.right_one().is_some() {
        say(Style::Green, &format!("part {part} is already solved, with this answer"));
        return record(&puzzle, &solved);
    }
    if !arguments::flag(args, "yes") {
        let Puzzle { year, day, .. } = puzzle;
        ask(&format!("send {answer} for part {part} of day {day}, {year}?"))?;
    }
    let page = client.answer(&puzzle, part, answer)?;
    match Reply::of(&page) {
        Reply::Judged(Verdict::Right, _) => {
            say(Style::Green, &format!("{answer} is right"));
            let remembered = guesses.add(Verdict::Right, answer);
            return record(&puzzle, &solved).and(remembered);
        }
        Reply::Judged(verdict, seconds) => {
            let how = if verdict == Verdict::Wrong { "" } else { "wrong: " };
            let then = seconds.map(|it| format!("; wait {} before the next", spelt(it)));
            say(
                Style::Red,
                &format!("{answer} is {how}{}{}", verdict.words(), then.unwrap_or_default()),
            );
            guesses.add(verdict, answer)?;
        }
        Reply::TooSoon(seconds) => {
            let wait = seconds.map_or("a while".into(), spelt);
            say(Style::Yellow, &format!("too soon: wait {wait}, and submit again"));
        }
        Reply::WrongLevel => {
            let or_else = if part == "1" { "" } else { ", or part 1 is not" };
            say(
                Style::Yellow,
                &format!("part {part} is already solved{or_else}; {answer} was not judged"),
            );
        }
        Reply::LoggedOut => return Err(Client::refusal("the site asks you to log in").into()),
        Reply::Unknown => {
            let message = "the site's reply is not understood, so nothing is recorded";
            return Err(client.unexpected(message, &page).into());
        }
    }
    Failure::already_told(FAILED)
}

fn say(style: Style, line: &str) {
    console::print(&Stream::Out.styled(style, line));
}

/// Runs the examples, and then the part on the script's own input and no other.
fn solve(puzzle: &Puzzle, args: &ArgMatches) -> Outcome<Solved> {
    let part: String = arguments::one(args, "PART").unwrap_or_default();
    let request = Request {
        script: Some(puzzle.script.clone()),
        parts: vec![part.clone()],
        timeout: arguments::timeout(args),
        ..Request::default()
    };
    let files = Files::new(false);
    let mut job = Job::compile(&request, &files)?;
    if job.program.uses_input && !puzzle.input().exists() {
        let (Puzzle { year, day, .. }, script) = (puzzle, shown(&puzzle.script));
        let error = Diagnostic::error(format!("there is no {}", shown(&puzzle.input())));
        return Err(Failure::usage(
            error.hint(format!("`puz fetch {year} {day} {script}` gets it")),
        ));
    }
    // A right answer must have somewhere to go.
    Recorded::of(&puzzle.script, job.program.parts())?;
    let mut tally = Tally::default();
    tally.run_examples(&shown(&puzzle.script), &mut job.session, &job.program)?;
    if tally.failed > 0 {
        return Err(Diagnostic::error("an example fails, so nothing is sent").into());
    }
    job.set_up(&request, &files)?;
    let mut value = Value::None;
    job.run(&mut |event| {
        if let Event::Answer(_, answer) = event {
            console::print(&answer_line(&part, &display(&answer)?));
            value = answer;
        }
        Ok(())
    })?;
    // Verdicts belong to the puzzle's input, even if this script does without it.
    let input = match job.setup.input {
        Some(input) => input.text.clone(),
        None if puzzle.input().exists() => files.input(&puzzle.input())?.text.clone(),
        None => String::new(),
    };
    Ok(Solved { part, answer: as_answer(&value)?, input })
}

/// The site takes a whole number or one line of text. Anything else would cost a wait for nothing.
fn as_answer(value: &Value) -> Result<String, Diagnostic> {
    let text = display(value).map_err(Fault::into_diagnostic)?;
    let text = text.trim();
    let hint = if text.contains('\n') {
        "`ocr` reads the letters in a picture"
    } else if value.is_text() && !text.is_empty() || text.parse::<dashu_int::IBig>().is_ok() {
        return Ok(text.into());
    } else {
        "make it a whole number or a text, as with `xs.join(\",\")`"
    };
    let message = format!("{} is not sent, as it cannot be an answer", shortened(value, 40));
    Err(Diagnostic::error(message).hint(hint))
}

fn ask(question: &str) -> Outcome {
    console::write_err(&format!("{} [y/N] ", printable(question)));
    let answer = io::stdin().lines().next().and_then(Result::ok);
    if answer.is_none() || !io::stdin().is_terminal() {
        console::write_err("\n");
    }
    if answer.is_some_and(|answer| console::is_yes(&answer)) {
        return Ok(());
    }
    Err(Diagnostic::error("nothing is sent").hint("answer `y`, or add --yes").into())
}

fn record(puzzle: &Puzzle, Solved { part, answer, .. }: &Solved) -> Outcome {
    let recorded = Recorded::of(&puzzle.script, std::iter::empty())?;
    if recorded.answer(part) != Some(answer) {
        recorded.save_with(&puzzle.script, part, answer)?;
        let old = recorded.answer(part).map(|old| format!(", in place of {old}"));
        let file = shown(&path_for(&puzzle.script));
        console::notice(&format!("recorded it in {file}{}", old.unwrap_or_default()));
    }
    Ok(())
}
