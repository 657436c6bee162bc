//! `puz fetch`, and what it shares with `puz submit`, against a stand-in.

use std::fs;
use std::time::{Duration, Instant};

use crate::folder::Folder;
use crate::program::{Run, puz, run};
use crate::stand_in::{LOGIN, StandIn, article, response};

pub const NO_EXAMPLES: &str = "none day03.puz has no examples\n";
pub const FETCH: &[&str] = &["fetch", "2020", "3"];
pub const SUBMIT: &[&str] = &["submit", "2020", "3", "1", "--yes"];

/// Runs `puz` as if its last request were long ago.
pub fn ask(folder: &Folder, site: &StandIn, args: &[&str]) -> Run {
    let _ = fs::remove_file(folder.path().join(".puz/last-request"));
    let mut ran = run(puz(folder.path()).args(args).envs(site.variables()));
    ran.out = ran.out.replace(NO_EXAMPLES, "");
    assert!(!format!("{}{}", ran.out, ran.err).contains(&LOGIN[..12]), "{}", ran.err);
    ran
}

pub fn solved_as(answer: &str) -> Folder {
    Folder::with(&[("day03.puz", &format!("part 1 = {answer}")), ("day03.txt", "1")])
}

#[test]
#[ignore = "it waits three seconds between requests"]
fn an_input_is_fetched_once_by_the_rules() {
    let (folder, site) = (Folder::with(&[("mine.puz", "# mine")]), StandIn::puzzle(" 1\n2\n", 0));
    let started = Instant::now();
    ask(&folder, &site, FETCH).ends(0, "", &["wrote day03.txt", "wrote day03.puz"]);
    assert_eq!(folder.read("day03.txt"), " 1\n2\n");
    run(puz(folder.path()).args(FETCH).arg("mine").envs(site.variables())).ends(
        0,
        "",
        &["mine.txt"],
    );
    assert!(started.elapsed() >= Duration::from_millis(2900));
    assert_eq!(folder.read("mine.puz"), "# mine");
    folder.run(FETCH).ends(0, "", &["there already"]);

    let [request, _] = &site.requests()[..] else { panic!("{:?}", site.requests()) };
    assert!(request.starts_with("GET /2020/day/3/input "));
    assert!(request.contains(&format!("cookie: session={LOGIN}\r\n")));
    assert!(request.contains("user-agent: puz/") && request.contains("(me@example.org)"));
}

#[test]
fn the_login_may_be_in_a_file_and_is_never_shown() {
    let (folder, site) = (Folder::with(&[]), StandIn::puzzle("1", 0));
    let fetch = || {
        let mut command = puz(folder.path());
        run(command.args(FETCH).env("PUZ_AOC_URL", &site.address).env_remove("AOC_CONTACT"))
    };
    fetch().ends(2, "", &["there is no login", "AOC_SESSION"]);
    folder.write(".puz/session", &format!("{LOGIN}\nand more"));
    assert!(fetch().err.contains("not the value of a cookie") && !fetch().err.contains(LOGIN));
    folder.write(".puz/session", &format!("\u{feff}session={LOGIN}\r\n"));
    fetch().ends(2, "", &["AOC_CONTACT"]);
    assert!(site.requests().is_empty());
    folder.write(".puz/contact", "me@example.org\n");
    fetch().ends(0, "", &["wrote day03.txt"]);
    assert!(site.requests()[0].contains(&format!("cookie: session={LOGIN}\r\n")));
}

