//! The rules that logic puzzles are made of. Each is a plain test of known values, and gives an
//! unknown bool of unknown ones.

mod networks;

use super::{Args, Builtin, Intrinsic, Topic};
use crate::engine::logic::Claim;
use crate::library::framework::args::Blamed;
use crate::value::unknown::{Domain, Owner, all_differ};
use crate::value::{Fault, Result, Runtime, Set, Value};

pub static TOPIC: Topic = Topic {
    title: "Logic",
    intro: "These test known values, and state rules about the unknowns of a [`solve`](solve.md).",
    builtins: &[BUILTINS, networks::BUILTINS],
};

static BUILTINS: &[Builtin] = &[
    Builtin::streaming("distinct(items)", distinct).intrinsic(Intrinsic::Rule).taking_guarded_items()
        .doc("Whether no two items are equal.")
        .example(r#"[distinct([3, 1, 2]), distinct("level")]"#, "[true, false]"),
    Builtin::plain("has_runs(items, lengths)", has_runs).intrinsic(Intrinsic::Rule)
        .doc("Whether the runs of true items have these lengths, in order. Lengths of 0 are ignored.")
        .example(r#"has_runs("xx..x".map(c => c == "x"), [2, 1])"#, "true"),
    Builtin::calling("unknown(domain)", unknown)
        .with_effect()
        .doc(
            "A helper for the `solve` block that is running: an unknown with a finite domain that is \
             no part of the solution.",
        )
        .example("solve count n: 1..=20 { n == 3 * unknown(1..=9) }", "6"),
];

fn distinct(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    if matches!(args[0], Value::Grid(_) | Value::Dict(_)) {
        let message = format!("the items of {} are pairs, which always differ", args[0].a_kind());
        return Err(Fault::new(message).hint("`.values()` gives what it holds").argument(0));
    }
    let mut items = Vec::new();
    args.each(runtime, |_, item| {
        items.push(item);
        Ok(())
    })?;
    match items.iter().find_map(Value::owner) {
        Some(owner) => all_differ(owner, &items),
        None => Ok((items.len() == Set::of(items).blame(0)?.len()).into()),
    }
}

/// Bools as claims, with the block of the first that is unknown.
fn claims<'a>(
    bools: impl Iterator<Item = &'a Value> + Clone,
) -> Result<(Vec<Claim>, Option<Owner>)> {
    let owner = bools.clone().find_map(Value::owner);
    let claim = |value: &Value| match owner {
        Some(owner) => owner.claim(value),
        None => value.as_bool().map(Claim::known).ok_or_else(|| Fault::expected("a bool", value)),
    };
    let claims = bools.map(claim).collect::<Result<_>>();
    let claims = claims.map_err(|fault| {
        fault.hint("compare each first, as in `.map(n => n > 0)` or `.map_cells(…)`")
    });
    Ok((claims.blame(0)?, owner.cloned()))
}

fn has_runs(args: &mut Args) -> Result<Value> {
    let (items, owner) = claims(args.vec(0)?.iter())?;
    let mut lengths = Vec::new();
    for length in args.vec(1)? {
        let count = length.as_whole().filter(|n| !n.is_negative());
        let count =
            count.ok_or_else(|| Fault::expected("lengths of 0 or more", &length).argument(1))?;
        lengths.extend(
            Some(usize::try_from(count.saturated()).unwrap_or(usize::MAX)).filter(|n| *n > 0),
        );
    }
    let Some(owner) = owner else {
        let runs = items.split(|item| *item == Claim::FALSE).map(<[Claim]>::len);
        return Ok(runs.filter(|length| *length > 0).eq(lengths).into());
    };
    let claim = owner.model().has_runs(items, lengths);
    Ok(owner.truth(claim))
}

fn unknown(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let owner = runtime.solving().ok_or_else(|| {
        Fault::new("`unknown` works only while a `solve` block runs")
            .hint("call it in the block, or in a function that the block calls")
    })?;
    Domain::of(args.take(0)).and_then(|domain| domain.helper(&owner)).blame(0)
}
