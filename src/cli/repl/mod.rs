//! `puz` and `puz repl`.

mod assist;
mod commands;
mod editor;
mod journal;
mod known;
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
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::paths::is_stdin;
use crate::cli::job::request::Request;
use crate::cli::process::exit::{FAILED, MISUSED};
use crate::cli::process::interrupts;
use crate::cli::terminal::console;
use crate::diagnostic::{Diagnostic, decode_script};
use editor::Editor;
use known::known_names;
use reader::Pipe;
use state::Repl;
use workspace::{Origin, Outlet, Workspace};

pub fn repl(args: &ArgMatches) -> Outcome {
    let editor = std::io::stdin().is_terminal().then(Editor::new).and_then(Result::ok);
    let mut repl = Repl {
        workspace: Workspace::new(),
        is_on_terminal: editor.is_some(),
        reader: editor.map_or_else(|| Box::new(Pipe::new()) as _, |editor| Box::new(editor) as _),
        timeout: arguments::timeout(args),
        has_failed: false,
        has_quit: false,
    };
    interrupts::enter_repl();
    if let Some(script) = arguments::one::<PathBuf>(args, "SCRIPT") {
        match repl.guarded(|repl| repl.open(&script, arguments::one(args, "INPUT"))) {
            Err(failure) if failure.status == MISUSED => return Err(failure),
            outcome => repl.settle(outcome),
        }
    }
    if repl.is_on_terminal {
        let version = env!("CARGO_PKG_VERSION");
        console::notice(&format!("puz {version}; `:help` lists the commands, and Ctrl-D leaves"));
        // Also between entries, where a Ctrl-C too many would otherwise end the process.
        interrupts::interruptible(|| repl.converse());
    } else {
        repl.converse();
    }
    let status = if repl.has_failed && !repl.is_on_terminal { FAILED } else { 0 };
    // The process is about to end, which frees the values in no time.
    std::mem::forget(repl);
    Failure::already_told(status)
}

impl Repl {
    fn converse(&mut self) {
        while !self.has_quit
            && let Some(entry) = self.reader.entry(&|| known_names(&self.workspace.session))
        {
            let outcome = self.guarded(|repl| repl.handle(&entry));
            self.settle(outcome);
        }
    }

    fn settle(&mut self, outcome: Outcome) {
        if let Err(failure) = outcome {
            failure.report();
            self.has_failed = true;
        }
        interrupts::clear();
    }

    fn open(&mut self, script: &Path, input: Option<PathBuf>) -> Outcome {
        let request = Request { script: Some(script.into()), input, ..Request::default() };
        request.source(&self.workspace.files)?;
        if let Some(path) = request.input {
            if is_stdin(&path) {
                let error = Diagnostic::error("the REPL reads its entries from standard input");
                return Err(Failure::usage(error.hint("name the input's file, or use `:paste`")));
            }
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
        let is_own = || self.workspace.session.names().iter().any(|(name, _)| *name == entry);
        match entry {
            "" => Ok(()),
            "help" | "quit" | "exit" | "quit()" | "exit()" if !is_own() => {
                commands::run(self, entry.trim_end_matches("()"))
            }
            _ if entry.lines().all(reader::is_remark) => {
                // Bytes that are not text would otherwise fail every later entry.
                let comments = decode_script("repl", entry.into())?;
                self.workspace.journal.waiting_comments.extend([&comments.text, "\n"]);
                Ok(())
            }
            _ => self.enter(entry, Outlet::Print).map(drop),
        }
    }
}
