//! Running a script: its input, its options, and the ways it can end.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use crate::folder::Folder;
use crate::program::{puz, run};

const SUM: &str = r#"param extra = 0
part 1 = input.ints().sum() + extra
part "two" = input.lines().len()
example "tiny" { input = "4"; extra = 100; part 1 = 104 }
"#;

fn folder() -> Folder {
    Folder::with(&[("sum.puz", SUM), ("sum.txt", "3"), ("given.txt", "1"), ("lone.puz", SUM)])
}

#[test]
fn the_input_is_the_first_of_four_places_that_has_one() {
    let folder = folder();
    let first =
        |args: &[&str], piped| folder.pipe(&[args, &["--part", "1", "--quiet"]].concat(), piped);
    first(&["sum.puz", "given.txt"], "2").prints("1\n");
    first(&["run", "sum.puz", "-"], "2").prints("2\n");
    first(&["sum.puz"], "2").prints("2\n");
    first(&["sum.puz"], "").prints("3\n");
    first(&["lone.puz"], "").ends(0, "104\n", &["there is no lone.txt", "example \"tiny\""]);
    first(&["lone.puz", "--set", "extra=2*3"], "").ends(0, "10\n", &[]);
    folder.run(&["-e", "input.len()", "given.txt"]).prints("1\n");
    folder.run(&["-e", "input"]).ends(2, "", &["there is no input"]);
}

#[test]
fn an_empty_input_is_named_in_a_warning() {
    let folder = Folder::with(&[("blank.txt", "\n\n")]);
    folder.run(&["-e", "input.len()", "blank.txt"]).ends(0, "0\n", &["blank.txt is empty"]);
}

#[test]
fn a_silent_pipe_is_waited_for_only_by_a_script_that_needs_it() {
    let folder = folder();
    let start = |code| {
        let mut command = puz(folder.path());
        command.args(["-e", code]).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.stderr(Stdio::piped()).spawn().unwrap()
    };
    let mut child = start("7");
    let _open = child.stdin.take();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"7\n");

    let mut child = start("input");
    let notice = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(notice.starts_with("waiting for the input on standard input"), "{notice}");
    child.stdin.take().unwrap().write_all(b"late").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"late\n");
}

#[test]
fn wrong_usage_has_status_2_and_a_cure() {
    let folder = folder();
    let cases: &[(&[&str], &str)] = &[
        (&["given.txt", "sum.puz"], "swap them: sum.puz given.txt"),
        (&["sum.puz", "lone.puz", "c.puz"], "`puz all sum.puz lone.puz c.puz`"),
        (&["sum.puz", "given.txt", "sum.txt"], "only one input"),
        (&["-e", "1", "+", "2", "+", "3"], "put the code in quotes"),
        (&["tset"], "did you mean the command `puz test`?"),
        (&["--quiet", "test"], "a command comes first"),
        (&["sum"], "did you mean sum.puz?"),
        (&["1+2"], "put -e before it"),
        (&["."], "it is a folder"),
        (&["sum.puz", "gone.txt"], "cannot open gone.txt: there is no such file"),
        (&["-e", "1", "gone.txt"], "cannot open gone.txt"),
        (&["\x1b[2J.puz"], "cannot open ␛[2J.puz"),
        (&["sum.puz", "--part", "3"], "its parts are 1 and two"),
        (&["sum.puz", "--set", "size=3"], "its only param is extra"),
        (&["sum.puz", "--set", "extra=abc"], "a text needs quotes"),
        (&["sum.puz", "--set", "extra"], "NAME=EXPR"),
        (&["sum.puz", "--timeout", "nan"], "a number of seconds"),
        (&["sum.puz", "--max-memory", "200"], "such as 200M"),
        (&["--json"], "there is no script to run"),
        (&["watch", "gone.puz"], "cannot open gone.puz"),
        (&["repl", "gone.puz"], "cannot open gone.puz"),
    ];
    for (args, cure) in cases {
        folder.run(args).ends(2, "", &[cure]);
    }
    folder.write("sum.txt", "not a script");
    folder.run(&["sum.txt"]).ends(1, "", &["run `puz sum.puz sum.txt`"]);
}

#[test]
fn json_is_one_object_whatever_else_happens() {
    let code =
        r#"print("aside"); part "a\"" = 10 ** 30; part 2 = "x\n\u{1}\\"; [1 // input.int()]"#;
    for (input, status, result) in [("1", 0, Some("[1]")), ("0", 1, None)] {
        let ran = folder().pipe(&["-e", code, "--json"], input);
        let json: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
        assert_eq!((ran.status, json["result"].as_str()), (Some(status), result));
        assert_eq!(json["parts"][0]["name"], "a\"");
        assert_eq!(json["parts"][0]["answer"], format!("1{}", "0".repeat(30)));
        assert_eq!(json["parts"][1]["answer"], "x\n\u{1}\\");
        assert!(json["parts"][1]["seconds"].is_f64() && ran.err.starts_with("aside\n"));
    }
}

#[test]
fn times_go_beside_the_answers() {
    let remarks = ["part 1 took", "part two took", "the run took"];
    folder().run(&["sum.puz", "--time"]).ends(0, "part 1: 3\npart two: 1\n", &remarks);
}

#[test]
fn colour_comes_when_it_is_asked_for() {
    let folder = folder();
    let has_colour = |args: &[&str]| {
        run(puz(folder.path()).args(args).env("NO_COLOR", "1")).err.contains('\x1b')
    };
    assert!(has_colour(&["-e", "1 / 0", "--color", "always"]));
    assert!(!has_colour(&["-e", "1 / 0"]));
}

#[test]
fn output_and_errors_keep_their_order() {
    let folder = folder();
    let (mut reader, writer) = std::io::pipe().unwrap();
    let code = r#"print("a"); debug(1); print("b"); fail("c")"#;
    let mut child = puz(folder.path())
        .args(["-e", code])
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let mut said = String::new();
    reader.read_to_string(&mut said).unwrap();
    child.wait().unwrap();
    assert!(said.starts_with("a\n[-e:1:19] 1 = 1\nb\n  × c\n"), "{said}");
}

#[test]
fn one_file_is_used_once_however_it_is_spelt() {
    let folder = Folder::with(&[
        ("day/a.puz", "use \"../lib/b.puz\"\nuse \"./../day/../lib/b.puz\"\nb"),
        ("lib/b.puz", "print(\"once\")\nlet b = read(\"b.txt\")"),
        ("lib/b.txt", "beside b"),
    ]);
    folder.run(&["day/a.puz"]).prints("once\nbeside b\n");
}
