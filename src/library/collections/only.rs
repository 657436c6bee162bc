//! The one item, or an error that shows why there is not just one.

use crate::library::framework::{Blamed, Builtin, Stream, builtin};
use crate::value::print::preview;
use crate::value::{Fault, Result, SetOrigin, Value};

pub static BUILTINS: &[Builtin] = &[builtin!("only(items)", only)
    .doc("The one item. None or several is an error that shows them.")
    .example("only(n for n in 1..10 if n * n == 49)", "7")];

/// How many items an error shows.
const SHOWN: usize = 5;

fn only(mut items: Stream) -> Result<Value> {
    let origin = if let Value::Set(set) = &*items.value { set.origin.clone() } else { None };
    let (mut shown, mut total) = (Vec::new(), 0usize);
    if !items.value.is_unset() && items.value.as_sequence().is_none() {
        let all = items.items()?;
        total = all.must_end().blame(items.slot)?;
        shown = all.take(SHOWN).collect::<Result<_>>()?;
    } else {
        items.each(|_, item| {
            shown.extend((total < SHOWN).then_some(item));
            total = total.saturating_add(1);
            Ok(())
        })?;
    }
    match origin {
        _ if total == 1 => Ok(shown.swap_remove(0)),
        Some(origin) => Err(not_one_cell(&origin, &shown, total)),
        None => Err(not_one_item(&shown, total)),
    }
    .blame(items.slot)
}

fn listing(shown: &[Value], total: usize) -> String {
    let mut listed: Vec<String> = shown.iter().map(preview).collect();
    listed.extend((total > shown.len()).then(|| "…".into()));
    listed.join(", ")
}

fn not_one_item(shown: &[Value], total: usize) -> Fault {
    if total == 0 {
        return Fault::new("expected exactly one item, found none")
            .hint("`first()` gives none where there is no item");
    }
    let number = if total == usize::MAX { "a great many".into() } else { total.to_string() };
    let message = format!("expected exactly one item, found {number}: {}", listing(shown, total));
    shown
        .iter()
        .fold(Fault::new(message), Fault::about)
        .hint("`first()` takes the first of several")
}

/// For the points of a grid that was read from a file.
fn not_one_cell(origin: &SetOrigin, shown: &[Value], total: usize) -> Fault {
    let top_row = origin.grid.rows.first();
    let file = top_row.map_or("the grid", |row| &row.source.name);
    let wanted = format!("expected exactly one cell that matches {}", origin.sought);
    if total == 0 {
        let fault = Fault::new(format!("{wanted}, but {file} has none"));
        return top_row
            .into_iter()
            .fold(fault, |fault, row| fault.in_data(row, "the grid starts here"));
    }
    let fault = Fault::new(format!("{wanted}, but {file} has {total}: {}", listing(shown, total)));
    let places = shown.iter().filter_map(|point| {
        let (x, y) = point.as_xy()?;
        origin.grid.cell(x as usize, y as usize)
    });
    places.enumerate().fold(fault, |fault, (nth, place)| {
        fault.in_data(&place, if nth == 0 { "one is here" } else { "another is here" })
    })
}
