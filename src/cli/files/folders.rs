//! The folders where puz keeps files of its own. `PUZ_HOME` stands in for both.

use std::path::PathBuf;

/// For what puz writes: the history, unsaved work and the answers that were sent.
pub fn state_folder() -> Option<PathBuf> {
    folder(|| dirs::state_dir().or_else(dirs::data_local_dir))
}

/// For what the user writes: the login.
#[cfg(feature = "fetch")]
pub fn config_folder() -> Option<PathBuf> {
    folder(dirs::config_dir)
}

fn folder(usual: impl FnOnce() -> Option<PathBuf>) -> Option<PathBuf> {
    let chosen = std::env::var_os("PUZ_HOME").filter(|path| !path.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(usual()?.join("puz")))
}
