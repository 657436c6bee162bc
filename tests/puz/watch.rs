//! `puz watch`.

use std::fs;
use std::io::Write;

use crate::folder::Folder;
use crate::terminal::{CTRL_C, Terminal};

fn script(answer: &str) -> String {
    format!("use \"lib.puz\"\npart 1 = {answer}\nexample {{ input = \"0\"; part 1 = 0 }}")
}

#[test]
fn every_kind_of_save_runs_the_script_again() {
    let first = script("input.int() * rate");
    let folder = Folder::with(&[("a.puz", &first), ("lib.puz", "let rate = 2")]);
    let mut terminal = Terminal::start(folder.path(), &["watch", "a.puz"]);
    terminal.wait_for("part 1: 0\nwatching a.puz");

    folder.write("a.txt", "7");
    terminal.wait_for("ok   a.puz: example 1\npart 1: 14\nwatching");

    // The same size and the same time, as two saves within one tick of the clock have.
    let mut input = fs::File::options().write(true).open(folder.path().join("a.txt")).unwrap();
    let time = input.metadata().unwrap().modified().unwrap();
    input.write_all(b"9").and_then(|()| input.set_modified(time)).unwrap();
    terminal.wait_for("part 1: 18\nwatching");
    folder.write("a.txt", "7");

    folder.write("lib.puz", "let rate = 30");
    terminal.wait_for("part 1: 210");

    folder.write("a.puz", &script("nope"));
    terminal.wait_for("unknown name `nope`");

    folder.write("draft", &script("input.int() + 1"));
    fs::rename(folder.path().join("a.puz"), folder.path().join("a.puz~")).unwrap();
    fs::rename(folder.path().join("draft"), folder.path().join("a.puz")).unwrap();
    terminal.wait_for("0 passed, 1 failed\nwatching");
    assert!(!terminal.text().contains("part 1: 8"));

    folder.write("a.puz", "print(\"stuck\")\nwhile true { }");
    terminal.wait_for("stuck");
    folder.write("a.puz", &first);
    terminal.wait_for("part 1: 210\nwatching");

    terminal.press(CTRL_C);
    assert_eq!(terminal.status(), 130);
}
