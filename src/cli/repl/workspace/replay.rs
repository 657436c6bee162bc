//! Changing the input, which changes all that came from it.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::cli::failure::Outcome;
use crate::cli::job::{input, run_with_status};
use crate::cli::repl::inputs::{Input, Origin, Paste};
use crate::cli::repl::journal::{Form, Statement, without};
use crate::cli::repl::plan::Plan;
use crate::cli::terminal::console;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::session::{Event, Parts, Session, Setup};

use super::{Workspace, keep_parts};

impl Workspace {
    /// Changes the input, and works out again all that came from the old one.
    pub fn set_input(&mut self, source: Rc<Source>, origin: Origin) -> Outcome {
        input::warn_if_empty(&source);
        if matches!(origin, Origin::Paste) {
            let again = self.pastes.extract_if(.., |old| old.source.text == source.text).next();
            let answers = again.map(|old| old.answers).unwrap_or_default();
            self.pastes.push(Paste { source: Rc::clone(&source), answers });
        }
        self.session.assign("input", Span::whole(&source).into());
        let input = Input { source, origin, is_default: false, params: Vec::new() };
        if self.input.replace(input).is_some()
            && let Err(mut failure) = self.replay()
        {
            let warning =
                Diagnostic::warning("`input` is new, but the names keep their old values");
            failure.diagnostics.push(warning);
            return Err(failure);
        }
        match self.script.clone() {
            Some((path, true)) => self.load(&path),
            _ => Ok(()),
        }
    }

    /// Runs afresh those statements that today's names and parts rest on.
    fn replay(&mut self) -> Outcome {
        let plan = Plan::for_names(&self.journal);
        let needed: FxHashSet<usize> = plan.kept.keys().map(|version| version.index).collect();
        let statements = &self.journal.statements;
        if !needed.iter().any(|&index| statements[index].uses().any(|(name, _)| name == "input")) {
            return Ok(());
        }
        let (mut session, mut parts) = (Session::interactive(self.files.clone()), Vec::new());
        let mut setup = Setup { parts: Parts::Only(Vec::new()), ..self.setup() };
        let numbered: Vec<(usize, &Statement)> = statements.iter().enumerate().collect();
        for entry in numbered.chunk_by(|(_, a), (_, b)| a.entry_start == b.entry_start) {
            let (_, first) = entry[0];
            let (running, idle): (Vec<_>, Vec<_>) =
                entry.iter().partition(|(index, _)| needed.contains(index));
            let Some(&(_, last)) = running.last() else { continue };
            let idle = idle.iter().map(|(_, it): &(usize, &Statement)| it.span.range());
            let program = session.compile(&without(&first.entry.source, idle))?;
            // With no parts to run, an entry reports its last value.
            setup.parts = if last.form == Form::Shown && program.parts().next().is_none() {
                Parts::All
            } else {
                Parts::Only(Vec::new())
            };
            let mut shown = None;
            self.files.muted(|| {
                run_with_status(&mut session, &program, &setup, &mut |event| {
                    if let Event::Result(value) = event {
                        shown = Some(value);
                    }
                    Ok(())
                })
            })?;
            if let Some(value) = shown {
                session.assign("_", value);
            }
            setup.input = None;
            keep_parts(&mut parts, program);
        }
        (self.session, self.parts) = (session, parts);
        self.journal.statements.iter_mut().for_each(|statement| statement.answer = None);
        console::notice("the names are worked out again from the new input");
        Ok(())
    }
}
