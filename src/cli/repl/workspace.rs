//! What the REPL knows: its names, parts and input, and how they came about.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::inputs::{Input, Origin, Paste};
use super::journal::{Entry, Form, Journal, Statement, without};
use super::plan::Plan;
use super::present::present;
use crate::cli::commands::run::answer_line;
use crate::cli::commands::show;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::host::Files;
use crate::cli::job::request::Request;
use crate::cli::job::{input, run_with_status};
use crate::cli::terminal::console;
use crate::cli::terminal::status::Status;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::runtime::stack::deeper;
use crate::session::{Event, Parts, Program, Session, Setup};
use crate::syntax::ast::{ItemKind, Script};
use crate::syntax::parse;
use crate::value::print::display;
use crate::value::{Fault, Value};

const HOW_TO_GIVE_INPUT: &str = "`:input FILE` or `:paste` gives it one";

pub struct Workspace {
    pub session: Session,
    pub files: Rc<Files>,
    pub journal: Journal,
    pub input: Option<Input>,
    /// Every input that was pasted, as it exists nowhere else.
    pub pastes: Vec<Paste>,
    /// How many statements of the journal there were at the last `:save`.
    pub saved: usize,
    /// Each script that was loaded or saved, with the text that it had then, oldest first.
    pub scripts_seen: Vec<(PathBuf, Rc<Source>)>,
    /// The newest part of each name, with the entry that it is in.
    parts: Vec<(String, Rc<Program>)>,
    /// The script last asked for, and whether it has yet to load.
    script: Option<(PathBuf, bool)>,
}

/// What becomes of an entry's last value.
#[derive(Clone, Copy)]
pub enum Outlet<'a> {
    Print,
    Play(&'a str),
}

impl Workspace {
    pub fn new() -> Workspace {
        let files = Files::new(false);
        Workspace {
            session: Session::interactive(files.clone()),
            files,
            journal: Journal::default(),
            input: None,
            pastes: Vec::new(),
            saved: 0,
            scripts_seen: Vec::new(),
            parts: Vec::new(),
            script: None,
        }
    }

    pub fn setup(&self) -> Setup {
        Setup {
            input: self.input.as_ref().map(|input| Rc::clone(&input.source)),
            params: self.input.as_ref().map(|input| input.params.clone()).unwrap_or_default(),
            ..Setup::default()
        }
    }

    /// Runs what was typed, and gives the time it took. On failure nothing has changed.
    pub fn enter(&mut self, source: &Rc<Source>, outlet: Outlet) -> Outcome<Duration> {
        let script = deeper(|| parse(source))?.script;
        let (mut answers, mut pictures, mut last) = (Vec::new(), Vec::new(), None);
        let (started, mut time) = (Instant::now(), Duration::ZERO);
        let program = self.session.atomically(|session| {
            let program = compile(session, source, &script)?;
            let mut listener = |event: Event| {
                time = started.elapsed();
                match (event, outlet) {
                    (Event::Answer(name, value), _) => answers.push(announce(name, value)?),
                    (Event::Show(title, value), _) => pictures.push((title.to_owned(), value)),
                    (Event::Result(value), Outlet::Print) => present(last.insert(value))?,
                    (Event::Result(value), Outlet::Play(title)) => {
                        pictures.push((title.into(), last.insert(value).clone()));
                    }
                    (Event::PartStarted(_), _) => {}
                }
                Ok(())
            };
            let setup = Setup { shows: true, ..Setup::default() };
            run_with_status(session, &program, &setup, &mut listener).map_err(|error| {
                let lacks_input = error.labels.iter().any(|it| it.span.text() == "input")
                    && session.names().iter().all(|(name, _)| *name != "input");
                if lacks_input { no_input(&error) } else { error }
            })?;
            Ok::<_, Failure>(program)
        })?;
        if last.is_none() {
            time = started.elapsed();
        }
        let was_shown = last.map(|value| self.session.assign("_", value)).is_some();
        self.record(source, &script, program, time, was_shown);
        self.journal.waiting_comments.clear();
        self.files.protect_reads(Path::new(""), &source.text);
        for (part, answer) in answers {
            self.answered(&part, answer, None);
        }
        for (title, value) in pictures {
            let shown = match outlet {
                Outlet::Print => present(&value),
                Outlet::Play(_) => show::play(&title, &value),
            };
            shown.map_err(Fault::into_diagnostic)?;
        }
        Ok(time)
    }

