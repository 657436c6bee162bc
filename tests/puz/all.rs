//! `puz all`, and recorded answers.

use serde_json::Value as Json;

use crate::folder::Folder;
use crate::program::Run;

const SUM: &str = "part 1 = input.ints().sum()\npart 2 = \"#.\\n\\n .#\"";

fn rows(ran: &Run) -> Vec<Json> {
    serde_json::from_str::<Json>(&ran.out).unwrap()["scripts"].as_array().unwrap().clone()
}

fn verdicts(ran: &Run) -> String {
    let verdict = |row: &Json| format!("{} {}", row["script"], row["verdict"]).replace('"', "");
    rows(ran).iter().map(verdict).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_script_that_ends_badly_costs_only_its_own_row() {
    let scripts = [
        ("day1", "part 1 = 1\npart 2 { while true { print(\"x\") } }"),
        ("day2", "part 1 = input.int() // 0"),
        ("day3", "var xs = []\nwhile true { xs.push([0] * 1000000) }\npart 1 = 0"),
        ("day4", "part 1 = str(3 ** 42_000_000).len()"),
        ("day9", "part 1 = ("),
        ("day10", SUM),
        ("lib", "fail(\"it has no part\")"),
    ];
    let folder = Folder::with(&[("bare.puz", SUM)]);
    for (name, script) in scripts {
        folder.write(&format!("{name}.puz"), script);
        folder.write(&format!("{name}.txt"), "4");
    }
    let ran = folder.run(&["all", "--json", "--record", "--timeout", "2", "--max-memory", "50M"]);
    assert_eq!(
        verdicts(&ran),
        "day1.puz failed, day2.puz failed, day3.puz failed, day4.puz failed, day9.puz failed, \
         day10.puz recorded"
    );
    assert_eq!(rows(&ran)[0]["parts"][0]["answer"], "1");
    assert!(rows(&ran)[0]["error"].as_str().unwrap().contains("time limit"));
    ran.ends(1, &ran.out, &["no input: bare.puz", "day2.puz failed", "by zero"]);
    assert!(!folder.path().join("day1.answers").exists());
}

#[test]
fn a_row_holds_answers_and_errors_but_nothing_that_was_printed() {
    let script = "print(\"said\")\npart 1 = debug(input.int())\npart 2 = fail(\"no\")";
    let folder = Folder::with(&[("-a.puz", script), ("-a.txt", "7"), ("-a.answers", "part 1: 8")]);
    let row = rows(&folder.run(&["all", "--json"])).remove(0);
    assert_eq!(row["parts"][0]["answer"], "7");
    assert!(row["error"].as_str().unwrap().starts_with("  × no\n"), "{row}");
}

#[test]
fn answers_are_recorded_once_and_then_compared() {
    let folder = Folder::with(&[("a.puz", SUM), ("a.txt", "1 2"), ("other.txt", "7")]);
    let all = |args: &[&str]| folder.run(&[&["all", "--json"], args].concat());
    assert_eq!(verdicts(&all(&[])), "a.puz unchecked");
    assert_eq!(verdicts(&all(&["--record"])), "a.puz recorded");
    let printed = "part 1: 3\npart 2:\n#.\n\n .#\n";
    assert_eq!(folder.read("a.answers"), printed);
    folder.run(&["a.puz"]).prints(printed);
    assert_eq!((verdicts(&all(&[])), all(&[]).status), ("a.puz ok".into(), Some(0)));

    folder.write("a.txt", "1 3");
    let ran = all(&["--record"]);
    assert_eq!((verdicts(&ran), ran.status), ("a.puz differs".into(), Some(1)));
    assert_eq!(rows(&ran)[0]["parts"][0]["recorded"], "3");
    assert_eq!(folder.read("a.answers"), printed);
    let first = |args: &[&str]| folder.run(&[&["a.puz", "--part", "1"], args].concat());
    first(&[]).ends(0, "part 1: 4\n", &["part 1 differs", "a.answers:1"]);
    first(&["other.txt"]).prints("part 1: 7\n");
}

#[test]
fn a_file_edited_by_hand_reads_the_same_or_names_its_fault() {
    let folder = Folder::with(&[("a.puz", SUM), ("a.txt", "1 2")]);
    for (text, verdict, remark) in [
        ("\u{feff}\r\nPart 2 :\r\n#. \r\n\r\n .#\r\n\r\n  part 1:3\t\r\n\r\n", "ok", ""),
        ("printed\npart 1: 3\npart 2:\n#.\n\n .#", "ok", "passed over"),
        ("part 1: 3", "unchecked", ""),
        ("", "unchecked", ""),
        ("part 1: 3\npart 2:\n#.\n .#", "differs", "a.answers:2"),
        ("part 1: 3\npart 3: 0", "differs", "has no part 3"),
        ("3\n4", "failed", "holds no answer"),
        ("part 1 = 3", "failed", "no colon"),
        ("part 1: 3\npart 1: 4", "failed", "two answers"),
    ] {
        folder.write("a.answers", text);
        let ran = folder.run(&["all", "--json", "--record"]);
        assert_eq!(verdicts(&ran), format!("a.puz {verdict}"), "{text:?}");
        assert!(ran.err.contains(remark) && ran.err.is_empty() == remark.is_empty(), "{}", ran.err);
        assert_eq!(folder.read("a.answers"), text);
    }
}

#[test]
fn an_answer_stays_text_in_markdown() {
    let folder = Folder::with(&[("a_b.puz", r#"part 1 = "a|\\<b>*c*&\n[d]`""#), ("a_b.txt", "")]);
    let out = folder.run(&["all", "--markdown"]).out;
    let start = "| script | part 1 | time | verdict |\n| --- | --- | --: | --- |\n";
    let row = r"| a\_b.puz | a\|\\&lt;b&gt;\*c\*&amp;<br>\[d\]\` | ";
    assert!(out.starts_with(&format!("{start}{row}")), "{out}");
}

#[test]
fn having_nothing_to_run_is_no_success() {
    Folder::with(&[("a.puz", SUM)]).run(&["all"]).ends(2, "", &["no script has both"]);
    Folder::with(&[]).run(&["all", "gone.puz"]).ends(2, "", &["cannot open gone.puz"]);
}
