//! Whether `:save` may write its file.

use std::path::Path;

use crate::cli::failure::Outcome;
use crate::cli::files::host::has_text;
use crate::cli::files::paths::{is_same_file, shown};
use crate::cli::repl::workspace::Workspace;
use crate::cli::terminal::console;
use crate::diagnostic::Diagnostic;

pub fn refuse_protected(workspace: &Workspace, path: &Path) -> Outcome {
    if workspace.files.is_protected(path) {
        let reason = "is left alone, as it is an input, answers, or a file of `use` or `read`";
        return refusal(path, reason, "pick another name");
    }
    Ok(())
}

/// Succeeds if nothing is at stake, or the user agrees. One question covers all that is.
pub fn ask(
    workspace: &Workspace,
    path: &Path,
    is_in_doubt: bool,
    confirm: impl FnOnce(&str) -> bool,
) -> Outcome {
    let stamp = || path.metadata().ok().map(|facts| (facts.len(), facts.modified().ok()));
    let (name, before) = (shown(path), stamp());
    let is_new = !path.exists() || path.is_dir();
    let deed = match loss(workspace, path) {
        _ if is_new && !is_in_doubt => return Ok(()),
        _ if is_new => format!("write {name}"),
        Some((cause, lost)) => {
            // A pipe is not shown the question.
            let warning = format!("{name} {cause}, so overwriting it loses {lost}");
            console::report(&[Diagnostic::warning(warning)]);
            format!("overwrite {name} and lose {lost}")
        }
        None => format!("overwrite {name}"),
    };
    if !confirm(&format!("{deed}{}?", if is_in_doubt { " all the same" } else { "" })) {
        return if is_in_doubt {
            let reason = "is not written, as the script may not give the REPL's values";
            refusal(path, reason, "answer `y` to write it all the same")
        } else {
            let hint = "answer `y` to overwrite it, or pick another name";
            refusal(path, "already exists, and is left alone", hint)
        };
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
