//! `puz` and `puz repl`.

mod assist;
mod commands;
mod edit;
mod editor;
mod globals;
mod history;
mod inputs;
mod journal;
mod keys;
mod plan;
mod present;
mod reader;
mod save;
mod state;
mod workspace;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::ArgMatches;

use crate::cli::arguments;
use crate::cli::commands::run::Answers;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::host::Files;
use crate::cli::files::paths::is_stdin;
use crate::cli::job::Job;
use crate::cli::job::request::Request;
use crate::cli::process::exit::{FAILED, MISUSED};
use crate::cli::process::interrupts;
use crate::cli::terminal::console;
use crate::diagnostic::{Diagnostic, decode_script};
use crate::syntax::tokens::is_in_word;
use editor::Editor;
use globals::globals;
use inputs::Origin;
use reader::{Pipe, Reader};
use state::Repl;
use workspace::{Output, Workspace};

pub fn repl(args: &ArgMatches) -> Outcome {
    let mut repl = Repl::new(args, Workspace::new());
    if let Some(script) = arguments::one::<PathBuf>(args, "SCRIPT") {
        match repl.guarded(|repl| repl.open(&script, arguments::one(args, "INPUT"))) {
            Err(failure) if failure.status == MISUSED => return Err(failure),
            outcome => repl.settle(outcome),
        }
    }
    repl.hold()
}

/// `--inspect`: a run whose error opens the REPL. Standard input is for the entries.
pub fn inspect(args: &ArgMatches) -> Outcome {
    let request = Request { may_read_stdin: false, ..Request::new(args)? };
    refuse_stdin(request.input.as_deref())?;
    let (files, mut answers) = (Files::inspected(), Answers::new(args));
    let mut job = Job::open(&request, &files)?;
    answers.expect(&request, &job);
    let runs = std::mem::take(&mut job.runs);
    drop(job);
    let mut repl = Repl::new(args, Workspace::with(files));
    let mut names = Vec::new();
    let outcome = repl.guarded(|repl| {
        repl.workspace.run_inspected(&request, runs, &mut |event| answers.hear(event), &mut names)
    });
    answers.finish();
    if outcome.is_ok() {
        return outcome;
    }
    repl.settle(outcome);
    let names = if names.is_empty() { "the script's names".into() } else { names.join(", ") };
    console::notice(&format!("stopped at the error, with {names} at hand; `:names` lists all"));
    repl.hold().and(Failure::already_told(FAILED))
}

fn refuse_stdin(input: Option<&Path>) -> Outcome {
    if input.is_some_and(is_stdin) {
        let error = Diagnostic::error("the REPL reads its entries from standard input");
        return Err(Failure::usage(error.hint("name the input's file, or use `:paste`")));
    }
    Ok(())
}

/// The subject of `name?`, `help name` or `help(name)`.
fn asked_about(entry: &str, has_own_help: impl Fn() -> bool) -> Option<&str> {
    let subject = match (entry.strip_suffix('?'), entry.strip_prefix("help")) {
        (Some(name), _) => name.rsplit('.').next()?,
        (_, Some(rest)) if rest.starts_with([' ', '(']) && !has_own_help() => {
            rest.trim_matches([' ', '(', ')', '"'])
        }
        _ => return None,
    };
    subject.chars().all(|it| is_in_word(it) || it == ' ').then_some(subject)
}

/// Also gives whether someone is typing.
fn reader() -> (Box<dyn Reader>, bool) {
    match std::io::stdin().is_terminal().then(Editor::new) {
        Some(Ok(editor)) => (Box::new(editor), true),
        _ => (Box::new(Pipe::new()), false),
    }
}

impl Repl {
    fn new(args: &ArgMatches, workspace: Workspace) -> Repl {
        let (reader, is_on_terminal) = reader();
        interrupts::enter_repl(is_on_terminal);
        Repl {
            workspace,
            reader,
            is_on_terminal,
            timeout: arguments::timeout(args),
            entries: Vec::new(),
            last_entry: String::new(),
            edited: None,
            has_failed: false,
            has_quit: false,
        }
    }

    /// Takes entries until the user leaves.
    fn hold(mut self) -> Outcome {
        if self.is_on_terminal {
            let version = env!("CARGO_PKG_VERSION");
            console::notice(&format!(
                "puz {version}; `:help` lists the commands, and Ctrl-D leaves"
            ));
        }
        self.converse();
        interrupts::clear();
        if self.is_on_terminal || interrupts::is_leaving() {
            save::keep_unsaved(&self.workspace);
        }
        let status = if self.has_failed && !self.is_on_terminal { FAILED } else { 0 };
        // The process is about to end, which frees the values in no time.
        std::mem::forget(self);
        Failure::already_told(status)
    }

    fn converse(&mut self) {
        while !self.has_quit
            && !interrupts::is_leaving()
            && let Some(entry) = self.next_entry()
            && !interrupts::is_leaving()
        {
            self.entries.push(entry.trim_end().into());
            let outcome = self.guarded(|repl| repl.handle(&entry));
            self.settle(outcome);
        }
    }

    fn next_entry(&mut self) -> Option<String> {
        let edited = self.edited.take().inspect(|entry| self.reader.echo(entry));
        edited.or_else(|| self.reader.entry(&|| globals(&self.workspace.session)))
    }

    fn settle(&mut self, outcome: Outcome) {
        if let Err(failure) = outcome {
            failure.report();
            self.has_failed = true;
        }
        interrupts::clear();
        console::flush();
        console::end_if_unread(console::Stream::Out);
    }

    fn open(&mut self, script: &Path, input: Option<PathBuf>) -> Outcome {
        let request = Request { script: Some(script.into()), input, ..Request::default() };
        request.source(&self.workspace.files)?;
        if let Some(path) = request.input {
            refuse_stdin(Some(&path))?;
            let source = self.workspace.files.input(&path)?;
            self.workspace.set_input(source, Origin::File(path))?;
        }
        self.workspace.load(script)
    }

    fn handle(&mut self, entry: &str) -> Outcome {
        let entry = entry.trim();
        if let Some(command) = entry.strip_prefix(':') {
            return commands::run(self, command);
        }
        let is_own = |word| self.workspace.session.names().iter().any(|(name, _)| *name == word);
        match entry {
            "" => Ok(()),
            "help" | "quit" | "exit" | "quit()" | "exit()" if !is_own(entry) => {
                commands::run(self, entry.trim_end_matches("()"))
            }
            _ if let Some(subject) = asked_about(entry, || is_own("help")) => {
                commands::run(self, &format!("help {subject}"))
            }
            _ if entry.lines().all(reader::is_comment_or_blank) => {
                // Bytes that are not text would otherwise fail every later entry.
                let comments = decode_script("repl", entry.into())?;
                self.workspace.journal.waiting_comments.extend([&comments.text, "\n"]);
                Ok(())
            }
            _ => self.enter(entry, Output::Print).map(drop),
        }
    }
}
