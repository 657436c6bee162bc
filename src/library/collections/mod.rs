//! The Collections section.

mod arranging;
mod changing;
mod combining;
mod extremes;
mod finding;
mod grouping;
mod making;
mod mapping;
mod only;
mod ranges;
mod scanning;
mod sequences;
mod slicing;
mod sorting;
#[cfg(test)]
mod tests;
mod totals;

use super::{Args, Topic};
use crate::engine::number::Num;
use crate::library::framework::args::Blamed;
use crate::runtime::limits::afford;
use crate::value::access::stored_len;
use crate::value::{Fault, Range, Result, Value};

pub static TOPIC: Topic = Topic {
    title: "Collections",
    intro: "Items are anything that `for` goes over: a list, tuple, set, range, the characters of \
        a text, a dict's `(key, value)` pairs, a grid's `(point, cell)` pairs, a sequence, or a \
        comprehension without brackets. Several items come back as a list, unless another kind is \
        named.\n\n\
        Given a sequence or an endless range, these give a sequence: `map`, `filter`, `flat_map`, \
        `flatten`, `scan`, `running_sums`, `differences`, `enumerate`, `drop`, `step`, `windows`, \
        `chunks`, `unique`, `runs`, and `zip` when every side is one.\n\n\
        `what` matches an item that equals it or that it accepts as a function. A set or a \
        range also matches its own items, and on a grid of characters a text matches any of its characters.",
    builtins: &[
        making::BUILTINS,
        mapping::BUILTINS,
        scanning::BUILTINS,
        totals::BUILTINS,
        extremes::BUILTINS,
        sorting::BUILTINS,
        finding::BUILTINS,
        only::BUILTINS,
        slicing::BUILTINS,
        arranging::BUILTINS,
        grouping::BUILTINS,
        combining::BUILTINS,
        sequences::BUILTINS,
        ranges::BUILTINS,
        changing::BUILTINS,
    ],
};

/// How many items the first argument has; 0 if only going over them would tell.
#[inline]
fn known_len(args: &Args) -> Result<usize> {
    match &args[0] {
        range @ Value::Range(_) => range.items()?.must_end().blame(0),
        other => Ok(stored_len(other).unwrap_or(0)),
    }
}

/// Refuses to keep each different item of a range that is too long. Other items may all be alike.
fn afford_distinct(args: &Args) -> Result<()> {
    if let Value::Range(_) = args[0] {
        afford::<Value>(known_len(args)?)?;
    }
    Ok(())
}

/// Reads a size or a stride.
#[inline]
fn positive(args: &Args, index: usize) -> Result<usize> {
    args.count(index)
        .ok()
        .filter(|&n| n > 0)
        .ok_or_else(|| args.wrong(index, "an int of 1 or more"))
}

/// Reads a `key` function, which may be left out or `none`.
#[inline]
fn key_function(args: &Args, index: usize) -> Result<Option<Value>> {
    if args[index].is_none() { Ok(None) } else { args.optional(index, Args::function) }
}

/// A range's last item, unless it is empty.
fn last_of(range: &Range) -> Result<Option<Num>> {
    let len = range
        .len()
        .ok_or_else(|| Fault::new("this range never ends, so it has no last item").argument(0))?;
    Ok(range.nth(&(&len - &Num::ONE)))
}
