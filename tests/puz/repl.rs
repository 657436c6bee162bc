//! The REPL, through a pipe.

use crate::folder::Folder;
use crate::program::Run;

pub const SCRIPT: &str = r#"use "lib.puz"
param scale = 1
let numbers = input.ints()
fn total() = numbers.sum() * scale + bonus
part 1 = total()

example "tiny" { input = "1 2"; scale = 10; part 1 = 30 }
"#;

pub fn project() -> Folder {
    Folder::with(&[("a.puz", SCRIPT), ("lib.puz", "let bonus = 0"), ("big.txt", "100 200")])
}

fn piped(entries: &str) -> Run {
    project().pipe(&[], entries)
}

#[test]
fn a_piped_script_works_whole() {
    let script = "fn half(n) {\n  n // 2\n}\nlet n = [4, 6]\n  # why\n  .map(half)\n  .sum()\n  - 1\n\
                  if n > 9 { 0 }\nelse { n }\n-1\n_ * 2\npart 1 = n\nexample { part 1 = 4 }\n:test";
    piped(script).prints("4\n-1\n-2\npart 1: 4\nok   the REPL: example 1\n1 passed, 0 failed\n");
}

#[test]
fn a_piped_entry_may_have_thousands_of_lines() {
    let (items, lines) = ("(1, \"(\"), # [\n".repeat(2000), "]\n".repeat(3000));
    piped(&format!("[\n{items}].len()\n\"\"\"\n{lines}\"\"\".lines().len()\n7"))
        .prints("2000\n3000\n7\n");
}

#[test]
fn an_unfinished_last_entry_is_an_error() {
    piped("1\n[2,\n").ends(1, "1\n", &["never closed"]);
}

#[test]
fn a_failed_entry_changes_nothing() {
    let entries = "var xs = [1]\nfn f(n) = 1 + f(n)\nxs.push(2); let y = 1; f(0)\nxs\ny\n\
                   let big = list(0..10**15)\nxs.len()";
    piped(entries).ends(1, "[1]\n1\n", &["200,000", "unknown name `y`", "memory"]);
    let entries = "var n = 1\nwhile true { n += 1 }\nn";
    project().pipe(&["--timeout", "1"], entries).ends(1, "1\n", &["time limit"]);
}

#[test]
fn functions_see_what_is_declared_again() {
    let entries =
        "let n = 1\nfn f() = n\nmemo fn g() = f() * 10\ng()\nlet n = 2\ng()\nfn f() = 7\ng()";
    piped(entries).prints("10\n20\n70\n");
}

#[test]
fn a_call_goes_to_whatever_its_name_holds_now() {
    let entries = "fn f(a, b = 2) = a * b\nfn g() = f(5)\ng()\nfn f(a) = a + 1\ng()\n\
                   let f = n => n - 1\ng()\nlet f = abs\ng()\nlet f = 3\ng()";
    piped(entries).ends(1, "10\n6\n4\n5\n", &["not a function"]);
    let nested = format!("fn f(n) = n + 1\n{}0{}", "f(".repeat(60), ")".repeat(60));
    piped(&nested).prints("60\n");
}

#[test]
fn pictures_are_drawn_and_long_values_cut() {
    piped("{(0, 0), (2, 1)}\ngrid(\"ab\\ncd\")\n\"\\u{1b}[2J\"")
        .prints("#..\n..#\n{(0, 0), (2, 1)}\nab\ncd\n␛[2J\n");
    let walk = piped("grid(\"...\").walk((0, 0), right)").out;
    assert!(walk.contains("--\n<walk of 2 steps>"), "{walk}");
    let long = [
        ("list(0..10**6)", "1000000 items"),
        ("\"a\\n\" * 10**6", "1000001 lines"),
        ("filled(500, 400, 0)", "a grid of 500 by 400"),
        ("{(i, i * i) for i in 0..10**4}", "10000 points"),
        ("2 ** 10**7", "bits"),
    ];
    for (entry, size) in long {
        let out = piped(entry).out;
        assert!(out.contains(size) && out.lines().count() < 70 && out.len() < 20_000, "{out}");
    }
}

#[test]
fn a_script_is_loaded_without_its_parts_being_run() {
    let folder = project();
    folder.pipe(&["repl", "a.puz", "big.txt"], "numbers\n:parts\nlet bonus = 1\nfn total() = 30\n:parts\n:test").prints(
        "[100, 200]\npart 1: 300\npart 1: 30\nok   the REPL: example \"tiny\"\n1 passed, 0 failed\n",
    );
    folder.pipe(&[], ":load a\n:parts\n:input big.txt\n:parts").ends(
        0,
        "part 1: 30\npart 1: 300\n",
        &["the example \"tiny\"", "worked out again"],
    );
}

#[test]
fn a_script_waits_for_its_input() {
    let folder = Folder::with(&[("a.puz", "let n = input.len()")]);
    folder.pipe(&["repl", "a.puz"], ":paste\nabc\n:end\nn").ends(
        1,
        "3\n",
        &["`:input FILE` or `:paste`"],
    );
}

#[test]
fn a_new_input_reaches_the_names_made_from_the_old() {
    let entries = ":paste\n1 2\n:end\nlet bad = input.ints()[0] // (input.len() - 7)\nlet bad = 0\n\
                   input.ints()\nvar sum = 0; for n in _ { sum += n }\n:input big.txt\nsum";
    piped(entries).ends(0, "[1, 2]\n300\n", &["worked out again"]);
}

