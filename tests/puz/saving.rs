//! `:save` writes a script that gives the values that the REPL gave.

use crate::folder::Folder;

/// Saves the entries, checks that the script prints `out`, and gives its text.
#[track_caller]
fn saved(entries: &str, out: &str) -> String {
    let folder = Folder::with(&[]);
    let repl = folder.pipe(&[], &format!("{entries}\n:save out"));
    let has_doubts = repl.err.contains("the script") || repl.err.contains("left out");
    assert!(repl.err.ends_with("runs it\n") && !has_doubts, "{}", repl.err);
    let ran = folder.run(&["out.puz"]);
    assert!(
        ran.out == out && !ran.err.contains('⚠'),
        "{}gave\n{}{}",
        folder.read("out.puz"),
        ran.out,
        ran.err
    );
    folder.read("out.puz")
}

#[test]
fn only_what_is_needed_runs_and_nothing_is_lost() {
    let entries = "fn f(n) = n + 1\nf(1)\nnope\n# doubles\nfn f(n) = n * 2 # at last\n\
                   var t = 0\nfor i in 0..3 { t -= i }\nvar t = 0\nfor i in 0..3 { t += f(i) }\n\
                   part 1 = 0\npart 1 = t";
    let script = "\
# doubles
fn f(n) = n * 2 # at last
var t = 0
for i in 0..3 { t += f(i) }

part 1 = t

# Also entered:
# fn f(n) = n + 1
# f(1)
# for i in 0..3 { t -= i }
# part 1 = 0
";
    assert_eq!(saved(entries, "part 1: 6\n"), script);
}

/// Loads the script, makes the entries, and gives what is saved over it.
#[track_caller]
fn saved_back(script: &str, entries: &str) -> String {
    let folder = Folder::with(&[("a.puz", script), ("lib.puz", "let h = 1")]);
    let repl = folder.pipe(&["repl", "a.puz"], &format!("{entries}\n:save a.puz\ny"));
    assert_eq!(repl.err, "wrote a.puz; `puz a.puz` runs it\n");
    folder.read("a.puz")
}

#[test]
fn a_script_saved_back_keeps_its_comments() {
    for script in [
        "let a = 1\npart 1 = a\n# part 2 = old idea\n",
        "# ---\nlet a = 1\n# ---\n",
        "# only\n\n# comments;\n",
        "# title\n\n# about a\nlet a = 1 # beside\n\n# last\n",
        "part 1 = 1\n\nexample { part 1 = 1 }\n# after the example\n",
        "let a = 1\n; # odd\nlet b = 2; assert(a < b)  ;  let c = 3\n\n\n\nassert(c > 0)\n",
        "example { part 1 = 1 }\n\n# between\n\npart 1 = 1\nuse r\"lib.puz\"\nuse \"./lib.puz\"\n",
        "let t = 5\nt + 1\n",
        "show \"a\" = [(0, 0)]\nshow \"a\" = [(1, 1)]\n",
        "let a = max([1])\nlet max = 2\n",
    ] {
        assert_eq!(saved_back(script, ""), script);
        assert_eq!(saved_back(script, ":reload"), script);
    }
}

#[test]
fn a_part_keeps_its_place_among_the_changes_of_its_script() {
    let script = "var x = 1\nfn f(n) = n\npart 1 = f(x)\nx += 10\npart 2 = f(x)\n";
    for (entries, answers) in [
        ("", "part 1: 1\npart 2: 11\n"),
        ("fn f(n) = -n", "part 1: -1\npart 2: -11\n"),
        ("let k = 3\nfn f(n) = k * n", "part 1: 3\npart 2: 33\n"),
        ("x += 100", "part 1: 1\npart 2: 111\n"),
    ] {
        let folder = Folder::with(&[("w.puz", script)]);
        let entries = format!("{entries}\n:parts\n:save w.puz\ny");
        folder.pipe(&["repl", "w.puz"], &entries).ends(0, answers, &[]);
        folder.run(&["w.puz"]).prints(answers);
    }
    assert_eq!(saved_back(script, ":parts"), script);
    let entries = "let last = x\nfn f(n) = n + last\n:parts";
    let ran = Folder::with(&[("w.puz", script)]).pipe(&["repl", "w.puz"], entries);
    ran.ends(0, "part 1: 22\npart 2: 22\n", &["now comes after the changes below it"]);

    let script = "part 1 = input.len()\nlet input = input + \"!\"\npart 2 = input.len()\n";
    let folder = Folder::with(&[("w.puz", script), ("w.txt", "ab")]);
    folder.pipe(&["repl", "w.puz"], ":parts\n:save w\ny").ends(0, "part 1: 2\npart 2: 3\n", &[]);
    assert_eq!(folder.read("w.puz"), script);
}

