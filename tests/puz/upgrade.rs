//! What starts puz again goes on working when an upgrade has taken the program's file away.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::process::{self, Command, Stdio};

use serde_json::json;

use crate::editor::Editor;
use crate::folder::Folder;
use crate::program::{APART, run};

/// A command whose program is in no folder. It can start while the file is kept open.
fn removed_puz(folder: &Folder) -> (Command, File) {
    let place = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = place.path().join("puz");
    fs::hard_link(crate::program::program(), &path).unwrap();
    let file = File::open(path).unwrap();
    let mut command = Command::new(format!("/proc/{}/fd/{}", process::id(), file.as_raw_fd()));
    command.current_dir(folder.path()).stdin(Stdio::null()).envs(APART);
    (command, file)
}

#[test]
fn the_language_server_still_runs_an_example() {
    let folder = Folder::with(&[]);
    let (mut command, _file) = removed_puz(&folder);
    let mut editor = Editor::launch(folder, command.arg("lsp")).greet(json!({}));
    editor.open("a.puz", "part 1 = 42\nexample { part 1 = 42 }");
    let command = json!({ "command": "puz.runExample", "arguments": [editor.uri("a.puz"), 0] });
    assert_eq!(editor.ask("workspace/executeCommand", command), "✓ part 1: 42");
}

#[test]
fn all_still_runs_its_scripts() {
    let folder = Folder::with(&[("a.puz", "part 1 = 1234 * 2"), ("a.txt", "1")]);
    let (mut command, _file) = removed_puz(&folder);
    let ran = run(command.arg("all"));
    assert!(ran.status == Some(0) && ran.out.contains("2468"), "{}{}", ran.out, ran.err);
}
