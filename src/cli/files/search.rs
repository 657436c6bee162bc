//! Finding the scripts in a folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::paths::{is_script, reason, shown, tidy};
use crate::cli::failure::{Failure, Outcome, cannot_open};
use crate::cli::terminal::console;
use crate::diagnostic::Diagnostic;

/// Each path that is not a folder, and the scripts in each that is, at any depth.
pub fn scripts_in(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    let mut scripts = Vec::new();
    for path in paths {
        let before = scripts.len();
        if path.is_dir() {
            search(path, &mut scripts).map_err(|error| cannot_open(&shown(path), &error))?;
        } else {
            scripts.push(path.clone());
        }
        if scripts.len() == before {
            let place = if path == Path::new(".") { "this folder".into() } else { shown(path) };
            let error = Diagnostic::error(format!("there are no .puz scripts in {place}"));
            return Err(Failure::usage(error.hint("`puz new NAME` starts one")));
        }
    }
    Ok(scripts)
}

/// Leaves out hidden files and folders, and follows no link to a folder.
fn search(folder: &Path, scripts: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = tidy(&entry.path());
        if entry.file_type()?.is_dir() {
            if let Err(error) = search(&path, scripts) {
                console::notice(&format!("skipping {}: {}", shown(&path), reason(&error)));
            }
        } else if is_script(&path) {
            scripts.push(path);
        }
    }
    Ok(())
}
