//! The first line picks the pieces of a template, which then reads the other lines in each way.

#![no_main]

const PIECES: [&str; 20] = [
    "{#}",
    "{#:int}",
    "{#:word}",
    "{#:char}",
    "{#:ints}",
    "{#:point}",
    "{#:words}",
    "{#:number}",
    "{#:text}",
    "{_}",
    "\\t",
    ">",
    " ",
    "\\n",
    ",",
    "-",
    "é",
    "İ",
    "a",
    "{{",
];

libfuzzer_sys::fuzz_target!(|data: &str| {
    let Some((picks, text)) = data.split_once('\n') else { return };
    let piece = |(i, pick): (usize, u8)| {
        PIECES[usize::from(pick) % PIECES.len()].replace('#', &format!("v{i}"))
    };
    let template: String = picks.bytes().take(12).enumerate().map(piece).collect();
    for script in [
        format!("let f\"{template}\" = input"),
        format!("[1 for f\"{template}\" in input]"),
        format!("for line in input.lines() {{ match line {{ f\"{template}\" => none }} }}"),
    ] {
        drop(puz::run(&script, text));
    }
});
