//! Values in an error's trace, `--inspect` and `--profile`.

use crate::folder::Folder;
use crate::program::{puz, run_in_both_modes};

const COSTS: &str = r#"var calls = 0
fn cost(line, (x, y), var seen) {
  let fields = line.split(" ")
  calls += 1
  for i in 0..9 {
    let stale = i
  }
  let n = fields[2].int()
  [100 // (n - k) for k in 1..3].sum() + seen.len()
}
part 1 = 7
part 2 {
  var total = 0
  for (row, line) in input.lines().enumerate() {
    total += cost(line, (row, 5), list(0..1000)) + line.len()
  }
  total
}"#;

fn costs() -> Folder {
    Folder::with(&[("a.puz", COSTS), ("a.txt", "go north 9\ngo south 2")])
}

/// What follows the picture of the place.
fn trace(folder: &Folder, args: &[&str]) -> String {
    let ran = run_in_both_modes(puz(folder.path()).args(args)).unwrap();
    ran.err.rsplit("╰────\n").next().unwrap().into()
}

#[test]
fn an_error_shows_the_arguments_and_the_loops_around_it() {
    let line = r#"line = "go south 2" (line 2 of a.txt)"#;
    assert_eq!(
        trace(&costs(), &["a.puz"]),
        format!(
            "  where k = 2\n  in cost, called at a.puz:15:14\n    \
             with {line}, x = 1, y = 5, seen = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 1…\n  \
             where row = 1, {line}\n"
        )
    );
}

#[test]
fn only_a_loop_that_is_under_way_is_named() {
    let folder = Folder::with(&[]);
    for (code, expected) in [
        ("for i in 0..3 { for j in 0..(4 // (2 - i)) { } }", "  where i = 2\n"),
        ("for i in 0..2 { for (a, b) in [(1, 2), 3] { } }", "  where i = 0\n"),
        ("[j for i in 0..3 for j in 0..(4 // (2 - i))]", "  where i = 2\n"),
        ("let s = (1 // (3 - i) for i in 0..9); for x in s { }", "  where i = 3\n"),
        ("[1, 0].map(d => 1 // d).sum()", "  in a lambda, called at -e:1:1\n    with d = 0\n"),
        (
            "fn f((a, b), var c, d) = 1 // d; f((1, 2), 3, 0)",
            "  in f, called at -e:1:34\n    with a = 1, b = 2, c = 3, d = 0\n",
        ),
    ] {
        assert_eq!(trace(&folder, &["-e", code]), expected, "{code}");
    }
}

#[test]
fn a_deep_trace_shows_the_values_at_its_ends() {
    let shown = trace(&Folder::with(&[]), &["-e", "fn f(n) = 1 // n + f(n - 1); f(5000)"]);
    assert!(shown.contains("with n = 0\n") && shown.ends_with("with n = 5000\n"), "{shown}");
}

#[test]
fn inspecting_gives_the_names_as_they_were_at_the_error() {
    let entries = "(fields, n, k, x, calls)\nstale\ntotal\ncost(\"a b 7\", (0, 0), [])\n";
    costs().pipe(&["a.puz", "--inspect"], entries).ends(
        1,
        "part 1: 7\n([\"go\", \"south\", \"2\"], 2, 2, 1, 2)\n36\n",
        &["by zero", "`fields`", "unknown name `stale`", "unknown name `total`"],
    );
    let hidden = "let n = 1; fn g() = n; fn f(n) = [0].map(d => n // d); f(5)";
    costs().pipe(&["-e", hidden, "--inspect"], "(n, d, g())").ends(1, "(5, 0, 1)\n", &[]);
    costs().pipe(&["a.puz", "--inspect", "--part", "1"], "8").prints("part 1: 7\n");
}

#[test]
fn a_profile_names_the_hot_line_and_the_copies() {
    let script = "fn grow(n) {\n  var xs = list(2**40..2**40 + 20000)\n  var old = []\n  for i in 0..n {\n    \
                  old = xs\n    xs[0] = i\n  }\n  old[0]\n}\npart 1 = grow(1000)";
    let ran = Folder::with(&[("a.puz", script)]).run(&["a.puz", "--profile"]);
    ran.ends(0, "part 1: 998\n", &["about 20000 items was copied 1000 times", "a.puz:6:5"]);
    // The columns' widths depend on which other lines were sampled.
    let words = ran.err.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains("% a.puz:6 fn grow xs[0] = i"), "{}", ran.err);

    let script = "let xs = (0..9)\n  .list()\n  .map(n => n + 1)\nwhile true { }";
    let ran = Folder::with(&[]).run(&["-e", script, "--profile", "--timeout", "1"]);
    let hottest = ran.err.lines().nth(1).unwrap();
    assert!(hottest.ends_with("-e:4  top level  while true { }"), "{}", ran.err);
}
