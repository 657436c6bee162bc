//! An input for each part.

use crate::folder::Folder;

const QUEST: &str = r#"let n = input.int()
memo fn times(k) = k * n
part 1 = times(1)
part 2 = times(2)
part 3 = times(1)
example { input = "1"; part 1 = 1 }
example { input = "2"; part 2 = 4 }
"#;

/// Each row of `puz all`, without its time.
#[track_caller]
fn rows(folder: &Folder, options: &[&str]) -> Vec<String> {
    let ran = folder.run(&[&["all", "--markdown"], options].concat());
    let without_time = |line: &str| {
        let mut cells: Vec<&str> = line.trim_matches('|').split('|').map(str::trim).collect();
        cells.remove(cells.len() - 2);
        cells.join(",")
    };
    ran.out.lines().skip(2).filter(|line| !line.contains("total")).map(without_time).collect()
}

#[cfg(unix)]
#[test]
fn a_quest_goes_on_as_its_inputs_arrive() {
    let folder = Folder::with(&[("q.puz", QUEST)]);
    let mut terminal = crate::terminal::Terminal::start(folder.path(), &["watch", "q.puz"]);
    terminal.wait_for("the input is that of the example");
    terminal.wait_for("watching");

    folder.write("q.1.txt", "5");
    terminal.wait_for("there is no q.3.txt, so part 3 is skipped\npart 1: 5\nwatching");
    folder.run(&["q.puz", "--part", "1"]).prints("part 1: 5\n");
    folder.run(&["q.puz", "--part", "2"]).ends(2, "", &["part 2 has no input yet", "q.2.txt"]);
    assert!(folder.run(&["test"]).out.ends_with("2 passed, 0 failed\n"));
    assert_eq!(rows(&folder, &["--record"]), ["q.puz,5,recorded"]);
    assert_eq!(rows(&folder, &[]), ["q.puz,5,ok"]);

    folder.write("q.2.txt", "\n");
    terminal.wait_for("q.2.txt is empty, so part 2 is skipped");
    assert_eq!(rows(&folder, &["--record"]), ["q.puz,5,ok"]);
    folder.write("q.2.txt", "30");
    terminal.wait_for("part 3 is skipped\npart 1: 5\npart 2: 60\nwatching");
    assert!(folder.run(&["q.puz", "--json"]).out.ends_with("], \"skipped\": [\"3\"]}\n"));
    assert_eq!(rows(&folder, &[]), ["q.puz,5,60,unchecked"]);
    assert_eq!(rows(&folder, &["--record"]), ["q.puz,5,60,recorded"]);

    folder.write("q.3.txt", "700");
    terminal.wait_for("part 2: 60\npart 3: 700\nwatching");
    assert_eq!(rows(&folder, &["--record"]), ["q.puz,5,60,700,recorded"]);
    assert_eq!(folder.read("q.answers"), "part 1: 5\npart 2: 60\npart 3: 700\n");
    assert_eq!(rows(&folder, &[]), ["q.puz,5,60,700,ok"]);

    folder.write("q.2.txt", "31");
    terminal.wait_for("part 2 differs from its recorded answer");
    assert_eq!(rows(&folder, &["--record"]), ["q.puz,5,62,700,differs"]);
    std::fs::remove_file(folder.path().join("q.2.txt")).unwrap();
    assert_eq!(rows(&folder, &["--record"]), ["q.puz,5,700,unchecked"]);
    assert_eq!(folder.read("q.answers"), "part 1: 5\npart 2: 60\npart 3: 700\n");
}

#[test]
fn the_top_level_runs_once_for_each_input_that_is_wanted() {
    let script = "print(input)\npart 1 = 1\npart \"b c\" = 2\npart 3 = 3\npart 4 = 4\n[input]";
    let inputs = [("q.txt", "x"), ("q.b c.txt", "y"), ("q.4.txt", "x\r\n")];
    let folder = Folder::with(&[&[("q.puz", script)], &inputs[..]].concat());
    let all = "x\npart 1: 1\ny\npart b c: 2\npart 3: 3\npart 4: 4\n[\"y\"]\n";
    folder.run(&["q.puz"]).prints(all);
    folder.run(&["q.puz", "--part", "b c"]).prints("y\npart b c: 2\n");
    folder.pipe(&["q.puz", "--quiet"], "z").prints("z\n1\n2\n3\n4\n[\"z\"]\n");
}

#[test]
fn an_answer_that_waits_for_its_turn_outlives_an_error() {
    let folder = Folder::with(&[("q.puz", QUEST), ("q.txt", "5"), ("q.2.txt", "five")]);
    folder.run(&["q.puz"]).ends(1, "part 1: 5\npart 3: 5\n", &["q.2.txt:1:1"]);
}

#[test]
fn a_script_of_the_same_name_keeps_its_input() {
    let folder = Folder::with(&[("q.puz", QUEST), ("q.txt", "5"), ("q.2.txt", "1")]);
    folder.write("q.2.puz", "part 1 = input");
    folder.run(&["q.puz", "--quiet"]).prints("5\n10\n5\n");
}

#[test]
fn pictures_and_the_repl_take_the_last_input_that_exists() {
    let script = format!("{QUEST}show \"n\" = grid([[n]])");
    let folder = Folder::with(&[("q.puz", &script), ("q.1.txt", "5"), ("q.2.txt", "7")]);
    let shown = folder.run(&["show", "q.puz"]);
    assert!(shown.out.contains('7') && shown.err.contains("the input is q.2.txt"));
    let entered = folder.pipe(&["repl", "q.puz"], "n");
    assert!(entered.out.ends_with("7\n") && entered.err.contains("the input is q.2.txt"));
    folder.pipe(&["repl", "q.puz"], ":parts").ends(0, "part 2: 14\n", &["`:input q.1.txt`"]);
    folder.run(&["show", "q.puz", "--svg", "q.3.txt"]).ends(2, "", &["left alone"]);

    folder.write("q.2.txt", "seven");
    folder.pipe(&["q.puz", "--inspect"], "input").ends(1, "part 1: 5\nseven\n", &["q.2.txt:1:1"]);
}

#[test]
fn a_folder_of_problems_needs_no_inputs() {
    let folder = Folder::with(&[
        ("p1.puz", "part 1 = 233"),
        ("p2.puz", "part 1 = nope"),
        ("p3.puz", "use \"reads.puz\"\npart 1 = n\nexample { input = \"1\" }"),
        ("p4.puz", "part 1 = input.nope()"),
        ("p5.puz", "part 1 = input.len()"),
        ("p5.txt", ""),
        ("reads.puz", "let n = input.int()"),
    ]);
    assert_eq!(
        rows(&folder, &["--record"]),
        ["p1.puz,233,recorded", "p2.puz,,failed", "p5.puz,0,unchecked"]
    );
}
