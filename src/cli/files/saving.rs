//! Writing files.

use std::path::Path;
use std::{fs, io};

/// An existing file is either replaced whole or left as it was.
pub fn replace(target: &Path, contents: &str) -> io::Result<()> {
    if !target.is_file() {
        return fs::write(target, contents);
    }
    let target = target.canonicalize()?;
    let permissions = fs::OpenOptions::new().write(true).open(&target)?.metadata()?.permissions();
    let draft = target.with_added_extension(format!("{}.part", std::process::id()));
    let written = fs::write(&draft, contents)
        .and_then(|()| fs::set_permissions(&draft, permissions))
        .and_then(|()| fs::rename(&draft, &target));
    written.inspect_err(|_| drop(fs::remove_file(&draft)))
}
