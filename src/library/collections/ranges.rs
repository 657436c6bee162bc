//! Ranges as stretches of ints.

use super::last_of;
use crate::engine::number::Num;
use crate::library::framework::{Arg, Blamed, Builtin, COLLECTION, Stream, Whole, builtin};
use crate::value::{Fault, Range, Result, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("start(range)", |range: &Range| Whole(range.start.clone()))
        .doc("Where a range starts.")
        .example("(3..8).start()", "3"),
    builtin!("end(range)", end).doc("One past a range's last int.").example("(3..=8).end()", "9"),
    builtin!("without(range, other)", without)
        .doc("The pieces of `range` outside `other` that are not empty.")
        .example("(0..10).without(3..5)", "[0..3, 5..10]"),
    builtin!("merge(ranges)", merge)
        .doc(
            "Joins intervals that overlap: the fewest ranges that cover the same ints, in \
             ascending order.",
        )
        .example("merge([5..8, 0..3, 2..4])", "[0..4, 5..8]"),
];

fn end(range: Arg<&Range>) -> Result<Whole> {
    let end = range.end.as_ref().ok_or_else(|| range.fault("this range never ends"))?;
    let last = if range.step == Num::ONE { None } else { last_of(&range)? };
    Ok(Whole(last.map_or_else(|| end.clone(), |last| &last + &Num::ONE)))
}

fn without(range: Result<Arg<&Range>>, other: Result<Arg<&Range>>) -> Result<Vec<Value>> {
    let range = range
        .map_err(|fault| fault.hint("`a - b` takes items from a set, and `filter` from a list"))?;
    let unbroken = |range: Arg<&Range>| range.unbroken().cloned().blame(range.slot);
    let (range, other) = (unbroken(range)?, unbroken(other?)?);
    let pieces = if other.is_empty() {
        [Some(range.clone()), None]
    } else {
        let before = Range::new(range.start.clone(), Some(other.start.clone()));
        let after = other.end.clone().map(|end| range.intersection(&Range::new(end, None)));
        [Some(range.intersection(&before)?), after.transpose()?]
    };
    Ok(pieces.into_iter().flatten().filter(|piece| !piece.is_empty()).map(Value::from).collect())
}

fn merge(mut items: Stream<COLLECTION>) -> Result<Vec<Value>> {
    let mut ranges = Vec::new();
    items.each(|_, item| {
        let Value::Range(range) = &item else {
            let fault = Fault::expected("each item to be a range", &item);
            return Err(
                fault.hint("`a..=b` is the range from a to b, and `|` merges dicts and sets")
            );
        };
        if !range.unbroken()?.is_empty() {
            ranges.push(Range::clone(range));
        }
        Ok(())
    })?;
    ranges.sort_unstable_by(|a, b| a.start.cmp(&b.start));
    ranges.dedup_by(|next, kept| {
        let touches = kept.end.as_ref().is_none_or(|end| next.start <= *end);
        if touches {
            kept.end = kept.end.take().zip(next.end.take()).map(|(a, b)| a.max(b));
        }
        touches
    });
    Ok(ranges.into_iter().map(Value::from).collect())
}
