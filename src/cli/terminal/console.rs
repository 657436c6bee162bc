//! Standard output and standard error. All writing goes through here, which keeps the two in
//! order and the status line out of their way.

use std::io::{self, ErrorKind, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub use super::stream::{Stream, Style, set_up};
use crate::cli::files::paths::reason;
use crate::cli::process::exit::{self, FAILED};
use crate::cli::process::system;
use crate::diagnostic::Diagnostic;

const BUFFER_BYTES: usize = 32 << 10;
const ERASE_LINE: &str = "\r\x1b[K";
/// How much a script may write to nobody while its verdict is awaited, before it counts as endless.
const MOST_UNREAD_BYTES: usize = 1 << 20;

static STATE: Mutex<State> = Mutex::new(State {
    pending: Vec::new(),
    final_output: String::new(),
    shows_status: false,
    unread: [0; 2],
    awaits_verdict: false,
    status: 0,
});

struct State {
    /// Standard output that is not yet written.
    pending: Vec<u8>,
    /// What goes to standard output if the process is abandoned.
    final_output: String,
    shows_status: bool,
    /// For each stream, how many bytes came after its reader had gone away.
    unread: [usize; 2],
    awaits_verdict: bool,
    /// That of the worst failure so far.
    status: i32,
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn erase_status(&mut self) {
        if std::mem::take(&mut self.shows_status) {
            system::write_unbuffered(ERASE_LINE.as_bytes());
        }
    }

    fn flush(&mut self) {
        if !self.pending.is_empty() {
            let pending = std::mem::take(&mut self.pending);
            self.write(Stream::Out, &pending);
            self.pending = pending;
            self.pending.clear();
        }
    }

    fn write(&mut self, stream: Stream, bytes: &[u8]) {
        self.erase_status();
        let written = match stream {
            Stream::Out => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Stream::Err => io::stderr().write_all(bytes),
        };
        match (written, stream) {
            (Err(error), _) if error.kind() == ErrorKind::BrokenPipe => {
                self.unread[stream as usize] += bytes.len();
            }
            (Err(error), Stream::Out) => {
                let message = format!("  × cannot write the output: {}\n", reason(&error));
                system::write_unbuffered(message.as_bytes());
                exit::now(FAILED);
            }
            // There is nowhere left to say that standard error has failed.
            _ => {}
        }
    }
}

/// Writes a line to standard output, as it is.
pub fn print(line: &str) {
    let mut state = state();
    if line.len() > BUFFER_BYTES {
        state.flush();
        state.write(Stream::Out, line.as_bytes());
    } else {
        state.pending.extend(line.as_bytes());
    }
    state.pending.push(b'\n');
    if state.pending.len() > BUFFER_BYTES || Stream::Out.is_terminal() {
        state.flush();
    }
}

pub fn flush() {
    state().flush();
}

/// Writes to standard error, as it is.
pub fn write_err(text: &str) {
    let mut state = state();
    state.flush();
    state.write(Stream::Err, text.as_bytes());
}

/// A reader that has gone away has all that it wants, so that ends the process quietly.
pub fn end_if_unread(stream: Stream) {
    let state = state();
    let (patience, status) =
        if state.awaits_verdict { (MOST_UNREAD_BYTES, FAILED) } else { (0, 0) };
    if state.unread[stream as usize] > patience {
        let status = status.max(state.status);
        drop(state);
        exit(status);
    }
}

/// For a command whose status is its result: it goes on though nobody reads its report.
pub fn await_verdict() {
    state().awaits_verdict = true;
}

/// Keeps a reader that goes away from turning this failure into a success.
pub fn note_failure(status: i32) {
    state().status = status;
}

/// Sets the line that standard output must get even if the process is abandoned.
pub fn set_final_output(line: Option<String>) {
    let line = line.map(|line| line + "\n").unwrap_or_default();
    state().final_output = line;
}

/// Writes a remark to standard error. It may hold any character.
pub fn notice(line: &str) {
    write_err(&(Stream::Err.styled(Style::Dim, line) + "\n"));
}

pub fn report(diagnostics: &[Diagnostic]) {
    for (index, diagnostic) in diagnostics.iter().enumerate() {
        let gap = if index > 0 { "\n" } else { "" };
        let drawn = diagnostic.render(Stream::Err.has_color(), Stream::Err.width());
        write_err(&format!("{gap}{drawn}"));
    }
}

/// Shows a line that whatever is written next replaces.
pub fn show_status(line: &str) {
    let mut state = state();
    state.shows_status = true;
    system::write_unbuffered(format!("\r{line}\x1b[K").as_bytes());
}

pub fn erase_status() {
    state().erase_status();
}

/// Takes away the `^C` that the terminal has echoed.
pub fn erase_echo() {
    if Stream::Err.can_redraw() {
        write_err(ERASE_LINE);
    }
}

pub fn exit(status: i32) -> ! {
    let mut state = state();
    state.flush();
    state.erase_status();
    exit::now(status)
}

/// Writes what is pending, unless the caller has broken into a write.
pub fn rescue_output() {
    // Another thread's write is soon over.
    for _ in 0..100 {
        if let Ok(mut state) = STATE.try_lock() {
            state.flush();
            let final_output = std::mem::take(&mut state.final_output);
            state.write(Stream::Out, final_output.as_bytes());
            // Freeing is not safe in a signal handler.
            return std::mem::forget(final_output);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Ends the process from where no error can be passed on: a signal handler, the allocator or
/// another thread.
pub fn abandon(message: &[u8], status: i32) -> ! {
    rescue_output();
    system::write_unbuffered(message);
    exit::now(status)
}

pub fn is_yes(answer: &str) -> bool {
    matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}
