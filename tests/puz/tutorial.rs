//! Acts out the transcripts in the docs, each page in a folder of its own.
//!
//! A block marked with a language and a file's name writes that file. In a `console` block, each
//! line after `$ ` is run. A `repl` block is typed into one REPL, which lasts for the page.
//! The site is a stand-in, and times are not compared.

#![cfg(all(unix, feature = "fetch"))]

use std::fs;
use std::process::Command;

use crate::folder::Folder;
use crate::program::{APART, project, run};
use crate::stand_in::StandIn;
use crate::terminal::{CTRL_D, Terminal};

fn act_out(page: &str) -> usize {
    let text = fs::read_to_string(project().join(page)).unwrap();
    let (folder, mut repl, mut transcripts) = (Folder::with(&[]), None, 0);
    let site = StandIn::puzzle("R 25\nD 140\nL 3\n", 162);
    for block in text.split("\n```").skip(1).step_by(2) {
        let (mark, body) = block.split_once('\n').unwrap();
        match (mark, mark.split_once(' ')) {
            (_, Some((_, name))) => folder.write(name, body),
            ("console", _) => run_commands(&folder, &site, body),
            ("repl", _) => type_entries(repl.get_or_insert_with(|| start(&folder)), body),
            _ => continue,
        }
        transcripts += 1;
    }
    transcripts
}

fn run_commands(folder: &Folder, site: &StandIn, transcript: &str) {
    for exchange in format!("\n{transcript}").split("\n$ puz").skip(1) {
        let (args, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let line = format!("\"$0\"{args} 2>&1 </dev/null");
        let mut shell = Command::new("sh");
        shell.args(["-c", &line, crate::program::program()]).current_dir(folder.path());
        // As if some minutes had passed.
        let _ = fs::remove_file(folder.path().join(".puz/last-request"));
        let _ = fs::remove_dir_all(folder.path().join(".puz/waits"));
        let said = run(shell.envs(APART).envs(site.variables())).out;
        assert!(timeless(said.trim_end()) == timeless(shown), "puz{args} said\n{said}");
    }
}

/// A table's columns also move with the width of its times.
fn timeless(text: &str) -> String {
    let time = regex::Regex::new(r" +([0-9.]+ m?s|time)\b").unwrap();
    let text = time.replace_all(text, " TIME");
    if text.contains("TIME  verdict") { text.split_whitespace().collect() } else { text.into() }
}

fn start(folder: &Folder) -> Terminal {
    let mut terminal = Terminal::sized(folder.path(), &[], 100, 100);
    terminal.wait_for_prompt_after("");
    terminal
}

fn type_entries(terminal: &mut Terminal, transcript: &str) {
    for exchange in format!("\n{transcript}").split("\npuz> ").skip(1) {
        let lines: Vec<&str> = exchange.lines().collect();
        terminal.press(&format!("{}\r", lines[0]));
        if let [":paste", _, pasted @ .., _] = &lines[..] {
            terminal.wait_until("the editor", |screen| {
                screen.contents().contains(lines[1]) && screen.bracketed_paste()
            });
            terminal.paste(&pasted.join("\n"));
            terminal.press(CTRL_D);
        }
        terminal.wait_for_prompt_after(&format!("puz> {exchange}"));
    }
}

#[test]
fn the_tutorial_goes_as_shown() {
    assert!(act_out("docs/tutorial.md") > 0);
}

#[test]
fn the_commands_do_what_their_page_shows() {
    assert!(act_out("docs/commands.md") > 0);
}

#[test]
fn the_repl_does_what_its_page_shows() {
    assert!(act_out("docs/repl.md") > 0);
}
