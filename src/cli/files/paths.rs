//! Paths, and what goes wrong with them, in the user's words.

use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

/// With `/` on every system, so that a saved script or a table reads the same everywhere.
pub fn shown(path: &Path) -> String {
    path.display().to_string().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

pub fn reason(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => "there is no such file".into(),
        ErrorKind::IsADirectory => "it is a folder".into(),
        ErrorKind::PermissionDenied => "you do not have permission".into(),
        ErrorKind::InvalidInput => "that is not a file's name".into(),
        _ => error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase(),
    }
}

/// The path without any `./`.
pub fn tidy(path: &Path) -> PathBuf {
    let tidied: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    if tidied.as_os_str().is_empty() { path.into() } else { tidied }
}

pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("puz"))
}

/// `path`, with `.puz` added unless it ends so.
pub fn as_script(path: &Path) -> PathBuf {
    if is_script(path) { path.into() } else { path.with_added_extension("puz") }
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}
