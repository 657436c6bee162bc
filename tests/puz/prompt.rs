//! The REPL in a terminal.

use crate::folder::Folder;
use crate::repl::{SCRIPT, project};
use crate::terminal::{CTRL_C, CTRL_D, DOWN, Terminal, UP};

fn start(folder: &Folder) -> Terminal {
    let mut terminal = Terminal::start(folder.path(), &[]);
    terminal.wait_for_prompt_after("Ctrl-D leaves");
    terminal
}

#[track_caller]
fn enter(terminal: &mut Terminal, keys: &str, said: &str) {
    terminal.press(keys);
    terminal.wait_for_prompt_after(said);
}

#[test]
fn an_entry_may_take_several_lines_or_be_pasted() {
    let folder = project();
    let mut terminal = start(&folder);
    terminal.press("fn twice(n) {\r");
    terminal.wait_for("go on");
    enter(&mut terminal, "2 * n\r}\rtwice(4)\r", "{\n  2 * n\n}\npuz> twice(4)\n8");
    terminal.paste("part 1 = [1, 2]\n  .map(later)\n  .sum()\n\nfn later(n) = twice(n)\n");
    enter(&mut terminal, "\r", "part 1: 6");
    terminal.press(":paste\r");
    terminal.wait_until("the editor", |screen| {
        screen.contents().contains("then press") && screen.bracketed_paste()
    });
    terminal.paste("(a\n\n\tb");
    enter(&mut terminal, CTRL_D, "`input` has 3 lines");
    enter(&mut terminal, "input.lines()\r", r#"["(a", "", "\tb"]"#);
    terminal.press(CTRL_D);
    assert_eq!(terminal.status(), 0);
}

#[test]
fn a_fraction_is_followed_by_its_decimals_only_in_a_terminal() {
    let folder = project();
    let mut terminal = start(&folder);
    enter(&mut terminal, "9.33 + 4.35\r", "342/25 = 13.68");
    let is_dim = |column| terminal.screen().cell(2, column).unwrap().dim();
    assert!(!is_dim(0) && is_dim(9));
    enter(&mut terminal, "print(1/3); part 1 = 1/3\r", "1/3\npart 1: 1/3");
    folder.pipe(&["repl"], "1/3").prints("1/3\n");
}

#[test]
fn typing_is_helped_by_completion_hints_and_colour() {
    let folder = project();
    let mut terminal = start(&folder);
    enter(&mut terminal, "let velocity = [1, -3]\r", "[1, -3]");
    let colour = |column| terminal.screen().cell(1, column).unwrap().fgcolor();
    assert!(colour(5) != colour(9) && colour(9) == vt100::Color::Default);
    terminal.press("velo\t.sort\t(");
    terminal.wait_for("velocity.sorted(   sorted(items, key = none, compare: f");
    enter(&mut terminal, "ke\tn => -n)\r", "puz> velocity.sorted(key: n => -n)\n[1, -3]");
    enter(&mut terminal, ":inp\t bi\t\r", ":input big.txt\n`input` has 1 line");
}

#[test]
fn ctrl_c_ends_the_entry_and_keeps_the_names() {
    let folder = project();
    let mut terminal = start(&folder);
    enter(&mut terminal, "var kept = 41\r", "41");
    for (endless, sign) in [("while true {}", "1000"), ("bfs([0], n => [n + 1]).costs()", "2000")] {
        terminal.press(&format!("kept = 0; print({sign} + 1); {endless}\r"));
        terminal.wait_for(&sign.replace("000", "001"));
        enter(&mut terminal, CTRL_C, "");
        enter(&mut terminal, "kept + 1\r", "42");
    }
    assert_eq!(terminal.text().matches("interrupted").count(), 2);
    terminal.press("[dropped,\r");
    terminal.wait_for("go on");
    enter(&mut terminal, CTRL_C, "");
    enter(&mut terminal, "kept\r", "puz> kept\n41");
}

#[test]
fn reload_reads_used_files_again_and_save_asks_first() {
    let folder = project();
    let mut terminal = start(&folder);
    enter(&mut terminal, ":load a.puz\r:parts\r", "part 1: 30");
    folder.write("lib.puz", "let bonus = 5");
    enter(&mut terminal, ":reload\r:parts\r", "part 1: 35");
    terminal.press(":save big.txt\r");
    terminal.wait_for("overwrite big.txt and lose all that is in it? [y/N]");
    enter(&mut terminal, "\r", "pick another name");
    assert_eq!(folder.read("big.txt"), "100 200");
    enter(&mut terminal, ":save a.puz\ry\r", "runs it");
    assert!(terminal.text().contains("overwrite a.puz? [y/N]"));
    assert_eq!(folder.read("a.puz"), SCRIPT);
}

#[test]
fn save_says_that_edits_would_be_lost() {
    for first in [":load a.puz", ":save b.puz"] {
        let folder = Folder::with(&[("a.puz", "let a = 1")]);
        let mut terminal = start(&folder);
        let name = &first[6..];
        enter(&mut terminal, &format!("let b = 2\r{first}\rb + 40\r"), "42");
        folder.write(name, "# edited");
        terminal.press(&format!(":save {name}\r"));
        terminal.wait_for(&format!("overwrite {name} and lose those changes? [y/N]"));
        folder.write(name, "# edited during the question");
        enter(&mut terminal, "y\r", "enter `:save` again");
        assert_eq!(folder.read(name), "# edited during the question");
    }
}

#[test]
fn save_warns_before_it_asks() {
    let folder = project();
    let mut terminal = start(&folder);
    terminal.press("fn f() = nope\r:save a.puz\r");
    terminal.wait_for("[y/N]");
    assert!(terminal.text().contains("this is left out"), "{}", terminal.text());
}

#[test]
fn history_is_shared_and_outlives_the_repl() {
    const FILE: &str = ".puz/history";
    let folder = Folder::with(&[(FILE, "#V2\n[7,\\n8]\n")]);
    let (mut first, mut second) = (start(&folder), start(&folder));
    enter(&mut first, "1 + 1\r", "2");
    enter(&mut second, "r\"\\n\".len() + 1\r", "3");
    enter(&mut first, "2 + 2\r", "4");
    drop((first, second));
    assert_eq!(folder.read(FILE), "#V2\n[7,\\n8]\n1 + 1\nr\"\\\\n\".len() + 1\n2 + 2\n");
    enter(&mut start(&folder), &format!("{}\r", UP.repeat(4)), "8]\n[7, 8]");
}

/// The file is what both db48116 and 9e98827 write for these entries.
#[test]
fn the_history_of_earlier_releases_opens_whole() {
    let stored = "#V2\nfn f(n) {\\n  n + 1\\n}\nr\"\\\\n\" + \"é\"\n:names\n";
    let folder = Folder::with(&[(".puz/history", stored)]);
    let mut terminal = start(&folder);
    enter(&mut terminal, &format!("fn{UP}\r"), "puz> fn f(n) {\n  n + 1\n}");
    enter(&mut terminal, &format!("r{UP}\r"), "puz> r\"\\n\" + \"é\"\n\\né");
    enter(&mut terminal, &format!(":{UP}\r"), "fn f(n)");
    assert_eq!(folder.read(".puz/history"), stored.to_owned() + &stored["#V2\n".len()..]);
}

#[test]
fn a_history_that_cannot_be_written_is_mentioned_once() {
    let folder = Folder::with(&[(".puz", "a file in the way")]);
    let mut terminal = start(&folder);
    enter(&mut terminal, "1 + 1\r2 + 2\r", "puz> 2 + 2\n4");
    assert_eq!(terminal.text().matches("cannot write the history").count(), 1);
}

#[test]
fn unsaved_work_can_be_had_back() {
    let folder = project();
    let mut terminal = start(&folder);
    enter(&mut terminal, ":input big.txt\rfn top() = input.ints().max()\rtop()\r", "200");
    terminal.press(CTRL_D);
    terminal.wait_for("`puz repl .puz/unsaved/1.puz` brings them back");
    let ran = folder.pipe(&["repl", ".puz/unsaved/1.puz"], "top() + 1");
    assert!(ran.out.ends_with("201\n"), "{}{}", ran.out, ran.err);

    let mut terminal = start(&folder);
    enter(&mut terminal, "part 1 = 1\r:save b\r", "runs it");
    terminal.press(CTRL_D);
    assert!(terminal.status() == 0 && !terminal.text().contains("unsaved"));
}

#[test]
fn lines_are_indented_as_they_are_typed() {
    let folder = project();
    let keys = "fn f(xs) {\rxs.map(x => {\r[\rx, \"(\"\r]\r}) + [\"\"\"\ra\r\"\"\"]\r}\r";
    let typed = "puz> fn f(xs) {\n  xs.map(x => {\n    [\n      x, \"(\"\n    ]\n  }) + [\"\"\"\na\n\"\"\"]\n}";
    enter(&mut start(&folder), keys, typed);
}

#[test]
fn up_finds_the_entries_that_start_with_what_is_typed() {
    let folder = Folder::with(&[(".puz/history", "#V2\n10 + 1\n20\n10 + 2\n30\n10 + 2\n40\n")]);
    let mut terminal = start(&folder);
    enter(&mut terminal, &format!("10{}0\r", UP.repeat(3)), "puz> 10 + 10\n20");
    enter(&mut terminal, &format!("3{UP}{DOWN}{DOWN}3\r"), "puz> 33\n33");
    enter(&mut terminal, &format!("{UP}{UP}{UP}{DOWN} + 5\r"), "puz> 10 + 10 + 5\n25");
}

#[test]
fn a_long_value_is_wrapped_between_its_items() {
    let folder = project();
    let mut terminal = start(&folder);
    enter(&mut terminal, "(10000..15000).list()\r", "prints it all");
    let rows: Vec<String> =
        terminal.screen().rows(0, 100).filter(|it| it.contains(", 1")).collect();
    assert!(
        rows.len() > 5 && rows[..5].iter().all(|row| row.trim_end().ends_with(',')),
        "{rows:?}"
    );
}

#[test]
fn names_that_rest_on_a_replaced_declaration_are_listed() {
    let script = "fn f(n) = n\nlet a = f(1)\nlet b = 2\nvar t = 0\nt += a\npart 1 = f(t)";
    let folder = Folder::with(&[("a.puz", script)]);
    let mut terminal = start(&folder);
    enter(
        &mut terminal,
        ":load a\rfn f(n) = -n\r",
        "still from the old one, until entered again: a, t",
    );
    enter(&mut terminal, "let b = 3\r", "let b = 3");
    enter(&mut terminal, ":reset\r", "brings them back");
}
