//! Bringing a script into the REPL.

use std::path::Path;
use std::rc::Rc;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::job::input::{self, Run};
use crate::cli::job::request::Request;
use crate::cli::job::{run_each, run_with_status};
use crate::cli::repl::inputs::{Input, Origin};
use crate::diagnostic::{Diagnostic, Source};
use crate::eval::Host;
use crate::runtime::stack::deeper;
use crate::session::{Event, Listener, Parts, Session, Setup};
use crate::syntax::parse;

use super::{HOW_TO_GIVE_INPUT, Workspace, compile};

impl Workspace {
    /// Runs a script's statements, but not its parts. Its input is found as a run would find it,
    /// unless the user has chosen one.
    pub fn load(&mut self, path: &Path) -> Outcome {
        let request = Request { script: Some(path.into()), ..Request::default() };
        let source = request.source(&self.files)?;
        self.script = Some((path.into(), true));
        let script = deeper(|| parse(&source))?.script;
        let found = match &self.input {
            Some(Input { is_default: false, .. }) => None,
            _ => self.default_input(&request, &source)?,
        };
        let input = found.as_ref().or(self.input.as_ref());
        let setup = Setup {
            input: input.map(|input| Rc::clone(&input.source)),
            params: input.map(|input| input.params.clone()).unwrap_or_default(),
            parts: Parts::None,
            shows: false,
        };
        let mut last = None;
        self.session.prepare_to_load();
        let program = self.session.atomically(|session| {
            let program = compile(session, &source, &script)?;
            if program.uses_input && setup.input.is_none() {
                let message = format!("{} uses `input`, but there is no input yet", source.name);
                return Err(Diagnostic::error(message).hint(HOW_TO_GIVE_INPUT).into());
            }
            run_with_status(session, &program, &setup, &mut |event| {
                if let Event::Result(value) = event {
                    last = Some(value);
                }
                Ok(())
            })?;
            Ok::<_, Failure>(program)
        })?;
        if found.iter().zip(&self.input).any(|(new, old)| new.source.text != old.source.text) {
            self.journal.forget_values();
        }
        self.input = found.or(self.input.take());
        self.is_stale = false;
        self.script = Some((path.into(), false));
        self.scripts_seen.push((path.into(), Rc::clone(&source)));
        self.journal.outdate(&source.name);
        self.record(&source, &script, program, true, last.as_ref());
        Ok(())
    }

    fn default_input(&self, request: &Request, source: &Rc<Source>) -> Outcome<Option<Input>> {
        // Examples are compiled only with a whole script. Its errors are reported when it loads.
        let mut session = Session::new(self.files.clone());
        let Ok(program) = session.compile(source) else { return Ok(None) };
        let Some(Run { setup: Setup { input: Some(source), params, .. }, file }) =
            input::find(request, &self.files, &mut session, &program)?
        else {
            return Ok(None);
        };
        let origin = file.map_or(Origin::Example, Origin::File);
        Ok(Some(Input { source, origin, is_default: true, params }))
    }

    /// Reads the script and the input's file again.
    pub fn reload(&mut self) -> Outcome {
        if let Some(Input { origin: Origin::File(path), is_default: false, source, .. }) =
            &self.input
        {
            let (origin, fresh) = (Origin::File(path.clone()), self.files.input(path)?);
            if fresh.text != source.text {
                self.set_input(fresh, origin)?;
            }
        } else if self.script.is_none() {
            let error = Diagnostic::error("there is nothing to reload");
            return Err(error.hint("`:load SCRIPT` loads a script").into());
        }
        self.script.clone().map_or(Ok(()), |(path, _)| self.load(&path))
    }

    /// Runs a whole script, and keeps all that it did even if it fails. Then the names around the
    /// error join the REPL's own, and are listed in `names`.
    pub fn run_inspected(
        &mut self,
        request: &Request,
        mut runs: Vec<Run>,
        listener: &mut Listener,
        names: &mut Vec<String>,
    ) -> Outcome {
        let source = request.source(&self.files)?;
        let script = deeper(|| parse(&source))?.script;
        let program = self.session.compile(&source)?;
        let params = request.params(&mut self.session, &program)?;
        runs.iter_mut().for_each(|run| run.setup.params.extend(params.iter().cloned()));
        let Err((error, run)) = run_each(&mut self.session, &program, &runs, listener) else {
            return Ok(());
        };
        let Run { setup, file } = run.clone();
        self.record(&source, &script, program, true, None);
        self.script = request.script.clone().map(|path| (path, false));
        self.scripts_seen.extend(request.script.clone().map(|path| (path, source)));
        let (origin, is_default) =
            (file.map_or(Origin::Example, Origin::File), request.input.is_none());
        self.input =
            setup.input.map(|source| Input { source, origin, is_default, params: setup.params });
        let post_mortem =
            self.files.post_mortem().map(std::cell::RefCell::take).unwrap_or_default();
        names.extend(post_mortem.names.iter().map(|(name, _)| format!("`{name}`")));
        names.sort();
        names.dedup();
        self.session.enter(post_mortem);
        Err(error.into())
    }
}
