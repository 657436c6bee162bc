//! Values as text: the literal that would make each one.

use std::cmp::Ordering;
use std::fmt::Write;

use crate::engine::number::Num;
use crate::runtime::limits::{afford, poll};
use crate::runtime::stack::deeper;
use crate::value::order::{compare, sort, sort_by};
use crate::value::unknown::{Need, not_known_yet};
use crate::value::{Fault, Grid, Range, Result, Value, equal, glyphs};

/// As `print` and `str` show it: a text bare, a grid as its rows, all else as its literal.
pub fn display(value: &Value) -> Result<String> {
    let mut out = String::new();
    write_display(value, &mut out)?;
    Ok(out)
}

#[inline(always)]
pub fn write_display(value: &Value, out: &mut String) -> Result<()> {
    match *value {
        Value::Short(short) => short.write(out),
        Value::Int(digit @ 0..=9) => out.push(char::from(b'0' + digit as u8)),
        Value::Int(n) => write_int(n, out),
        _ => return write_stored(value, out),
    }
    Ok(())
}

fn write_stored(value: &Value, out: &mut String) -> Result<()> {
    match value {
        _ if let Some(text) = value.as_str() => {
            if text.len() > out.capacity() - out.len() {
                afford::<u8>(out.len() + text.len())?;
            }
            out.push_str(text);
        }
        Value::Grid(grid) => write_rows(grid, out)?,
        _ => Printer { out, limit: usize::MAX }.value(value)?,
    }
    Ok(())
}

pub fn literal(value: &Value) -> Result<String> {
    let mut out = String::new();
    Printer { out: &mut out, limit: usize::MAX }.value(value)?;
    Ok(out)
}

/// The literal, cut short for an error message.
pub fn preview(value: &Value) -> String {
    shortened(value, 60)
}

/// The literal, cut to about `limit` bytes with `…`. Little is spent on the part cut off.
pub fn shortened(value: &Value, limit: usize) -> String {
    let mut out = String::new();
    let whole = Printer { out: &mut out, limit }.value(value).is_ok();
    if !whole || out.len() > limit {
        out.truncate(out.floor_char_boundary(limit));
        out.push('…');
    }
    out
}

fn write_int(n: i64, out: &mut String) {
    out.push_str(itoa::Buffer::new().format(n));
}

/// Cells of one character touch; wider ones stand in right-aligned columns.
fn write_rows(grid: &Grid, out: &mut String) -> Result<()> {
    let cell_text = |cell: &Value| if cell.is_text() { display(cell) } else { literal(cell) };
    let mut width = 0;
    for cell in grid.cells().iter() {
        width = width.max(match cell.as_glyph() {
            Some(_) => 1,
            None => glyphs(&cell_text(cell)?).count(),
        });
    }
    for (y, row) in grid.rows().enumerate() {
        out.extend((y > 0).then_some('\n'));
        for (x, cell) in row.iter().enumerate() {
            poll()?;
            if let (1, Some(glyph)) = (width, cell.as_glyph()) {
                out.push_str(glyph);
                continue;
            }
            let text = cell_text(cell)?;
            let padding = width - glyphs(&text).count() + usize::from(width > 1 && x > 0);
            out.extend(std::iter::repeat_n(' ', padding));
            out.push_str(&text);
        }
    }
    Ok(())
}

/// Sorted, if they have an order.
fn in_order<'a>(items: impl Iterator<Item = &'a Value> + Clone) -> Result<Vec<Value>> {
    afford::<Value>(items.size_hint().0)?;
    let mut sorted: Vec<Value> = items.clone().cloned().collect();
    let outcome = if sorted.iter().all(Value::is_flat) {
        sort(&mut sorted)
    } else {
        sort_by(&mut sorted, |a, b| Ok(order_of(a, b).ok_or_else(|| Fault::new(""))?.is_lt()))
    };
    poll()?;
    Ok(if outcome.is_ok() { sorted } else { items.cloned().collect() })
}

/// `compare` without its error, which prints both values and so would sort their sets again.
fn order_of(a: &Value, b: &Value) -> Option<Ordering> {
    let Some((left, right)) = a.as_seq().zip(b.as_seq()) else {
        return (a.is_flat() && b.is_flat()).then(|| compare(a, b).ok())?;
    };
    poll().ok()?;
    for (a, b) in left.iter().zip(right.iter()) {
        let is_tie = || a.as_seq().is_none() && equal(a, b).unwrap_or(false);
        let order = deeper(|| order_of(a, b)).or_else(|| is_tie().then_some(Ordering::Equal))?;
        if order.is_ne() {
            return Some(order);
        }
    }
    Some(left.len().cmp(&right.len()))
}

