//! Runs the cases in `tests/cases`. `CASES=name` picks the files whose names hold that text.
//!
//! A case is `=== name`, a script (or `@fold` for one in `examples`), and then any of:
//!
//! - `--- args`: more arguments, parted by spaces
//! - `--- input`: the text of `input.txt`, which is given as the input
//! - `--- file NAME`: another file
//! - `--- out`: all of standard output
//! - `--- error`: the status is 1, and the error's own words hold each line, in any letter case.
//!   The lines that it quotes from a file do not count
//! - `--- warn`: the same, with status 0
//! - `--- in place`: `--profile` counts no repeated copies of a large collection
//! - `--- optimised`: it is about time or memory that only the optimised mode saves. Every other
//!   case also runs in the plain mode, and must show the same there
//! - `--- slow`: only `cargo test -- --ignored` runs it
//!
//! Without `error` or `warn`, standard error must be empty.

use std::fs;

use crate::program::{check_all, files, project, puz, run, run_in_both_modes};

struct Case {
    name: String,
    script: String,
    sections: Vec<(String, String)>,
}

impl Case {
    fn section(&self, title: &str) -> Option<&str> {
        self.sections.iter().find(|(found, _)| found == title).map(|(_, text)| text.as_str())
    }

    fn check(&self) -> Result<(), String> {
        let folder = tempfile::tempdir().expect("there is a place for temporary files");
        let write = |name: &str, text: &str| {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        match self.script.strip_prefix('@') {
            Some(name) => write(
                "case.puz",
                &fs::read_to_string(project().join(format!("examples/{}.puz", name.trim())))
                    .unwrap(),
            ),
            None => write("case.puz", &self.script),
        }
        let mut command = puz(folder.path());
        command.arg("case.puz");
        for (title, text) in &self.sections {
            if title == "input" {
                write("input.txt", text);
                command.arg("input.txt");
            } else if let Some(name) = title.strip_prefix("file ") {
                write(name, text);
            }
        }
        command.args(self.section("args").unwrap_or_default().split_whitespace());
        if self.section("in place").is_some() {
            let modes = if self.section("optimised").is_some() { &[""][..] } else { &["", "1"] };
            for plain in modes {
                let mut profiled = puz(folder.path());
                let ran =
                    run(profiled.args(command.get_args()).arg("--profile").env("PUZ_PLAIN", plain));
                if ran.status != Some(0) || ran.err.contains("was copied") {
                    return Err(format!(
                        "=== {}: it is not in place\n{:.1500}",
                        self.name, ran.err
                    ));
                }
            }
        }
        let ran = match self.section("optimised") {
            Some(_) => run(&mut command),
            None => {
                run_in_both_modes(&mut command).map_err(|it| format!("=== {}: {it}", self.name))?
            }
        };

        let (out, message) = (self.section("out"), self.section("error").or(self.section("warn")));
        let flowed = |text: &str| {
            text.to_lowercase().replace('│', " ").split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let fault = if out.is_none() && message.is_none()
            || message.is_some_and(|it| it.trim().is_empty())
        {
            "it expects nothing".into()
        } else if ran.status != Some(self.section("error").is_some().into()) {
            format!("the status was {:?}", ran.status)
        } else if let Some(out) = out.filter(|out| *out != ran.out) {
            format!("it should have printed\n{out}")
        } else if message.is_none() != ran.err.is_empty() {
            "standard error was not as expected".into()
        } else if let Some(line) = message
            .unwrap_or_default()
            .lines()
            .find(|line| !flowed(&own_words(&ran.err)).contains(&flowed(line)))
        {
            format!("the message lacks {line:?}")
        } else {
            return Ok(());
        };
        Err(format!(
            "=== {}: {fault}\n--- out\n{:.1500}--- err\n{:.1500}",
            self.name, ran.out, ran.err
        ))
    }
}

/// Without the numbered lines of its excerpts.
fn own_words(error: &str) -> String {
    let is_quoted = |line: &&str| {
        line.split_once('│').is_some_and(|(gutter, _)| gutter.trim().parse::<u64>().is_ok())
    };
    error.lines().filter(|line| !is_quoted(line)).collect::<Vec<_>>().join("\n")
}

fn read_cases(file: &str, text: &str) -> Vec<Case> {
    let parse = |written: &str| {
        let written = format!("{}\n", written.trim_end_matches('\n'));
        let mut parts = written.split("\n--- ").map(|part| {
            let (title, body) = part.split_once('\n').unwrap_or((part, ""));
            let is_ended = body.is_empty()
                || part.as_bytes().as_ptr_range().end == written.as_bytes().as_ptr_range().end;
            (title.to_string(), format!("{body}{}", if is_ended { "" } else { "\n" }))
        });
        let (name, script) = parts.next().unwrap();
        Case { name: format!("{file}: {name}"), script, sections: parts.collect() }
    };
    format!("\n{text}").split("\n=== ").skip(1).map(parse).collect()
}

#[test]
fn every_case_does_what_it_says() {
    check_cases(false);
}

#[test]
#[ignore = "slow"]
fn every_slow_case_does_what_it_says() {
    check_cases(true);
}

fn check_cases(is_slow: bool) {
    let wanted = std::env::var("CASES").unwrap_or_default();
    let mut cases = Vec::new();
    for path in files("tests/cases", "cases") {
        let file = path.file_stem().unwrap().to_string_lossy();
        if file.contains(&wanted) {
            cases.extend(read_cases(&file, &fs::read_to_string(&path).unwrap()));
        }
    }
    assert!(!cases.is_empty());
    cases.retain(|case| case.section("slow").is_some() == is_slow);
    check_all(&cases, Case::check);
}
