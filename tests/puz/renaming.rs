//! A rename in `puz lsp` reaches every script that uses the name, or is refused.

use std::fs::File;

use serde_json::{Value as Json, json};

use crate::editor::Editor;
use crate::folder::Folder;
use crate::program::puz;

const UTIL: &str = "fn twice(n) {\n  let two = 2\n  two * n\n}";
const FUNCTION: (u32, u32) = (0, 3);
const PARAMETER: (u32, u32) = (0, 9);
const LOCAL: (u32, u32) = (1, 6);

/// A folder with `util`, and with `users` of it. The home folder is `home` there.
fn launch(util: &str, users: &[&str]) -> Editor {
    let folder = Folder::with(&[(util, UTIL), ("home/.profile", "")]);
    for user in users {
        let up = "../".repeat(user.matches('/').count());
        folder.write(user, &format!("use \"{up}{util}\"\npart 1 = twice(n: 1)"));
    }
    let mut command = puz(folder.path());
    command.arg("lsp").env("HOME", folder.path().join("home"));
    Editor::launch(folder, &mut command)
}

/// The same, with no workspace.
fn start(util: &str, users: &[&str]) -> Editor {
    launch(util, users).greet(json!({ "rootUri": null }))
}

fn open(editor: &mut Editor, name: &str) {
    editor.open(name, &editor.folder.read(name));
}

/// The other files that a rename changes, or why it is refused.
fn rename(editor: &mut Editor, name: &str, place: (u32, u32)) -> Result<Vec<String>, String> {
    open(editor, name);
    let reply = editor.ask_at("rename", name, place, json!({ "newName": "sum" }));
    let changes = reply["changes"].as_object().ok_or_else(|| reply["message"].to_string())?;
    assert!(changes.contains_key(&editor.uri(name)), "{reply}");
    let names = changes.keys().map(|uri| uri.replace(&editor.uri(""), ""));
    Ok(names.filter(|other| other != name).collect())
}

#[track_caller]
fn is_refused(editor: &mut Editor, name: &str, words: &str) {
    let why = rename(editor, name, FUNCTION).unwrap_err();
    assert!(why.contains(words), "{why}");
}

#[test]
fn with_no_workspace_it_reaches_the_scripts_around() {
    let users = ["aoc/2024/day03/main.puz", "aoc/day01.puz", "aoc/day02.puz"];
    for place in [FUNCTION, PARAMETER] {
        let mut editor = start("aoc/lib/util.puz", &users);
        assert_eq!(rename(&mut editor, "aoc/lib/util.puz", place).unwrap(), users);
    }
    let mut editor = start("aoc/lib/util.puz", &users);
    let others = rename(&mut editor, "aoc/day01.puz", (1, 9)).unwrap();
    assert_eq!(others, [users[0], users[2], "aoc/lib/util.puz"]);
}

#[test]
fn it_reaches_beyond_a_workspace_that_is_too_narrow() {
    let editor = launch("lib/util.puz", &["2024/day01.puz"]);
    let params = json!({ "rootUri": editor.uri("lib") });
    let others = rename(&mut editor.greet(params), "lib/util.puz", FUNCTION);
    assert_eq!(others.unwrap(), ["2024/day01.puz"]);
}

#[test]
fn a_project_is_searched_to_any_depth_however_it_is_known() {
    const FAR: &str = "far/.old/a/b/c/d/day.puz";
    fn folders(editor: &Editor) -> Json {
        json!([{ "uri": editor.uri("lib") }, { "uri": editor.uri("far") }])
    }
    let ways: [fn(Editor) -> Editor; 6] = [
        |editor| {
            let params = json!({ "rootUri": null, "rootPath": editor.folder.path().join("far") });
            editor.greet(params)
        },
        |editor| {
            let params = json!({ "rootUri": editor.uri("far") });
            editor.greet(params)
        },
        |editor| {
            let params = json!({ "workspaceFolders": folders(&editor) });
            editor.greet(params)
        },
        |editor| {
            let mut editor = editor.greet(json!({}));
            assert_eq!(
                editor.offered["workspace"]["workspaceFolders"]["changeNotifications"],
                true
            );
            let event = json!({ "added": folders(&editor), "removed": [] });
            editor.tell("workspace/didChangeWorkspaceFolders", json!({ "event": event }));
            editor
        },
        |editor| {
            let mut editor = editor.greet(json!({}));
            editor.open("far/other.puz", "");
            editor
        },
        |editor| {
            editor.folder.write(".git/HEAD", "");
            editor.greet(json!({}))
        },
    ];
    for (index, way) in ways.iter().enumerate() {
        let mut editor = way(launch("lib/util.puz", &[FAR]));
        assert_eq!(rename(&mut editor, "lib/util.puz", FUNCTION).unwrap(), [FAR], "way {index}");
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_what_is_no_script_is_passed_over() {
    const FAR: &str = "far/a/b/c/d/e/day.puz";
    let mut editor = start("aoc/util.puz", &[FAR]);
    editor.folder.write("aoc/crossword.puz", "..ACROSS&DOWN\0twice");
    for (link, target) in
        [("far", "../far"), ("again", "../far/a"), ("loop", "."), (".#a.puz", "lock")]
    {
        std::os::unix::fs::symlink(target, editor.folder.path().join("aoc").join(link)).unwrap();
    }
    assert_eq!(rename(&mut editor, "aoc/util.puz", FUNCTION).unwrap(), [FAR]);
}

#[test]
fn a_script_that_cannot_be_read_stops_all_but_a_local_rename() {
    let mut editor = start("util.puz", &["day.puz"]);
    File::create(editor.folder.path().join("huge.puz")).unwrap().set_len(17 << 20).unwrap();
    is_refused(&mut editor, "util.puz", "huge.puz is past a script's limit");
    assert_eq!(rename(&mut editor, "util.puz", LOCAL), Ok(vec![]));
    let found = editor.ask_at("references", "util.puz", FUNCTION, json!({}));
    assert_eq!(found[0]["uri"], editor.uri("day.puz"));
    assert!(editor.shown().starts_with("some uses may be missing"));
}

/// Windows takes no other home folder, and long to make so many files.
#[cfg(unix)]
#[test]
fn too_many_files_stop_it_but_the_home_folder_is_no_project() {
    let editor = launch("home/util.puz", &["home/aoc/day.puz"]);
    editor.folder.write("home/a/b/c/util.puz", UTIL);
    for index in 0..20_000 {
        File::create(editor.folder.path().join(format!("home/a/b/c/{index}.puz"))).unwrap();
    }
    let params = json!({ "rootUri": editor.uri("home") });
    let mut editor = editor.greet(params);
    assert_eq!(rename(&mut editor, "home/util.puz", FUNCTION).unwrap(), ["home/aoc/day.puz"]);
    is_refused(&mut editor, "home/a/b/c/util.puz", "too many files");
}

#[test]
fn a_syntax_error_that_hides_the_name_from_its_users_stops_it() {
    let mut editor = start("util.puz", &["day.puz"]);
    editor.folder.write("util.puz", &format!("{UTIL}\nlet = 1"));
    is_refused(&mut editor, "util.puz", "mend the syntax errors");
}

#[test]
fn a_user_that_means_something_else_by_the_new_name_stops_it() {
    let mut editor = start("util.puz", &[]);
    editor.folder.write("day.puz", "use \"util.puz\"\npart 1 = sum([1])");
    is_refused(&mut editor, "util.puz", "would clash");
}