struct Printer<'a> {
    out: &'a mut String,
    limit: usize,
}

impl Printer<'_> {
    fn put(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn is_full(&self) -> bool {
        self.out.len() > self.limit
    }

    fn value(&mut self, value: &Value) -> Result<()> {
        match value {
            _ if self.is_full() => {}
            Value::Unset | Value::None | Value::Shared(_) => self.put("none"),
            Value::Released => return Err(Fault::released()),
            Value::False => self.put("false"),
            Value::True => self.put("true"),
            Value::Int(n) => write_int(*n, self.out),
            Value::Big(_) | Value::Rat(_) => self.number(&value.as_number().unwrap_or_default()),
            Value::Short(_) | Value::Text(_) => self.quoted(value.as_str().unwrap_or_default())?,
            Value::Range(range) => self.range(range),
            Value::Function(function) => match &function.name {
                Some(name) => self.put(&format!("<function {name}>")),
                None => self.put("<function>"),
            },
            Value::Object(object) => self.put(&object.summary()),
            Value::Linear(_) | Value::Unknown(_) if self.limit == usize::MAX => {
                return Err(not_known_yet(Need::Text));
            }
            Value::Linear(_) | Value::Unknown(_) => self.put(&format!("<{}>", value.kind())),
            _ => {
                poll()?;
                deeper(|| self.container(value))?;
            }
        }
        Ok(())
    }

    fn container(&mut self, value: &Value) -> Result<()> {
        match value {
            Value::List(list) => self.list(list),
            Value::Set(set) if set.is_empty() => self.each("set(", [], ")", Printer::value),
            Value::Set(set) => self.each("{", &in_order(set.keys())?, "}", Printer::value),
            Value::Dict(dict) => self.each("{", dict.iter(), "}", |printer, (key, value)| {
                printer.value(key)?;
                printer.put(": ");
                printer.value(value)
            }),
            Value::Record(record) => {
                self.each("(", record.fields(), ")", |printer, (name, value)| {
                    printer.put(name.as_str());
                    printer.put(": ");
                    printer.value(value)
                })
            }
            Value::Heap(heap) => {
                self.each("heap([", &in_order(heap.items().iter())?, "])", Printer::value)
            }
            Value::Grid(grid) => self.each("grid([", grid.rows(), "])", |printer, row| {
                match row.iter().map(Value::as_char).collect::<Option<String>>() {
                    Some(text) => printer.value(&text.into()),
                    None => printer.list(row),
                }
            }),
            tuple => {
                let Some(items) = tuple.as_seq() else { return Ok(()) };
                self.each(
                    "(",
                    items.iter(),
                    if items.len() == 1 { ",)" } else { ")" },
                    Printer::value,
                )
            }
        }
    }

    fn list(&mut self, items: &[Value]) -> Result<()> {
        self.each("[", items, "]", Printer::value)
    }

    fn each<T>(
        &mut self,
        open: &str,
        items: impl IntoIterator<Item = T>,
        close: &str,
        write: impl Fn(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        self.put(open);
        for (i, item) in items.into_iter().enumerate() {
            if self.is_full() {
                return Ok(());
            }
            poll()?;
            self.put(if i > 0 { ", " } else { "" });
            write(self, item)?;
        }
        self.put(close);
        Ok(())
    }

    fn number(&mut self, number: &Num) {
        // Writing out millions of digits takes seconds, which a glimpse must not.
        let _ = if self.limit != usize::MAX && number.bits() > 100_000.max(4 * self.limit) {
            write!(self.out, "<a number of {} bits>", number.bits())
        } else {
            write!(self.out, "{number}")
        };
    }

    fn range(&mut self, range: &Range) {
        let stepped = range.step != Num::ONE;
        self.put(if stepped { "(" } else { "" });
        self.number(&range.start);
        self.put("..");
        range.end.iter().for_each(|end| self.number(end));
        if stepped {
            self.put(").step(");
            self.number(&range.step);
            self.put(")");
        }
    }

    fn quoted(&mut self, text: &str) -> Result<()> {
        self.put("\"");
        for c in text.chars() {
            if self.limit == usize::MAX {
                poll()?;
            }
            match c {
                _ if self.is_full() => return Ok(()),
                '"' => self.put("\\\""),
                '\\' => self.put("\\\\"),
                '\n' => self.put("\\n"),
                '\t' => self.put("\\t"),
                '\r' => self.put("\\r"),
                _ if c.is_control() => self.out.extend(c.escape_unicode()),
                _ => self.out.push(c),
            }
        }
        self.put("\"");
        Ok(())
    }
}
