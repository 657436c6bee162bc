//! Skipping through long sequences: of states that repeat, and of ints in order.

use super::states::State;
use crate::engine::cycle::{self, Cycle};
use crate::engine::number::Num;
use crate::library::framework::args::Blamed;
use crate::library::{Args, Builtin};
use crate::runtime::limits::poll;
use crate::value::arithmetic::limited;
use crate::value::{Fault, Record, Result, Runtime, Value, equal};

pub(super) static BUILTINS: &[Builtin] = &[
    Builtin::calling("iterate(state, f, n)", iterate)
        .doc("`f` applied `n` times, skipping ahead once a state repeats. Sets and dicts repeat in any order.")
        .example("iterate(1, n => n * 2 % 1000, 10**18)", "376"),
    Builtin::calling("cycle(state, f)", find_cycle)
        .doc(
            "Applies `f` until a state repeats. Gives the record of `start`, the steps before the \
             stretch that repeats, and of its `length`.",
        )
        .example("cycle(1, n => n * 2 % 1000)", "(start: 3, length: 100)"),
    Builtin::calling("fixpoint(state, f)", fixpoint)
        .doc("Applies `f` until it leaves the state as it is, and gives that. A longer cycle is an error.")
        .example("fixpoint(100, n => n // 3 + 1)", "1"),
    Builtin::calling("bisect(range, f)", bisect)
        .doc(
            "The first int of the range that passes `f`, or `none`. `f` must fail up to some int \
             and pass from there on. The range may be endless.",
        )
        .example("bisect(0..10**18, n => n * n >= 10**20)", "10000000000"),
];

fn iterate(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let f = args.function(1)?;
    args.count(2)?;
    let times = args.whole(2)?;
    let step = |state: State<true>| runtime.apply(&f, state.value).map(State::from).blame(1);
    Ok(cycle::iterate(args.take(0).into(), &times, step)?.value)
}

fn find_cycle(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let f = args.function(1)?;
    let step = |state: State<false>| runtime.apply(&f, state.value).map(State::from).blame(1);
    let Cycle { start, length } = cycle::cycle(args.take(0).into(), step)?;
    Ok(Record::of([("start", Value::Int(start as i64)), ("length", Value::Int(length as i64))])
        .into())
}

fn fixpoint(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let (f, mut state) = (args.function(1)?, args.take(0));
    // A longer cycle comes back to the state that is kept at each power of two.
    let (mut kept, mut kept_at) = (state.clone(), 0u64);
    for steps in 1.. {
        poll()?;
        let next = runtime.apply(&f, state.clone()).blame(1)?;
        if equal(&next, &state).blame(0)? {
            break;
        }
        if equal(&next, &kept).blame(0)? {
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

fn bisect(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let (range, f) = (args.range(0)?, args.function(1)?);
    let mut passes = |index: &Num| {
        poll()?;
        runtime.test(&f, range.nth(index).into()).blame(1)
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
    Ok(range.nth(&high).into())
}
