//! What standard output and standard error are like: a terminal or not, how large, how colourful.

use std::io::{self, IsTerminal};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clap::ColorChoice;

use crate::cli::process::system;
use crate::diagnostic::printable;

/// The size of what is not a terminal.
const DEFAULT_SIZE: (usize, usize) = (100, 60);

static OUT_IS_TERMINAL: AtomicBool = AtomicBool::new(false);
static OUT_HAS_COLOR: AtomicBool = AtomicBool::new(false);
static ERR_HAS_COLOR: AtomicBool = AtomicBool::new(false);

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
        self.is_terminal()
            && std::env::var_os("TERM").is_none_or(|kind| kind != "dumb")
            && system::enable_escape_codes()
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
        match self.is_terminal().then(system::terminal_size).flatten() {
            Some((columns @ 2.., rows @ 2..)) => (columns.into(), rows.into()),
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
        ColorChoice::Always => {
            system::enable_escape_codes();
            true
        }
        ColorChoice::Never => false,
        ColorChoice::Auto => {
            stream.can_redraw() && std::env::var_os("NO_COLOR").is_none_or(|set| set.is_empty())
        }
    };
    OUT_HAS_COLOR.store(has_color(Stream::Out), Relaxed);
    ERR_HAS_COLOR.store(has_color(Stream::Err), Relaxed);
}
