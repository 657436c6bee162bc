//! The Collections section.

mod arranging;
mod chance;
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

use super::Topic;
use crate::engine::number::Num;
use crate::library::framework::Iterable;
use crate::runtime::limits::afford;
use crate::value::{Fault, Range, Result, Value};

pub static TOPIC: Topic = Topic {
    title: "Collections",
    intro: "Items are anything that `for` goes over: a list, tuple, set, range, the characters \
             of a text, a dict's `(key, value)` pairs, a grid's `(point, cell)` pairs, a \
             sequence, or a comprehension without brackets. Several items come back as a list, \
             unless another kind is named.\n\n\
             A function marked lazy returns a sequence when it is given a sequence or an \
             infinite range; `zip` does when every argument is one.\n\n\
             `what` matches an item that equals it or that it accepts as a function. A set or a \
             range also matches its own items, and on a grid of characters a text matches any of \
             its characters.",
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
        chance::BUILTINS,
        ranges::BUILTINS,
        changing::BUILTINS,
    ],
};

/// Refuses to keep each different item of a range that is too long. Other items may all be alike.
fn afford_distinct(items: &Iterable) -> Result<()> {
    if let Value::Range(_) = items.value {
        afford::<Value>(items.known_len()?)?;
    }
    Ok(())
}

/// A range's last item, unless it is empty.
fn last_of(range: &Range) -> Result<Option<Num>> {
    let len =
        range.len().ok_or_else(|| Fault::new("this range never ends, so it has no last item"))?;
    Ok(range.nth(&(&len - &Num::ONE)))
}

/// Moves the items out as a list, which is not copied if they are one.
fn as_list(items: &mut Iterable) -> Result<Value> {
    Ok(if let Value::List(_) = items.value { items.value.take() } else { items.vec()?.into() })
}
