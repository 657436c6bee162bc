//! A dict of neighbours as a picture.

use crate::picture::{Graph, Recorder};
use crate::runtime::limits::poll;
use crate::value::print::shortened;
use crate::value::{Dict, Fault, Result, Table, Value};

const LABEL_CHARACTERS: usize = 24;

pub(super) fn record(recorder: &mut Recorder, dict: &Dict) -> Result<()> {
    let mut nodes = Table::<()>::with_capacity(dict.len());
    let mut index_of = |node: &Value| Ok::<_, Fault>(nodes.find_or_add(node.clone(), || ())?.0);
    let mut arrows = Vec::new();
    for (node, next) in dict.iter() {
        poll()?;
        let from = index_of(node)?;
        for neighbour in neighbours(dict, node, next)? {
            arrows.push((from, index_of(&neighbour)?));
        }
    }
    let labels: Vec<String> = nodes.keys().map(label).collect();
    Ok(recorder.shoot_graph(Graph::new(&labels, &arrows)?)?)
}

fn neighbours(dict: &Dict, node: &Value, next: &Value) -> Result<Vec<Value>> {
    let listed: Vec<Value> = match next {
        Value::Dict(costs) => return Ok(costs.keys().cloned().collect()),
        Value::Set(set) => set.keys().cloned().collect(),
        // After a point, a point is meant whole.
        _ if let Some(items) = next.as_seq().filter(|_| !is_alike(node, next)) => items.to_vec(),
        _ if is_alike(node, next) => return Ok(vec![next.clone()]),
        _ => {
            return Err(Fault::expected(&format!("the neighbours of {node:?}"), next)
                .hint("a dict is drawn as a graph, from each node to a list or set of others"));
        }
    };
    let without_cost = |item: Value| match item.as_seq().as_deref() {
        Some([other, cost]) if cost.is_number() && is_alike(node, other) => {
            Ok(if dict.contains(&item)? { item.clone() } else { other.clone() })
        }
        _ => Ok(item.clone()),
    };
    listed.into_iter().map(without_cost).collect()
}

/// Whether both could be nodes of one graph.
fn is_alike(a: &Value, b: &Value) -> bool {
    match (a.as_seq(), b.as_seq()) {
        (Some(left), Some(right)) => {
            matches!(a, Value::List(_)) == matches!(b, Value::List(_))
                && left.len() == right.len()
                && left.iter().zip(right.iter()).all(|(a, b)| a.kind() == b.kind())
        }
        _ => a.kind() == b.kind(),
    }
}

fn label(node: &Value) -> String {
    match node.as_str() {
        Some(text) if text.chars().nth(LABEL_CHARACTERS).is_none() => text.into(),
        _ => shortened(node, LABEL_CHARACTERS),
    }
}
