//! Hashing values as keys. Equal values hash alike, whatever their form.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::mem::ManuallyDrop;

use crate::runtime::limits::poll;
use crate::runtime::stack::deeper;
use crate::value::{Borrowed, Fault, List, Result, Slice, Value, unknown};

const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
pub(in crate::value) fn hash(value: &Value) -> Result<u32> {
    Ok(hash_of_word(word(value)?))
}

/// Neighbouring ints and points, in runs of eight, get neighbouring hashes. A script that goes
/// over them in order then finds most of them in a line of memory that it has just read.
#[inline(always)]
pub(in crate::value) fn hash_of_word(word: u64) -> u32 {
    scrambled(word >> 3).wrapping_add(word & 7) as u32
}

/// Every bit of the result depends on every bit of the word, for one multiplication.
#[inline(always)]
pub(in crate::value) fn scrambled(word: u64) -> u64 {
    let product = u128::from(word ^ 0x243f_6a88_85a3_08d3) * u128::from(SPREAD);
    product as u64 ^ (product >> 64) as u64
}

impl Value {
    /// A word that is the same for equal ints or texts, or for tuples or lists led by equal ones,
    /// two deep at most.
    #[inline(always)]
    pub fn leading_word(&self) -> Option<u64> {
        #[inline(always)]
        fn first(value: &Value) -> Option<Borrowed<'_>> {
            value.as_slice().map_or(Some(value.borrowed()), |items| items.get(0))
        }
        match &*first(self)?.inside(first)? {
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
    at_hand(value).map_or_else(|| compound(value), Ok)
}

/// The word of a value that needs none of its parts looked at.
#[inline(always)]
fn at_hand(value: &Value) -> Option<u64> {
    match (value.word(), value) {
        (Some(word), _) => Some(word),
        (None, Value::Text(text)) => Some(text.fingerprint()),
        (None, Value::Set(set)) => Some(set.digest()),
        (None, Value::False) => Some(0),
        (None, Value::True) => Some(1),
        (None, _) => None,
    }
}

#[inline(always)]
fn nested(item: &Value) -> Result<u64> {
    #[inline(never)]
    fn container(item: &Value) -> Result<u64> {
        poll()?;
        deeper(|| compound(item))
    }
    at_hand(item).map_or_else(|| container(item), Ok)
}

/// No item waits for the one before it, as each is scrambled with its place and then added.
#[inline(always)]
fn sequence(items: Slice) -> Result<u64> {
    let total: Result<_> = items.try_fold(
        (0_u64, SPREAD),
        #[inline(always)]
        |(sum, place), item| {
            let word = if let Value::Int(n) = *item { n as u64 } else { nested(item)? };
            Ok((sum.wrapping_add(scrambled(word ^ place)), place.wrapping_add(SPREAD)))
        },
    );
    Ok(total?.0)
}

#[inline(always)]
fn cached(cache: &Cell<u64>, work_out: impl FnOnce() -> Result<u64>) -> Result<u64> {
    match cache.get() {
        0 => work_out().inspect(|&word| cache.set(word)),
        known => Ok(known),
    }
}

impl List {
    /// A list as long as an inline tuple keeps a word only if it equals that tuple, and so two of
    /// them are equal if their words are.
    #[inline(always)]
    fn word(&self) -> Result<u64> {
        if !(2..=4).contains(&self.len()) {
            return cached(&self.hash, || sequence(self.as_slice()));
        }
        match Value::inline_tuple(self).and_then(|tuple| ManuallyDrop::new(tuple).word()) {
            Some(word) => cached(&self.hash, || Ok(word)),
            None => sequence(self.as_slice()),
        }
    }

    /// Whether two of one length are equal, if their words tell.
    #[inline(always)]
    pub(super) fn same_by_hash(&self, other: &List) -> Option<bool> {
        match (self.hash.get(), other.hash.get()) {
            (0, _) | (_, 0) => None,
            (a, b) => (a != b || (2..=4).contains(&self.len())).then_some(a == b),
        }
    }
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
        sum = sum.wrapping_add(scrambled(part?));
    }
    Ok(sum)
}

#[inline(never)]
fn compound(value: &Value) -> Result<u64> {
    match value {
        Value::List(list) => list.word(),
        _ if let Some(items) = value.stored_items() => sequence(Slice::Values(items)),
        Value::None => Ok(0x6e6f_6e65),
        Value::Big(n) => Ok(plain(n)),
        Value::Rat(r) => Ok(plain(r)),
        Value::Range(range) => Ok(plain(range.identity())),
        Value::Grid(grid) => grid.cells().word(),
        Value::Heap(heap) => unordered(heap.items().iter().map(nested)),
        Value::Dict(dict) => cached(&dict.hash, || {
            unordered(dict.iter().map(|(key, value)| Ok(scrambled(nested(key)?) ^ nested(value)?)))
        }),
        Value::Record(record) => unordered(
            record.fields().map(|(name, value)| Ok(scrambled(name.word()) ^ nested(value)?)),
        ),
        Value::Linear(_) | Value::Unknown(_) => Err(unknown::not_known_yet(unknown::Need::Key)),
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
            Value::List(list) => in_order(list.as_slice().wide(), 1),
            Value::Grid(grid) => in_order(grid.cells().as_slice().wide(), 0),
            Value::Range(range) => Ok(plain((&range.start, &range.end, &range.step))),
            Value::Set(set) => unordered(set.compound_keys().map(keyed)),
            Value::Heap(heap) => unordered(heap.items().iter().map(keyed)),
            Value::Record(record) => record.fields().try_fold(0, |so_far, (name, value)| {
                Ok(then(then(so_far, name.word()), within(value)?))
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
