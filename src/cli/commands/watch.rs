//! `puz watch`: on each save, the examples and then the input.

use std::fs::File;
use std::hash::BuildHasher;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

use clap::ArgMatches;
use rustc_hash::FxBuildHasher;

use crate::cli::commands::run::Answers;
use crate::cli::commands::test::Tally;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::host::Files;
use crate::cli::files::inputs;
use crate::cli::files::paths::{is_stdin, shown};
use crate::cli::job::request::Request;
use crate::cli::job::{Job, input};
use crate::cli::process::exit::{FAILED, INTERRUPTED, MISUSED};
use crate::cli::process::interrupts;
use crate::cli::terminal::console::{self, Stream};
use crate::diagnostic::Diagnostic;
use crate::runtime::limits::{self, Halt};

const POLL: Duration = Duration::from_millis(40);
/// How many polls a file may be away while an editor puts a new one in its place.
const POLLS_FOR_A_RENAME: usize = 10;
const BYTES_COMPARED: u64 = 1 << 20;
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub fn watch(args: &ArgMatches) -> Outcome {
    let request = Request { may_read_stdin: false, ..Request::new(args)? };
    if request.input.as_deref().is_some_and(is_stdin) {
        let error = Diagnostic::error("standard input cannot be read again after each save");
        return Err(Failure::usage(error.hint("save the input in a file, and name that")));
    }
    if let Err(failure @ Failure { status: MISUSED, .. }) = request.source(&Files::new(false)) {
        return Err(failure);
    }
    let script = request.script.as_deref().map(shown).unwrap_or_default();
    let input = request.input.clone().or_else(|| input::beside(&request));
    let watcher = Watcher::start();
    loop {
        if Stream::Err.can_redraw() {
            console::write_err(CLEAR_SCREEN);
        }
        let files = watcher.fresh_files(input.as_deref());
        let outcome = run_once(args, &request, &script, &files);
        if interrupts::was_interrupted() {
            return outcome.and(Failure::already_told(INTERRUPTED));
        }
        match outcome {
            _ if watcher.saw_change.load(SeqCst) => console::notice("a file was saved"),
            Ok(()) => {}
            Err(failure) => _ = failure.report(),
        }
        console::notice(&format!("watching {script}; Ctrl-C to stop"));
        console::end_if_unread(Stream::Out);
        watcher.wait_for_a_save();
    }
}

fn run_once(args: &ArgMatches, request: &Request, script: &str, files: &Rc<Files>) -> Outcome {
    let mut job = Job::compile(request, files)?;
    if let (Some(script), None) = (&request.script, &request.input) {
        let places = job.program.parts().filter_map(|part| inputs::own(script, part));
        places.for_each(|path| files.look_for(&path));
    }
    if !job.program.examples.is_empty() {
        let mut tally = Tally::default();
        tally.run_examples(script, &mut job.session, &job.program)?;
        if tally.failed > 0 {
            console::print(&tally.summary());
            return Failure::already_told(FAILED);
        }
    }
    job.set_up(request, files)?;
    let mut answers = Answers::new(args);
    answers.expect(request, &job);
    let outcome = job.run(&mut |event| answers.hear(event));
    answers.finish();
    outcome
}

/// What changes when a file is saved. A missing file has none.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
    bytes: u64,
    /// Of its start. Two saves of one size may fall within one tick of the file system's clock.
    digest: Option<u64>,
}

fn stamp(path: &Path) -> Option<Stamp> {
    let facts = path.metadata().ok()?;
    Some(Stamp {
        modified: facts.modified().ok(),
        created: facts.created().ok(),
        bytes: facts.len(),
        digest: facts.is_file().then(|| digest(path)).flatten(),
    })
}

fn digest(path: &Path) -> Option<u64> {
    let mut start = Vec::new();
    File::open(path).ok()?.take(BYTES_COMPARED).read_to_end(&mut start).ok()?;
    Some(FxBuildHasher.hash_one(start))
}

/// Follows paths rather than open files, so that a file renamed into place counts as a save.
#[derive(Default)]
struct Watcher {
    /// Each file that the last run asked for, as it was then.
    seen: Mutex<Vec<(PathBuf, Option<Stamp>)>>,
    saw_change: AtomicBool,
}

impl Watcher {
    fn start() -> Arc<Watcher> {
        let (watcher, main) = (Arc::<Watcher>::default(), thread::current());
        let shared = Arc::clone(&watcher);
        thread::spawn(move || {
            loop {
                thread::sleep(POLL);
                // The lock is held throughout, so that no alarm for an old run stops a new one.
                let seen = shared.seen();
                if seen.iter().any(|(path, old)| stamp(path) != *old) {
                    shared.saw_change.store(true, SeqCst);
                    limits::raise_alarm(Halt::Interrupted);
                    main.unpark();
                }
            }
        });
        watcher
    }

    fn seen(&self) -> MutexGuard<'_, Vec<(PathBuf, Option<Stamp>)>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn follow(&self, path: &Path) {
        let mut seen = self.seen();
        if seen.iter().all(|(known, _)| known != path) {
            seen.push((path.into(), stamp(path)));
        }
    }

    /// Starts afresh, to follow the input and whatever is read through the result.
    fn fresh_files(self: &Arc<Watcher>, input: Option<&Path>) -> Rc<Files> {
        self.seen().clear();
        self.saw_change.store(false, SeqCst);
        limits::clear_alarm();
        if let Some(input) = input {
            self.follow(input);
        }
        let watcher = Arc::clone(self);
        Files::observed(move |path| watcher.follow(path))
    }

    /// Returns once a file has changed and the editor has finished with it.
    fn wait_for_a_save(&self) {
        while !self.saw_change.load(SeqCst) {
            thread::park();
        }
        let seen = self.seen().clone();
        let stamps = || seen.iter().map(|(path, _)| stamp(path)).collect::<Vec<_>>();
        let mut last = stamps();
        for _ in 0..POLLS_FOR_A_RENAME {
            thread::sleep(POLL);
            let now = stamps();
            let is_away =
                seen.iter().zip(&now).any(|((_, old), new)| old.is_some() && new.is_none());
            if now == last && !is_away {
                return;
            }
            last = now;
        }
    }
}
