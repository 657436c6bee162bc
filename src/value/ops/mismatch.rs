//! The error for an operator that has no meaning for its operands, with the likely cure.

use crate::value::{Fault, Result, Value, unknown};

/// What is left when no known operands fit: unknown ones, or an error.
#[cold]
pub fn mismatch(symbol: &str, a: &Value, b: &Value) -> Result<Value> {
    match a.owner().or_else(|| b.owner()) {
        Some(owner) if a.is_unknown() || b.is_unknown() => unknown::operate(owner, symbol, a, b),
        _ => Err(no_meaning(symbol, a, b)),
    }
}

fn no_meaning(symbol: &str, a: &Value, b: &Value) -> Fault {
    let either = |test: fn(&Value) -> bool| test(a) || test(b);
    let is_list = |side: &Value| matches!(side, Value::List(_));
    let is_set = |side: &Value| matches!(side, Value::Set(_));
    let is_range = |side: &Value| matches!(side, Value::Range(_));
    let hint = match symbol {
        _ if either(Value::is_none) => "`??` gives a value to use in place of none",
        _ if either(Value::is_function) => "to use what a function gives, call it: `f(…)`",
        "|" | "&" | "^" if a.as_bool().is_some() => "bools are joined with `or`, `and` and `!=`",
        _ if either(|side| side.as_bool().is_some()) => "`int(…)` turns a bool into 1 or 0",
        _ if either(Value::is_text) && either(Value::is_number) => {
            "`int(…)` reads the number in a text, and a template builds a text: f\"n = {n}\""
        }
        _ if either(is_set)
            && either(|side| matches!(side, Value::Dict(dict) if dict.is_empty())) =>
        {
            "`{}` is an empty dict; an empty set is `set()`"
        }
        "+" if is_set(a) => "sets are joined with `|`, and `s.add(x)` adds one item",
        "|" | "&" | "^" | "-" if either(is_set) => {
            "both sides must be sets: `{x}` is a set of one item, and `set(xs)` of many"
        }
        _ if either(is_list) && either(Value::is_tuple) => {
            "`tuple(…)` makes a point of a list, and `list(…)` a list of a tuple"
        }
        "+" if is_list(a) && (is_range(b) || is_set(b) || b.kind() == "sequence") => {
            "`list(…)` gives its items, and `xs + [x]` adds it as one item"
        }
        "-" if is_range(a) && is_range(b) => "`a.without(b)` gives the ranges that are left of `a`",
        "+" | "|" if is_range(a) && is_range(b) => "`merge([a, b])` joins ranges that touch",
        "+" if is_list(a) => "`xs + [x]` adds one item",
        "|" | "&" | "^" | "-" if is_list(a) && is_list(b) => {
            "`set(…)` makes a set of a list, and `tuple(…)` a point"
        }
        "+" if a.is_tuple() && b.is_tuple() => "tuples add as points; lists are joined by `+`",
        "+" | "-" if either(Value::is_tuple) && either(Value::is_number) => {
            "a point moves by another point: `p + (1, 1)`"
        }
        "**" if a.is_tuple() && a.as_point().is_some() => {
            "`p * p` squares each coordinate, and `(p * p).sum()` is the square of the length"
        }
        "&" if is_range(a) && b.is_number() => "put the range in parentheses: `r & (a..b)`",
        _ if either(is_range) => "`list(…)` or `set(…)` gives a range's items",
        _ => "",
    };
    let fault =
        Fault::new(format!("`{symbol}` does not work on {} and {}", a.describe(), b.describe()));
    if hint.is_empty() { fault } else { fault.hint(hint) }.about(a).about(b)
}
