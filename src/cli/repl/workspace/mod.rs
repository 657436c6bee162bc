//! What the REPL knows: its names, parts and input, and how they came about.

mod parts;
mod rebinding;
mod replay;
mod scripts;

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::inputs::{Input, Paste};
use super::journal::{Entry, Journal};
use super::present::present;
use crate::cli::commands::show;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::host::Files;
use crate::cli::job::run_with_status;
use crate::cli::terminal::console;
use crate::diagnostic::{Diagnostic, Source};
use crate::resolve::LAST_VALUES;
use crate::runtime::stack::deeper;
use crate::session::{Event, Program, Session, Setup};
use crate::syntax::ast::{ItemKind, Script};
use crate::syntax::parse;
use crate::value::{Fault, Value};
use parts::{announce, keep_parts};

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
    /// Whether the names still come from an earlier input, as they failed on this one.
    is_stale: bool,
    /// The newest part of each name, with the entry that it is in.
    parts: FxHashMap<String, Rc<Program>>,
    /// The script last asked for, and whether it has yet to load.
    script: Option<(PathBuf, bool)>,
}

/// What becomes of an entry's last value.
#[derive(Clone, Copy)]
pub enum Output<'a> {
    Print,
    Play(&'a str),
}

impl Workspace {
    pub fn new() -> Workspace {
        Workspace::with(Files::new(false))
    }

    pub fn with(files: Rc<Files>) -> Workspace {
        Workspace {
            session: Session::interactive(files.clone()),
            files,
            journal: Journal::default(),
            input: None,
            pastes: Vec::new(),
            saved: 0,
            scripts_seen: Vec::new(),
            is_stale: false,
            parts: FxHashMap::default(),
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
    pub fn enter(&mut self, source: &Rc<Source>, output: Output) -> Outcome<Duration> {
        let script = deeper(|| parse(source))?.script;
        let (mut answers, mut pictures, mut last) = (Vec::new(), Vec::new(), None);
        let (started, mut time) = (Instant::now(), Duration::ZERO);
        let program = self.session.atomically(|session| {
            let program = compile(session, source, &script)?;
            let mut listener = |event: Event| {
                time = started.elapsed();
                match (event, output) {
                    (Event::Answer(name, value), _) => answers.push(announce(name, value)?),
                    (Event::Show(title, value), _) => pictures.push((title.to_owned(), value)),
                    (Event::Result(value), Output::Print) => present(last.insert(value))?,
                    (Event::Result(value), Output::Play(title)) => {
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
        if let Some(value) = &last {
            remember(&mut self.session, &self.journal, value.clone());
        }
        self.record(source, &script, program, false, last.as_ref());
        self.journal.waiting_comments.clear();
        self.files.protect_reads(Path::new(""), &source.text);
        for (part, answer) in answers {
            self.answered(&part, answer);
        }
        for (title, value) in pictures {
            let shown = match output {
                Output::Print => present(&value),
                Output::Play(_) => show::play(&title, &value),
            };
            shown.map_err(Fault::into_diagnostic)?;
        }
        Ok(time)
    }

    fn record(
        &mut self,
        source: &Rc<Source>,
        script: &Script,
        program: Program,
        is_loaded: bool,
        last: Option<&Value>,
    ) {
        let folder = self.files.folder_of(source);
        let entry = Entry { source: Rc::clone(source), folder, is_loaded };
        let first_new = self.journal.statements.len();
        self.journal.record(entry, script, &program, &self.session, last);
        keep_parts(&mut self.parts, program);
        self.rebind(first_new);
    }
}

/// Makes a value `_`, and moves the earlier ones along, except to a name that the user has taken.
fn remember(session: &mut Session, journal: &Journal, mut value: Value) {
    let is_taken = |name| journal.statements.iter().any(|it| it.has_declared(name));
    for name in LAST_VALUES.into_iter().take_while(|&name| name == "_" || !is_taken(name)) {
        value = session.assign(name, value);
    }
}

/// An example is left out, as it may speak of the parts of other entries. `:test` compiles it.
fn compile(session: &mut Session, source: &Rc<Source>, script: &Script) -> Outcome<Program> {
    let examples = script.items.iter().filter(|item| matches!(item.kind, ItemKind::Example(_)));
    let program = session.compile(&source.without(examples.map(|item| item.span.range())))?;
    console::report(&program.warnings);
    Ok(program)
}

fn no_input(error: &Diagnostic) -> Diagnostic {
    Diagnostic { message: "there is no input yet".into(), ..error.clone() }.hint(HOW_TO_GIVE_INPUT)
}