#[test]
fn what_is_declared_again_takes_the_place_and_the_comments_of_the_old() {
    let script = "\
# A title.

# Each hour.
let rate = 2; let hours = 3
# What is owed.
fn cost() = rate * hours

part 1 = cost()
part 2 = 0

example { part 1 = 6 }
";
    let entries = "let tax = 1\nlet rate = 5 + tax # with tax\nfn cost() = rate * hours * 2\npart 1 = -cost()";
    let saved = "\
# A title.

let tax = 1
# Each hour.
let rate = 5 + tax # with tax
let hours = 3
# What is owed.
fn cost() = rate * hours * 2

part 1 = -cost()
part 2 = 0

example { part 1 = 6 }

# Also entered:
# let rate = 2
# fn cost() = rate * hours
# part 1 = cost()
";
    assert_eq!(saved_back(script, entries), saved);
}

#[test]
fn a_script_prints_the_expression_that_it_ended_in_and_no_other() {
    assert_eq!(saved_back("let t = 5\nt + 1", "let u = 2"), "let t = 5\nprint(t + 1)\nlet u = 2\n");
    assert_eq!(saved_back("print(1)", "let u = 2"), "print(1)\nlet u = 2\n");
    saved("var xs = [1, 2]\npart 1 = xs\nxs.pop(); 7", "part 1: [1, 2]\n");
}

#[test]
fn a_name_with_a_number_leaves_fields_as_they_are() {
    let text = saved("let n = 1\n(n:, k: 2)\nlet n = 2\nn", "(n: 1, k: 2)\n2\n");
    assert!(text.contains("(n: n_1, k: 2)"), "{text}");
    saved("let r = (cost: 3)\nlet (cost:) = r\ncost\nlet cost = 4\ncost", "3\n4\n");
    saved("fn f(n = 0) = n\nlet n = 1\nf(n:)\nlet n = 2\nf(n:)", "1\n2\n");
}

#[test]
fn a_function_inside_a_value_follows_what_is_declared_again() {
    saved("let k = 1\nfn f(x) = x + k\nlet t = (0..).map(f)\nlet k = 2\nt[0]", "2\n");
    saved("let n = 1\nlet fs = [() => n]\nfs[0]()\nlet n = 2\nfs[0]()", "1\n2\n");
    saved("let sign = 1\nlet h = n => sign\nh(0)\nlet sign = 2\nh(0)", "1\n2\n");
}

#[test]
fn a_script_that_gives_other_values_is_written_only_after_a_yes() {
    let start = "let n = 1\nlet both = (n, () => n)\nlet n = 2";
    for (entry, out, name) in [
        ("part 1 = (both[0], both[1]())", "part 1: (1, 2)\n", "part 1"),
        ("(both[0], both[1]())", "(1, 2)\n", "`(both[0], both[1]())`"),
        ("let m = (both[0], both[1]())", "", "`m`"),
    ] {
        let (folder, entries) = (Folder::with(&[]), format!("{start}\n{entry}\n:save b"));
        let difference = format!("another value for {name}");
        folder.pipe(&[], &entries).ends(1, out, &[&difference, "b.puz is not written"]);
        assert!(!folder.path().join("b.puz").exists());
        folder.pipe(&[], &format!("{entries}\ny")).ends(0, out, &[&difference, "wrote b.puz"]);
    }
}

#[test]
fn the_earlier_values_are_saved_by_their_place() {
    saved("1\n20\n300\n_ + __ + 2 * ___\n__", "1\n20\n300\n322\n300\n");
    saved("let __ = 5\n1\n2\n__ + _", "1\n2\n7\n");
}

#[test]
fn comments_outlive_their_statement() {
    let script = "use \"lib.puz\"\n# above\nlet a = 1 # beside\npart 1 = 1\n# last";
    for entry in ["let a = 2", "let a = 1", "part 1 = 1", "use \"lib.puz\""] {
        let text = saved_back(script, &format!("# typed\n{entry}"));
        for comment in ["# above", "# beside", "# last", "# typed"] {
            assert_eq!(text.matches(comment).count(), 1, "{comment} in\n{text}");
        }
    }
}

#[test]
fn typed_comments_are_kept() {
    assert_eq!(saved("# why\nnope\nlet a = 1\n# to do", ""), "# why\nlet a = 1\n# to do\n");
    assert_eq!(saved("# alone", ""), "# alone\n");
    Folder::with(&[]).pipe(&[], "# \0\n1").ends(1, "1\n", &["not text"]);
}

