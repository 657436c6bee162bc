//! Which of two values comes first, and sorting by that.

use std::cmp::Ordering;

use crate::runtime::limits::poll;
use crate::runtime::stack::deeper;
use crate::value::{Fault, Result, Value, equal, unknown};

#[inline(always)]
pub fn compare(a: &Value, b: &Value) -> Result<Ordering> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Ok(a.cmp(b)),
        (Value::Point(a), Value::Point(b)) => Ok((a.x(), a.y()).cmp(&(b.x(), b.y()))),
        _ => compare_otherwise(a, b),
    }
}

#[inline(always)]
pub fn less(a: &Value, b: &Value) -> Result<bool> {
    // A pair led by a number is what a heap or a sort nearly always holds.
    if let (Value::Pair(a), Value::Pair(b)) = (a, b)
        && let (Value::Int(a), Value::Int(b)) = (&a.0[0], &b.0[0])
        && a != b
    {
        return Ok(a < b);
    }
    Ok(compare(a, b)?.is_lt())
}

#[inline(never)]
fn compare_otherwise(a: &Value, b: &Value) -> Result<Ordering> {
    if let (Some(a), Some(b)) = (a.as_seq(), b.as_seq()) {
        for (a, b) in a.iter().zip(b.iter()) {
            let order = if a.is_inline() || a.is_text() {
                compare(a, b)
            } else {
                poll()?;
                deeper(|| compare_otherwise(a, b))
            };
            // Equal items need no order, so `(cost, state)` pairs may hold any state that ties.
            let order = match order {
                Err(_) if a.as_seq().is_none() && equal(a, b).unwrap_or(false) => Ordering::Equal,
                order => order?,
            };
            if order.is_ne() {
                return Ok(order);
            }
        }
        return Ok(a.len().cmp(&b.len()));
    }
    if let (Some(a), Some(b)) = (a.as_str(), b.as_str()) {
        return Ok(a.cmp(b));
    }
    if let (Some(a), Some(b)) = (a.as_number(), b.as_number()) {
        return Ok(a.cmp(&b));
    }
    match (a.as_bool(), b.as_bool()) {
        (Some(a), Some(b)) => Ok(a.cmp(&b)),
        _ => Err(unordered(a, b)),
    }
}

#[cold]
fn unordered(a: &Value, b: &Value) -> Fault {
    if a.holds_unknown() || b.holds_unknown() {
        return unknown::not_known_yet();
    }
    let fault =
        Fault::new(format!("there is no order between {} and {}", a.describe(), b.describe()));
    let hint = match (a, b) {
        (Value::Set(_), Value::Set(_)) => {
            "`a <= b` tests for a subset; to put sets in order, give a key such as `key: len`"
        }
        (Value::Record(_), Value::Record(_)) => {
            "order records with a `key`; in a heap, put a counter before them to settle ties"
        }
        (Value::Range(_), Value::Range(_)) => "order ranges by their `start`",
        (Value::None, _) | (_, Value::None) => "`??` gives a value to use in place of none",
        _ if a.is_text() && b.is_number() || a.is_number() && b.is_text() => {
            "`int(…)` reads the number in a text"
        }
        _ => "numbers, texts, bools, and tuples or lists of them have an order",
    };
    fault.hint(hint).about(a).about(b)
}

/// A stable sort of values in their own order.
pub fn sort(items: &mut Vec<Value>) -> Result<()> {
    if items.iter().all(|item| matches!(item, Value::Int(_))) {
        items.sort_unstable_by_key(|item| if let Value::Int(n) = item { *n } else { 0 });
    } else if items.iter().all(|item| matches!(item, Value::Point(_))) {
        items.sort_unstable_by_key(Value::as_xy);
    } else if items.iter().all(|item| matches!(item, Value::Short(_))) {
        // Read big-endian, the word is the bytes and then the length.
        items.sort_unstable_by_key(|item| item.word().map(u64::from_be));
    } else if items.iter().all(Value::is_text) {
        items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    } else {
        sort_by(items, less)?;
    }
    Ok(())
}

/// A stable merge sort. Unlike the standard one, it lets `less` fail or contradict itself.
/// After a failure the items are lost.
pub fn sort_by<T: Default>(
    items: &mut Vec<T>,
    mut less: impl FnMut(&T, &T) -> Result<bool>,
) -> Result<()> {
    const RUN: usize = 6;
    for run in items.chunks_mut(RUN) {
        for next in 1..run.len() {
            let mut at = next;
            while at > 0 && less(&run[at], &run[at - 1])? {
                run.swap(at, at - 1);
                at -= 1;
            }
        }
    }
    let mut merged = Vec::new();
    let mut width = RUN;
    while width < items.len() {
        merged.reserve(items.len());
        for both in items.chunks_mut(2 * width) {
            poll()?;
            let (left, right) = both.split_at_mut(width.min(both.len()));
            let (mut l, mut r) = (0, 0);
            while l < left.len() && r < right.len() {
                let from_right = less(&right[r], &left[l])?;
                merged.push(std::mem::take(if from_right { &mut right[r] } else { &mut left[l] }));
                r += usize::from(from_right);
                l += usize::from(!from_right);
            }
            merged.extend(left[l..].iter_mut().chain(&mut right[r..]).map(std::mem::take));
        }
        std::mem::swap(items, &mut merged);
        merged.clear();
        width *= 2;
    }
    Ok(())
}
