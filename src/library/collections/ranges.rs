//! Ranges as stretches of ints.

use super::last_of;
use crate::engine::number::Num;
use crate::library::framework::args::Blamed;
use crate::library::{Args, Builtin};
use crate::value::{Fault, Range, Result, Runtime, Value};

pub static BUILTINS: &[Builtin] = &[
    Builtin::plain("start(range)", |args| Ok(args.range(0)?.start.clone().into()))
        .doc("Where a range starts.")
        .example("(3..8).start()", "3"),
    Builtin::plain("end(range)", end)
        .doc("One past a range's last int.")
        .example("(3..=8).end()", "9"),
    Builtin::plain("without(range, other)", without)
        .doc("The pieces of `range` outside `other` that are not empty.")
        .example("(0..10).without(3..5)", "[0..3, 5..10]"),
    Builtin::streaming("merge(ranges)", merge)
        .doc(
            "Joins intervals that overlap: the fewest ranges that cover the same ints, in \
             ascending order.",
        )
        .example("merge([5..8, 0..3, 2..4])", "[0..4, 5..8]"),
];

fn end(args: &mut Args) -> Result<Value> {
    let range = args.range(0)?;
    let end = range.end.as_ref().ok_or_else(|| Fault::new("this range never ends").argument(0))?;
    if range.step == Num::ONE {
        return Ok(end.clone().into());
    }
    Ok(last_of(range)?.map_or_else(|| end.clone(), |last| &last + &Num::ONE).into())
}

fn without(args: &mut Args) -> Result<Value> {
    let range = args
        .range(0)
        .map_err(|fault| fault.hint("`a - b` takes items from a set, and `filter` from a list"))?;
    let (range, other) = (range.unbroken().blame(0)?, args.range(1)?.unbroken().blame(1)?);
    let pieces = if other.is_empty() {
        [Some(range.clone()), None]
    } else {
        let before = Range::new(range.start.clone(), Some(other.start.clone()));
        let after = other.end.clone().map(|end| range.intersection(&Range::new(end, None)));
        [Some(range.intersection(&before)?), after.transpose()?]
    };
    Ok(pieces.into_iter().flatten().filter(|piece| !piece.is_empty()).map(Value::from).collect())
}

fn merge(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let mut ranges = Vec::new();
    args.each(runtime, |_, item| {
        let Value::Range(range) = &item else {
            let fault = Fault::expected("each item to be a range", &item).argument(0);
            return Err(
                fault.hint("`a..=b` is the range from a to b, and `|` merges dicts and sets")
            );
        };
        if !range.unbroken().blame(0)?.is_empty() {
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
