//! Sets of the kinds that `kind(x)` names, as bits, so that a Rust type can carry one.

use crate::value::Value;

pub type Kinds = u32;

pub const BOOL: Kinds = 1;
pub const INT: Kinds = 1 << 1;
pub const RAT: Kinds = 1 << 2;
pub const TEXT: Kinds = 1 << 3;
pub const TUPLE: Kinds = 1 << 4;
pub const LIST: Kinds = 1 << 5;
pub const SET: Kinds = 1 << 6;
pub const DICT: Kinds = 1 << 7;
pub const RECORD: Kinds = 1 << 8;
pub const RANGE: Kinds = 1 << 9;
pub const GRID: Kinds = 1 << 10;
pub const HEAP: Kinds = 1 << 11;
pub const FUNCTION: Kinds = 1 << 12;
pub const SEQUENCE: Kinds = 1 << 13;
pub const WALK: Kinds = 1 << 14;
pub const SEARCH: Kinds = 1 << 15;
pub const PICTURE: Kinds = 1 << 16;
pub const NONE: Kinds = 1 << 17;

/// In the order of the bits.
const NAMES: [&str; 18] = [
    "bool", "int", "rat", "text", "tuple", "list", "set", "dict", "record", "range", "grid",
    "heap", "function", "sequence", "walk", "search", "picture", "none",
];

pub const ANY: Kinds = (1 << NAMES.len()) - 1;
pub const NUMBER: Kinds = INT | RAT;
pub const POINT: Kinds = TUPLE | LIST;
/// What can hold items of any kind.
pub const COLLECTION: Kinds = TUPLE | LIST | SET | SEQUENCE;
/// What can have pairs as its items.
pub const PAIRS: Kinds = COLLECTION | DICT | GRID;
/// What `for` goes over.
pub const ITEMS: Kinds = PAIRS | TEXT | RANGE;

/// The kind that `Value::kind` calls so. An unknown has none.
pub fn kind_named(name: &str) -> Kinds {
    NAMES.iter().position(|known| *known == name).map_or(0, |bit| 1 << bit)
}

#[inline]
pub fn has_kind(value: &Value, kinds: Kinds) -> bool {
    // These two choose between the overloads that hot loops call.
    match kinds {
        GRID => matches!(value, Value::Grid(_)),
        FUNCTION => value.is_function(),
        _ => kind_named(value.kind()) & kinds != 0,
    }
}

/// As the reference writes them: `number | tuple`.
pub fn kinds_in_words(mut kinds: Kinds) -> String {
    let groups = [(ANY, "any"), (ITEMS, "items"), (COLLECTION, "collection"), (NUMBER, "number")];
    let singles = NAMES.into_iter().enumerate().map(|(bit, name)| (1 << bit, name));
    let mut words = Vec::new();
    for (some, word) in groups.into_iter().chain(singles) {
        if kinds & some == some {
            kinds &= !some;
            words.push(word);
        }
    }
    words.join(" | ")
}
