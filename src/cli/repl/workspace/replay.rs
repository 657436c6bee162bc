//! Changing the input, which changes all that came from it.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cli::failure::Outcome;
use crate::cli::job::{input, run_with_status};
use crate::cli::repl::inputs::{Input, Origin, Paste};
use crate::cli::repl::journal::{Kind, Statement};
use crate::cli::repl::plan::Plan;
use crate::cli::terminal::console;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::session::{Event, Parts, Session, Setup};

use super::{Workspace, keep_parts, remember};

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
        self.is_stale = false;
        if self.input.replace(input).is_some()
            && let Err(mut failure) = self.replay()
        {
            self.is_stale = true;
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
        self.journal.forget_values();
        let plan = Plan::for_names(&self.journal);
        let needed: FxHashSet<usize> = plan.kept.keys().map(|version| version.index).collect();
        let statements = &self.journal.statements;
        if !needed.iter().any(|&index| statements[index].uses().any(|(name, _)| name == "input")) {
            return Ok(());
        }
        let mut session = Session::interactive(self.files.clone());
        let mut parts = FxHashMap::default();
        let mut setup = Setup { parts: Parts::None, ..self.setup() };
        let numbered: Vec<(usize, &Statement)> = statements.iter().enumerate().collect();
        for entry in numbered.chunk_by(|(_, a), (_, b)| a.entry_start == b.entry_start) {
            let (_, first) = entry[0];
            let idle = entry.iter().filter(|(index, _)| !needed.contains(index));
            let idle: Vec<_> = idle.map(|(_, it)| it.span.range()).collect();
            let mut shown = None;
            if idle.len() < entry.len() {
                if first.entry.is_loaded {
                    session.prepare_to_load();
                }
                let program = session.compile(&first.entry.source.without(idle))?;
                self.files.set_muted(true);
                let outcome = run_with_status(&mut session, &program, &setup, &mut |event| {
                    if let Event::Result(value) = event {
                        shown = Some(value);
                    }
                    Ok(())
                });
                self.files.set_muted(false);
                outcome?;
                setup.input = None;
                keep_parts(&mut parts, program);
            }
            // One that is not needed still takes its turn as `_`.
            if entry.iter().any(|(_, it)| it.kind == Kind::Shown) {
                remember(&mut session, &self.journal, shown.unwrap_or_default());
            }
        }
        (self.session, self.parts) = (session, parts);
        console::notice("the names are worked out again from the new input");
        Ok(())
    }
}
