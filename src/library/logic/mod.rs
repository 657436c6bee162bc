//! The rules that logic puzzles are made of. Each is a plain test of known values, and gives an
//! unknown bool of unknown ones.

mod edges;
mod regions;

use super::Topic;
use crate::engine::logic::{Claim, Graph, Shape};
use crate::library::framework::{
    Arg, BOOL, Blamed, Builtin, COLLECTION, Gives, Intrinsic, Natural, OneOf, RANGE, Stream, TEXT,
    builtin, wrong,
};
use crate::value::unknown::{Domain, Owner, all_differ};
use crate::value::{Fault, Result, Runtime, Set, Value};

pub static TOPIC: Topic = Topic {
    title: "Logic",
    intro: "These test known values, and state rules about the unknowns of a [`solve`](solve.md).",
    builtins: &[BUILTINS, regions::BUILTINS, edges::BUILTINS],
};

static BUILTINS: &[Builtin] = &[
    builtin!("distinct(items)", distinct).intrinsic(Intrinsic::Rule).taking_guarded_items()
        .doc("Whether no two items are equal.")
        .example(r#"[distinct([3, 1, 2]), distinct("level")]"#, "[true, false]"),
    builtin!("has_runs(items, lengths)", has_runs).intrinsic(Intrinsic::Rule)
        .on_unknowns("the lengths must be known; for a choice of them, join several with `or`")
        .doc("Whether the runs of true items have these lengths, in order. Lengths of 0 are ignored.")
        .example(r#"has_runs("xx..x".map(c => c == "x"), [2, 1])"#, "true"),
    builtin!("unknown(domain)", unknown)
        .with_effect()
        .doc(
            "An auxiliary unknown for the `solve` block that is running. It has a finite domain, \
             and is not part of the solution.",
        )
        .example("solve count n: 1..=20 { n == 3 * unknown(1..=9) }", "6"),
];

fn distinct(mut source: Stream<{ COLLECTION | TEXT | RANGE }>) -> Result<Gives<BOOL>> {
    if matches!(source.value, Value::Grid(_) | Value::Dict(_)) {
        let message =
            format!("the items of {} are pairs, which always differ", source.value.a_kind());
        return Err(source.fault(message).hint("`.values()` gives what it holds"));
    }
    source.admit_guarded();
    let mut items = Vec::new();
    source.each(|_, item| {
        items.push(item);
        Ok(())
    })?;
    Ok(Gives(match items.iter().find_map(Value::owner) {
        Some(owner) => all_differ(owner, &items)?,
        None => (items.len() == Set::of(items).blame(source.slot)?.len()).into(),
    }))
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
    Ok((claims?, owner.cloned()))
}

/// Where each node lies, if all are points in the plane.
fn places(nodes: &Set) -> Vec<(i64, i64)> {
    nodes.keys().map(Value::as_xy).collect::<Option<_>>().unwrap_or_default()
}

/// With no `owner`, all the graph's claims are known.
fn has_shape(graph: Graph, shape: Shape, owner: Option<Owner>) -> Gives<BOOL> {
    let Some(owner) = owner else {
        let truths: Vec<bool> = graph.claims().map(|claim| claim == Claim::TRUE).collect();
        return Gives(graph.has_shape(shape, &truths).into());
    };
    let claim = owner.model().has_shape(graph, shape);
    Gives(owner.truth(claim))
}

fn has_runs(
    mut items: OneOf<COLLECTION>,
    mut runs: OneOf<{ COLLECTION | RANGE }>,
) -> Result<Gives<BOOL>> {
    let (items, owner) = claims(items.vec()?.iter()).blame(items.slot)?;
    let mut lengths = Vec::new();
    for length in runs.vec()? {
        let count =
            Natural::of(&length).map_err(|_| wrong(&length, runs.slot, "lengths of 0 or more"))?;
        lengths.extend(Some(count.count()).filter(|count| *count > 0));
    }
    let Some(owner) = owner else {
        let runs = items.split(|item| *item == Claim::FALSE).map(<[Claim]>::len);
        return Ok(Gives(runs.filter(|length| *length > 0).eq(lengths).into()));
    };
    let claim = owner.model().has_runs(items, lengths);
    Ok(Gives(owner.truth(claim)))
}

fn unknown(domain: Arg<Value>, runtime: &mut dyn Runtime) -> Result<Value> {
    let owner = runtime.solving().ok_or_else(|| {
        Fault::new("`unknown` works only while a `solve` block runs")
            .hint("call it in the block, or in a function that the block calls")
    })?;
    Domain::of(domain.value).and_then(|it| it.helper(&owner)).blame(domain.slot)
}
