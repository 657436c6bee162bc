//! Which of two values comes first, and sorting by that.

use std::cmp::Ordering;
use std::ops::Range;

use crate::runtime::limits::poll;
use crate::runtime::stack::deeper;
use crate::value::{Fault, Result, Value, equal, unknown};

#[inline(always)]
pub fn compare(a: &Value, b: &Value) -> Result<Ordering> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Ok(a.cmp(b)),
        (Value::Point(a), Value::Point(b)) => Ok((a.x(), a.y()).cmp(&(b.x(), b.y()))),
        // Read big-endian, the word is the bytes and then the length.
        (Value::Short(a), Value::Short(b)) => {
            Ok(u64::from_be(a.word()).cmp(&u64::from_be(b.word())))
        }
        _ => compare_otherwise(a, b),
    }
}

#[inline(always)]
pub fn less(a: &Value, b: &Value) -> Result<bool> {
    // A tuple led by a number or a word is what a heap or a sort nearly always holds.
    let leaders = match (a, b) {
        (Value::Pair(a), Value::Pair(b)) => Some((&a.0[0], &b.0[0])),
        (Value::Tuple(_), Value::Tuple(_)) => {
            a.stored_items().and_then(<[_]>::first).zip(b.stored_items().and_then(<[_]>::first))
        }
        _ => None,
    };
    match leaders {
        Some((Value::Int(a), Value::Int(b))) if a != b => return Ok(a < b),
        Some((a @ Value::Short(one), b @ Value::Short(other))) if one != other => {
            return Ok(compare(a, b)?.is_lt());
        }
        _ => {}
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
        return unknown::refused(if a.holds_unknown() { a } else { b });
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
pub fn sort(items: &mut [Value]) -> Result<()> {
    if items.iter().all(|item| matches!(item, Value::Int(_))) {
        sort_by_word(items, |item| if let Value::Int(n) = item { *n } else { 0 });
    } else if items.iter().all(|item| matches!(item, Value::Point(_))) {
        sort_by_word(items, Value::as_xy);
    } else if items.iter().all(|item| matches!(item, Value::Short(_))) {
        sort_by_word(items, |item| item.word().map(u64::from_be));
    } else if items.iter().all(Value::is_text) {
        items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    } else {
        sort_by(items, less)?;
    }
    Ok(())
}

/// Where equal keys are equal items. Only the stable sort makes use of long runs that are in order.
fn sort_by_word<K: Ord>(items: &mut [Value], key: impl Fn(&Value) -> K) {
    let mut descents = items.windows(2).filter(|pair| key(&pair[1]) < key(&pair[0]));
    if descents.nth(items.len() / 64).is_none() {
        items.sort_by_key(key);
    } else {
        items.sort_unstable_by_key(key);
    }
}

/// A stable merge sort. Unlike the standard one, it lets `less` fail or contradict itself.
/// After a failure the items are lost.
pub fn sort_by<T: Default>(
    items: &mut [T],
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
    let (mut left, mut width, is_long) = (Vec::new(), RUN, items.len() > 4 * RUN);
    while width < items.len() {
        for both in items.chunks_mut(2 * width).filter(|both| both.len() > width) {
            poll()?;
            // A long list is often in order already, or nearly.
            if is_long && !less(&both[width], &both[width - 1])? {
                continue;
            }
            // Searching would not pay in the many short merges.
            let is_wide = width >= 8 * RUN;
            let (both, width) =
                if is_wide { out_of_place(both, width, &mut less)? } else { (both, width) };
            if is_wide && both.len() == width + 1 {
                both.rotate_right(1);
                continue;
            }
            left.clear();
            left.extend(both[..width].iter_mut().map(std::mem::take));
            let (mut l, mut r) = (0, width);
            while l < width && r < both.len() {
                let from_right = less(&both[r], &left[l])?;
                let next = std::mem::take(if from_right { &mut both[r] } else { &mut left[l] });
                // The place that it goes to is empty, and needs no drop.
                std::mem::forget(std::mem::replace(&mut both[l + r - width], next));
                r += usize::from(from_right);
                l += usize::from(!from_right);
            }
            both[l + r - width..r].swap_with_slice(&mut left[l..]);
        }
        width *= 2;
    }
    Ok(())
}

/// Of two sorted runs, of which the first is `width` long, the stretch that merging would change.
fn out_of_place<'a, T>(
    both: &'a mut [T],
    width: usize,
    less: &mut impl FnMut(&T, &T) -> Result<bool>,
) -> Result<(&'a mut [T], usize)> {
    fn first_where(
        mut among: Range<usize>,
        mut holds: impl FnMut(usize) -> Result<bool>,
    ) -> Result<usize> {
        while !among.is_empty() {
            let middle = among.start.midpoint(among.end);
            among = if holds(middle)? { among.start..middle } else { middle + 1..among.end };
        }
        Ok(among.start)
    }
    let start = first_where(0..width - 1, |at| less(&both[width], &both[at]))?;
    let end = first_where(width + 1..both.len(), |at| Ok(!less(&both[at], &both[width - 1])?))?;
    Ok((&mut both[start..end], width - start))
}
