//! `:edit`: an entry in the user's own editor.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use crate::cli::failure::Outcome;
use crate::cli::files::host::Files;
use crate::cli::files::paths::reason;
use crate::diagnostic::Diagnostic;

const USUAL_EDITOR: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// Gives the code as it was saved.
pub fn edited(code: &str) -> Outcome<String> {
    let chosen = ["VISUAL", "EDITOR"].into_iter().flat_map(std::env::var).find(|it| !it.is_empty());
    let editor = chosen.unwrap_or_else(|| USUAL_EDITOR.into());
    let failed = |why: String| {
        Diagnostic::error(format!("the editor `{editor}` failed ({why}), so nothing is run"))
            .hint("VISUAL or EDITOR names the editor, such as `nano` or `code --wait`")
    };
    let edit = || -> io::Result<_> {
        let mut file = tempfile::Builder::new().prefix("entry-").suffix(".puz").tempfile()?;
        writeln!(file, "{code}")?;
        let path = file.into_temp_path();
        Ok((command(&editor, &path).status()?, path))
    };
    let (status, path) = edit().map_err(|error| failed(reason(&error)))?;
    if !status.success() {
        return Err(failed(status.to_string()).into());
    }
    Ok(Files::default().script(&path)?.text.clone())
}

/// The editor's name is a line of the shell, which may have options and quotes.
#[cfg(unix)]
fn command(editor: &str, file: &Path) -> Command {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("{editor} \"$0\"")).arg(file);
    shell
}

#[cfg(windows)]
fn command(editor: &str, file: &Path) -> Command {
    use std::os::windows::process::CommandExt;
    let mut shell = Command::new("cmd");
    shell.raw_arg(format!("/S /C \"{editor} \"{}\"\"", file.display()));
    shell
}
