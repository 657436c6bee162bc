//! `puz submit`, against a stand-in.

use std::fs;

use crate::folder::Folder;
use crate::program::{Run, puz, run};
use crate::site::{FETCH, NO_EXAMPLES, SUBMIT, ask, solved_as};
use crate::stand_in::{LOGIN, StandIn, article, response};

const SOLVED: &str = "You don't seem to be solving the right level. Did you already complete it?";

/// Submits part 1 as if any wait were over.
fn submit(folder: &Folder, site: &StandIn, options: &[&str]) -> Run {
    let _ = fs::remove_dir_all(folder.path().join(".puz/waits"));
    ask(folder, site, &[SUBMIT, options].concat())
}

fn page_with(answers: &[&str]) -> String {
    let part =
        |it| format!("<article>A story.</article><p>Your puzzle answer was <code>{it}</code>.</p>");
    response(200, &answers.iter().map(part).collect::<String>())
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
        let ran = submit(&folder, &site, &[]);
        assert!(format!("{}{}", ran.out, ran.err).contains(said), "{}{}", ran.out, ran.err);
        assert_eq!((ran.status, site.requests().len()), (Some(status), requests));
    }
    assert_eq!(folder.read("day03.answers"), "part 1: 50\n\npart 2:\n#\n#\n");
}

#[test]
fn a_verdict_holds_whether_or_not_the_script_reads_its_input() {
    let (folder, site) = (solved_as("input.int()"), StandIn::puzzle("", 50));
    submit(&folder, &site, &[]);
    for answer in ["1", "read(\"day03.txt\").int()"] {
        folder.write("day03.puz", &format!("part 1 = {answer}"));
        assert!(ask(&folder, &site, SUBMIT).err.contains("already refused as too low"));
    }
    assert_eq!(site.requests().len(), 1);
}