#[test]
fn saving_and_loading_in_turn_repeats_no_comment() {
    let folder = Folder::with(&[]);
    let entries = "let a = 1\nlet a = 2\n# to do\n:save a\n:load a\n:save b\n:load b\n:save c";
    folder.pipe(&[], entries).ends(0, "", &[]);
    assert_eq!(folder.read("a.puz"), "let a = 2\n# to do\n\n# Also entered:\n# let a = 1\n");
    assert_eq!(folder.read("c.puz"), folder.read("a.puz"));
}

#[test]
fn each_use_keeps_the_declaration_that_it_saw() {
    saved("let x = 1\nlet x = x + 1\nlet x_1 = 7\nf\"{x}{x_1}\"\n_ + \"!\"", "27\n27!\n");
    saved("let x = 1\npart 1 = x\nlet x = 5\npart 2 = x", "part 1: 1\npart 2: 5\n");
    saved("fn f() = 1\npart 1 = f()\nfn f() = 2\n:parts", "part 1: 2\n");
    saved(
        "let k = 1\nmemo fn f(n) = if n == 0 { k } else { f(n - 1) }\nf(3)\nlet k = 2\n3.f()",
        "1\n2\n",
    );
    saved("param n = 1\nlet a = n\nparam n = 2\npart 1 = (a, n)", "part 1: (1, 2)\n");
    saved("let f\"{a:int},{b:int}\" = \"1,2\"\nlet a = a + b\n(a, b)", "(3, 2)\n");
    saved("fn f() = 1\nlet old = f\nfn f() = 2\n(old(), f())", "(1, 2)\n");
}

#[test]
fn a_later_name_does_not_hide_the_library_or_the_input() {
    saved("fn f(xs) = max(xs)\nlet max = 3\npart 1 = f([max, 4])", "part 1: 4\n");
    saved("let a = [1].len()\nfn len(x) = 9\npart 1 = a + len(0)", "part 1: 10\n");
    let entries =
        ":paste\n  ab\n:end\nfn size() = input.len()\nsize()\nlet input = input.trim()\nsize()";
    saved(entries, "4\n2\n");
}

#[test]
fn a_change_made_in_passing_is_kept() {
    saved("var xs = [1, 2]\nfn take() = xs.pop()\ntake() + 1\npart 1 = xs", "part 1: [1]\n");
    let counter = "fn counter() { var n = 0; () => { n += 1; n } }\nlet next = counter()\nnext()";
    saved(&format!("{counter}\npart 1 = next()"), "part 1: 2\n");
}

#[test]
fn paths_are_right_from_where_the_script_is_saved() {
    let folder = Folder::with(&[
        ("lib/h.puz", "let h = 1"),
        ("n.txt", "20"),
        ("in.txt", "300"),
        ("to/here", ""),
    ]);
    let entries = "use \"lib/h.puz\"\n:input in.txt\npart 1 = h + read(\"n.txt\").int() + input.int()\n:save to/out";
    folder.pipe(&[], entries).ends(0, "part 1: 321\n", &["`puz to/out.puz in.txt` runs it"]);
    folder.run(&["to/out.puz"]).ends(0, "part 1: 321\n", &[]);
    folder.write("a.puz", "part 1 = input\nexample { input = read(\"n.txt\"); part 1 = \"20\" }");
    folder.pipe(&["repl", "a.puz"], ":save to/a").ends(0, "", &[]);
    assert_eq!(folder.run(&["test", "to/a.puz"]).status, Some(0));
}

#[test]
fn what_a_script_cannot_do_is_said() {
    let folder = Folder::with(&[]);
    let ran = folder.pipe(&[], "fn f() = nope\nfn g() = f()\npart 1 = 1\n:save a");
    ran.ends(0, "part 1: 1\n", &["left out: unknown name `nope`"]);
    folder.run(&["a.puz"]).prints("part 1: 1\n");
    assert!(folder.read("a.puz").ends_with("# fn f() = nope\n# fn g() = f()\n"));
}

#[test]
fn a_pipe_overwrites_only_after_a_yes() {
    let folder = Folder::with(&[("a.puz", "mine")]);
    folder.pipe(&[], "1\n:save a.puz\n2").ends(1, "1\n2\n", &["already exists"]);
    assert_eq!(folder.read("a.puz"), "mine");
    folder.pipe(&[], "1\n:save a.puz\ny").ends(0, "1\n", &[]);
    assert_eq!(folder.read("a.puz"), "print(1)\n");
}

