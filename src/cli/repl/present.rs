//! How the REPL shows a value: drawn where it is a picture, and cut short where it is long.

use unicode_width::UnicodeWidthStr;

use crate::cli::commands::show;
use crate::cli::terminal::colors;
use crate::cli::terminal::columns::{fitted, wrapped};
use crate::cli::terminal::console::{self, Stream, Style};
use crate::diagnostic::{plural, printable};
use crate::syntax::tokens::tokens;
use crate::value::decimals::gloss;
use crate::value::print::{display, shortened};
use crate::value::{Fault, Value};

const LONGEST_LITERAL: usize = 1200;
/// A point set with more points than this is drawn without being spelt out too.
const MOST_POINTS_LISTED: usize = 12;
const FEWEST_ROWS: usize = 24;

pub fn present(value: &Value) -> Result<(), Fault> {
    let (columns, rows) = Stream::Out.size();
    let rows = rows.saturating_sub(3).max(FEWEST_ROWS);
    let draw = || show::fitted(value, columns, rows).map(|picture| console::print(&picture));
    match value {
        _ if let Some(text) = value.as_str() => print_lines(text, columns, rows, None),
        Value::Grid(grid) => {
            let size = format!("a grid of {} by {}", grid.width(), grid.height());
            print_lines(&display(value)?, columns, rows, Some(size));
        }
        Value::Set(set) if !set.is_empty() && set.keys().all(is_flat_point) && draw().is_ok() => {
            let count = plural(set.len(), "point");
            if set.len() > MOST_POINTS_LISTED {
                remark(&format!("{count}: {}", shortened(value, columns.saturating_sub(24))));
            } else {
                print_literal(value);
            }
        }
        Value::Object(object) if matches!(object.kind(), "walk" | "picture") && draw().is_ok() => {
            remark(&format!("{}; `:show _` plays it", object.summary()));
        }
        _ => print_literal(value),
    }
    Ok(())
}

fn is_flat_point(value: &Value) -> bool {
    value.as_seq().is_some_and(|point| matches!(point[..], [Value::Int(_), Value::Int(_)]))
}

fn remark(text: &str) {
    console::print(&Stream::Out.styled(Style::Dim, text));
}

fn print_literal(value: &Value) {
    let literal = shortened(value, LONGEST_LITERAL);
    let mut shown = printable(&literal).into_owned();
    if Stream::Out.is_terminal() {
        shown = in_lines(&shown, Stream::Out.width());
    }
    if Stream::Out.has_color() {
        shown = colors::code(&shown, None);
    }
    if let Some(gloss) = Stream::Out.is_terminal().then(|| gloss(value)).flatten() {
        shown = format!("{shown} {}", Stream::Out.styled(Style::Dim, &gloss));
    }
    console::print(&shown);
    if literal.ends_with('…') {
        let items = match value {
            Value::List(list) => plural(list.len(), "item"),
            Value::Set(set) => plural(set.len(), "item"),
            Value::Dict(dict) => plural(dict.len(), "key"),
            _ => "cut short".into(),
        };
        remark(&format!("{items}; `print(_)` prints it all"));
    }
}

/// With line breaks between items, so that the terminal breaks none in two.
fn in_lines(literal: &str, columns: usize) -> String {
    let commas = tokens(literal).into_iter().filter(|it| it.text == ",").map(|it| it.end());
    let mut start = 0;
    let item = |end| &literal[std::mem::replace(&mut start, end)..end];
    wrapped(commas.chain([literal.len()]).map(item), columns)
}

/// A lone line may wrap for a while; the lines of a block are cut, to keep its shape.
fn print_lines(text: &str, columns: usize, rows: usize, size: Option<String>) {
    let count = text.split('\n').count();
    let room = if count == 1 { LONGEST_LITERAL } else { columns };
    let mut is_cut = count > rows;
    for line in text.split('\n').take(rows) {
        let line = printable(&line[..line.floor_char_boundary(8 * room)]);
        if line.width() > room {
            is_cut = true;
            console::print(&format!("{}…", fitted(&line, room - 1)));
        } else {
            console::print(&line);
        }
    }
    if is_cut {
        let size = size.unwrap_or_else(|| {
            format!("{}, {}", plural(count, "line"), plural(text.chars().count(), "character"))
        });
        remark(&format!("{size}; `print(_)` prints it all"));
    }
}
