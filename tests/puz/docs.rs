//! Runs the scripts in the docs.
//!
//! A `puz` block followed by an `output` block must print that, errors included. An `input` block
//! between them is its input. Any other `puz` block must pass `puz check`.

use std::fs;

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
