//! `puz fetch` and `puz submit`, against a stand-in.

use std::fs;
use std::time::{Duration, Instant};

use crate::folder::Folder;
use crate::program::{Run, puz, run};
use crate::stand_in::{LOGIN, StandIn, article, response};

const FETCH: &[&str] = &["fetch", "2020", "3"];
const SUBMIT: &[&str] = &["submit", "2020", "3", "1", "--yes"];

/// Runs `puz` as if its last request were long ago.
fn ask(folder: &Folder, site: &StandIn, args: &[&str]) -> Run {
    let _ = fs::remove_file(folder.path().join(".puz/last-request"));
    let ran = run(puz(folder.path()).args(args).envs(site.variables()));
    assert!(!format!("{}{}", ran.out, ran.err).contains(&LOGIN[..12]), "{}", ran.err);
    ran
}

fn solved_as(answer: &str) -> Folder {
    Folder::with(&[("day03.puz", &format!("part 1 = {answer}")), ("day03.txt", "1")])
}

#[test]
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
        (
            response(200, "That's the right answer, and more").replace(", and more", ""),
            "failed",
            "failed",
        ),
        (String::new(), "failed", "failed"),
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
fn an_answer_that_is_known_to_be_wrong_is_not_sent() {
    let (folder, site) = (solved_as("0"), StandIn::puzzle("", 50));
    folder.write("day03.answers", "part 1: 7\r\n\r\npart 2:\r\n#\r\n#\r\n");
    for (answer, status, said, requests) in [
        (100, 1, "100 is wrong: too high; wait 1 min 0 s", 1),
        (100, 1, "already refused", 1),
        (1000, 1, "100 was already too high", 1),
        (9, 1, "too low", 2),
        (-20, 1, "9 was already too low", 2),
        (50, 0, "50 is right", 3),
        (50, 0, "already solved", 3),
        (51, 1, "already solved, with 50", 3),
    ] {
        folder.write("day03.puz", &format!("part 1 = {answer}"));
        let ran = ask(&folder, &site, SUBMIT);
        assert!(format!("{}{}", ran.out, ran.err).contains(said), "{}{}", ran.out, ran.err);
        assert_eq!((ran.status, site.requests().len()), (Some(status), requests));
    }
    assert_eq!(folder.read("day03.answers"), "part 1: 50\n\npart 2:\n#\n#\n");
}

#[test]
fn a_verdict_holds_whether_or_not_the_script_reads_its_input() {
    let (folder, site) = (solved_as("input.int()"), StandIn::puzzle("", 50));
    ask(&folder, &site, SUBMIT);
    for answer in ["1", "read(\"day03.txt\").int()"] {
        folder.write("day03.puz", &format!("part 1 = {answer}"));
        assert!(ask(&folder, &site, SUBMIT).err.contains("already refused as too low"));
    }
    assert_eq!(site.requests().len(), 1);
}

#[test]
fn an_answer_that_was_not_judged_may_be_sent_again() {
    for (reply, said) in [
        ("You gave an answer too recently. You have 2m 5s left to wait.", "wait 2 min 5 s"),
        ("Did you already complete it?", "already solved"),
    ] {
        let (folder, site) = (solved_as("\"a&b=c d\""), StandIn::start(move |_| article(reply)));
        for _ in 0..2 {
            let ran = ask(&folder, &site, SUBMIT);
            assert!(ran.status == Some(1) && ran.out.contains(said), "{}", ran.out);
        }
        assert!(site.requests()[1].starts_with("POST /2020/day/3/answer "));
        assert!(
            site.requests()[1].ends_with("level=1&answer=a%26b%3Dc+d"),
            "{:?}",
            site.requests()
        );
        assert!(!folder.path().join("day03.answers").exists());
    }
}

#[test]
fn nothing_is_sent_that_should_not_be() {
    let site = StandIn::puzzle("1", 1);
    let refuses = |folder: &Folder, args, why| {
        let ran = ask(folder, &site, args);
        assert!(ran.status != Some(0) && ran.err.contains(why), "{}", ran.err);
    };
    refuses(&Folder::with(&[]), &["fetch", "9999", "1"], "not open yet");
    refuses(&solved_as("1"), &["submit", "9999", "3", "1", "--yes"], "not open yet");
    refuses(&solved_as("1"), &SUBMIT[..4], "nothing is sent");
    refuses(&solved_as("1\nexample { part 1 = 2 }"), SUBMIT, "an example fails");
    refuses(&solved_as("\"#\\n#\""), SUBMIT, "`ocr`");
    refuses(&solved_as("none"), SUBMIT, "cannot be an answer");
    refuses(&solved_as("1 / 2"), SUBMIT, "cannot be an answer");
    let sample_only = Folder::with(&[("day03.puz", "part 1 = input\nexample { input = \"1\" }")]);
    refuses(&sample_only, SUBMIT, "there is no day03.txt");
    assert!(site.requests().is_empty());
}