    fn answered(&mut self, part: &str, answer: Value, rerun: Option<Duration>) {
        if let (Some(Input { origin: Origin::Paste, .. }), Some(paste)) =
            (&self.input, self.pastes.last_mut())
        {
            paste.answers.insert(part.into(), answer.clone());
        }
        self.journal.answered(part, answer, rerun);
    }

    fn record(
        &mut self,
        source: &Rc<Source>,
        script: &Script,
        program: Program,
        time: Duration,
        was_shown: bool,
    ) {
        let folder = self.files.folder_of(source);
        let entry = Entry { source: Rc::clone(source), folder, time: time.into() };
        self.journal.record(entry, script, &program, &self.session, was_shown);
        keep_parts(&mut self.parts, program);
    }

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
            parts: Parts::Only(Vec::new()),
            shows: false,
        };
        let started = Instant::now();
        self.session.forget_used_files();
        let program = self.session.atomically(|session| {
            let program = compile(session, &source, &script)?;
            if program.uses_input && setup.input.is_none() {
                let message = format!("{} uses `input`, but there is no input yet", source.name);
                return Err(Diagnostic::error(message).hint(HOW_TO_GIVE_INPUT).into());
            }
            run_with_status(session, &program, &setup, &mut |_| Ok(()))?;
            Ok::<_, Failure>(program)
        })?;
        self.input = found.or(self.input.take());
        self.script = Some((path.into(), false));
        self.scripts_seen.push((path.into(), Rc::clone(&source)));
        self.journal.outdate(&source.name);
        let statements = &self.journal.statements;
        self.parts.retain(|(name, _)| {
            statements.iter().any(|it| !it.is_outdated && it.form == Form::Part(name.clone()))
        });
        self.record(&source, &script, program, started.elapsed(), false);
        Ok(())
    }

    fn default_input(&self, request: &Request, source: &Rc<Source>) -> Outcome<Option<Input>> {
        // Examples are compiled only with a whole script. Its errors are reported when it loads.
        let mut session = Session::new(self.files.clone());
        let Ok(program) = session.compile(source) else { return Ok(None) };
        let Some(Setup { input: Some(source), params, .. }) =
            input::find(request, &self.files, &mut session, &program)?
        else {
            return Ok(None);
        };
        let beside = input::beside(request).filter(|path| path.exists());
        let origin = beside.map_or(Origin::Example, Origin::File);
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

    /// Runs every part with the values that the names have now.
    pub fn run_parts(&mut self) -> Outcome {
        if self.parts.is_empty() {
            let error = Diagnostic::error("there are no parts");
            return Err(error
                .hint("enter one, such as `part 1 = 6 * 7`, or `:load` a script")
                .into());
        }
        let status = Status::start();
        for (name, program) in &self.parts.clone() {
            status.label(format_args!("part {name}"));
            let started = Instant::now();
            let value = self.session.run_part(program, name)?;
            let (_, answer) = announce(name, value).map_err(Fault::into_diagnostic)?;
            self.answered(name, answer, Some(started.elapsed()));
        }
        Ok(())
    }
}

/// An example is left out, as it may speak of the parts of other entries. `:test` compiles it.
fn compile(session: &mut Session, source: &Rc<Source>, script: &Script) -> Outcome<Program> {
    let examples = script.items.iter().filter(|item| matches!(item.kind, ItemKind::Example(_)));
    let program = session.compile(&without(source, examples.map(|item| item.span.range())))?;
    console::report(&program.warnings);
    Ok(program)
}

fn keep_parts(parts: &mut Vec<(String, Rc<Program>)>, program: Program) {
    let program = Rc::new(program);
    for name in program.parts() {
        match parts.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = Rc::clone(&program),
            None => parts.push((name.into(), Rc::clone(&program))),
        }
    }
}

fn announce(part: &str, answer: Value) -> Result<(String, Value), Fault> {
    console::print(&answer_line(part, &display(&answer)?));
    console::flush();
    Ok((part.into(), answer))
}

fn no_input(error: &Diagnostic) -> Diagnostic {
    Diagnostic { message: "there is no input yet".into(), ..error.clone() }.hint(HOW_TO_GIVE_INPUT)
}
