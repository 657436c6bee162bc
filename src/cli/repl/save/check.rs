//! Running a script before it is saved, to see that it gives the values that the REPL gave.

use std::path::Path;

use super::Script;
use super::compose::Composer;
use crate::cli::failure::Outcome;
use crate::cli::files::host::Files;
use crate::cli::job::run_with_status;
use crate::cli::repl::journal::{Kind, digest, holds_function};
use crate::cli::repl::workspace::Workspace;
use crate::cli::terminal::columns::fitted;
use crate::diagnostic::Diagnostic;
use crate::resolve::LAST_VALUES;
use crate::session::{Event, Parts, Session, Setup};
use crate::value::{Value, equal};

const MOST_LISTED: usize = 5;

impl Script<'_> {
    /// Why the script is not known to give the REPL's values. That is nothing if it does.
    pub fn doubts(&self, workspace: &Workspace, path: &Path) -> Vec<Diagnostic> {
        match self.differences(workspace, path) {
            Ok(names) if names.is_empty() => Vec::new(),
            Ok(mut names) => {
                if names.len() > MOST_LISTED {
                    let more = format!("{} more", names.len() - MOST_LISTED);
                    names.splice(MOST_LISTED.., [more]);
                }
                let message = format!("the script gives another value for {}", names.join(", "));
                let hint = "a function inside a value cannot follow a name that is declared again; \
                            make that name a `var`";
                let warning = Diagnostic::warning(message);
                let has_holder = self.plan.kept_statements().any(|it| it.holds_function);
                vec![if has_holder { warning.hint(hint) } else { warning }]
            }
            Err(failure) => {
                let warning = Diagnostic::warning("the script did not run to its end:");
                [warning].into_iter().chain(failure.diagnostics).collect()
            }
        }
    }

    /// The parts, shown values and names that differ.
    fn differences(&self, workspace: &Workspace, path: &Path) -> Outcome<Vec<String>> {
        let (plan, files) = (&self.plan, Files::silent());
        let mut composer = Composer::new(&workspace.journal, plan, path);
        composer.is_trial = true;
        let mut session = Session::new(files.clone());
        let program = session.compile(&files.unsaved(path, &composer.draft(&[]).text))?;
        let answered = plan.kept_statements().filter_map(|it| match &it.kind {
            Kind::Part(name) => it.gave.as_ref().map(|_| name.clone()),
            _ => None,
        });
        let setup = Setup { parts: Parts::Only(answered.collect()), ..workspace.setup() };
        let mut answers = Vec::new();
        run_with_status(&mut session, &program, &setup, &mut |event| {
            if let Event::Answer(part, value) = event {
                answers.push((part.to_owned(), digest(&value)));
            }
            Ok(())
        })?;

        let saved = session.names();
        let value_of = |name: &str| saved.iter().find(|it| it.0 == name).map(|it| &it.1);
        let mut differences = Vec::new();
        for (index, statement) in plan.statements.iter().enumerate() {
            let Some(gave) = statement.gave.as_ref().filter(|_| plan.is_wanted(index)) else {
                continue;
            };
            let (gives, name) = if let Kind::Part(part) = &statement.kind {
                let answer = answers.iter().find(|it| it.0 == *part);
                (answer.and_then(|it| it.1.clone()), format!("part {part}"))
            } else {
                let value = value_of(&composer.name_of_shown(index));
                (value.and_then(digest), format!("`{}`", fitted(statement.span.text(), 40)))
            };
            differences.extend((gives.as_ref() != Some(gave)).then_some(name));
        }
        for (name, value) in workspace.session.names() {
            let saved = value_of(composer.spelling.final_name(name));
            if !LAST_VALUES.contains(&name) && saved.is_some_and(|it| differ(&value, it)) {
                differences.push(format!("`{name}`"));
            }
        }
        Ok(differences)
    }
}

fn differ(a: &Value, b: &Value) -> bool {
    !matches!(a, Value::Object(_)) && !holds_function(a) && equal(a, b).is_ok_and(|same| !same)
}
