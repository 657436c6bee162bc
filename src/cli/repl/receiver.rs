//! Which of the library's functions can follow a value and a dot.

use crate::library::Builtin;

const ITEMS: &[&str] =
    &["list", "set", "dict", "tuple", "range", "text", "grid", "heap", "sequence"];
const COLLECTIONS: &[&str] = &["list", "set", "dict", "tuple", "range", "sequence"];
const NUMBERS: &[&str] = &["int", "rat"];

/// The library names a first parameter after what it takes. One that is not known takes anything.
pub fn takes(function: &Builtin, kind: &str) -> bool {
    let signature = function.parameters();
    let Some(first) = signature.parameters.first() else { return signature.variadic };
    let kinds: &[&str] = match (function.name, first.name) {
        ("abs" | "sign", _) => &["int", "rat", "tuple"],
        ("floor" | "ceil" | "round" | "numerator" | "denominator" | "pow_mod", _)
        | ("gcd" | "lcm", "a") => NUMBERS,
        ("int", _) => &["int", "rat", "text", "bool"],
        ("det" | "cramer", _) => &["list", "tuple", "grid"],
        ("turn_left" | "turn_right", _) | (_, "p") => &["tuple"],
        ("keys" | "values", _) => &["dict"],
        ("len" | "is_empty" | "get" | "zip" | "cartesian", _) | (_, "items" | "collection") => {
            ITEMS
        }
        (_, "list") => &["list", "heap"],
        (_, "set") => &["set"],
        (_, "text" | "char" | "path" | "message") => &["text"],
        (_, "n" | "code" | "width") => &["int"],
        (_, "g") => &["grid"],
        (_, "w") => &["walk"],
        (_, "s") => &["search"],
        (_, "range") => &["range"],
        (_, "picture" | "base") => &["picture", "grid", "set", "list", "text", "walk", "search"],
        (_, "points" | "starts" | "nodes" | "edges" | "pairs" | "ranges" | "rows" | "corners") => {
            COLLECTIONS
        }
        _ => return true,
    };
    kinds.contains(&kind)
}
