//! Runs that end before their time: closed pipes, signals and limits.

use std::process::Stdio;

use crate::folder::Folder;
use crate::program::{puz, run};
#[cfg(unix)]
use crate::terminal::{CTRL_C, CTRL_D, Terminal};

/// Its last line is one operation of many seconds, which hears no alarm.
const DEAF: &str = "print(\"busy\")\nstr(3 ** 42_000_000).len()";

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

#[test]
fn a_reader_that_goes_away_ends_the_run_quietly() {
    run(puz(Folder::with(&[]).path())
        .args(["-e", "for i in 0.. { print(i) }"])
        .stdout(closed_pipe()))
    .prints("");
}

#[test]
fn the_time_limit_ends_even_one_long_operation() {
    Folder::with(&[]).run(&["-e", DEAF, "--timeout", "0.5"]).ends(1, "busy\n", &["the time limit"]);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_that_the_system_refuses_is_an_error() {
    let line = "ulimit -v 300000; exec \"$0\" -e 'print(1); [0] * 10**8' --max-memory 100G";
    run(std::process::Command::new("sh").args(["-c", line, crate::program::program()])).ends(
        1,
        "1\n",
        &["memory"],
    );
}

#[cfg(unix)]
#[test]
fn a_long_run_shows_its_progress_until_ctrl_c() {
    let folder = Folder::with(&[]);
    let code = "part 1 = 5\npart 2 { for i in 0..10 { while i == 4 { } } }";
    let mut terminal = Terminal::start(folder.path(), &["-e", code]);
    terminal.wait_for("█░░░░░░░░░░░░");
    assert!(terminal.text().starts_with("part 1: 5\npart 2 "), "{}", terminal.text());
    terminal.press(CTRL_C);
    assert_eq!(terminal.status(), 130);
    assert!(terminal.text().starts_with("part 1: 5\n  × interrupted"), "{}", terminal.text());
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_even_one_long_operation() {
    let folder = Folder::with(&[]);
    let mut terminal = Terminal::start(folder.path(), &["-e", DEAF]);
    terminal.wait_for("busy");
    terminal.press(CTRL_C);
    assert_eq!(terminal.status(), 130);
    assert!(terminal.text().contains("interrupted"), "{}", terminal.text());
}

#[test]
fn a_closed_standard_error_ends_only_a_run_that_writes_to_it() {
    let folder = Folder::with(&[]);
    let with = |args: &[&str]| run(puz(folder.path()).args(args).stderr(closed_pipe()));
    with(&["-e", "print(1); for i in 0.. { debug(i) }"]).prints("1\n");
    with(&["-e", "for i in 0.. { print(i) }", "--json"]).prints("");
    with(&["-e", "part 1 = 1; part 2 = 2", "--time"]).prints("part 1: 1\npart 2: 2\n");
}

#[test]
fn a_closed_pipe_never_turns_a_failure_into_a_success() {
    let late = "print(0)\npart 1 = 1\nexample { part 1 = 1 }\nexample { part 1 = 2 }";
    let folder = Folder::with(&[
        ("late.puz", late),
        ("late.txt", ""),
        ("late.answers", "part 1: 2"),
        ("good.puz", "print(0)\npart 1 = 1\nexample { part 1 = 1 }"),
        ("endless.puz", "while true { print(\"x\" * 999) }\npart 1 = 1\nexample { part 1 = 1 }"),
    ]);
    let status = |args: &[&str]| {
        run(puz(folder.path()).args(args).stdout(closed_pipe()).stderr(closed_pipe())).status
    };
    assert_eq!(status(&["test", "good.puz"]), Some(0));
    assert_eq!(status(&["test", "late.puz"]), Some(1));
    assert_eq!(status(&["test", "endless.puz"]), Some(1));
    assert_eq!(status(&["all"]), Some(1));
    assert_eq!(status(&["-e", "print(1); 1 // 0"]), Some(1));
}

#[test]
fn json_keeps_the_parts_that_ended_before_one_long_operation() {
    let code = "part 1 = 5; part 2 = str(3 ** 42_000_000).len()";
    let ran = Folder::with(&[]).run(&["-e", code, "--json", "--timeout", "1"]);
    let json: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((ran.status, json["parts"][0]["answer"].as_str()), (Some(1), Some("5")));
}

#[cfg(unix)]
#[test]
fn a_signal_loses_no_output_and_is_the_cause_of_death() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;

    let folder = Folder::with(&[]);
    for (signal, json) in [(15, None), (2, Some("--json"))] {
        // In one statement, so that the signal cannot come between the two.
        let code = "part 1 = 5; print(\"kept\", debug(0)); while true { }";
        let mut command = puz(folder.path());
        command.args(["-e", code]).args(json).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        let kill = format!("kill -{signal} {}", child.id());
        std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        let kept = if json.is_some() { r#""answer": "5""# } else { "kept" };
        assert!(String::from_utf8_lossy(&output.stdout).contains(kept), "{output:?}");
        assert_eq!(output.status.signal(), Some(signal));
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_a_loop_of_the_shell() {
    let folder = Folder::with(&[]);
    let line = r#"for i in 1 2; do "$0" -e "print($i * 111); while $i == 1 { }"; done"#;
    let mut terminal = Terminal::shell(folder.path(), line);
    terminal.wait_for("111");
    terminal.press(CTRL_C);
    assert_eq!(terminal.status(), 130);
    assert!(!terminal.text().contains("222"));
}

#[cfg(unix)]
#[test]
fn the_repl_answers_through_a_pipe_at_once() {
    let folder = Folder::with(&[]);
    let mut terminal = Terminal::shell(folder.path(), r#""$0" | cat"#);
    terminal.wait_for("puz>");
    terminal.press("6 * 7\r");
    terminal.wait_for("42");
}

#[cfg(unix)]
#[test]
fn on_a_dumb_terminal_ctrl_c_drops_the_entry() {
    let folder = Folder::with(&[]);
    let mut terminal = Terminal::shell(folder.path(), r#"TERM=dumb exec "$0""#);
    terminal.wait_for("puz>");
    terminal.press("[1,\r");
    terminal.wait_for("[1,");
    terminal.press(CTRL_C);
    terminal.wait_for("^C");
    terminal.press("6 * 7\r");
    terminal.wait_for_prompt_after("42");
    terminal.press(CTRL_D);
    assert_eq!(terminal.status(), 0);
}

#[cfg(unix)]
#[test]
fn a_signal_to_the_repl_keeps_its_unsaved_work() {
    use std::io::{BufRead, BufReader, Write};
    use std::os::unix::process::ExitStatusExt;

    // Under `nohup`, puz would inherit a deafness to hanging up. A handler is not inherited.
    signal_hook::flag::register(1, std::sync::Arc::default()).unwrap();
    for (signal, last) in [(15, ""), (1, "[1,\n"), (2, ""), (15, "; while true { }")] {
        let folder = Folder::with(&[]);
        let mut command = puz(folder.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut entries = child.stdin.take().unwrap();
        let (ready, rest) = if last.starts_with(';') { (last, "") } else { ("", last) };
        write!(entries, "fn f() = 1\nlet _ = debug(0){ready}\n\n\n1\n{rest}").unwrap();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        if ready.is_empty() {
            BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        }
        let kill = format!("kill -{signal} {}", child.id());
        std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(signal));
        assert!(folder.read(".puz/unsaved/1.puz").starts_with("fn f() = 1\n"), "{output:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_no_part_of_a_file() {
    let script = "let  a = 1\n".to_owned() + &"# a comment\n".repeat(500);
    let folder = Folder::with(&[("a.puz", &script)]);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -f 1; exec \"$0\" fmt a.puz", crate::program::program()]);
    run(shell.current_dir(folder.path())).ends(2, "", &["cannot write a.puz: file too large"]);
    assert_eq!((folder.read("a.puz"), folder.path().read_dir().unwrap().count()), (script, 1));
}
