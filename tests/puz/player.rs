//! The terminal player, driven through a pseudo-terminal.

use std::fs;

use tempfile::TempDir;
use vt100::Color;

use crate::terminal::{CTRL_C, Terminal, UP};

const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";

const PATROL: &str = r##"
let w = grid(".#...\n....#\n.^...\n...#.").walk((1, 2), up, ahead: {"#": turn_right})
show "Patrol" = w
show "Trapped" = w.what_if((0, 2), "#")
"##;

fn play(script: &str, options: &[&str]) -> (Terminal, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("script.puz"), script).unwrap();
    let args = [&["show", "script.puz"], options].concat();
    let mut terminal = Terminal::sized(folder.path(), &args, 24, 80);
    terminal.wait_for("q quit");
    (terminal, folder)
}

/// Presses the keys, and waits for these rows to stand inside the border.
#[track_caller]
fn expect(terminal: &mut Terminal, keys: &str, rows: &[&str]) {
    terminal.press(keys);
    terminal.wait_until(&rows.join("\n"), |screen| {
        let contents = screen.contents();
        contents
            .lines()
            .filter_map(|row| Some(row.split('│').nth(1)?.trim_end()))
            .eq(rows.iter().copied())
    });
}

fn colours(screen: &vt100::Screen) -> Vec<Color> {
    let cells = (0..24).flat_map(|row| (0..80).filter_map(move |column| screen.cell(row, column)));
    cells.map(vt100::Cell::fgcolor).filter(|&colour| colour != Color::Default).collect()
}

#[test]
fn it_steps_forth_and_back_through_a_walk() {
    let (mut terminal, _folder) = play(PATROL, &[]);
    let start = ["· ██· · ·", "· · · · ██", "· ^ · · ·", "· · · ██·"];
    expect(&mut terminal, "g", &start);
    let on_the_way = ["· ██· · ·", "· +---> ██", "· ^ · · ·", "· · · ██·"];
    expect(&mut terminal, &RIGHT.repeat(4), &on_the_way);
    terminal.wait_for("step 3");
    expect(&mut terminal, &LEFT.repeat(9), &start);
    terminal.press("G");
    terminal.wait_for("7 steps, 7 cells visited");
}

#[test]
fn it_plays_to_the_end_and_marks_a_loop_in_the_next_show() {
    let (mut terminal, _folder) = play(PATROL, &[]);
    terminal.press(&format!("n{}", UP.repeat(5)));
    terminal.wait_for("Trapped [2/2]  caught in a loop");
    terminal.wait_for("paused");
    let red = Color::Idx(197);
    assert!(colours(terminal.screen()).iter().filter(|&&colour| colour == red).count() > 5);
}

#[test]
fn it_zooms_and_pans() {
    let (mut terminal, _folder) = play(r#"show "Far" = {(0, 0), (999, 999)}"#, &[]);
    terminal.wait_for("1000 × 1000");
    terminal.press(&"+".repeat(9));
    terminal.wait_for("x 481…519, y 491…509");
    terminal.press("ds");
    terminal.wait_for("x 490…528, y 495…513");
    terminal.press(&"wa".repeat(130));
    terminal.wait_for("│██· ·");
    terminal.press("0");
    terminal.wait_for("1000 × 1000");
}

#[test]
fn a_board_keeps_a_marked_clue_and_is_panned_if_it_is_too_large() {
    let script = r#"show "Small" = grid([[12, 3]]).draw({"red": {(0, 0)}}, borders: grid("ab"))
        show "Large" = filled(9, 40, 1).draw(lines: [])"#;
    let (mut terminal, _folder) = play(script, &[]);
    terminal.wait_for("┃12 ┃ 3 ┃");
    terminal.press("n");
    terminal.wait_for("x 0…8, y 10…29");
    terminal.press("s");
    terminal.wait_for("x 0…8, y 15…34");
}

#[test]
fn it_gives_the_terminal_back() {
    for (key, status) in [("q", 0), (CTRL_C, 130)] {
        let (mut terminal, _folder) = play(&format!("print(\"before\"){PATROL}"), &[]);
        assert!(terminal.screen().alternate_screen() && terminal.screen().hide_cursor());
        terminal.press(key);
        assert_eq!(terminal.status(), status);
        assert!(!terminal.screen().alternate_screen() && !terminal.screen().hide_cursor());
        assert_eq!(terminal.text().trim(), "before");
    }
}

#[test]
fn without_colour_marks_are_letters_and_escapes_stay_text() {
    let script = r#"show "\u{1b}[31mT" = grid([["\u{1b}", "."]]).draw({"red": {(1, 0)}})"#;
    let (mut terminal, _folder) = play(script, &["--color", "never"]);
    expect(&mut terminal, "", &["␛ R"]);
    assert!(terminal.text().contains("␛[31mT"));
    assert_eq!(colours(terminal.screen()), []);
}
