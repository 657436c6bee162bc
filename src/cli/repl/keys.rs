//! What the keys do in the line editor, where that depends on what is typed.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustyline::{
    Cmd, ConditionalEventHandler, Event, EventContext, KeyCode, KeyEvent, Modifiers, RepeatCount,
};

use super::reader::is_unfinished;
use crate::cli::process::system;
use crate::syntax::tokens::{Kind, tokens};

const INDENT: &str = "  ";

pub const BOUND: [KeyEvent; 10] = [
    KeyEvent(KeyCode::Tab, Modifiers::NONE),
    KeyEvent(KeyCode::Enter, Modifiers::NONE),
    // Windows keeps Alt-Enter for itself, and only there is Shift-Enter told from Enter.
    KeyEvent(KeyCode::Enter, Modifiers::ALT),
    KeyEvent(KeyCode::Enter, Modifiers::SHIFT),
    KeyEvent(KeyCode::Up, Modifiers::NONE),
    KeyEvent(KeyCode::Down, Modifiers::NONE),
    KeyEvent(KeyCode::Char('D'), Modifiers::CTRL),
    KeyEvent(KeyCode::Char('}'), Modifiers::NONE),
    KeyEvent(KeyCode::Char(']'), Modifiers::NONE),
    KeyEvent(KeyCode::Char(')'), Modifiers::NONE),
];

/// Shared by the editor and its key bindings.
#[derive(Clone, Default)]
pub struct Keys(Arc<Mutex<State>>);

#[derive(Default)]
pub struct State {
    /// Whether what is typed is plain text rather than code.
    pub is_plain: bool,
    pub has_ended: bool,
    /// The entries so far, oldest first.
    pub history: Vec<String>,
    /// What was typed before Up, and then each entry that it has brought back.
    pub recalled: Vec<String>,
    /// A new text and cursor. A key gives one command, and none but completion can set both.
    pub rewrite: Option<(String, usize)>,
}

impl Keys {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ConditionalEventHandler for Keys {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, at: &EventContext) -> Option<Cmd> {
        let (mut state, KeyEvent(key, held)) = (self.state(), *event.get(0)?);
        let (typed, (before, after)) = (at.line(), at.line().split_at(at.pos()));
        let line = before.rsplit('\n').next()?;
        let is_text = state.is_plain || system::is_pasting();
        // The key that ends a search by Ctrl-R leaves its rewrite undone.
        state.rewrite = None;
        match key {
            // Ctrl-D ends plain text even in mid-line.
            KeyCode::Char('D') => {
                state.has_ended = state.is_plain;
                state.is_plain.then_some(Cmd::AcceptLine)
            }
            KeyCode::Tab if is_text => Some(Cmd::Insert(1, "\t".into())),
            KeyCode::Enter if is_text => {
                (system::is_pasting() || !held.is_empty()).then_some(Cmd::Newline)
            }
            _ if is_text => None,
            KeyCode::Tab => line.trim().is_empty().then(|| Cmd::Insert(1, INDENT.into())),
            KeyCode::Enter if !held.is_empty() || is_unfinished(typed) => {
                let indent = indent_of_opener(before).map(|it| it.to_owned() + INDENT);
                let is_cut_short = held.is_empty() && !ends_in_text(before);
                let indent = indent.unwrap_or(if is_cut_short { INDENT } else { "" }.into());
                state.rewrite([before, "\n", &indent].concat(), after)
            }
            KeyCode::Char(closer) if line.trim().is_empty() => {
                let above = &before[..before.len() - line.len()];
                state.rewrite(format!("{above}{}{closer}", indent_of_opener(above)?), after)
            }
            KeyCode::Up if !before.contains('\n') => state.recall(typed, true),
            KeyCode::Down if !after.contains('\n') => state.recall(typed, false),
            _ => None,
        }
    }
}

impl State {
    fn rewrite(&mut self, before: String, after: &str) -> Option<Cmd> {
        let cursor = before.len();
        self.rewrite = Some((before + after, cursor));
        Some(Cmd::Complete)
    }

    /// Goes through the entries that start with what was typed, each once, newest first.
    fn recall(&mut self, typed: &str, is_older: bool) -> Option<Cmd> {
        if self.recalled.last().is_none_or(|last| last != typed) {
            self.recalled = vec![typed.into()];
        }
        if is_older {
            let fits =
                |it: &&String| it.starts_with(&self.recalled[0]) && !self.recalled.contains(it);
            let older = self.history.iter().rfind(fits).cloned();
            self.recalled.extend(older);
        } else if self.recalled.len() > 1 {
            self.recalled.pop();
        }
        match self.recalled.last()?.clone() {
            entry if entry == typed => Some(Cmd::Noop),
            entry => self.rewrite(entry, ""),
        }
    }
}

/// That of the line with the innermost open bracket, unless the code ends inside a text.
fn indent_of_opener(code: &str) -> Option<&str> {
    let mut open = Vec::new();
    for token in tokens(code) {
        if token.opens() {
            open.push(token.start);
        } else if token.closes() {
            open.pop();
        }
    }
    let line = code[..*open.last().filter(|_| !ends_in_text(code))?].rsplit('\n').next()?;
    Some(&line[..line.len() - line.trim_start().len()])
}

fn ends_in_text(code: &str) -> bool {
    tokens(code).last().is_some_and(|last| last.kind == Kind::Text { is_closed: false })
}
