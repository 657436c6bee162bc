//! The files beside a script that hold its inputs.

use std::path::{Path, PathBuf};

/// `NAME.txt`, for every part that has no input of its own.
pub fn shared(script: &Path) -> Option<PathBuf> {
    Some(script.with_extension("txt")).filter(|path| path != script)
}

/// `NAME.PART.txt`, unless the part's name cannot be in a file's, or a script `NAME.PART.puz` has
/// the better claim to it.
pub fn own(script: &Path, part: &str) -> Option<PathBuf> {
    if part.contains(['/', '\\']) {
        return None;
    }
    let mut name = script.file_stem()?.to_owned();
    name.push(format!(".{part}.txt"));
    Some(script.with_file_name(name)).filter(|path| !path.with_extension("puz").is_file())
}

pub fn has_own(script: &Path, part: &str) -> bool {
    own(script, part).is_some_and(|path| path.exists())
}

/// The input of a part, if it has come.
pub fn of_part(script: &Path, part: &str) -> Option<PathBuf> {
    own(script, part).into_iter().chain(shared(script)).find(|path| path.exists())
}

/// That of the last part that has one.
pub fn latest(script: &Path, parts: &[&str]) -> Option<PathBuf> {
    let of_a_part = parts.iter().rev().find_map(|part| of_part(script, part));
    of_a_part.or_else(|| shared(script).filter(|path| path.exists()))
}

/// Whether a file is named like an input of some script beside it.
pub fn is_input(path: &Path) -> bool {
    let shorter = |path: &PathBuf| path.extension().map(|_| path.with_extension(""));
    let mut names = std::iter::successors(Some(path.to_owned()), shorter);
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("txt"))
        && names.any(|name| name.with_extension("puz").is_file())
}
