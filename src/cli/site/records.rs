//! The small files in which puz keeps what the site has told it.

use std::fmt::Write;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use md5::{Digest, Md5};

use crate::cli::failure::{Outcome, cannot_open, cannot_write};
use crate::cli::files::paths::shown;
use crate::cli::files::saving::replace;

/// Sixteen hex digits that tell one text from another, and do not give it away.
pub fn fingerprint(text: &str) -> String {
    let mut digits = String::new();
    for byte in &Md5::digest(text)[..8] {
        let _ = write!(digits, "{byte:02x}");
    }
    digits
}

/// A file that is not there is empty.
pub fn read(path: &Path) -> Outcome<String> {
    match fs::read(path) {
        Ok(bytes) => Ok(String::from_utf8_lossy(&bytes).into()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
        Err(error) => Err(cannot_open(&shown(path), &error)),
    }
}

pub fn write(path: &Path, text: &str) -> Outcome {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| replace(path, text)).map_err(|error| cannot_write(path, &error))
}

pub fn add_line(path: &Path, line: &str) -> Outcome {
    write(path, format!("{}\n{line}\n", read(path)?.trim_end()).trim_start())
}
