//! The history's file. Entries are only added to its end, so a failed write costs no old one.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::cli::files::own::state_folder;
use crate::cli::files::paths::{reason, shown};
use crate::cli::files::saving::replace;
use crate::cli::terminal::console;

pub const MOST_ENTRIES: usize = 5000;
const HEADING: &str = "#V2";

pub struct History {
    path: Option<PathBuf>,
    /// The lines that have yet to reach the file.
    unwritten: String,
    has_warned: bool,
}

impl History {
    /// Also gives the entries so far, oldest first.
    pub fn open() -> (History, Vec<String>) {
        let path = state_folder().map(|folder| folder.join("history"));
        let mut history = History { path, unwritten: String::new(), has_warned: false };
        let loaded = history.path.as_deref().filter(|path| path.exists()).map(load);
        let entries = loaded.and_then(|loaded| history.checked("read", loaded));
        (history, entries.unwrap_or_default())
    }

    /// Writes at once, so that a crash loses nothing. What cannot be written is tried again.
    pub fn add(&mut self, entry: &str) {
        self.unwritten.push_str(&line_of(entry));
        let written = self.path.as_deref().map(|path| append(path, &self.unwritten));
        if written.and_then(|written| self.checked("write", written)).is_some() {
            self.unwritten.clear();
        }
    }

    fn checked<T>(&mut self, verb: &str, outcome: io::Result<T>) -> Option<T> {
        if let (Err(error), Some(path), false) = (&outcome, &self.path, self.has_warned) {
            let (path, why) = (shown(path), reason(error));
            console::notice(&format!("warning: cannot {verb} the history {path}: {why}"));
            self.has_warned = true;
        }
        outcome.ok()
    }
}

/// Keeps other REPLs out until it is dropped. It is a file apart, as the history may be replaced.
fn lock(history: &Path) -> io::Result<File> {
    let lock = File::create(history.with_extension("lock"))?;
    match lock.lock() {
        Err(error) if error.kind() != ErrorKind::Unsupported => Err(error),
        _ => Ok(lock),
    }
}

fn load(path: &Path) -> io::Result<Vec<String>> {
    let lock = lock(path);
    let text = String::from_utf8_lossy(&fs::read(path)?).into_owned();
    let mut lines = text.trim_start_matches('\u{feff}').lines().peekable();
    let has_heading = lines.next_if_eq(&HEADING).is_some();
    let read = |line: &str| if has_heading { entry_of(line) } else { line.into() };
    let mut entries: Vec<String> = lines.filter(|line| !line.is_empty()).map(read).collect();
    let dropped = entries.drain(..entries.len().saturating_sub(MOST_ENTRIES)).count();
    if lock.is_ok() && (dropped > 0 || !has_heading) {
        let lines: String = entries.iter().map(|entry| line_of(entry)).collect();
        // Should this fail, the file only stays longer than it need be.
        let _ = replace(path, format!("{HEADING}\n{lines}"));
    }
    Ok(entries)
}

fn append(path: &Path, lines: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let _lock = lock(path)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.read(true).append(true).create(true).open(path)?;
    let mut last = [b'\n'];
    if file.metadata()?.len() == 0 {
        writeln!(file, "{HEADING}")?;
    } else {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    // A write that was cut short must not run into the next.
    let gap = if last == [b'\n'] { "" } else { "\n" };
    file.write_all(format!("{gap}{lines}").as_bytes())
}

fn line_of(entry: &str) -> String {
    entry.replace('\\', r"\\").replace('\n', r"\n") + "\n"
}

fn entry_of(line: &str) -> String {
    line.split(r"\\").map(|piece| piece.replace(r"\n", "\n")).collect::<Vec<_>>().join("\\")
}

#[cfg(test)]
mod tests {
    use super::{MOST_ENTRIES, append, fs, line_of, load};

    #[test]
    fn a_damaged_history_loses_no_whole_entry() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("history");
        fs::write(&path, b"#V2\r\none\r\nt\xffo\nthr").unwrap();
        append(&path, &line_of("r\"\\n\\\\\"\n4")).unwrap();
        assert_eq!(load(&path).unwrap(), ["one", "t\u{fffd}o", "thr", "r\"\\n\\\\\"\n4"]);
    }

    #[test]
    fn only_the_newest_entries_stay() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("history");
        append(&path, &format!("old\n{}", "new\n".repeat(MOST_ENTRIES))).unwrap();
        assert_eq!(load(&path).unwrap(), vec!["new"; MOST_ENTRIES]);
        let kept = fs::read_to_string(path).unwrap();
        assert_eq!(kept, format!("#V2\n{}", "new\n".repeat(MOST_ENTRIES)));
    }
}
