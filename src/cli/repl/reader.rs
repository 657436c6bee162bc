//! Where entries come from, and how they are cut out of a pipe.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Stdin};
use std::time::Duration;

use super::globals::Global;
use crate::cli::process::system;
use crate::cli::terminal::console;
use crate::diagnostic::MAX_SCRIPT_BYTES;
use crate::runtime::stack::deeper;
use crate::syntax;
use crate::syntax::tokens::{Kind, tokens};

pub const PROMPT: &str = "puz> ";
pub const END_OF_PASTE: &str = ":end";

/// Long enough for a pipe's writer to send its next line, and too short to be felt.
const PATIENCE: Duration = Duration::from_millis(10);

/// Past this many bytes, parsing an entry again after each line would take too long.
const LONG_ENTRY: usize = 2000;

pub trait Reader {
    /// The next statements or command; `None` at the end.
    fn entry(&mut self, globals: &dyn Fn() -> Vec<Global>) -> Option<String>;

    /// Lines of plain text; `None` if the user thinks better of it.
    fn text(&mut self) -> Option<String>;

    fn confirm(&mut self, question: &str) -> bool;

    /// Shows and remembers an entry that came from elsewhere, as if it had been typed.
    fn echo(&mut self, _entry: &str) {}
}

/// Whether an entry needs another line.
pub fn is_unfinished(entry: &str) -> bool {
    let code = match entry.trim_start().strip_prefix(':').map(|rest| rest.split_once(' ')) {
        None => entry,
        Some(Some(("time" | "show" | "explain", code))) => code,
        Some(_) => return false,
    };
    code.len() <= MAX_SCRIPT_BYTES && deeper(|| syntax::is_unfinished(code))
}

/// Whether a line carries on the statement above it, though that could have ended.
fn carries_on(line: &str) -> bool {
    let line = line.trim_start();
    match tokens(line).first().map(|first| (first.kind, first.text)) {
        Some((Kind::Word, word)) => {
            matches!(word, "else" | "and" | "or" | "in") || line.starts_with("not in ")
        }
        Some((Kind::Mark, "-")) => line.starts_with("- "),
        Some((Kind::Mark, "!")) => line.starts_with("!="),
        Some((Kind::Mark, mark)) => mark.len() == 1 && ".?+*/%|&^<>=".contains(mark),
        _ => false,
    }
}

/// Follows the brackets and texts of a growing entry, looking at each line only once.
#[derive(Default)]
struct Nesting {
    seen: usize,
    depth: isize,
}

impl Nesting {
    fn is_open(&mut self, entry: &str) -> bool {
        for token in tokens(&entry[self.seen..]) {
            if token.kind == (Kind::Text { is_closed: false }) && token.text.contains("\"\"\"") {
                self.seen += token.start;
                return entry.len() <= MAX_SCRIPT_BYTES;
            }
            self.depth += isize::from(token.opens()) - isize::from(token.closes());
        }
        self.seen = entry.len();
        self.depth > 0 && entry.len() <= MAX_SCRIPT_BYTES
    }
}

pub struct Pipe {
    stdin: BufReader<Stdin>,
    /// Lines that were read only to see whether they belong to the entry before them.
    ahead: VecDeque<String>,
}

impl Pipe {
    pub fn new() -> Pipe {
        // Larger than the buffer of `Stdin`, which is then passed by and hides nothing.
        Pipe { stdin: BufReader::with_capacity(64 << 10, io::stdin()), ahead: VecDeque::new() }
    }

    fn read_line(&mut self) -> Option<String> {
        let mut bytes = Vec::new();
        let mut limited = self.stdin.by_ref().take(MAX_SCRIPT_BYTES as u64 + 1);
        limited.read_until(b'\n', &mut bytes).ok().filter(|&count| count > 0)?;
        // A zero byte makes the entry's error "bytes that are not text".
        let line = String::from_utf8(bytes).unwrap_or_else(|error| {
            String::from_utf8_lossy(error.as_bytes()).replace(char::REPLACEMENT_CHARACTER, "\0")
        });
        Some(line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).into())
    }

    fn line(&mut self) -> Option<String> {
        console::flush();
        self.ahead.pop_front().or_else(|| self.read_line())
    }

    /// Looks only at what has arrived, as the writer may be waiting for this entry's value.
    fn next_code_carries_on(&mut self) -> bool {
        for index in 0.. {
            if index == self.ahead.len() {
                let has_more = !self.stdin.buffer().is_empty() || system::stdin_is_ready(PATIENCE);
                let Some(line) = has_more.then(|| self.read_line()).flatten() else { break };
                self.ahead.push_back(line);
            }
            if !is_comment_or_blank(&self.ahead[index]) {
                return carries_on(&self.ahead[index]);
            }
        }
        false
    }
}

pub fn is_comment_or_blank(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}

impl Reader for Pipe {
    fn entry(&mut self, _: &dyn Fn() -> Vec<Global>) -> Option<String> {
        let mut entry = self.line()?;
        let is_code = !is_comment_or_blank(&entry) && !entry.trim_start().starts_with(':');
        let mut nesting = Nesting::default();
        while (entry.len() > LONG_ENTRY && nesting.is_open(&entry)
            || is_unfinished(&entry)
            || is_code && self.next_code_carries_on())
            && let Some(line) = self.line()
        {
            entry.extend(["\n", &line]);
        }
        Some(entry)
    }

    fn text(&mut self) -> Option<String> {
        let lines =
            std::iter::from_fn(|| self.line()).take_while(|line| line.trim() != END_OF_PASTE);
        Some(lines.collect::<Vec<_>>().join("\n"))
    }

    /// Any line but a yes or a no is left to be the next entry.
    fn confirm(&mut self, _: &str) -> bool {
        let Some(line) = self.line() else { return false };
        match line.trim().to_lowercase().as_str() {
            "y" | "yes" => return true,
            "n" | "no" => {}
            _ => self.ahead.push_front(line),
        }
        false
    }
}
