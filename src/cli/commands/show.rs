//! `puz show`, and the pictures of the REPL.

use std::path::{Path, PathBuf};

use clap::ArgMatches;

use crate::cli::failure::{Failure, Outcome, cannot_write};
use crate::cli::files::host::{Files, has_text};
use crate::cli::files::paths::{is_script, shown};
use crate::cli::files::saving::replace;
use crate::cli::job::request::Request;
use crate::cli::job::{Job, input};
use crate::cli::process::exit::INTERRUPTED;
use crate::cli::terminal::console::{self, Stream};
use crate::cli::terminal::player::{self, Ending};
use crate::diagnostic::{Diagnostic, Source};
use crate::library::{check_area, picture_of};
use crate::picture::terminal::Size;
use crate::picture::{Show, Stage, page, svg, text};
use crate::session::Event;
use crate::value::{Fault, Value};

pub fn show(args: &ArgMatches) -> Outcome {
    let request = Request::new(args)?;
    let [html, svg] = ["html", "svg"].map(|name| args.get_one::<PathBuf>(name));
    let targets: Vec<&PathBuf> = html.into_iter().chain(svg).collect();
    let is_printed = targets.is_empty() && !player::can_play();

    let files = Files::new(targets.iter().any(|target| is_stdout(target)));
    let given = [&request.script, &request.input, &input::beside(&request)];
    given.into_iter().flatten().for_each(|path| files.protect(path));
    let check_targets =
        |input| targets.iter().try_for_each(|target| check_target(target, &files, input));
    check_targets(None)?;
    let mut job = Job::compile(&request, &files)?;
    job.set_up_shows(&request, &files)?;
    let mut shows = Vec::new();
    job.run(&mut |event| {
        if let Event::Show(title, value) = event {
            let show = Show { title: title.into(), picture: picture_of(&value)? };
            if targets.is_empty() {
                check_area(show.picture.frames())?;
            }
            if is_printed {
                print_frames(&show, shows.is_empty())?;
            }
            shows.push(show);
        }
        Ok(())
    })?;
    let input = job.runs.pop().and_then(|run| run.setup.input);
    // `--timeout` is for the script, not for whoever watches it.
    drop(job);
    // What the script reads is known only now.
    check_targets(input.as_deref())?;

    let Some(last) = shows.last() else {
        let hint = r#"add a line such as `show "The map" = input.grid()`"#;
        return Err(Diagnostic::error("this script has nothing to show").hint(hint).into());
    };
    if let Some(path) = html {
        save(path, &page::page(&shows[0].title, &shows))?;
    }
    if let Some(path) = svg {
        save(path, &svg::last_frame(last))?;
    }
    if targets.is_empty() && !is_printed {
        let ending = player::play(&shows).map_err(Fault::into_diagnostic)?;
        return Failure::already_told(if ending == Ending::Interrupted { INTERRUPTED } else { 0 });
    }
    Ok(())
}

/// The last frame of a value as plain text, shrunk if it needs more room than that.
pub fn fitted(value: &Value, columns: usize, rows: usize) -> Result<String, Fault> {
    let picture = picture_of(value)?;
    Ok(text::fitted(&Stage::new(&picture, picture.last_index()), Size { columns, rows })?)
}

/// Plays one value in the terminal, or prints its frames where there is none.
pub fn play(title: &str, value: &Value) -> Result<(), Fault> {
    let show = Show { title: title.into(), picture: picture_of(value)? };
    check_area(show.picture.frames())?;
    if player::can_play() { player::play(&[show]).map(drop) } else { print_frames(&show, true) }
}

fn print_frames(show: &Show, mut is_first: bool) -> Result<(), Fault> {
    Ok(text::each_frame(show, |frame| {
        if !std::mem::take(&mut is_first) {
            console::print("");
        }
        console::print(frame);
        console::end_if_unread(Stream::Out);
    })?)
}

fn is_stdout(target: &Path) -> bool {
    target == Path::new("-")
}

/// Refuses to write over a script or its data, as arguments in the wrong order would.
fn check_target(target: &Path, files: &Files, input: Option<&Source>) -> Outcome {
    // Standard input has no path, so its file is known by its text.
    let is_input = || input.is_some_and(|it| !it.text.is_empty() && has_text(target, &it.text));
    if !is_stdout(target) && (is_script(target) || files.is_protected(target) || is_input()) {
        let message = format!("{} is left alone, as it is a script or its data", shown(target));
        let hint = "name a file for the picture: `puz show SCRIPT --html page.html`";
        return Err(Failure::usage(Diagnostic::error(message).hint(hint)));
    }
    Ok(())
}

fn save(target: &Path, contents: &str) -> Outcome {
    if is_stdout(target) {
        console::print(contents.trim_end());
        return Ok(());
    }
    replace(target, contents).map_err(|error| cannot_write(target, &error))?;
    if Stream::Err.is_terminal() {
        console::notice(&format!("wrote {}", shown(target)));
    }
    Ok(())
}