#[test]
fn explain_works_for_one_entry_or_as_a_switch() {
    let clash = "solve x: 0..5 {\n x > 3\n x != 4\n} ?? 0";
    let reports = |entries: &str| piped(entries).err.matches("cannot hold together").count();
    assert_eq!(reports(&format!(":explain {clash}\n{clash}")), 1);
    assert_eq!(reports(&format!(":explain\n{clash}\n{clash}\n:explain\n{clash}")), 2);
}

#[test]
fn the_small_commands_do_their_jobs() {
    piped("let a = [1]\nfn f(x, y = 2) = x\n:names\n:help f\n:reset\n:names\n:q\n1")
        .prints("a = [1]\nfn f(x, y?)\nfn f(x, y = 2) = x\n");
    piped(":time [1,\n2]").ends(0, "[1, 2]\n", &["took "]);
    assert!(piped(":show {(0, 0), (1, 1)}").out.contains("#.\n.#"));
    assert!(piped(":help isqrt").out.starts_with("isqrt(n)\n"));
    let remarks = ["did you mean `:load`?", "`:load SCRIPT`", "no parts", "no input yet"];
    piped(":laod x\n:load\n:parts\ninput").ends(1, "", &remarks);
}

#[test]
fn each_paste_becomes_an_example_with_its_own_answers() {
    let folder = project();
    let entries = ":paste\n1 2\n:end\npart 1 = input.ints().sum()\npart 2 = len\n\
                   :paste\n5\n:end\n:parts\npart 1 = input.ints().max()\n:test\n:save b\n";
    let ran = folder.pipe(&[], entries);
    let report = "ok   the REPL: example \"pasted 2\"\nFAIL the REPL: example \"pasted\"\n     \
                  part 1: expected 3, got 2";
    assert!(ran.out.contains(report), "{}{}", ran.out, ran.err);
    let ending = "    5\n    \"\"\"\n  part 1 = 5\n  # part 2 = its answer\n}";
    assert!(folder.read("b.puz").contains(ending), "{}", folder.read("b.puz"));
}

#[cfg(unix)]
#[test]
fn an_entry_or_a_function_is_edited_and_run() {
    use crate::program::{puz, run};

    let folder = Folder::with(&[("swap", "sed s/1/7/ \"$1\" > new; mv new \"$1\"")]);
    let with = |editor, entries| {
        folder.write("entries", entries);
        let entries = std::fs::File::open(folder.path().join("entries")).unwrap();
        run(puz(folder.path()).env("VISUAL", editor).stdin(entries))
    };
    with("sh swap", "fn f(n) = n + 1\nf(0)\n:edit f\nf(0)\n").prints("1\n7\n");
    with("sh swap", "# 1\npart 2 = 1\n:edit part 2\n:save e\n").ends(
        0,
        "part 2: 1\npart 2: 7\n",
        &[],
    );
    assert!(folder.read("e.puz").starts_with("# 7\npart 2 = 7\n"));
    with("sh swap", "14 // (1 - 1)\n:edit\n").ends(1, "", &["74 // (1 - 1)"]);
    with("false", "1\n:edit\n:edit g\n").ends(
        1,
        "1\n",
        &["nothing is run", "`g` was not declared"],
    );
}

#[test]
fn an_earlier_function_cannot_change_what_has_become_a_let() {
    let entries = "var n = [0]\nfn set() { n[0] = 1 }\nfn add() { n.push(2) }\nlet n = [5]\n\
                   set()\nadd()\nn\nvar n = [6]\nadd()\nn";
    let ran = piped(entries);
    ran.ends(1, "[5]\n[6, 2]\n", &[]);
    assert_eq!(ran.err.matches("`n` is no longer a `var`").count(), 2);
}

#[test]
fn an_earlier_function_sees_a_later_one_that_hides_the_library() {
    let folder = project();
    let entries = "fn size(xs) = xs.len()\nlet twice = xs => 2 * len(xs)\nlet old = size([1])\n\
                   fn len(xs) = 99\npart 1 = (old, size([1]), twice([1]))\n:save b";
    let answer = "part 1: (1, 99, 198)\n";
    folder.pipe(&[], entries).ends(0, answer, &[]);
    folder.run(&["b.puz"]).ends(0, answer, &[]);
}

#[test]
fn help_is_given_however_it_is_asked_for() {
    for entry in ["isqrt?", "9.isqrt?", "help(isqrt)", "help isqrt", ":h isqrt"] {
        assert!(piped(entry).out.starts_with("isqrt(n)\n"), "{entry}");
    }
    assert!(piped(":help shortest path").out.contains("dijkstra("));
    piped("# Doubles.\nfn help(n) = 2 * n\nhelp(4)\nhelp?")
        .prints("8\n# Doubles.\nfn help(n) = 2 * n\n");
}

#[test]
fn earlier_values_and_entries_are_at_hand() {
    piped("1\n20\n[___]\n300\n(_, __, ___)").ends(1, "1\n20\n300\n(300, 20, 1)\n", &["`___`"]);
    piped("let a = [\n  1]\n\n:names\n:history").prints("a = [1]\nlet a = [\n  1]\n:names\n");
}

#[test]
fn the_entry_after_a_failed_load_is_no_script() {
    let folder = Folder::with(&[("bad.puz", "let a = nope")]);
    let ran = folder.pipe(&[], "let max = 1\n:load bad\nlet max = max + 1\nmax");
    ran.ends(1, "2\n", &["unknown name `nope`"]);
}
