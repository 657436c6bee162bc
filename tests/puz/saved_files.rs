//! The founding examples on their inputs as people save them.

use std::fs;

use crate::program::{Run, check_all, project, puz, run};

const FOUNDING: [&str; 3] = ["fold", "guard", "claw"];

fn example_file(name: &str, extension: &str) -> String {
    fs::read_to_string(project().join(format!("examples/{name}.{extension}"))).unwrap()
}

fn run_on(name: &str, input: &[u8]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input.txt"), input).unwrap();
    run(puz(folder.path()).arg(project().join(format!("examples/{name}.puz"))).arg("input.txt"))
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> Vec<u8> {
    text.lines().map(|line| change(line) + "\n").collect::<String>().into()
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn harmless_differences_change_no_answer() {
    type Variant = (&'static str, fn(&str) -> Vec<u8>);
    let variants: [Variant; 14] = [
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("CR", |text| text.replace('\n', "\r").into()),
        ("a byte-order mark", |text| format!("\u{feff}{text}").into()),
        ("UTF-16", |text| utf16(text, u16::to_le_bytes)),
        ("big-endian UTF-16", |text| utf16(text, u16::to_be_bytes)),
        ("no final line break", |text| text.trim_end().into()),
        ("blank lines at the ends", |text| format!("\n \n{text}\n\n  \n").into()),
        ("blank lines between rows", |text| each_line(text, |line| format!("{line}\n"))),
        ("spaces at line ends", |text| each_line(text, |line| format!("{line} \t "))),
        ("indented", |text| each_line(text, |line| format!("    {line}"))),
        ("no-break spaces", |text| {
            each_line(text, |line| format!(" {line} ").replace(' ', "\u{a0}"))
        }),
        ("upper case", |text| text.to_uppercase().into()),
        ("lower case", |text| text.to_lowercase().into()),
        ("spaces round commas", |text| text.replace(',', " , ").into()),
    ];
    let runs: Vec<_> = FOUNDING
        .iter()
        .flat_map(|name| variants.iter().map(move |variant| (name, variant)))
        .collect();
    check_all(&runs, |(name, (change, variant))| {
        let ran = run_on(name, &variant(&example_file(name, "txt")));
        let is_same = ran.out == example_file(name, "out") && ran.err.is_empty();
        if is_same { Ok(()) } else { Err(format!("{name} with {change}:\n{}{}", ran.out, ran.err)) }
    });
}

#[test]
fn a_damaged_input_is_told_its_cause_and_line() {
    let clean = |name| example_file(name, "txt");
    let cut =
        |name, bytes| clean(name).trim_end()[..clean(name).trim_end().len() - bytes].to_string();
    let last_line = |text: &str| format!("input.txt:{}:", text.lines().count());
    let mut damaged: Vec<(&str, String, Vec<String>)> = vec![
        (
            "guard",
            clean("guard").replacen('.', ">", 1),
            vec!["input.txt:1:".into(), "has 2".into()],
        ),
        ("guard", clean("guard").replace('^', "."), vec!["input.txt".into(), "^>v<".into()]),
    ];
    for (name, bytes) in [("fold", 1), ("guard", 20), ("claw", 12)] {
        let page = format!("<!DOCTYPE html>\n<html><body><pre>{}</pre></body></html>", clean(name));
        damaged.extend([
            (
                name,
                format!("My puzzle input\n{}", clean(name)),
                vec!["input.txt:1:".into(), "title".into()],
            ),
            (name, cut(name, bytes), vec![last_line(&cut(name, bytes)), "cut off".into()]),
            (name, page, vec!["web page".into()]),
            (name, String::new(), vec!["input.txt".into(), "empty".into()]),
        ]);
    }
    check_all(&damaged, |(name, input, wanted)| {
        let ran = run_on(name, input.as_bytes());
        let is_told = wanted.iter().all(|words| ran.err.contains(words))
            && (input.is_empty() || ran.status == Some(1));
        if is_told {
            Ok(())
        } else {
            Err(format!("{name} was not told {wanted:?}:\n{}{}", ran.out, ran.err))
        }
    });
}
