//! Turning what succeeded in the REPL into one script, for `:save` and `:test`.

mod compose;
mod examples;
mod overwrite;

use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::inputs::Origin;
use super::journal::{Form, Statement, holds_function};
use super::plan::Plan;
use super::workspace::Workspace;
use crate::cli::failure::{Outcome, cannot_write};
use crate::cli::files::host::Files;
use crate::cli::files::own::state_folder;
use crate::cli::files::paths::shown;
use crate::cli::files::saving::{create, replace};
use crate::cli::terminal::console;
use crate::diagnostic::{Diagnostic, decode_script};
use crate::session::{Event, Parts, Program, Session, Setup};
use crate::value::{Value, equal};
use compose::Draft;

/// A saved script is run as a check if its statements took no longer than this in the REPL.
const LONGEST_CHECK: Duration = Duration::from_secs(2);

/// The journal as one script that compiles.
pub struct Script<'a> {
    plan: Plan<'a>,
    text: String,
    files: Rc<Files>,
    pub session: Session,
    pub program: Program,
    /// Why each statement that had to become a comment did.
    pub refusals: Vec<Diagnostic>,
}

impl<'a> Script<'a> {
    pub fn for_testing(workspace: &'a Workspace) -> Outcome<Script<'a>> {
        Script::new(workspace, Path::new("repl"), None)
    }

    fn for_saving(workspace: &'a Workspace, path: &Path) -> Outcome<Script<'a>> {
        Script::new(workspace, path, examples::for_input_file(workspace, path).as_deref())
    }

    /// The REPL lets a function wait for a name that never comes, and a script does not. So the
    /// statements that a script cannot have are left out until it compiles. `first` is an example.
    fn new(workspace: &'a Workspace, path: &Path, first: Option<&str>) -> Outcome<Script<'a>> {
        let (mut refused, mut refusals) = (FxHashSet::default(), Vec::new());
        loop {
            let plan = Plan::new(&workspace.journal, &refused);
            let mut extra = examples::for_pastes(workspace, &plan);
            extra.splice(..0, first.map(String::from));
            let draft =
                Draft::new(&workspace.journal, &plan, &extra, path.parent().unwrap_or(path));
            let files = Files::new(false);
            let source = files.unsaved(path, &draft.text);
            let mut session = Session::new(files.clone());
            let errors = match session.compile(&source) {
                Ok(program) => {
                    return Ok(Script {
                        plan,
                        text: draft.text,
                        files,
                        session,
                        program,
                        refusals,
                    });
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
                    refusals.push(warning.at(&workspace.journal.statements[index].span));
                }
            }
            if refused.len() == before {
                return Err(errors.into());
            }
        }
    }

    /// Runs the script, and gives the names and parts whose values are not those of the REPL.
    fn differences(&mut self, workspace: &Workspace) -> Result<Vec<String>, Diagnostic> {
        let differ = |a: &Value, b: &Value| {
            !matches!(a, Value::Object(_))
                && !holds_function(a)
                && equal(a, b).is_ok_and(|same| !same)
        };
        let kept = || self.plan.kept.keys().map(|version| &self.plan.statements[version.index]);
        let answered = kept().filter_map(|it| match &it.form {
            Form::Part(name) => Some((name.clone(), &it.answer.as_ref()?.0)),
            _ => None,
        });
        let answers: Vec<(String, &Value)> = answered.collect();
        let parts = Parts::Only(answers.iter().map(|(name, _)| name.clone()).collect());
        let setup = Setup { parts, ..workspace.setup() };
        let mut differences = Vec::new();
        let mut listener = |event: Event| {
            if let Event::Answer(part, value) = event
                && answers.iter().any(|(name, answer)| name == part && differ(answer, &value))
            {
                differences.push(format!("part {part}"));
            }
            Ok(())
        };
        self.files.muted(|| self.session.run(&self.program, &setup, &mut listener))?;
        let saved = self.session.names();
        for (name, value) in workspace.session.names() {
            let is_it = |(saved, _): &&(&str, Value)| *saved == self.plan.final_name(name);
            if name != "_" && saved.iter().find(is_it).is_some_and(|(_, it)| differ(&value, it)) {
                differences.push(format!("`{name}`"));
            }
        }
        Ok(differences)
    }

    fn is_quick(&self) -> bool {
        let kept = self.plan.kept.keys().map(|version| &self.plan.statements[version.index].entry);
        let mut entries: Vec<_> = kept.collect();
        entries.dedup_by(|a, b| Rc::ptr_eq(a, b));
        entries.iter().map(|entry| entry.time.get()).sum::<Duration>() <= LONGEST_CHECK
    }

    /// Warns of whatever keeps the script from doing just what the REPL did.
    fn check(&mut self, workspace: &Workspace) {
        let mut warnings = std::mem::take(&mut self.refusals);
        for name in self.plan.frozen() {
            let message =
                format!("`{name}` holds a function that uses a name declared again since");
            warnings.push(Diagnostic::warning(message).hint("in the script it uses the old one"));
        }
        if self.is_quick() && (workspace.input.is_some() || !self.program.uses_input) {
            match self.differences(workspace) {
                Ok(names) if names.is_empty() => {}
                Ok(names) => warnings.push(Diagnostic::warning(format!(
                    "the script gives another value for {}",
                    names.join(", ")
                ))),
                Err(error) => warnings.extend([Diagnostic::warning("the script fails:"), error]),
            }
        }
        console::report(&warnings);
    }
}

pub fn save(workspace: &mut Workspace, path: &Path, confirm: impl FnOnce(&str) -> bool) -> Outcome {
    overwrite::refuse_protected(workspace, path)?;
    let mut script = Script::for_saving(workspace, path)?;
    script.check(workspace);
    overwrite::ask(workspace, path, confirm)?;
    replace(path, &script.text).map_err(|error| cannot_write(path, &error))?;
    let input = match workspace.input.as_ref().map(|input| &input.origin) {
        Some(Origin::File(input)) if script.program.uses_input && !is_beside(input, path) => {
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

/// On leaving: saves the parts and functions that were typed since the last `:save` in a place of
/// puz's own, and says how to get them back.
pub fn keep_unsaved(workspace: &Workspace) {
    let is_work = |it: &Statement| {
        it.entry.source.name == "repl" && (it.is_function() || matches!(it.form, Form::Part(_)))
    };
    if !workspace.journal.statements[workspace.saved..].iter().any(is_work) {
        return;
    }
    let keep = || {
        let folder = state_folder()?.join("unsaved");
        std::fs::create_dir_all(&folder).ok()?;
        let mut paths = (1..).map(|number| folder.join(format!("{number}.puz")));
        let path = paths.find(|path| !path.exists())?;
        create(&path, Script::for_saving(workspace, &path).ok()?.text).ok()?;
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

fn is_beside(input: &Path, script: &Path) -> bool {
    input.canonicalize().ok() == script.with_extension("txt").canonicalize().ok()
}
