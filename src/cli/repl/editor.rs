//! Reading entries from a terminal, with history, completion, colour and hints.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::line_buffer::LineBuffer;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{Changeset, ColorMode, CompletionType, Config, Context, EventHandler};
use unicode_width::UnicodeWidthStr;

use super::assist::{self, Completion};
use super::globals::Global;
use super::history;
use super::keys::{self, Keys};
use super::reader::{END_OF_PASTE, PROMPT, Reader, is_unfinished};
use crate::cli::files::folders::state_folder;
use crate::cli::files::paths::{reason, shown};
use crate::cli::process::interrupts;
use crate::cli::terminal::colors;
use crate::cli::terminal::columns::fitted;
use crate::cli::terminal::console::{self, Stream, Style};
use crate::diagnostic::printable;

const MOST_ENTRIES: usize = 5000;

pub struct Editor {
    lines: rustyline::Editor<Helper, FileHistory>,
    history_file: Option<PathBuf>,
    has_warned: bool,
    keys: Keys,
}

impl Editor {
    pub fn new() -> rustyline::Result<Editor> {
        let color = if Stream::Out.has_color() { ColorMode::Forced } else { ColorMode::Disabled };
        let config = Config::builder()
            .max_history_size(MOST_ENTRIES)?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .color_mode(color);
        let mut lines = rustyline::Editor::with_config(config.build())?;
        let keys = Keys::default();
        lines.set_helper(Some(Helper { globals: Vec::new(), keys: keys.clone() }));
        for key in keys::BOUND {
            lines.bind_sequence(key, EventHandler::Conditional(Box::new(keys.clone())));
        }

        let history_file = state_folder().map(|folder| folder.join("history"));
        let mut editor = Editor { lines, history_file, has_warned: false, keys };
        editor.use_history_file("read", history::load);
        editor.keys.state().history = editor.lines.history().iter().cloned().collect();
        Ok(editor)
    }

    /// Stores it at once, so that a crash loses nothing.
    fn remember(&mut self, entry: &str) {
        if self.lines.add_history_entry(entry).is_ok_and(|is_new| is_new) {
            self.use_history_file("write", history::store);
            self.keys.state().history.push(entry.into());
        }
    }

    fn use_history_file(
        &mut self,
        verb: &str,
        action: fn(&mut FileHistory, &Path) -> rustyline::Result<()>,
    ) {
        if let Some(path) = &self.history_file
            && let Err(ReadlineError::Io(error)) = action(self.lines.history_mut(), path)
            && !std::mem::replace(&mut self.has_warned, true)
        {
            let (path, why) = (shown(path), reason(&error));
            console::notice(&format!("warning: cannot {verb} the history {path}: {why}"));
        }
    }

    fn plain_line(&mut self, prompt: &str) -> rustyline::Result<String> {
        self.keys.state().is_plain = true;
        let line = self.lines.readline(prompt);
        self.keys.state().is_plain = false;
        line
    }
}

impl Reader for Editor {
    fn entry(&mut self, globals: &dyn Fn() -> Vec<Global>) -> Option<String> {
        if let Some(helper) = self.lines.helper_mut() {
            helper.globals = globals();
        }
        loop {
            self.keys.state().recalled.clear();
            match self.lines.readline(PROMPT) {
                Ok(mut entry) => {
                    // A dumb terminal gives whole lines, so its Ctrl-C is heard only with the next.
                    if interrupts::was_interrupted() {
                        entry.drain(..entry.rfind('\n').map_or(0, |at| at + 1));
                    }
                    self.remember(entry.trim_end());
                    return Some(entry);
                }
                Err(ReadlineError::Interrupted) => {}
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    console::notice("that was not UTF-8, so the line is dropped");
                }
                Err(_) => return None,
            }
        }
    }

    fn text(&mut self) -> Option<String> {
        console::notice("paste or type the input, then press Ctrl-D");
        let mut text = String::new();
        self.keys.state().has_ended = false;
        while !self.keys.state().has_ended {
            match self.plain_line("") {
                _ if interrupts::was_interrupted() => return None,
                Ok(line) if line.trim() == END_OF_PASTE => break,
                Ok(line) => text.extend([&line, "\n"]),
                Err(ReadlineError::Eof) => break,
                Err(_) => return None,
            }
        }
        Some(text)
    }

    fn echo(&mut self, entry: &str) {
        console::print(&format!("{PROMPT}{}", printable(entry)));
        self.remember(entry);
    }

    fn confirm(&mut self, question: &str) -> bool {
        let answer = self.plain_line(&format!("{} [y/N] ", printable(question)));
        answer.is_ok_and(|answer| console::is_yes(&answer))
    }
}

struct Helper {
    globals: Vec<Global>,
    keys: Keys,
}

impl Helper {
    fn is_plain(&self) -> bool {
        self.keys.state().is_plain
    }
}

impl rustyline::Helper for Helper {}

impl Validator for Helper {
    fn validate(&self, typed: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let goes_on =
            !self.is_plain() && !interrupts::was_interrupted() && is_unfinished(typed.input());
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for Helper {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let pair = |word: String| Pair { display: word.clone(), replacement: word };
        if self.keys.state().rewrite.is_some() {
            return Ok((at, vec![pair(String::new())]));
        }
        match assist::complete(&line[..at], &self.globals) {
            Completion::Path => FilenameCompleter::new().complete_path(line, at),
            Completion::Words(start, words) => Ok((start, words.into_iter().map(pair).collect())),
        }
    }

    fn update(&self, line: &mut LineBuffer, start: usize, word: &str, changes: &mut Changeset) {
        match self.keys.state().rewrite.take() {
            Some((text, cursor)) => line.update(&text, cursor, changes),
            None => line.replace(start..line.pos(), word, changes),
        }
    }
}

/// A hint to read, which no key turns into typed text.
struct Remark(String);

impl Hint for Remark {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Helper {
    type Hint = Remark;

    fn hint(&self, line: &str, at: usize, _: &Context) -> Option<Remark> {
        if self.is_plain() {
            return None;
        }
        let is_on_new_line = line.trim_end_matches(' ').ends_with('\n');
        let waits = || is_on_new_line.then(|| "… go on, or Ctrl-C to drop it".to_owned());
        let remark = assist::signature(&line[..at], &self.globals).or_else(waits)?;
        let width = Stream::Out.width();
        let last_line = line.rsplit_once('\n').map(|(_, last)| last.width());
        let used = last_line.unwrap_or(PROMPT.len() + line.width()) % width;
        let gap = if used + 3 + remark.width() < width { "   " } else { "\n" };
        Some(Remark(format!("{gap}{}", fitted(&remark, width - 1))))
    }
}

impl Highlighter for Helper {
    fn highlight<'l>(&self, line: &'l str, at: usize) -> Cow<'l, str> {
        if self.is_plain() { line.into() } else { colors::code(line, Some(at)).into() }
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        Style::Bold.paint(prompt).into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        Style::Dim.paint(hint).into()
    }

    fn highlight_char(&self, _: &str, _: usize, _: CmdKind) -> bool {
        !self.is_plain()
    }
}