#[test]
fn a_bad_reply_is_an_error_and_leaves_no_file() {
    let elsewhere = StandIn::puzzle("1", 1);
    let redirect =
        format!("HTTP/1.1 302 X\r\nLocation: {}\r\nContent-Length: 0\r\n\r\n", elsewhere.address);
    for (reply, of_fetch, of_submit) in [
        (response(400, "Please log in."), "expired", "expired"),
        (response(200, "Please log in to get your input."), "expired", "expired"),
        (response(404, "Not yet."), "not open", "not open"),
        (response(500, &format!("<b>Oops</b> {LOGIN}")), "Oops (the login)", "HTTP 500"),
        (response(200, &format!("session={LOGIN}")), "not a puzzle's input", "not understood"),
        (response(200, ""), "empty input", "not understood"),
        (article("Tea \x1b[2J time"), "web page", "Tea ␛[2J time"),
        (redirect, "redirect", "redirect"),
        (response(403, "<h1>Blocked: category Games</h1>"), "Blocked: category Games", "a filter"),
    ] {
        let site = StandIn::start(move |_| reply.clone());
        let (empty, solved) = (Folder::with(&[]), solved_as("1"));
        ask(&empty, &site, FETCH).ends(1, "", &[of_fetch]);
        let names = empty.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        assert_eq!(names.collect::<Vec<_>>(), [".puz"]);
        let ran = ask(&solved, &site, SUBMIT);
        ran.ends(1, &ran.out, &[of_submit]);
        assert!(
            [".puz/guesses", "day03.answers"].iter().all(|it| !solved.path().join(it).exists())
        );
        assert_eq!(site.requests().len(), 2);
    }
    assert!(elsewhere.requests().is_empty());
}

#[test]
fn an_input_is_not_taken_for_another_puzzles() {
    const MISMATCH: &str = "is the input of day 3 of 2020, not of day 3 of 2019";
    let (folder, site) = (Folder::with(&[]), StandIn::puzzle("1 2\n", 3));
    ask(&folder, &site, FETCH).ends(0, "", &[]);
    folder.write("day03.puz", "part 1 = input.ints().sum()");
    ask(&folder, &site, &["fetch", "2019", "3"]).ends(1, "", &[MISMATCH, "2019/day03"]);
    ask(&folder, &site, &["submit", "2019", "3", "1", "--yes", "--force"]).ends(1, "", &[MISMATCH]);
    // It is known wherever it goes, and however an editor saves it.
    folder.write("moved/a.txt", "\u{feff}1 2\r\n\r\n");
    folder.write("moved/a.puz", &folder.read("day03.puz"));
    ask(&folder, &site, &["submit", "2019", "3", "1", "moved/a", "--yes"]).ends(1, "", &[MISMATCH]);
    assert_eq!(site.requests().len(), 1);

    // Another year may have the very same input.
    ask(&folder, &site, &["fetch", "2019", "3", "2019/day03"]).ends(0, "", &[]);
    ask(&folder, &site, &["fetch", "2019", "3"]).ends(1, "", &[MISMATCH]);
    folder.write("day03.txt", "saved by hand");
    ask(&folder, &site, &["fetch", "2019", "3"]).ends(0, "", &["there already"]);
    let records = folder.path().join(".puz/inputs").read_dir().unwrap();
    assert!(records.flatten().all(|it| !fs::read_to_string(it.path()).unwrap().contains(LOGIN)));
}

#[test]
fn a_year_has_twelve_days_from_2025() {
    let (folder, site) = (solved_as("1"), StandIn::puzzle("1", 1));
    for (args, said) in [
        (&["fetch", "2025", "13"][..], "2025 has days 1 to 12"),
        (&["fetch", "2999", "20"], "2999 has days 1 to 12"),
        (&["submit", "2025", "25", "1", "day03"], "2025 has days 1 to 12"),
        (&["fetch", "2024", "26"], "2024 has days 1 to 25"),
        (&["fetch", "3", "2024"], "the year comes first"),
    ] {
        ask(&folder, &site, args).ends(2, "", &[said]);
    }
    assert!(site.requests().is_empty());
    ask(&folder, &site, &["fetch", "2025", "12"]).ends(0, "", &["wrote day12.txt"]);
}

#[cfg(unix)]
#[test]
fn fetch_counts_down_until_the_puzzle_opens() {
    use crate::terminal::{CTRL_C, Terminal};

    let (folder, site) = (Folder::with(&[]), StandIn::puzzle("1", 1));
    let variables = site.variables().map(|(name, value)| format!("{name}={value}")).join(" ");
    let line = format!("{variables} exec \"$0\" fetch 2999 1 --wait");
    let mut terminal = Terminal::shell(folder.path(), &line);
    terminal.wait_for("waiting: day 1 of 2999 opens in ");
    terminal.press(CTRL_C);
    assert!(terminal.status() == 130 && site.requests().is_empty());
}
