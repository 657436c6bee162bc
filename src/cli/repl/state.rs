//! What entries and commands act on.

use std::time::Duration;

use super::plan::{Holders, Meanings};
use super::reader::Reader;
use super::workspace::{Output, Workspace};
use crate::cli::failure::Outcome;
use crate::cli::process::interrupts::{self, Deadline};
use crate::cli::terminal::console;
use crate::diagnostic::decode_script;

pub struct Repl {
    pub workspace: Workspace,
    pub reader: Box<dyn Reader>,
    pub is_on_terminal: bool,
    pub timeout: Option<Duration>,
    /// All that was entered, commands too.
    pub entries: Vec<String>,
    /// The last code that was entered, even if it failed.
    pub last_entry: String,
    /// What `:edit` has left to be run next.
    pub edited: Option<String>,
    pub has_failed: bool,
    pub has_quit: bool,
}

impl Repl {
    /// Runs `work` with a time limit of its own, and deaf to any earlier Ctrl-C.
    pub fn guarded(&mut self, work: impl FnOnce(&mut Repl) -> Outcome) -> Outcome {
        interrupts::clear();
        let _deadline = Deadline::after(self.timeout);
        interrupts::interruptible(|| work(self))
    }

    pub fn enter(&mut self, code: &str, output: Output) -> Outcome<Duration> {
        code.clone_into(&mut self.last_entry);
        let text = self.workspace.journal.waiting_comments.clone() + code;
        let start = self.workspace.journal.statements.len();
        let time = self.workspace.enter(&decode_script("repl", text.into())?, output)?;
        if self.is_on_terminal {
            let meanings = Meanings::new(&self.workspace.journal.statements, Holders::WhenMade);
            let names = meanings.left_behind(start).join(", ");
            if !names.is_empty() {
                console::notice(&format!("still from the old one, until entered again: {names}"));
            }
        }
        Ok(time)
    }
}
