//! `puz all`: runs a folder of solutions, and compares their answers with the recorded ones.

mod child;
mod row;
mod table;

use std::path::{Path, PathBuf};

use clap::ArgMatches;

use crate::cli::arguments;
use crate::cli::failure::{Failure, Outcome, cannot_open};
use crate::cli::files::host::Files;
use crate::cli::files::inputs;
use crate::cli::files::paths::{is_script, shown};
use crate::cli::files::search::scripts_in;
use crate::cli::process::exit::FAILED;
use crate::cli::process::interrupts;
use crate::cli::terminal::console;
use crate::cli::terminal::status::Status;
use crate::diagnostic::{Diagnostic, plural};
use crate::session::Session;
use crate::syntax::ast::ItemKind;
use crate::syntax::parse;
use crate::syntax::tokens::tokens;
use row::Row;

const MOST_NAMED: usize = 5;

pub fn all(args: &ArgMatches) -> Outcome {
    console::await_verdict();
    let scripts = solutions(&arguments::paths(args))?;
    let mut rows = Vec::new();
    let status = Status::start();
    for (index, script) in scripts.iter().enumerate() {
        status.label(format_args!("{}/{}  {}", index + 1, scripts.len(), shown(script)));
        let ran = interrupts::interruptible(|| child::run(script, args));
        if interrupts::was_interrupted() {
            console::erase_echo();
            console::notice(&format!("interrupted in {}", shown(script)));
            break;
        }
        rows.push(Row::judge(script, ran, arguments::flag(args, "record")));
    }
    drop(status);
    if arguments::flag(args, "json") {
        console::print(&table::json(&rows));
    } else if arguments::flag(args, "markdown") {
        console::print(&table::markdown(&rows));
    } else {
        console::print(&table::plain(&rows));
    }
    let is_sound = rows.len() == scripts.len() && rows.iter().all(|row| row.verdict.is_sound());
    Failure::already_told(if is_sound { 0 } else { FAILED })
}

/// The scripts that have a part, and an input of their own if they need one, in natural order.
fn solutions(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    let mut scripts = scripts_in(paths)?;
    // A shell's `day*` also names the inputs and the answers.
    let is_data = |path: &Path| inputs::is_input(path) || path.with_extension("puz").is_file();
    scripts.retain(|path| is_script(path) || !is_data(path));
    for script in &scripts {
        script.metadata().map_err(|error| cannot_open(&shown(script), &error))?;
    }
    scripts.sort_by(|a, b| natord::compare(&shown(a), &shown(b)).then_with(|| a.cmp(b)));
    scripts.dedup();
    scripts.retain(|script| may_have_a_part(script));
    let (lacking, ready): (Vec<_>, Vec<_>) = scripts.into_iter().partition(|it| lacks_input(it));
    if !lacking.is_empty() {
        let names: Vec<String> = lacking.iter().take(MOST_NAMED).map(|it| shown(it)).collect();
        let (count, more) = (plural(lacking.len(), "script"), lacking.len() > MOST_NAMED);
        let names = names.join(", ") + if more { ", …" } else { "" };
        console::notice(&format!("left out {count} with no input: {names}"));
    }
    if ready.is_empty() {
        let error = Diagnostic::error("no script has both a part and the input that it needs");
        return Err(Failure::usage(error.hint("the input of day1.puz is day1.txt, beside it")));
    }
    Ok(ready)
}

/// A script that cannot be read gets a row, which says why.
fn may_have_a_part(script: &Path) -> bool {
    let parsed = Files::default().script(script).ok().and_then(|source| parse(&source).ok());
    parsed.is_none_or(|it| it.script.items.iter().any(|it| matches!(it.kind, ItemKind::Part(_))))
}

fn lacks_input(script: &Path) -> bool {
    if inputs::latest(script, &[]).is_some() {
        return false;
    }
    let files = Files::silent();
    let Ok(source) = files.script(script) else { return false };
    match Session::new(files).compile(&source) {
        Ok(program) => {
            program.uses_input && !program.parts().any(|part| inputs::has_own(script, part))
        }
        // The names of a broken script's parts are not known, but an input most often comes first.
        Err(_) => {
            !inputs::has_own(script, "1")
                && tokens(&source.text).iter().any(|it| it.text == "input")
        }
    }
}
