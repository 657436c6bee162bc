//! `puz test`, `check`, `new`, `doc` and `completions`.

use crate::folder::Folder;

const GOOD: &str = "part 1 = input.len()\nexample { input = \"abc\"; part 1 = 3 }";

#[test]
fn test_reports_on_every_script_in_a_folder() {
    let folder = Folder::with(&[
        ("a.puz", GOOD),
        ("bare.puz", "part 1 = 1"),
        ("broken.puz", "part 1 = nope"),
        (
            "deep/down.puz",
            "part 1 = 6 // input.int()\nexample { input = \"0\"; part 1 = 1 }\nexample { input = \"2\" }",
        ),
        (".hidden/a.puz", GOOD),
    ]);
    let report = "\
ok   a.puz: example 1
none bare.puz has no examples
FAIL broken.puz does not run
FAIL deep/down.puz: example 1
none deep/down.puz: example 2 lists no answers
1 passed, 1 failed, 1 script with errors, 1 script without examples
";
    folder.run(&["test"]).ends(1, report, &["unknown name `nope`", "deep/down.puz:1:"]);
    assert_eq!(folder.run(&["test", "a.puz", "bare.puz"]).status, Some(0));
    assert_eq!(folder.run(&["test", "a.puz", "gone.puz"]).status, Some(2));
}

#[test]
fn nothing_tested_is_not_a_pass() {
    let folder = Folder::with(&[("bare.puz", "part 1 = 1"), ("empty/notes.txt", "")]);
    let report = "none bare.puz has no examples\nno examples were run, 1 script without examples\n";
    folder.run(&["test"]).ends(1, report, &[]);
    folder.run(&["test", "empty"]).ends(2, "", &["there are no .puz scripts in empty"]);
}

#[test]
fn a_wrong_answer_is_shown_beside_the_expected_one() {
    let script =
        "part 1 = 7\npart 2 = \"ab\\ncd\"\nexample { part 1 = \"7\"; part 2 = \"ab\\nce\\nf\" }";
    let report = "\
FAIL a.puz: example 1
     part 1: expected \"7\", got 7 (a.puz:3:20)
     part 2 differs (a.puz:3:34)
       expected   got
       ab         ab
       ce       ≠ cd
       f        ≠
0 passed, 1 failed
";
    Folder::with(&[("a.puz", script)]).run(&["test"]).ends(1, report, &[]);
}

#[test]
fn an_example_past_the_memory_limit_does_not_fail_the_next() {
    let script = "param n = 0\nlet all = [[i] for i in 0..n]\npart 1 = all.len()\n\
                  example { n = 10**7; part 1 = 0 }\nexample { n = 2; part 1 = 2 }";
    let report = "FAIL a.puz: example 1\nok   a.puz: example 2\n1 passed, 1 failed\n";
    Folder::with(&[("a.puz", script)]).run(&["test", "--max-memory", "30M"]).ends(
        1,
        report,
        &["memory"],
    );
}

#[test]
fn check_reports_on_every_script_and_runs_none() {
    let folder = Folder::with(&[
        ("fine.puz", "print(input)\nfail(\"run\")"),
        ("odd.puz", "[1].sorted()\n2"),
        ("wrong/a.puz", "nope"),
        ("wrong/b.puz", "(1"),
    ]);
    folder.run(&["check", "fine.puz"]).prints("");
    folder.run(&["check", "odd.puz"]).ends(0, "", &["⚠", "odd.puz:1:1"]);
    folder.run(&["check", "."]).ends(1, "", &["wrong/a.puz:1:1", "wrong/b.puz:1:1"]);
}

#[test]
fn a_new_script_passes_its_example_and_overwrites_nothing() {
    let folder = Folder::with(&[("old.puz", "mine")]);
    folder.run(&["new", "year/day.1"]).ends(0, "", &["year/day.1.puz", "year/day.1.txt"]);
    folder.run(&["test", "year"]).prints("ok   year/day.1.puz: example 1\n1 passed, 0 failed\n");
    for name in ["old", "old.puz"] {
        folder.run(&["new", name]).ends(2, "", &["old.puz already exists"]);
    }
    assert_eq!(folder.read("old.puz"), "mine");
}

#[test]
fn doc_explains_functions_topics_and_keywords() {
    let folder = Folder::with(&[]);
    let cases: &[(&[&str], &[&str])] = &[
        (&["doc"], &["BASICS", "isqrt(n)", "MATRICES"]),
        (
            &["doc", "neighbors"],
            &["neighbors(p, diagonal = false)", "neighbors(g, p, diagonal = false"],
        ),
        (&["doc", "Grids"], &["GRIDS", "filled(width, height, value)"]),
        (&["doc", "shortest"], &["bfs(starts", "dijkstra(starts"]),
        (&["doc", "sorting", "a", "list"], &["sorted(items"]),
        (&["doc", "append"], &["xs.push(x)"]),
        (&["doc", "solve"], &["minimize"]),
        (&["--help"], &["Examples:", "puz watch", "--max-memory"]),
        (&["completions", "bash"], &["complete ", "watch", "--html"]),
    ];
    for (args, pieces) in cases {
        let ran = folder.run(args);
        assert_eq!((ran.status, &*ran.err), (Some(0), ""));
        assert!(pieces.iter().all(|piece| ran.out.contains(piece)), "{args:?} gave\n{}", ran.out);
    }
    folder.run(&["doc", "dijsktra"]).ends(2, "", &["did you mean `dijkstra`?"]);
}
