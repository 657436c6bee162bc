//! The comparisons that `==` refuses: they could never hold, and are nearly always slips.

use crate::value::{Fault, Result, Value};

pub fn refuse_slip(a: &Value, b: &Value) -> Result<()> {
    if a.is_none() || b.is_none() {
        return Ok(());
    }
    for (value, other) in [(a, b), (b, a)] {
        if value.is_function() {
            return Err(incomparable(value).hint("to use what it gives, call it: `f(…)`"));
        }
        if matches!(other, Value::Object(_)) && value.is_text() && other.kind() == "picture" {
            return Err(only_shown());
        }
        if let Some(cure) = cure(value, other) {
            let message = format!("{} can never equal {}", value.describe(), other.describe());
            return Err(Fault::new(message).hint(cure).about(value));
        }
    }
    Ok(())
}

fn is_collection(value: &Value) -> bool {
    matches!(
        value,
        Value::List(_)
            | Value::Set(_)
            | Value::Dict(_)
            | Value::Range(_)
            | Value::Grid(_)
            | Value::Heap(_)
    ) || value.is_tuple()
}

/// What to write instead, if comparing these two in this order is a slip.
pub fn cure(value: &Value, other: &Value) -> Option<&'static str> {
    let is_row = |value: &Value| matches!(value, Value::List(_)) || value.is_tuple();
    let is_empty_dict = |value: &Value| matches!(value, Value::Dict(dict) if dict.is_empty());
    Some(match value {
        Value::Object(_) if other.is_scalar() => match value.kind() {
            "search" => "`.cost()` gives the cost of its best way",
            "walk" => "`.steps()` counts its steps, and `.visited().len()` its places",
            _ => return None,
        },
        _ if value.is_text() => match other {
            Value::Grid(_) => "`str(g)` gives a grid's text, and `grid(text)` a text's grid",
            _ if other.is_number() => {
                "`int(…)` reads the number in a text; quotes make a text: \"1\""
            }
            _ if is_row(other) => {
                "`.chars()` makes a list of a text, and `.join()` a text of a list"
            }
            _ => return None,
        },
        _ if is_row(value) || !(is_collection(value) && is_collection(other)) => return None,
        _ if std::mem::discriminant(value) == std::mem::discriminant(other) => return None,
        _ if is_empty_dict(value) || is_empty_dict(other) => {
            "`{}` is an empty dict, and `set()` an empty set; `.is_empty()` asks any collection"
        }
        _ if [value, other].iter().any(|it| matches!(it, Value::Grid(_))) => {
            "`g.rows()` gives a grid's rows, `g.points()` its points, and `grid(rows)` a grid"
        }
        _ if [value, other].iter().any(|it| matches!(it, Value::Dict(_))) => {
            "`d.keys()` and `d.values()` are lists, and `dict(pairs)` makes a dict"
        }
        _ => "make them one kind with `list(…)` or `set(…)`; `.is_empty()` asks any collection",
    })
}

pub(super) fn incomparable(value: &Value) -> Fault {
    Fault::new(format!("{} cannot be compared", value.a_kind()))
}

pub(super) fn only_shown() -> Fault {
    Fault::new("a picture cannot be compared")
        .hint("it is only for `show`; `g[x0..x1, y0..y1]` gives a part of a grid as a grid")
}