#[test]
fn a_part_is_solved_on_its_own_input() {
    let (folder, site) = (solved_as("input.int()"), StandIn::puzzle("", 50));
    folder.write("day03.1.txt", "50");
    assert!(submit(&folder, &site, &[]).out.contains("50 is right"));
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

#[test]
fn the_year_and_the_day_of_a_fetched_input_may_be_left_out() {
    let (folder, site) = (Folder::with(&[]), StandIn::puzzle("1 2", 3));
    ask(&folder, &site, FETCH);
    folder.write("day03.puz", "part 1 = input.ints().sum()");
    for words in [&["1"][..], &["1", "day03"], &["day03.puz", "1"]] {
        let ran = ask(&folder, &site, &[&["submit", "--yes", "--force"], words].concat());
        ran.ends(0, "part 1: 3\n3 is right\n", &[]);
        assert!(site.requests().last().unwrap().starts_with("POST /2020/day/3/answer "));
    }
    folder.write("mine.txt", "by hand");
    folder.write("mine.puz", "part 1 = 1");
    ask(&folder, &site, &["submit", "1", "--yes"]).ends(2, "", &["several scripts"]);
    ask(&folder, &site, &["submit", "1", "mine", "--yes"]).ends(2, "", &["which puzzle mine.txt"]);
    ask(&folder, &site, &["submit", "2020", "3"]).ends(2, "", &["[YEAR DAY] PART"]);
    assert_eq!(site.requests().len(), 4);
}

#[test]
fn the_sites_words_are_shown_where_they_add_something() {
    let usual = "That's not the right answer; your answer is too low. If you're stuck, read again; \
                 there are some general tips, too. Please wait one minute before trying again. \
                 (You guessed <code>1</code>.) <a>[Return to Day 3]</a>";
    for (reply, news) in [
        (usual, ""),
        ("That's the right answer! You are one gold star closer to tea. [Go on]", ""),
        ("That's the right answer! You have rank 7.", "the site adds: You have rank 7.\n"),
        (&format!("That's the right answer! Hi, {LOGIN}."), "the site adds: Hi, (the login).\n"),
    ] {
        let ran = submit(&solved_as("1"), &StandIn::replying(&[article(reply)]), &[]);
        assert_eq!(ran.err.replace("recorded 1 in day03.answers\n", ""), news);
    }
}

#[test]
fn a_verdict_that_suits_someone_else_rules_nothing_out() {
    let reply = "That's not the right answer; your answer is too high. Curiously, it's the right \
                 answer for someone else; you might be logged in to the wrong account.";
    let site = StandIn::replying(&[article(reply), article("That's the right answer!")]);
    let folder = solved_as("162");
    submit(&folder, &site, &[]).ends(1, "part 1: 162\n162 is wrong: too high\n", &["someone else"]);
    submit(&folder, &site, &[]).ends(0, "part 1: 162\n162 is right\n", &[]);
}

#[test]
fn a_verdict_of_a_login_that_did_not_fetch_the_input_holds_for_that_login_alone() {
    let (folder, site) = (Folder::with(&[]), StandIn::puzzle("1", 5));
    ask(&folder, &site, FETCH);
    let is_sent = |login: &str, answer: i32| {
        folder.write("day03.puz", &format!("part 1 = {answer}"));
        let _ = fs::remove_dir_all(folder.path().join(".puz/waits"));
        fs::remove_file(folder.path().join(".puz/last-request")).ok();
        let before = site.requests().len();
        run(puz(folder.path()).args(SUBMIT).envs(site.variables()).env("AOC_SESSION", login));
        site.requests().len() > before
    };
    assert!(is_sent("another", 9) && !is_sent("another", 9));
    assert!(is_sent(LOGIN, 9) && !is_sent("renewed", 9));
}

#[test]
fn force_sends_an_answer_that_a_verdict_rules_out() {
    let replies = ["That's not the right answer; too high.", "That's the right answer!"];
    let (folder, site) = (solved_as("7"), StandIn::replying(&replies.map(article)));
    submit(&folder, &site, &[]);
    submit(&folder, &site, &[]).ends(1, "part 1: 7\n", &["--force", "guesses/2020-03-1-"]);
    submit(&folder, &site, &["--force"]).ends(0, "part 1: 7\n7 is right\n", &[]);
    submit(&folder, &site, &[]).ends(
        0,
        "part 1: 7\npart 1 is already solved, with this answer\n",
        &[],
    );
    assert_eq!(site.requests().len(), 2);
}

#[test]
fn a_dead_login_is_seen_outside_the_article() {
    for (head, foot) in [("<a>[Log In]</a>", ""), ("", "<p>To play, please identify yourself</p>")]
    {
        let page = response(200, &format!("{head}<article>A story.</article>{foot}"));
        let ran = submit(&solved_as("1"), &StandIn::replying(&[page]), &[]);
        ran.ends(1, "part 1: 1\n", &["asks you to log in", "AOC_SESSION"]);
    }
}

#[test]
fn no_guess_is_spent_on_the_starter() {
    let (folder, site) = (Folder::with(&[]), StandIn::puzzle("1 2", 2));
    ask(&folder, &site, FETCH);
    let starter = folder.read("day03.puz");
    let uncommented = starter.replace("# Put", "# ").replace('\n', "\r\n");
    for script in [&starter, &uncommented, &format!("{starter}part 2 = 0")] {
        folder.write("day03.puz", script);
        submit(&folder, &site, &[]).ends(1, "", &["still the starter"]);
    }
    assert_eq!(site.requests().len(), 1);
    // With the puzzle's own sample, its code may be a solution.
    folder.write("day03.puz", &starter.replace("1 2 3", "3 2 1"));
    assert_eq!(submit(&folder, &site, &[]).status, Some(0));
}

#[test]
fn no_guess_is_spent_on_a_part_2_that_equals_part_1() {
    let site = StandIn::puzzle("", 5);
    let second = |folder: &Folder, options: &[&str]| {
        ask(folder, &site, &[&["submit", "2020", "3", "2", "--yes"], options].concat())
    };
    let (unsent, recorded, accepted) =
        (solved_as("5\npart 2 = 5"), solved_as("0\npart 2 = 5"), solved_as("5"));
    recorded.write("day03.answers", "part 1: 5");
    submit(&accepted, &site, &[]);
    accepted.write("day03.puz", "part 2 = 5");
    fs::remove_file(accepted.path().join("day03.answers")).unwrap();
    for folder in [&unsent, &recorded, &accepted] {
        second(folder, &[]).ends(1, "part 2: 5\n", &["the same as the answer to part 1"]);
    }
    assert_eq!(site.requests().len(), 1);
    second(&unsent, &["--force"]).ends(0, "part 2: 5\n5 is right\n", &[]);
    second(&solved_as("1 // 0\npart 2 = 5"), &[]).ends(0, "part 2: 5\n5 is right\n", &[]);
}

#[test]
fn no_guess_is_spent_inside_a_wait() {
    for reply in [
        "That's not the right answer. Please wait 5 minutes before trying again.",
        "You gave an answer too recently. You have 4m 55s left to wait.",
    ] {
        let (folder, site) = (solved_as("1"), StandIn::replying(&[article(reply)]));
        assert!(ask(&folder, &site, SUBMIT).out.contains(" min "));
        folder.write("day03.puz", "part 1 = \"a&b=c d\"");
        ask(&folder, &site, SUBMIT).ends(1, "part 1: a&b=c d\n", &["asked for a wait", "--wait"]);
        assert_eq!(site.requests().len(), 1);
        ask(&folder, &site, &[SUBMIT, &["--force"]].concat());
        assert!(
            site.requests()[1].ends_with("level=1&answer=a%26b%3Dc+d"),
            "{:?}",
            site.requests()
        );
    }
}

#[test]
#[ignore = "it waits three seconds between requests"]
fn an_answer_may_wait_for_its_turn() {
    let replies =
        ["You gave an answer too recently. You have 1s left to wait.", "That's the right answer!"];
    let (folder, site) = (solved_as("1"), StandIn::replying(&replies.map(article)));
    submit(&folder, &site, &["--wait"]).ends(
        0,
        "part 1: 1\n1 is right\n",
        &["waiting: 1 is sent in"],
    );
    assert_eq!(site.requests().len(), 2);
}

#[test]
#[ignore = "it waits three seconds between requests"]
fn the_accepted_answer_is_read_from_the_days_page() {
    let cut = response(200, "That's the right answer, and more").replace(", and more", "");
    for (reply, accepted, status, said, recorded) in [
        (article(SOLVED), &["162", "9"][..], 0, "solved, with this answer", Some("part 1: 162\n")),
        (article(SOLVED), &["a&amp;b"], 1, "solved, with a&b; 162 is not", Some("part 1: a&b\n")),
        (String::new(), &["162"], 0, "may have arrived", Some("part 1: 162\n")),
        (cut, &[], 1, "162 was wrong, or did not arrive", None),
    ] {
        let (folder, site) = (solved_as("162"), StandIn::replying(&[reply, page_with(accepted)]));
        let ran = submit(&folder, &site, &[]);
        assert!(
            ran.status == Some(status) && format!("{}{}", ran.out, ran.err).contains(said),
            "{}{}",
            ran.out,
            ran.err
        );
        assert!(site.requests()[1].starts_with("GET /2020/day/3 "));
        assert_eq!(
            fs::read_to_string(folder.path().join("day03.answers")).ok().as_deref(),
            recorded
        );
    }
}

#[test]
#[ignore = "it waits three seconds between requests"]
fn a_page_that_may_be_of_another_input_replaces_no_recorded_answer() {
    let right = article("That's the right answer!");
    let site = StandIn::replying(&[article(SOLVED), page_with(&["7"]), right]);
    let folder = solved_as("162");
    folder.write("day03.answers", "part 1: 162\n");
    assert!(submit(&folder, &site, &[]).err.contains("day03.answers keeps 162"));
    assert_eq!(folder.read("day03.answers"), "part 1: 162\n");
    // Nor does it rule anything out for another login.
    fs::remove_file(folder.path().join(".puz/last-request")).unwrap();
    let ran =
        run(puz(folder.path()).args(SUBMIT).envs(site.variables()).env("AOC_SESSION", "mine"));
    assert!(ran.out.ends_with("162 is right\n"), "{}", ran.err);
}

#[test]
fn the_last_star_needs_no_answer() {
    let site =
        StandIn::replying(&[article("Congratulations! You've finished every puzzle in it!")]);
    let folder = Folder::with(&[]);
    for (year, day) in [("2024", "25"), ("2025", "12")] {
        let ran = ask(&folder, &site, &["submit", year, day, "2", "--yes"]);
        ran.ends(0, &format!("you have every star of {year}\n"), &[]);
    }
    assert!(site.requests()[0].ends_with("level=2&answer=0"));
}

/// The files are as 9e98827 wrote them for this input and address.
#[test]
fn the_verdicts_and_answers_of_the_first_release_hold() {
    let folder = Folder::with(&[
        ("day03.txt", "1 2\n"),
        ("day03.answers", "part 1: 7\npart 2:\n#.\n\\part 3: x\n"),
        (".puz/guesses/2020-03-1-eecd63ef50e1a35b", "too high: 90\nright: 7\n"),
        (".puz/guesses/2020-03-2-eecd63ef50e1a35b", "too high: 90\ntoo low: 10\nwrong: 50\n"),
        (".puz/last-request", "1798700000000"),
    ]);
    let submit = |part, answer| {
        folder.write("day03.puz", &format!("part {part} = {answer}"));
        let mut command = puz(folder.path());
        // Nobody listens there, and without --yes nothing is sent.
        command.args(["submit", "2020", "3", part]).env("PUZ_AOC_URL", "http://127.0.0.1:9");
        let ran = run(command.env("AOC_SESSION", LOGIN).env("AOC_CONTACT", "me@example.org"));
        Run { out: ran.out.replace(NO_EXAMPLES, ""), ..ran }
    };
    submit("1", 7).ends(0, "part 1: 7\npart 1 is already solved, with this answer\n", &[]);
    for (answer, said) in
        [(95, "90 was already too high"), (10, "too low"), (50, "as wrong"), (51, "[y/N]")]
    {
        submit("2", answer).ends(1, &format!("part 2: {answer}\n"), &[said]);
    }
    folder.write("day03.puz", "part 1 = input.len() + 4\npart 2 = \"#.\\npart 3: x\"");
    assert!(folder.run(&["all"]).out.contains("ok"));
}
