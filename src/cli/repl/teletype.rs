//! Reading entries from a terminal that cannot move its cursor, and so edits lines by itself.

use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::known::Known;
use super::reader::{END_OF_PASTE, PROMPT, Reader, is_unfinished};
use crate::cli::process::interrupts;
use crate::cli::terminal::console;
use crate::diagnostic::printable;

const LOOK_FOR_CTRL_C: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Teletype {
    /// A read cannot be called off, so one that Ctrl-C has cut short serves the next prompt.
    reading: Option<Receiver<Typed>>,
}

enum Typed {
    Line(String),
    CtrlC,
    End,
}

/// Whether the line editor would refuse this terminal.
pub fn is_needed() -> bool {
    let kind = std::env::var("TERM").unwrap_or_default().to_lowercase();
    cfg!(unix) && matches!(kind.as_str(), "dumb" | "cons25" | "emacs")
}

fn start_reading() -> Receiver<Typed> {
    let (sender, typed) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(match io::stdin().lock().read_until(b'\n', &mut bytes) {
            Ok(1..) => Typed::Line(String::from_utf8_lossy(&bytes).trim_end_matches('\n').into()),
            _ => Typed::End,
        })
    });
    typed
}

impl Teletype {
    fn line(&mut self, prompt: &str) -> Typed {
        // Between the lines of one entry, a Ctrl-C is meant for that entry.
        if !prompt.is_empty() {
            interrupts::clear();
        }
        console::write_err(prompt);
        let reading = self.reading.take().unwrap_or_else(start_reading);
        loop {
            match reading.recv_timeout(LOOK_FOR_CTRL_C) {
                Err(RecvTimeoutError::Timeout) if interrupts::was_interrupted() => break,
                Err(RecvTimeoutError::Timeout) => {}
                typed => return typed.unwrap_or(Typed::End),
            }
        }
        self.reading = Some(reading);
        interrupts::clear();
        console::write_err("\n");
        Typed::CtrlC
    }
}

impl Reader for Teletype {
    fn entry(&mut self, _: &dyn Fn() -> Vec<Known>) -> Option<String> {
        let mut entry = String::new();
        loop {
            match self.line(if entry.is_empty() { PROMPT } else { "" }) {
                Typed::Line(line) => entry.push_str(&line),
                Typed::CtrlC => return Some(String::new()),
                Typed::End => return None,
            }
            if !is_unfinished(&entry) {
                return Some(entry);
            }
            entry.push('\n');
        }
    }

    fn text(&mut self) -> Option<String> {
        console::notice("paste or type the input, then press Ctrl-D");
        let mut text = String::new();
        loop {
            match self.line("") {
                Typed::Line(line) if line.trim() != END_OF_PASTE => text.extend([&line, "\n"]),
                Typed::CtrlC => return None,
                _ => return Some(text),
            }
        }
    }

    fn confirm(&mut self, question: &str) -> bool {
        let reply = self.line(&format!("{} [y/N] ", printable(question)));
        matches!(reply, Typed::Line(it) if console::is_yes(&it))
    }
}
