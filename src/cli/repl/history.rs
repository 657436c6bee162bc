//! The history's file, which rustyline reads and writes.
//!
//! It is only ever given a copy. It rewrites a file in place, so that a kill or a full disk would
//! lose every entry, and it refuses a file with one damaged byte.

use std::fs::{self, File};
use std::path::Path;

use rustyline::Result;
use rustyline::history::{FileHistory, History};
use tempfile::{NamedTempFile, TempPath};

use crate::cli::files::saving::replace;

pub fn load(history: &mut FileHistory, path: &Path) -> Result<()> {
    if path.exists() { history.load(&mended_copy(path)?) } else { Ok(()) }
}

/// Adds the new entries to what this REPL and any others have stored.
pub fn store(history: &mut FileHistory, path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let lock = File::create(path.with_extension("lock"))?;
    // Not every file system has locks.
    let _ = lock.lock();
    if !path.exists() {
        return history.append(path);
    }
    let copy = mended_copy(path)?;
    history.append(&copy)?;
    Ok(replace(path, fs::read(&copy)?)?)
}

fn mended_copy(path: &Path) -> Result<TempPath> {
    let copy = NamedTempFile::new()?.into_temp_path();
    fs::write(&copy, String::from_utf8_lossy(&fs::read(path)?).trim_start_matches('\u{feff}'))?;
    Ok(copy)
}

#[cfg(test)]
mod tests {
    use rustyline::Config;

    use super::{FileHistory, History, fs, load, store};

    /// The entries of a history of at most four that held these bytes, once `entry` is added.
    fn after_adding(bytes: &[u8], entry: &str) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("history");
        fs::write(&path, bytes).unwrap();
        let config = Config::builder().max_history_size(4).unwrap().build();
        let [mut first, mut next] = [(); 2].map(|()| FileHistory::with_config(&config));
        load(&mut first, &path).unwrap();
        first.add(entry).unwrap();
        store(&mut first, &path).unwrap();
        load(&mut next, &path).unwrap();
        next.iter().cloned().collect()
    }

    #[test]
    fn a_damaged_history_loses_no_whole_entry() {
        let entry = "r\"\\n\\\\\"\n4";
        let entries = after_adding(b"\xef\xbb\xbf#V2\r\no\\ne\r\nt\xffo\nthr", entry);
        assert_eq!(entries, ["o\ne", "t\u{fffd}o", "thr", entry]);
    }

    #[test]
    fn only_the_newest_entries_stay() {
        assert_eq!(after_adding(b"#V2\n1\n2\n3\n4\n", "5"), ["2", "3", "4", "5"]);
    }
}
