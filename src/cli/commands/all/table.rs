//! The table of `puz all`, for a terminal, for a README and for a program.

use std::time::Duration;

use unicode_width::UnicodeWidthStr;

use super::row::{Row, Verdict};
use crate::cli::terminal::columns::fitted;
use crate::cli::terminal::console::{Stream, Style};
use crate::cli::terminal::status::duration;
use crate::diagnostic::{plural, printable};
use crate::picture::json::quoted;

/// A longer line of an answer is cut short, in the plain table only.
const WIDEST_ANSWER: usize = 60;
const MOST_LINES: usize = 12;
/// With more names of parts than this, the answers share one column.
const MOST_PART_COLUMNS: usize = 4;

/// The heading, a line for each row, and the total. The last two columns are time and verdict.
fn cells(rows: &[Row]) -> Vec<Vec<String>> {
    let mut names: Vec<&str> =
        rows.iter().flat_map(|row| &row.ran.parts).map(|it| &*it.name).collect();
    names.sort_by(|a, b| natord::compare(a, b).then_with(|| a.cmp(b)));
    names.dedup();
    let is_shared = names.len() > MOST_PART_COLUMNS;
    let answers = |row: &Row| -> Vec<String> {
        let parts = || row.ran.parts.iter();
        if is_shared {
            let lines: Vec<_> = parts().map(|it| format!("{}: {}", it.name, it.answer)).collect();
            return vec![lines.join("\n")];
        }
        let answer = |name| parts().find(|it| it.name == name).map(|it| it.answer.clone());
        names.iter().map(|&name| answer(name).unwrap_or_default()).collect()
    };
    let headings: Vec<String> = if is_shared {
        vec!["answers".into()]
    } else {
        names.iter().map(|name| format!("part {name}")).collect()
    };
    let line = |first: &str, answers: Vec<String>, time: &str, verdict: &str| {
        [vec![first.into()], answers, vec![time.into(), verdict.into()]].concat()
    };
    let blanks = vec![String::new(); headings.len()];
    let mut lines = vec![line("script", headings, "time", "verdict")];
    for row in rows {
        lines.push(line(&row.script, answers(row), &duration(row.ran.time), row.verdict.word()));
    }
    let total = format!("total of {}", plural(rows.len(), "script"));
    lines.push(line(&total, blanks, &duration(total_time(rows)), &tally(rows)));
    lines
}

fn total_time(rows: &[Row]) -> Duration {
    rows.iter().map(|row| row.ran.time).sum()
}

fn tally(rows: &[Row]) -> String {
    let counts = Verdict::ALL.into_iter().filter_map(|verdict| {
        let count = rows.iter().filter(|row| row.verdict == verdict).count();
        (count > 0).then(|| format!("{count} {}", verdict.word()))
    });
    counts.collect::<Vec<_>>().join(", ")
}

pub fn plain(rows: &[Row]) -> String {
    let cut = |cell: &str, widest: usize| {
        let shorten = |line| match fitted(line, widest + 1) {
            line if line.width() > widest => fitted(&line, widest - 1) + "…",
            line => line,
        };
        let mut lines: Vec<String> = cell.lines().take(MOST_LINES).map(shorten).collect();
        lines.extend(cell.lines().nth(MOST_LINES).map(|_| "…".into()));
        lines
    };
    let cells = cells(rows);
    let (time, verdict) = (cells[0].len() - 2, cells[0].len() - 1);
    let widest = |column| if (1..time).contains(&column) { WIDEST_ANSWER } else { 1000 };
    let cut_line = |line: &Vec<String>| -> Vec<Vec<String>> {
        line.iter().enumerate().map(|(column, cell)| cut(cell, widest(column))).collect()
    };
    let cells: Vec<_> = cells.iter().map(cut_line).collect();
    let width = |column: usize| cells.iter().flat_map(|it| &it[column]).map(|it| it.width()).max();
    let widths: Vec<usize> = (0..verdict).map(|column| width(column).unwrap_or(0)).collect();

    let mut lines = Vec::new();
    for (index, cells) in cells.iter().enumerate() {
        let row = index.checked_sub(1).and_then(|index| rows.get(index));
        for depth in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let cell = |column: usize| cells[column].get(depth).map_or("", String::as_str);
            let mut line = String::new();
            for (column, width) in widths.iter().enumerate() {
                let (text, gap) = (cell(column), " ".repeat(width - cell(column).width()));
                line.extend(if column == time { [&gap, text, "  "] } else { [text, &gap, "  "] });
            }
            lines.push(match row {
                None => Stream::Out.styled(Style::Bold, (line + cell(verdict)).trim_end()),
                Some(row) if depth == 0 => line + &Stream::Out.styled(style(row), cell(verdict)),
                Some(_) => line.trim_end().into(),
            });
        }
    }
    lines.join("\n")
}

fn style(row: &Row) -> Style {
    match row.verdict {
        Verdict::Ok | Verdict::Recorded => Style::Green,
        Verdict::Unchecked => Style::Yellow,
        Verdict::Differs | Verdict::Failed => Style::Red,
    }
}

pub fn markdown(rows: &[Row]) -> String {
    let line = |cells: &Vec<String>| {
        format!("| {} |", cells.iter().map(|cell| as_text(cell)).collect::<Vec<_>>().join(" | "))
    };
    let cells = cells(rows);
    let mut lines: Vec<String> = cells.iter().map(line).collect();
    lines.insert(1, format!("|{} --: | --- |", " --- |".repeat(cells[0].len() - 2)));
    lines.join("\n")
}

/// A cell in which nothing is markup.
fn as_text(cell: &str) -> String {
    let mut text = String::new();
    for character in printable(cell).chars() {
        match character {
            '\n' => text.push_str("<br>"),
            '<' => text.push_str("&lt;"),
            '>' => text.push_str("&gt;"),
            '&' => text.push_str("&amp;"),
            '\\' | '|' | '`' | '*' | '_' | '~' | '[' | ']' | '$' | ':' | '@' => {
                text.extend(['\\', character]);
            }
            _ => text.push(character),
        }
    }
    text
}

pub fn json(rows: &[Row]) -> String {
    let or_null = |text: Option<&String>| text.map_or("null".into(), |text| quoted(text));
    let script = |row: &Row| {
        let parts = row.ran.parts.iter().enumerate().map(|(index, part)| {
            let (name, answer, seconds) = (quoted(&part.name), quoted(&part.answer), part.seconds);
            let recorded = or_null(row.recorded.get(index).and_then(Option::as_ref));
            format!(
                r#"{{"name": {name}, "answer": {answer}, "recorded": {recorded}, "seconds": {seconds:.6}}}"#
            )
        });
        format!(
            r#"{{"script": {}, "verdict": "{}", "seconds": {:.6}, "parts": [{}], "error": {}}}"#,
            quoted(&row.script),
            row.verdict.word(),
            row.ran.time.as_secs_f64(),
            parts.collect::<Vec<_>>().join(", "),
            or_null(row.ran.error.as_ref()),
        )
    };
    let (scripts, seconds) = (rows.iter().map(script), total_time(rows).as_secs_f64());
    let scripts = scripts.collect::<Vec<_>>().join(", ");
    format!(r#"{{"scripts": [{scripts}], "seconds": {seconds:.6}}}"#)
}
