//! The REPL's parts, and `:parts`.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Workspace;
use crate::cli::commands::run::answer_line;
use crate::cli::failure::Outcome;
use crate::cli::files::inputs;
use crate::cli::files::paths::shown;
use crate::cli::job::run_with_status;
use crate::cli::repl::inputs::{Input, Origin};
use crate::cli::repl::plan::{Holders, Plan};
use crate::cli::repl::save::Script;
use crate::cli::terminal::console;
use crate::cli::terminal::status::Status;
use crate::diagnostic::Diagnostic;
use crate::session::{Event, Parts, Program, Setup};
use crate::value::print::display;
use crate::value::{Fault, Value};

impl Workspace {
    /// Runs every part as the saved script would.
    pub fn run_parts(&mut self) -> Outcome {
        self.journal.rerun();
        self.rebind_parts();
        let plan = Plan::new(&self.journal, Holders::WhenMade, &FxHashSet::default());
        let mut parts: Vec<String> = plan.parts().into_iter().map(String::from).collect();
        if parts.is_empty() {
            let error = Diagnostic::error("there are no parts");
            let hint = "enter one, such as `part 1 = 6 * 7`, or `:load` a script";
            return Err(error.hint(hint).into());
        }
        parts.retain(|part| {
            let lack = self.lacks_input_of(part);
            lack.inspect(|why| console::notice(&format!("part {part} is skipped: {why}"))).is_none()
        });
        let mut answers = Vec::new();
        let outcome = if plan.has_early_part() {
            self.run_as_script(parts, &mut answers)
        } else {
            self.run_here(&parts, &mut answers)
        };
        answers.into_iter().for_each(|(part, answer)| self.answered(&part, answer));
        outcome
    }

    /// Says why, if the input was found for another part of the script than this.
    fn lacks_input_of(&self, part: &str) -> Option<String> {
        let (Some(Input { origin: Origin::File(loaded), is_default: true, .. }), Some((script, _))) =
            (&self.input, &self.script)
        else {
            return None;
        };
        match inputs::of_part(script, part) {
            Some(own) if own == *loaded => None,
            Some(own) => Some(format!("`:input {}` gives it its own input", shown(&own))),
            None => Some("it has no input yet".into()),
        }
    }

    fn run_here(&mut self, parts: &[String], answers: &mut Vec<(String, Value)>) -> Outcome {
        let status = Status::start();
        for (name, program) in parts.iter().filter_map(|it| self.parts.get_key_value(it)) {
            status.label(format_args!("part {name}"));
            let value = self.session.run_part(program, name)?;
            answers.push(announce(name, value).map_err(Fault::into_diagnostic)?);
        }
        Ok(())
    }

    /// Works out again the values that the names no longer have. Only the parts may print.
    fn run_as_script(&self, parts: Vec<String>, answers: &mut Vec<(String, Value)>) -> Outcome {
        let Script { files, mut session, program, warnings, .. } = Script::for_running(self)?;
        console::report(&warnings);
        let setup = Setup { parts: Parts::Only(parts), ..self.setup() };
        files.set_muted(true);
        Ok(run_with_status(&mut session, &program, &setup, &mut |event| {
            files.set_muted(!matches!(event, Event::PartStarted(_)));
            if let Event::Answer(name, value) = event {
                answers.push(announce(name, value)?);
            }
            Ok(())
        })?)
    }

    pub(super) fn answered(&mut self, part: &str, answer: Value) {
        self.journal.answered(part, &answer);
        if let (Some(Input { origin: Origin::Paste, .. }), Some(paste)) =
            (&self.input, self.pastes.last_mut())
            && !self.is_stale
        {
            paste.answers.insert(part.into(), answer);
        }
    }
}

pub fn keep_parts(parts: &mut FxHashMap<String, Rc<Program>>, program: Program) {
    let program = Rc::new(program);
    parts.extend(program.parts().map(|name| (name.into(), Rc::clone(&program))));
}

pub fn announce(part: &str, answer: Value) -> Result<(String, Value), Fault> {
    console::print(&answer_line(part, &display(&answer)?));
    console::flush();
    Ok((part.into(), answer))
}
