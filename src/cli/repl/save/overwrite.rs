//! Whether `:save` may write over a file.

use std::path::Path;

use crate::cli::failure::Outcome;
use crate::cli::files::host::has_text;
use crate::cli::files::paths::{is_same_file, shown};
use crate::cli::repl::workspace::Workspace;
use crate::cli::terminal::console;
use crate::diagnostic::Diagnostic;

pub fn refuse_protected(workspace: &Workspace, path: &Path) -> Outcome {
    if workspace.files.is_protected(path) {
        let reason = "is left alone, as it is an input or a file of `use` or `read`";
        return refusal(path, reason, "pick another name");
    }
    Ok(())
}

/// Succeeds if there is no file yet, or the user agrees to lose it.
pub fn ask(workspace: &Workspace, path: &Path, confirm: impl FnOnce(&str) -> bool) -> Outcome {
    if !path.exists() || path.is_dir() {
        return Ok(());
    }
    let stamp = || path.metadata().ok().map(|facts| (facts.len(), facts.modified().ok()));
    let (name, before) = (shown(path), stamp());
    let question = match loss(workspace, path) {
        Some((cause, lost)) => {
            // A pipe is not shown the question.
            let warning = format!("{name} {cause}, so overwriting it loses {lost}");
            console::report(&[Diagnostic::warning(warning)]);
            format!("overwrite {name} and lose {lost}?")
        }
        None => format!("overwrite {name}?"),
    };
    if !confirm(&question) {
        let hint = "answer `y` to overwrite it, or pick another name";
        return refusal(path, "already exists, and is left alone", hint);
    }
    if stamp() != before {
        return refusal(path, "has just changed, and is left alone", "enter `:save` again");
    }
    Ok(())
}

/// Why the REPL does not hold the file's present text, and what overwriting would lose.
fn loss(workspace: &Workspace, path: &Path) -> Option<(&'static str, &'static str)> {
    match workspace.scripts_seen.iter().rfind(|(seen, _)| is_same_file(seen, path)) {
        Some((_, source)) if has_text(path, &source.text) => None,
        Some(_) => Some(("has changed since it was loaded or saved", "those changes")),
        None => Some(("is not loaded", "all that is in it")),
    }
}

fn refusal(path: &Path, reason: &str, hint: &str) -> Outcome {
    Err(Diagnostic::error(format!("{} {reason}", shown(path))).hint(hint).into())
}
