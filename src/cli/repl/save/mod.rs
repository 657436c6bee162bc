//! Turning what succeeded in the REPL into one script, for `:save` and `:test`.

mod check;
mod compose;
mod examples;
mod overwrite;

use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::inputs::Origin;
use super::journal::{Kind, Statement};
use super::plan::{Holders, Plan};
use super::workspace::Workspace;
use crate::cli::failure::{Outcome, cannot_write};
use crate::cli::files::folders::state_folder;
use crate::cli::files::host::Files;
use crate::cli::files::inputs;
use crate::cli::files::paths::{is_same_file, shown};
use crate::cli::files::saving::{create, replace};
use crate::cli::process::interrupts;
use crate::cli::terminal::console;
use crate::diagnostic::{Diagnostic, decode_script, encode_like};
use crate::session::{Program, Session};
use compose::Composer;

/// The journal as one script that compiles.
pub struct Script<'a> {
    plan: Plan<'a>,
    text: String,
    pub files: Rc<Files>,
    pub session: Session,
    pub program: Program,
    /// Of each statement that had to become a comment, or to give up its place.
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Script<'a> {
    pub fn for_running(workspace: &'a Workspace) -> Outcome<Script<'a>> {
        Script::new(workspace, Path::new("repl"), false, Holders::WhenMade)
    }

    fn for_saving(workspace: &'a Workspace, path: &Path, holders: Holders) -> Outcome<Script<'a>> {
        Script::new(workspace, path, true, holders)
    }

    /// The REPL lets a function wait for a name that never comes, and a script does not. So the
    /// statements that a script cannot have are left out until it compiles.
    fn new(
        workspace: &'a Workspace,
        path: &Path,
        must_find_input: bool,
        holders: Holders,
    ) -> Outcome<Script<'a>> {
        let (mut refused, mut warnings) = (FxHashSet::default(), Vec::new());
        loop {
            let plan = Plan::new(&workspace.journal, holders, &refused);
            let mut extra = examples::for_pastes(workspace, &plan);
            if must_find_input {
                extra.splice(..0, examples::for_input_file(workspace, &plan, path));
            }
            let draft = Composer::new(&workspace.journal, &plan, path).draft(&extra);
            let files = Files::new(false);
            let source = files.unsaved(path, &draft.text);
            let mut session = Session::new(files.clone());
            let errors = match session.compile(&source) {
                Ok(program) => {
                    warnings.extend(plan.displaced().into_iter().map(|index| {
                        let message = "this now comes after the changes below it in its script";
                        let hint = "it uses something that you have worked out from those";
                        Diagnostic::warning(message).at(&plan.statements[index].span).hint(hint)
                    }));
                    let text = draft.text;
                    return Ok(Script { plan, text, files, session, program, warnings });
                }
                Err(errors) => errors,
            };
            let before = refused.len();
            for error in errors.iter().filter(|error| error.is_error()) {
                let mut places = error.labels.iter().map(|label| &label.span);
                let place = places.find(|span| Rc::ptr_eq(&span.source, &source));
                if let Some(index) = place.and_then(|span| draft.statement_at(span.range().start))
                    && refused.insert(index)
                {
                    let warning =
                        Diagnostic::warning(format!("this is left out: {}", error.message));
                    warnings.push(warning.at(&workspace.journal.statements[index].span));
                }
            }
            if refused.len() == before {
                return Err(errors.into());
            }
        }
    }

    /// A script that gives the REPL's values, or else one with the reasons to doubt it.
    fn checked(workspace: &'a Workspace, path: &Path) -> Outcome<(Script<'a>, Vec<Diagnostic>)> {
        let script = Script::for_saving(workspace, path, Holders::WhenMade)?;
        let doubts = script.doubts(workspace, path);
        if !doubts.is_empty()
            && let Ok(other) = Script::for_saving(workspace, path, Holders::WhenUsed)
            && other.text != script.text
            && other.warnings.len() <= script.warnings.len()
            && other.doubts(workspace, path).is_empty()
        {
            return Ok((other, Vec::new()));
        }
        Ok((script, doubts))
    }
}

pub fn save(workspace: &mut Workspace, path: &Path, confirm: impl FnOnce(&str) -> bool) -> Outcome {
    overwrite::refuse_protected(workspace, path)?;
    let (script, doubts) = Script::checked(workspace, path)?;
    if interrupts::was_interrupted() {
        console::erase_echo();
    }
    // Ctrl-C was meant for the check.
    interrupts::clear();
    console::report(&[&script.warnings[..], &doubts].concat());
    overwrite::ask(workspace, path, !doubts.is_empty(), confirm)?;
    // A script that is saved over keeps its encoding and its line ends.
    let old = path.is_file().then(|| std::fs::read(path).ok()).flatten().unwrap_or_default();
    replace(path, encode_like(&old, &script.text)).map_err(|error| cannot_write(path, &error))?;
    let found = inputs::latest(path, &script.program.parts().collect::<Vec<_>>());
    let is_found = |input: &Path| found.is_some_and(|found| is_same_file(&found, input));
    let input = match workspace.input.as_ref().map(|input| &input.origin) {
        Some(Origin::File(input)) if script.program.uses_input && !is_found(input) => {
            format!(" {}", shown(input))
        }
        _ => String::new(),
    };
    console::notice(&format!("wrote {0}; `puz {0}{input}` runs it", shown(path)));
    if let Ok(source) = decode_script(&shown(path), script.text.into()) {
        workspace.scripts_seen.push((path.into(), source));
    }
    workspace.saved = workspace.journal.statements.len();
    Ok(())
}

/// Saves the parts, functions and examples that were typed since the last `:save` in a place of
/// puz's own, and says how to get them back.
pub fn keep_unsaved(workspace: &Workspace) {
    let is_work = |it: &Statement| {
        !it.entry.is_loaded
            && (it.is_function() || matches!(it.kind, Kind::Part(_) | Kind::Example(_)))
    };
    if !workspace.journal.statements[workspace.saved..].iter().any(is_work) {
        return;
    }
    let keep = || {
        let folder = state_folder()?.join("unsaved");
        std::fs::create_dir_all(&folder).ok()?;
        let mut paths = (1..).map(|number| folder.join(format!("{number}.puz")));
        let path = paths.find(|path| !path.exists())?;
        create(&path, Script::for_saving(workspace, &path, Holders::WhenMade).ok()?.text).ok()?;
        let path = shown(&path);
        Some(if path.contains(' ') {
            format!("`puz repl \"{path}\"`")
        } else {
            format!("`puz repl {path}`")
        })
    };
    let way = keep().unwrap_or_else(|| "in the next REPL, Up or Ctrl-R".into());
    console::notice(&format!("there were unsaved parts or functions; {way} brings them back"));
}
