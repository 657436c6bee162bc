//! Hashing values as keys. Equal values hash alike, whatever their form.

use std::hash::{Hash, Hasher};

use crate::runtime::limits::poll;
use crate::runtime::stack::deeper;
use crate::value::{Fault, Result, Value, unknown};

const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
pub(in crate::value) fn hash(value: &Value) -> Result<u32> {
    Ok(hash_of_word(word(value)?))
}

/// Neighbouring ints and points, in runs of eight, get neighbouring hashes. A script that goes
/// over them in order then finds most of them in a line of memory that it has just read.
#[inline(always)]
pub(in crate::value) fn hash_of_word(word: u64) -> u32 {
    let run = (word >> 3).wrapping_mul(SPREAD);
    (((run ^ run >> 32).wrapping_mul(SPREAD) >> 32) + (word & 7)) as u32
}

impl Value {
    /// A word that is the same for equal ints or texts, or for tuples or lists led by equal ones,
    /// two deep at most.
    #[inline(always)]
    pub fn leading_word(&self) -> Option<u64> {
        fn first(value: &Value) -> Option<&Value> {
            value.stored_items().map_or(Some(value), <[Value]>::first)
        }
        match first(first(self)?)? {
            Value::Int(n) => Some(*n as u64),
            Value::Short(short) => Some(short.word()),
            Value::Text(text) => Some(text.fingerprint()),
            _ => None,
        }
    }
}

#[inline(always)]
fn combine(so_far: u64, word: u64) -> u64 {
    let product = (so_far ^ word).wrapping_mul(0xd6e8_feb8_6659_fd93);
    product ^ product >> 29
}

#[inline(always)]
fn word(value: &Value) -> Result<u64> {
    match (value.word(), value) {
        (Some(word), _) => Ok(word),
        (None, Value::Text(text)) => Ok(text.fingerprint()),
        (None, _) => compound(value),
    }
}

#[inline(always)]
fn sequence(items: &[Value]) -> Result<u64> {
    let mut so_far = SPREAD;
    for item in items {
        let word = if let Value::Int(n) = *item { n as u64 } else { nested(item)? };
        so_far = combine(so_far, word);
    }
    Ok(so_far)
}

#[inline(always)]
fn nested(item: &Value) -> Result<u64> {
    #[inline(never)]
    fn container(item: &Value) -> Result<u64> {
        poll()?;
        deeper(|| compound(item))
    }
    if item.is_inline() || item.is_text() { word(item) } else { container(item) }
}

fn plain(thing: impl Hash) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    thing.hash(&mut hasher);
    hasher.finish()
}

/// For parts whose order does not matter.
fn unordered(parts: impl Iterator<Item = Result<u64>>) -> Result<u64> {
    let mut sum = 0u64;
    for part in parts {
        sum = sum.wrapping_add(combine(SPREAD, combine(1, part?)));
    }
    Ok(sum)
}

#[inline(never)]
fn compound(value: &Value) -> Result<u64> {
    if let Some(items) = value.stored_items() {
        return match value {
            Value::List(_) if let Some(tuple) = Value::inline_tuple(items) => word(&tuple),
            _ => sequence(items),
        };
    }
    match value {
        Value::None => Ok(0x6e6f_6e65),
        Value::False => Ok(0x6661_6c73),
        Value::True => Ok(0x7472_7565),
        Value::Big(n) => Ok(plain(n)),
        Value::Rat(r) => Ok(plain(r)),
        Value::Range(range) => Ok(plain(range.identity())),
        Value::Grid(grid) => sequence(grid.cells()),
        Value::Heap(heap) => unordered(heap.items().iter().map(nested)),
        Value::Set(set) => unordered(set.hashed().map(|(key, ())| Ok(key.into()))),
        Value::Dict(dict) => unordered(
            dict.hashed().map(|(key, value)| Ok(combine(combine(1, key.into()), nested(value)?))),
        ),
        Value::Record(record) => unordered(
            record.fields().map(|(name, value)| Ok(combine(plain(name.as_str()), nested(value)?))),
        ),
        Value::Linear(_) | Value::Unknown(_) => Err(unknown::not_known_yet()),
        _ => Err(Fault::new(format!("{} cannot be a key or an item of a set", value.a_kind()))),
    }
}

impl Value {
    /// A hash of what `==` overlooks but a function may not: where it has lists rather than
    /// tuples, the order of its dicts and records, the defaults of its dicts, and where its ranges
    /// start and end. The order of a set is left out, or one built in another order would never
    /// be recognised.
    pub fn exact_hash(&self) -> Result<u64> {
        // With only one round, a small number in an item could undo that of the list around it.
        let then = |so_far: u64, word: u64| combine(combine(so_far, SPREAD), word);
        let within = |item: &Value| {
            poll()?;
            deeper(|| item.exact_hash())
        };
        let in_order = |items: &[Value], seed: u64| {
            let mut containers = items.iter().zip(1..).filter(|(item, _)| !item.is_flat());
            containers.try_fold(seed, |so_far, (item, i)| Ok(then(then(so_far, i), within(item)?)))
        };
        let keyed = |key: &Value| -> Result<u64> { Ok(then(then(1, nested(key)?), within(key)?)) };
        match self {
            _ if self.is_flat() => Ok(0),
            Value::List(list) => in_order(list, 1),
            Value::Grid(grid) => in_order(grid.cells(), 0),
            Value::Range(range) => Ok(plain((&range.start, &range.end, &range.step))),
            Value::Set(set) => unordered(set.keys().filter(|key| !key.is_flat()).map(keyed)),
            Value::Heap(heap) => unordered(heap.items().iter().map(keyed)),
            Value::Record(record) => record.fields().try_fold(0, |so_far, (name, value)| {
                Ok(then(then(so_far, plain(name.as_str())), within(value)?))
            }),
            Value::Dict(dict) => {
                let default = dict.default.as_ref().map_or(Ok(0), keyed)?;
                dict.iter().try_fold(default, |so_far, (key, value)| {
                    Ok(then(then(so_far, keyed(key)?), within(value)?))
                })
            }
            _ => self.stored_items().map_or(Ok(0), |items| in_order(items, 0)),
        }
    }
}
