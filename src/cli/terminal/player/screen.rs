//! Taking over the terminal, and giving it back whole.

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};

use crossterm::terminal;

use crate::cli::process::system;
use crate::cli::terminal::console;
use crate::picture::terminal::Size;

/// The second screen, with no cursor and no wrapping of long rows.
const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE: &str = "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l";

/// For a terminal that does not tell its size.
const USUAL_SIZE: (u16, u16) = (80, 24);

/// Dropping it gives the terminal back.
pub struct Screen {
    /// What each row now shows.
    rows: Vec<String>,
}

fn write(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush())
}

impl Screen {
    /// Keys still come from the terminal when the input is piped in.
    pub fn has_keyboard() -> bool {
        cfg!(windows) || io::stdin().is_terminal() || std::fs::File::open("/dev/tty").is_ok()
    }

    pub fn open() -> io::Result<Screen> {
        console::flush();
        let screen = Screen { rows: Vec::new() };
        terminal::enable_raw_mode()?;
        write(ENTER)?;
        Ok(screen)
    }

    pub fn size() -> Size {
        let told = system::terminal_size();
        let (columns, rows) = told.filter(|size| size.0 > 0 && size.1 > 0).unwrap_or(USUAL_SIZE);
        Size { columns: columns.into(), rows: rows.into() }
    }

    /// Makes the next drawing start afresh, as a resize leaves anything on the screen.
    pub fn forget(&mut self) {
        self.rows.clear();
    }

    /// Writes only the rows that have changed.
    pub fn draw(&mut self, rows: Vec<String>) -> io::Result<()> {
        let mut output = String::from(if self.rows.is_empty() { "\x1b[2J" } else { "" });
        for (index, row) in rows.iter().enumerate() {
            if self.rows.get(index) != Some(row) {
                let _ = write!(output, "\x1b[{};1H\x1b[K{row}", index + 1);
            }
        }
        self.rows = rows;
        write(&output)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // A terminal that fails now is gone, and needs nothing back.
        let _ = (write(LEAVE), terminal::disable_raw_mode());
    }
}
