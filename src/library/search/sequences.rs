//! Skipping through long sequences: of states that repeat, and of ints in order.

use super::states::State;
use crate::engine::cycle::{self, Cycle};
use crate::engine::number::Num;
use crate::library::framework::{Arg, AtLeast, Blamed, Builtin, Callback, Natural, Whole, builtin};
use crate::runtime::limits::poll;
use crate::value::arithmetic::limited;
use crate::value::{Fault, Range, Record, Result, Runtime, Value, equal};

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("iterate(state, f, n)", iterate)
        .doc(
            "`f` applied `n` times, skipping ahead once a state repeats. A set repeats in any \
             order, and a dict only in the same. Nothing is skipped if `f` changes a `var` or prints.",
        )
        .example("iterate(1, n => n * 2 % 1000, 10**18)", "376"),
    builtin!("cycle(state, f)", find_cycle)
        .doc(
            "Applies `f` until a state repeats. Returns the record of `start`, the steps before \
             the stretch that repeats, and of its `length`. It may call `f` on a state again, so \
             it is an error if `f` changes a `var`.",
        )
        .example("cycle(1, n => n * 2 % 1000)", "(start: 3, length: 100)"),
    builtin!("fixpoint(state, f)", fixpoint)
        .doc(
            "Applies `f` until it leaves the state as it is, and returns that. A longer cycle is \
             an error, unless `f` has changed a `var` and so may yet get out of it.",
        )
        .example("fixpoint(100, n => n // 3 + 1)", "1"),
    builtin!("bisect(range, f)", bisect)
        .doc(
            "A binary search: the first int of the range for which `f` returns true, or `none`. \
             `f` must return false up to some int and true from there on. The range may be \
             infinite.",
        )
        .example("bisect(0..10**18, n => n * n >= 10**20)", "10000000000"),
];

fn iterate(
    start: Arg<Value>,
    f: Callback,
    AtLeast(times): Natural,
    runtime: &mut dyn Runtime,
) -> Result<Value> {
    // A step that leaves a trace ends the search for a cycle, and the rest are all made.
    let (mut made, mut traced) = (0, None);
    let step = |state: State<true>| {
        let (next, effects) = f.watch(runtime, state.value)?;
        made += 1;
        if effects.changed_var || effects.printed {
            traced = Some(next);
            return Err(Fault::new("no step can be skipped"));
        }
        Ok(next.into())
    };
    let skipping = cycle::iterate(start.value.into(), &times, step).blame(start.slot);
    let Some(state) = traced else { return Ok(skipping?.value) };
    (made..times.saturated()).try_fold(state, |state, _| {
        poll()?;
        f.call(runtime, [state])
    })
}

fn find_cycle(state: Arg<Value>, f: Callback, runtime: &mut dyn Runtime) -> Result<Record> {
    let step = |state: State<false>| match f.watch(runtime, state.value)? {
        (next, effects) if !effects.changed_var => Ok(next.into()),
        _ => {
            Err(Fault::new("this function changes a `var`, so a state that repeats shows no cycle")
                .hint("make what it changes a part of the state, as in `(position, turn)`")
                .argument(f.slot))
        }
    };
    let Cycle { start, length } = cycle::cycle(state.value.into(), step).blame(state.slot)?;
    Ok(Record::of([("start", Value::Int(start as i64)), ("length", Value::Int(length as i64))]))
}

fn fixpoint(
    Arg { value: mut state, slot }: Arg<Value>,
    f: Callback,
    runtime: &mut dyn Runtime,
) -> Result<Value> {
    // A longer cycle comes back to the state that is kept at each power of two.
    let (mut kept, mut kept_at, mut has_changed_var) = (state.clone(), 0u64, false);
    for steps in 1.. {
        poll()?;
        let next = if has_changed_var {
            f.call(runtime, [state.clone()])?
        } else {
            let (next, effects) = f.watch(runtime, state.clone())?;
            has_changed_var = effects.changed_var;
            next
        };
        if equal(&next, &state).blame(slot)? {
            break;
        }
        if !has_changed_var && equal(&next, &kept).blame(slot)? {
            let length = steps - kept_at;
            return Err(Fault::new(format!(
                "the states never settle: they repeat every {length} steps"
            ))
            .hint("`cycle(state, f)` tells where they start to repeat"));
        }
        if steps.is_power_of_two() {
            (kept, kept_at) = (next.clone(), steps);
        }
        state = next;
    }
    Ok(state)
}

fn bisect(range: &Range, f: Callback, runtime: &mut dyn Runtime) -> Result<Option<Whole>> {
    let mut passes = |index: &Num| {
        poll()?;
        f.test(runtime, range.nth(index).into())
    };
    // Every index before `low` fails; `high` passes, or is the end.
    let mut low = Num::ZERO;
    let mut high = range.len().unwrap_or_default();
    while range.end.is_none() && !passes(&high)? {
        low = &high + &Num::ONE;
        high = limited(&high + &low)?;
    }
    while low < high {
        let middle = (&low + &high).div_mod(&Num::Small(2)).0;
        if passes(&middle)? {
            high = middle;
        } else {
            low = &middle + &Num::ONE;
        }
    }
    Ok(range.nth(&high).map(Whole))
}
