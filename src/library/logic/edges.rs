//! Dicts from edges to bools: the lines of a puzzle.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashSet;

use super::{claims, has_shape, places};
use crate::engine::logic::{Claim, Graph, Shape};
use crate::library::framework::{
    Arg, BOOL, Blamed, Builtin, DICT, Gives, INT, Intrinsic, NONE, builtin, parameter,
};
use crate::library::points::directions::UNKNOWN_POINT;
use crate::runtime::limits::poll;
use crate::value::unknown::add_count;
use crate::value::{Dict, Fault, Result, Set, Value};

pub static BUILTINS: &[Builtin] = &[
    builtin!("one_loop(edges)", |edges: Arg<Edges>| shaped(&edges, Shape::OneLoop))
        .intrinsic(Intrinsic::Rule)
        .doc(
            "Whether the edges that are true form exactly one closed loop. `edges` is a dict from \
             `(a, b)` to bool, with no edge twice and none from a node to itself.",
        )
        .example("one_loop({(1, 2): true, (2, 3): true, (3, 1): true, (3, 4): false})", "true"),
    builtin!("no_loop(edges)", |edges: Arg<Edges>| shaped(&edges, Shape::NoLoop))
        .intrinsic(Intrinsic::Rule)
        .doc("Whether the true edges of such a dict form no closed loop.")
        .example("no_loop({(1, 2): true, (2, 3): true, (3, 1): false})", "true"),
    builtin!("degree(edges, node)", degree)
        .on_unknowns(UNKNOWN_POINT)
        .doc("How many true edges of such a dict touch the node; 0 if it is in none.")
        .example("{(1, 2): true, (3, 2): true, (2, 4): false}.degree(2)", "2"),
    builtin!("linked(edges, a, b)", linked)
        .on_unknowns(UNKNOWN_POINT)
        .intrinsic(Intrinsic::Rule)
        .doc(
            "The value of the edge between two nodes in such a dict, whichever way round it is \
             stored; `false` if there is none.",
        )
        .example("{(1, 2): true}.linked(2, 1)", "true"),
];

struct Edges<'a>(&'a Rc<Dict>);

parameter!(Edges<'a>: DICT, "a dict from edges to bools", |value| match value {
    Value::Dict(dict) => Some(Edges(dict)),
    _ => None,
});

/// Which nodes the keys of a dict join.
#[derive(Default)]
struct Ends {
    nodes: Set,
    /// For each key.
    pairs: Vec<(usize, usize)>,
    /// For each node, the keys that it is in.
    keys: Vec<Vec<Value>>,
}

fn ends_of(edge: &Value) -> Result<[Value; 2]> {
    match edge.as_seq().as_deref() {
        Some([a, b]) => Ok([a.clone(), b.clone()]),
        _ => Err(Fault::expected("an edge: a pair of nodes", edge)),
    }
}

impl Ends {
    fn of(dict: &Dict) -> Result<Ends> {
        let (mut all, mut seen) = (Ends::default(), FxHashSet::default());
        for edge in dict.keys() {
            poll()?;
            let [a, b] = ends_of(edge)?.map(|end| {
                all.nodes.add(end.clone())?;
                all.nodes.position(&end).map(Option::unwrap_or_default)
            });
            let (a, b) = (a?, b?);
            if a == b {
                return Err(Fault::new(format!("the edge {edge:?} goes from a node to itself")));
            }
            if !seen.insert((a.min(b), a.max(b))) {
                let fault = Fault::new(format!("the edge {edge:?} is given twice"));
                return Err(fault.hint("an edge has no direction, so give each one way round only"));
            }
            all.pairs.push((a, b));
            all.keys.resize_with(all.nodes.len(), Vec::new);
            [a, b].into_iter().for_each(|end| all.keys[end].push(edge.clone()));
        }
        Ok(all)
    }

    /// Those of the last few dicts are kept, so that asking about every node takes linear time.
    fn remembered(dict: &Rc<Dict>) -> Result<Rc<Ends>> {
        const MOST_KEPT: usize = 16;
        thread_local! {
            // A dict to which there is a weak reference is not changed where it lies.
            static KEPT: RefCell<Vec<(Weak<Dict>, Rc<Ends>)>> = RefCell::default();
        }
        KEPT.with_borrow_mut(|kept| {
            if let Some((_, ends)) = kept.iter().find(|it| it.0.as_ptr() == Rc::as_ptr(dict)) {
                return Ok(Rc::clone(ends));
            }
            let ends = Rc::new(Ends::of(dict)?);
            kept.retain(|it| it.0.strong_count() > 0);
            kept.truncate(MOST_KEPT - 1);
            kept.insert(0, (Rc::downgrade(dict), Rc::clone(&ends)));
            Ok(ends)
        })
    }
}

fn shaped(edges: &Arg<Edges>, shape: Shape) -> Result<Gives<BOOL>> {
    let (on, owner) = claims(edges.0.values()).blame(edges.slot)?;
    let Ends { nodes, pairs, .. } = Ends::of(edges.0).blame(edges.slot)?;
    let graph = Graph {
        nodes: vec![Claim::TRUE; nodes.len()],
        edges: pairs.into_iter().zip(on).map(|((a, b), on)| (a, b, on)).collect(),
        places: places(&nodes),
    };
    Ok(has_shape(graph, shape, owner))
}

/// The value of an edge. That of `solve forced` may be `none`.
fn truth(edges: &Arg<Edges>, edge: &Value) -> Result<Option<Value>> {
    match edges.0.get(edge)? {
        Some(on) if !(on.may_be_bool() || on.is_none()) => Err(edges
            .fault(format!("expected a bool for the edge {edge:?}, found {}", on.describe()))
            .hint("compare each first, as in `{edge: n > 0 for (edge, n) in bridges}`")),
        on => Ok(on.cloned()),
    }
}

fn degree(edges: Arg<Edges>, node: Arg<&Value>) -> Result<Gives<INT>> {
    let (ends, mut count) = (Ends::remembered(edges.0).blame(edges.slot)?, Value::Int(0));
    let node = ends.nodes.position(node.value).blame(node.slot)?;
    for edge in node.map_or(&[][..], |node| &ends.keys[node]) {
        if let Some(on) = truth(&edges, edge)?.filter(|on| !on.is_none()) {
            add_count(&mut count, &on)?;
        }
    }
    Ok(Gives(count))
}

fn linked(edges: Arg<Edges>, a: &Value, b: &Value) -> Result<Gives<{ BOOL | NONE }>> {
    let Some(first) = edges.0.keys().next() else { return Ok(Gives(Value::False)) };
    ends_of(first).blame(edges.slot)?;
    for ends in [[a, b], [b, a]].map(|ends| ends.map(Value::clone)) {
        let edge = if first.is_tuple() { Value::tuple(ends) } else { ends.into_iter().collect() };
        if let Some(on) = truth(&edges, &edge)? {
            return Ok(Gives(on));
        }
    }
    Ok(Gives(Value::False))
}
