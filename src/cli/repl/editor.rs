//! Reading entries from a terminal, with history, completion, colour and hints.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::MemHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{
    Cmd, ColorMode, CompletionType, ConditionalEventHandler, Config, Context, Event, EventContext,
    EventHandler, KeyCode, KeyEvent, Modifiers, RepeatCount,
};
use unicode_width::UnicodeWidthStr;

use super::assist::{self, Completion};
use super::history::{History, MOST_ENTRIES};
use super::known::Known;
use super::reader::{END_OF_PASTE, PROMPT, Reader, is_unfinished};
use crate::cli::process::system;
use crate::cli::terminal::colors;
use crate::cli::terminal::console::{self, Stream, Style};
use crate::cli::terminal::status::fitted;
use crate::diagnostic::printable;

pub struct Editor {
    lines: rustyline::Editor<Helper, MemHistory>,
    history: History,
    mode: Arc<Mode>,
}

/// Shared with the key bindings.
#[derive(Default)]
struct Mode {
    /// Whether what is typed is plain text rather than code.
    is_plain: AtomicBool,
    has_ended: AtomicBool,
}

impl Editor {
    pub fn new() -> rustyline::Result<Editor> {
        let color = if Stream::Out.has_color() { ColorMode::Forced } else { ColorMode::Disabled };
        let config = Config::builder()
            .max_history_size(MOST_ENTRIES)?
            .completion_type(CompletionType::List)
            .completion_show_all_if_ambiguous(true)
            .color_mode(color);
        let config = config.build();
        let history = MemHistory::with_config(&config);
        let mut lines = rustyline::Editor::with_history(config, history)?;
        let mode = Arc::<Mode>::default();
        lines.set_helper(Some(Helper { known: Vec::new(), mode: Arc::clone(&mode) }));
        for key in [KeyEvent::from('\t'), KeyEvent::from('\r'), KeyEvent::ctrl('D')] {
            lines.bind_sequence(key, EventHandler::Conditional(Box::new(Keys(Arc::clone(&mode)))));
        }
        // Windows keeps Alt-Enter for itself, and only there is Shift-Enter told from Enter.
        for held in [Modifiers::ALT, Modifiers::SHIFT] {
            lines.bind_sequence(KeyEvent(KeyCode::Enter, held), Cmd::Newline);
        }

        let (history, entries) = History::open();
        for entry in entries {
            lines.add_history_entry(entry)?;
        }
        Ok(Editor { lines, history, mode })
    }

    fn remember(&mut self, entry: &str) {
        if self.lines.add_history_entry(entry).is_ok_and(|is_new| is_new) {
            self.history.add(entry);
        }
    }

    fn plain_line(&mut self, prompt: &str) -> rustyline::Result<String> {
        self.mode.is_plain.store(true, Relaxed);
        let line = self.lines.readline(prompt);
        self.mode.is_plain.store(false, Relaxed);
        line
    }
}

impl Reader for Editor {
    fn entry(&mut self, known: &dyn Fn() -> Vec<Known>) -> Option<String> {
        if let Some(helper) = self.lines.helper_mut() {
            helper.known = known();
        }
        loop {
            match self.lines.readline(PROMPT) {
                Ok(entry) => {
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
        self.mode.has_ended.store(false, Relaxed);
        while !self.mode.has_ended.load(Relaxed) {
            match self.plain_line("") {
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

/// Tab indents where there is nothing to complete, and Ctrl-D ends plain text even in mid-line.
/// Within a paste, Tab and Enter are only text.
struct Keys(Arc<Mode>);

impl ConditionalEventHandler for Keys {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, at: &EventContext) -> Option<Cmd> {
        let is_tab = match event.get(0)?.0 {
            KeyCode::Enter => return system::is_pasting().then_some(Cmd::Newline),
            key => key == KeyCode::Tab,
        };
        let line = at.line()[..at.pos()].rsplit('\n').next()?;
        match (is_tab, self.0.is_plain.load(Relaxed) || is_tab && system::is_pasting()) {
            (true, true) => Some(Cmd::Insert(1, "\t".into())),
            (true, false) => line.trim().is_empty().then(|| Cmd::Insert(1, "  ".into())),
            (false, true) => {
                self.0.has_ended.store(true, Relaxed);
                Some(Cmd::AcceptLine)
            }
            (false, false) => None,
        }
    }
}

struct Helper {
    known: Vec<Known>,
    mode: Arc<Mode>,
}

impl Helper {
    fn is_plain(&self) -> bool {
        self.mode.is_plain.load(Relaxed)
    }
}

impl rustyline::Helper for Helper {}

impl Validator for Helper {
    fn validate(&self, typed: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let goes_on = !self.is_plain() && is_unfinished(typed.input());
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
        match assist::complete(&line[..at], &self.known) {
            Completion::Path => FilenameCompleter::new().complete_path(line, at),
            Completion::Words(start, words) => {
                let pair = |word: String| Pair { display: word.clone(), replacement: word };
                Ok((start, words.into_iter().map(pair).collect()))
            }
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
        let waits = || line.ends_with('\n').then(|| "… go on, or Ctrl-C to drop it".to_owned());
        let remark = assist::signature(&line[..at], &self.known).or_else(waits)?;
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