#[test]
fn a_file_that_is_not_loaded_is_said_to_be_lost() {
    const LOSS: &str = "a.puz is not loaded, so overwriting it loses all that is in it";
    for (script, entries) in [
        ("let a = (", ":load a"),
        ("let a = 1 // 0", ":load a"),
        ("let a = input", ":load a"),
        ("let a = 1", ":load a\n:reset"),
        ("let a = 1", ""),
    ] {
        let folder = Folder::with(&[("a.puz", script)]);
        folder.pipe(&[], &format!("{entries}\nlet b = 2\n:save a\nn")).ends(1, "", &[LOSS]);
        assert_eq!(folder.read("a.puz"), script);
    }
}

#[test]
fn a_file_whose_text_is_held_gets_no_warning() {
    let folder = Folder::with(&[("a.puz", "\u{feff}let a = 1\r\n\r\n")]);
    let ran = folder.pipe(&["repl", "a.puz"], "let b = 2\n:save ./a\ny\nlet c = 3\n:save a\ny");
    assert!(ran.status == Some(0) && !ran.err.contains('⚠'), "{}", ran.err);
    assert_eq!(folder.read("a.puz"), "\u{feff}let a = 1\r\nlet b = 2\r\nlet c = 3\r\n");
}

#[test]
fn what_the_script_rests_on_is_never_saved_over() {
    let files = [
        (
            "a.puz",
            "use \"lib.puz\"\nlet n = read(\"n\" + \".txt\")\npart 1 = input + read(\"p.txt\")",
        ),
        ("lib.puz", "use \"deep.puz\""),
        ("deep.puz", "let h = 1"),
        ("a.txt", "beside"),
        ("in.txt", "chosen"),
        ("n.txt", "read"),
        ("p.txt", "read by a part"),
        ("f.txt", "read by a function"),
        ("a.answers", "part 1: 7"),
        ("deep.txt", "another script's input"),
    ];
    let folder = Folder::with(&files);
    for (name, text) in &files[1..] {
        let entries = format!(":input in.txt\nfn f() = read(\"f.txt\")\n:save ./{name}\ny");
        let ran = folder.pipe(&["repl", "a.puz"], &entries);
        ran.ends(1, "", &[&format!("{name} is left alone, as it is an input")]);
        assert_eq!(folder.read(name), *text);
    }
}

#[test]
fn a_reloaded_script_keeps_its_place_before_what_was_typed() {
    let script = "# A title.\n\npart 1 = 1\n";
    assert_eq!(saved_back(script, "part 2 = 2\n:reload"), format!("{script}part 2 = 2\n"));
}

#[test]
fn a_part_follows_a_fn_that_hides_one_from_outside() {
    let script = "use \"lib.puz\"\npart 1 = h(1)\npart 2 = [1].sum()\n";
    let answers = "part 1: 100\npart 2: 42\n";
    for (before, after) in [("", ""), ("", ":parts"), (":parts", ":parts")] {
        let folder = Folder::with(&[("a.puz", script), ("lib.puz", "fn h(x) = x + 1")]);
        let entries = format!("{before}\nfn h(x) = 100\nfn sum(xs) = 42\n{after}\n:save b");
        let repl = folder.pipe(&["repl", "a.puz"], &entries);
        assert!(after.is_empty() || repl.out.ends_with(answers), "{}{}", repl.out, repl.err);
        folder.run(&["b.puz"]).prints(answers);
    }
}

#[test]
fn what_follows_a_new_fn_does_not_also_follow_a_variable() {
    let entries = "fn f() = abs(1) + sign(-5)\npart 1 = abs(1) + sign(-5)\npart 2 = f()\n\
                   let sign = 7\nfn abs(n) = sign\n:parts";
    saved(entries, "part 1: 6\npart 2: 6\n");
}

#[test]
fn a_path_goes_the_shortest_way_after_a_second_move() {
    let script = "part 1 = read(\"n.txt\")\n";
    let folder = Folder::with(&[("work/a.puz", script), ("work/n.txt", "1"), ("far/away/x", "")]);
    folder.pipe(&["repl", "work/a.puz"], ":save far/away/b").ends(0, "", &[]);
    folder.pipe(&["repl", "far/away/b.puz"], ":save work/c").ends(0, "", &[]);
    assert_eq!(folder.read("work/c.puz"), script);
}

#[test]
fn a_paste_gets_no_answer_that_came_from_an_earlier_input() {
    let script = "let [a, b] = input.blocks()\npart 1 = a.len()";
    let folder = Folder::with(&[("a.puz", script), ("a.txt", "1\n\n2")]);
    folder.pipe(&["repl", "a.puz"], ":paste\nabc\n:end\n:parts\n:save b\ny");
    assert!(folder.read("b.puz").contains("# part 1 = its answer"), "{}", folder.read("b.puz"));
}
