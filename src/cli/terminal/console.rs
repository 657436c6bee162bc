//! Standard output and standard error. All writing goes through here, which keeps the two in
//! order and the status line out of their way.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::ColorChoice;

use crate::cli::files::paths::reason;
use crate::cli::process::exit::FAILED;
use crate::cli::process::system;
use crate::diagnostic::{Diagnostic, printable};

const BUFFER_BYTES: usize = 32 << 10;
const ERASE_LINE: &str = "\r\x1b[K";
/// The size of what is not a terminal.
const DEFAULT_SIZE: (usize, usize) = (100, 60);

static OUT_IS_TERMINAL: AtomicBool = AtomicBool::new(false);
static OUT_HAS_COLOR: AtomicBool = AtomicBool::new(false);
static ERR_HAS_COLOR: AtomicBool = AtomicBool::new(false);
static STATE: Mutex<State> = Mutex::new(State { pending: Vec::new(), shows_status: false });

struct State {
    /// Standard output that is not yet written.
    pending: Vec<u8>,
    shows_status: bool,
}

#[derive(Clone, Copy)]
pub enum Stream {
    Out,
    Err,
}

/// Each is the terminal's code for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Bold = 1,
    Dim = 2,
    Red = 31,
    Green = 32,
    Yellow = 33,
    Blue = 34,
    Magenta = 35,
    Cyan = 36,
}

impl Style {
    pub fn paint(self, text: &str) -> String {
        format!("\x1b[{}m{text}\x1b[0m", self as u8)
    }
}

impl Stream {
    pub fn is_terminal(self) -> bool {
        match self {
            Stream::Out => OUT_IS_TERMINAL.load(Relaxed),
            Stream::Err => io::stderr().is_terminal(),
        }
    }

    /// Whether it is a terminal that can move its cursor.
    pub fn can_redraw(self) -> bool {
        self.is_terminal() && std::env::var_os("TERM").is_none_or(|kind| kind != "dumb")
    }

    pub fn has_color(self) -> bool {
        match self {
            Stream::Out => OUT_HAS_COLOR.load(Relaxed),
            Stream::Err => ERR_HAS_COLOR.load(Relaxed),
        }
    }

    pub fn width(self) -> usize {
        self.size().0
    }

    /// Columns and rows.
    pub fn size(self) -> (usize, usize) {
        match self.is_terminal().then(crossterm::terminal::window_size) {
            Some(Ok(size)) if size.columns > 1 && size.rows > 1 => {
                (size.columns.into(), size.rows.into())
            }
            _ => DEFAULT_SIZE,
        }
    }

    /// `text` made printable, and in that style if the stream has colour.
    pub fn styled(self, style: Style, text: &str) -> String {
        let text = printable(text);
        if self.has_color() { style.paint(&text) } else { text.into_owned() }
    }
}

pub fn set_up(color: ColorChoice) {
    OUT_IS_TERMINAL.store(io::stdout().is_terminal(), Relaxed);
    let has_color = |stream: Stream| match color {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto => {
            stream.can_redraw() && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty())
        }
    };
    OUT_HAS_COLOR.store(has_color(Stream::Out), Relaxed);
    ERR_HAS_COLOR.store(has_color(Stream::Err), Relaxed);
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
            self.erase_status();
            write_out(&self.pending);
            self.pending.clear();
        }
    }
}

/// A reader that has gone away has all that it wants, so that ends the process quietly.
fn write_out(bytes: &[u8]) {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            let message = format!("  × cannot write the output: {}\n", reason(&error));
            system::write_unbuffered(message.as_bytes());
            std::process::exit(FAILED);
        }
    }
}

/// Writes a line to standard output, as it is.
pub fn print(line: &str) {
    let mut state = state();
    if line.len() > BUFFER_BYTES {
        state.flush();
        state.erase_status();
        write_out(line.as_bytes());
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
    state.erase_status();
    // There is nowhere left to say that this failed.
    let _ = io::stderr().write_all(text.as_bytes());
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
    std::process::exit(status)
}

/// Writes what is pending, unless the caller has broken into a write.
pub fn rescue_output() {
    if let Ok(mut state) = STATE.try_lock() {
        state.flush();
        state.erase_status();
    }
}

/// Ends the process from where no error can be passed on: a signal handler, the allocator or
/// another thread.
pub fn abandon(message: &[u8], status: i32) -> ! {
    rescue_output();
    system::write_unbuffered(message);
    signal_hook::low_level::exit(status)
}
