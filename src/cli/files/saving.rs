//! Writing files so that a crash or a power cut leaves the old file or the new, never a part.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::cli::process::interrupts::undisturbed;

/// Writes a file, over any that is there. It keeps its permissions, and a link stays a link.
pub fn replace(target: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    undisturbed(|| {
        if target.is_file() {
            let target = target.canonicalize()?;
            let permissions = File::options().write(true).open(&target)?.metadata()?.permissions();
            let draft = draft_for(&target)?;
            draft.as_file().set_permissions(permissions)?;
            filled(draft, contents.as_ref())?.persist(&target)?;
        } else if target.symlink_metadata().is_ok() {
            // A device or a pipe cannot be renamed over.
            fs::write(target, contents)?;
        } else {
            filled(draft_for(target)?, contents.as_ref())?.persist(target)?;
        }
        Ok(())
    })
}

/// Writes a new file, and fails with `AlreadyExists` if there is one.
pub fn create(target: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    undisturbed(|| {
        filled(draft_for(target)?, contents.as_ref())?.persist_noclobber(target)?;
        Ok(())
    })
}

fn draft_for(target: &Path) -> io::Result<NamedTempFile> {
    // Made by `File`, so that it has the permissions of any new file.
    let folder = target.parent().unwrap_or(target);
    tempfile::Builder::new().suffix(".part").make_in(folder, |path| File::create_new(path))
}

fn filled(draft: NamedTempFile, contents: &[u8]) -> io::Result<NamedTempFile> {
    draft.as_file().write_all(contents)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
