//! Runs the scripts in the docs, and follows their links.
//!
//! A `puz` block followed by an `output` block must print that, errors included. An `input` block
//! between them is its input. Any other `puz` block must pass `puz check`.

use std::fs;
use std::path::Path;

use regex::Regex;

use crate::program::{check_all, files, project, puz, run_in_both_modes};

struct Sample {
    page: String,
    script: String,
    input: Option<String>,
    output: Option<String>,
}

fn samples(page: &str, text: &str) -> Vec<Sample> {
    let mut samples: Vec<Sample> = Vec::new();
    for block in text.split("\n```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap_or((block, ""));
        let body = format!("{body}\n");
        match (language, samples.last_mut()) {
            ("puz", _) => {
                samples.push(Sample { page: page.into(), script: body, input: None, output: None });
            }
            ("input", Some(sample)) => sample.input = Some(body),
            ("output", Some(sample)) => sample.output = Some(body),
            _ => {}
        }
    }
    samples
}

fn check(sample: &Sample) -> Result<(), String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("script.puz"), &sample.script).unwrap();
    let mut command = puz(folder.path());
    command.args([if sample.output.is_some() { "run" } else { "check" }, "script.puz"]);
    if let Some(input) = &sample.input {
        fs::write(folder.path().join("input.txt"), input).unwrap();
        command.arg("input.txt");
    }
    let ran = run_in_both_modes(&mut command)?;
    let said = format!("{}{}", ran.out, ran.err);
    let lines = |text: &str| {
        text.trim_end().lines().map(|line| line.trim_end().to_string()).collect::<Vec<_>>()
    };
    let is_right = sample
        .output
        .as_ref()
        .map_or(ran.status == Some(0), |output| lines(output) == lines(&said));
    if is_right {
        Ok(())
    } else {
        Err(format!("in {}:\n{}gave\n{said}", sample.page, sample.script))
    }
}

#[test]
fn every_script_in_the_docs_does_what_is_shown() {
    let pages = files("docs", "md").into_iter().chain([project().join("README.md")]);
    let all: Vec<Sample> = pages
        .flat_map(|page| samples(&page.display().to_string(), &fs::read_to_string(page).unwrap()))
        .collect();
    assert!(!all.is_empty());
    check_all(&all, check);
}

/// The lines of a page that are outside its code blocks.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("\n```").step_by(2).collect()
}

/// The anchor that GitHub gives to a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (path, wanted) = link.split_once('#').unwrap_or((link, ""));
    let target = if path.is_empty() { page.into() } else { page.with_file_name(path) };
    let is_wanted = |line: &str| line.starts_with('#') && anchor(line) == wanted;
    target.exists() && (wanted.is_empty() || prose(&target).lines().any(is_wanted))
}

#[test]
fn every_relative_link_in_the_docs_leads_somewhere() {
    let link = Regex::new(r"\]\(([^:\s)]+)\)").unwrap();
    let folders = [".", "benches", "docs", "editors", "examples", "playground"];
    let mut broken = Vec::new();
    for page in folders.into_iter().flat_map(|folder| files(folder, "md")) {
        for found in link.captures_iter(&prose(&page)) {
            if !leads_somewhere(&page, &found[1]) {
                broken.push(format!("{}: {}", page.display(), &found[1]));
            }
        }
    }
    assert!(broken.is_empty(), "these links are broken:\n{}", broken.join("\n"));
}
