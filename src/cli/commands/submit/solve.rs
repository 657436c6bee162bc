//! Working out the answer that is to be sent.

use std::rc::Rc;

use clap::ArgMatches;

use super::target::Target;
use crate::cli::arguments;
use crate::cli::commands::new::STARTER;
use crate::cli::commands::run::answer_line;
use crate::cli::commands::test::Tally;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::answers::Recorded;
use crate::cli::files::host::Files;
use crate::cli::files::paths::shown;
use crate::cli::job::Job;
use crate::cli::job::request::Request;
use crate::cli::site::puzzle::Puzzle;
use crate::cli::terminal::console;
use crate::diagnostic::{Diagnostic, Source};
use crate::session::Event;
use crate::syntax::ast::ItemKind;
use crate::syntax::parse;
use crate::value::print::{display, shortened};
use crate::value::{Fault, Value};

fn request(target: &Target, part: &str, args: &ArgMatches) -> Request {
    Request {
        script: Some(target.script.clone()),
        parts: vec![part.into()],
        timeout: arguments::timeout(args),
        ..Request::default()
    }
}

/// Runs the examples, and then the part on the script's own input and no other.
pub fn solve(target: &Target, args: &ArgMatches) -> Outcome<String> {
    let (request, files) = (request(target, &target.part, args), Files::new(false));
    let mut job = Job::compile(&request, &files)?;
    let script = shown(&target.script);
    if job.program.uses_input && !target.input().exists() {
        let Puzzle { year, day } = target.puzzle;
        let error = Diagnostic::error(format!("there is no {}", shown(&target.input())));
        let hint = format!("`puz fetch {year} {day} {script}` gets it");
        return Err(Failure::usage(error.hint(hint)));
    }
    // A right answer must have somewhere to go.
    Recorded::of(&target.script, job.program.parts())?;
    let mut tally = Tally::default();
    tally.run_examples(&script, &mut job.session, &job.program)?;
    if tally.failed > 0 {
        return Err(Diagnostic::error("an example fails, so nothing is sent").into());
    }
    let value = run(job, &request, &files)?;
    console::print(&answer_line(&target.part, &display(&value).map_err(Fault::into_diagnostic)?));
    Ok(as_answer(&value)?)
}

/// What the script gives for part 1, if anything.
pub fn first_answer(target: &Target, args: &ArgMatches) -> Option<String> {
    let (request, files) =
        (Request { is_row: true, ..request(target, "1", args) }, Files::silent());
    as_answer(&run(Job::compile(&request, &files).ok()?, &request, &files).ok()?).ok()
}

fn run(mut job: Job, request: &Request, files: &Files) -> Outcome<Value> {
    job.set_up(request, files)?;
    let mut value = Value::None;
    job.run(&mut |event| {
        if let Event::Answer(_, answer) = event {
            value = answer;
        }
        Ok(())
    })?;
    Ok(value)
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

/// Whether a script still has all of the starter's code, and no example of its own to vouch for it.
pub fn is_starter(script: &Rc<Source>) -> bool {
    let code_and_examples = |source: &Rc<Source>| -> [Vec<String>; 2] {
        let items = parse(source).map(|it| it.script.items).unwrap_or_default();
        [false, true].map(|wanted| {
            let items = items.iter().filter(|it| matches!(it.kind, ItemKind::Example(_)) == wanted);
            items.map(|it| it.span.text().split_whitespace().collect()).collect()
        })
    };
    let [code, examples] = code_and_examples(script);
    let [given_code, given_examples] = code_and_examples(&Source::new("", STARTER));
    given_code.iter().all(|it| code.contains(it))
        && examples.iter().all(|it| given_examples.contains(it))
}
