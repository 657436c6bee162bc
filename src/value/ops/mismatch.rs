//! The error for an operator that has no meaning for its operands, with the likely cure.

use crate::value::unknown::{self, not_linear};
use crate::value::{Fault, Value};

#[cold]
pub fn mismatch(symbol: &str, a: &Value, b: &Value) -> Fault {
    let either = |test: fn(&Value) -> bool| test(a) || test(b);
    if a.is_scalar() && b.is_scalar() && either(Value::holds_unknown) {
        return match symbol {
            "/" => not_linear("it divides by an unknown"),
            "//" | "%" => not_linear(&format!("it uses `{symbol}` on an unknown"))
                .hint("add an int unknown for the quotient: `x == 5 * q + r`"),
            _ => not_linear(&format!("it uses `{symbol}` on an unknown")),
        };
    }
    if either(|side| matches!(side, Value::Constraints(_))) {
        return unknown::not_known_yet();
    }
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
