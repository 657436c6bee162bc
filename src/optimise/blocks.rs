//! Flattens blocks, and does without the `return`s and tuples that need not be.

use crate::ir::{Kind, Node, Pattern, PatternKind, Tables};
use crate::runtime::stack::deeper;

pub fn simplify(tables: &Tables, node: &mut Node) {
    match &mut node.kind {
        Kind::Block(nodes) => {
            flatten(nodes);
            // An error that blames the block is placed by its span.
            if let [only] = &mut nodes[..]
                && only.span.range() == node.span.range()
            {
                *node = only.take();
            }
        }
        Kind::Returnable(body) => {
            drop_tail_returns(body);
            if !body.any(&mut |inner| matches!(inner.kind, Kind::Return(_))) {
                node.kind = Kind::Block(vec![body.take()]);
                simplify(tables, node);
            }
        }
        Kind::Let(pattern, value) => {
            if let Some(separate) = separate_lets(tables, pattern, value) {
                node.kind = Kind::Block(separate);
            }
        }
        _ => {}
    }
}

/// Every variable has its own slot, so inner blocks need not stay apart.
fn flatten(nodes: &mut Vec<Node>) {
    let mut flat = Vec::with_capacity(nodes.len());
    for node in nodes.drain(..) {
        flat.pop_if(|previous: &mut Node| previous.constant().is_some());
        match node.kind {
            Kind::Block(inner) if !inner.is_empty() => flat.extend(inner),
            _ => flat.push(node),
        }
    }
    *nodes = flat;
}

fn drop_tail_returns(node: &mut Node) {
    match &mut node.kind {
        Kind::Return(value) => *node = value.take(),
        Kind::Block(nodes) => {
            guard_clauses_to_branches(nodes);
            nodes.last_mut().into_iter().for_each(drop_tail_returns);
        }
        Kind::Match { arms, .. } => {
            arms.iter_mut().for_each(|arm| drop_tail_returns(&mut arm.body));
        }
        Kind::If { branches, otherwise } => {
            branches.iter_mut().for_each(|(_, body)| drop_tail_returns(body));
            deeper(|| drop_tail_returns(otherwise));
        }
        _ => {}
    }
    if let Kind::Block(nodes) = &mut node.kind
        && let [only] = &mut nodes[..]
    {
        *node = only.take();
    }
}

/// `if c { return x }; rest` becomes `if c { return x } else { rest }`.
fn guard_clauses_to_branches(nodes: &mut Vec<Node>) {
    let returns = |body: &Node| match &body.kind {
        Kind::Block(nodes) => matches!(nodes.last(), Some(Node { kind: Kind::Return(_), .. })),
        other => matches!(other, Kind::Return(_)),
    };
    let is_guard = |node: &Node| {
        matches!(&node.kind, Kind::If { branches, otherwise }
            if otherwise.constant().is_some() && branches.iter().all(|(_, body)| returns(body)))
    };
    // Each rewrite nests the rest one level deeper, so long blocks are left as they are.
    let Some(at) =
        nodes.iter().position(is_guard).filter(|at| at + 1 < nodes.len() && nodes.len() < 32)
    else {
        return;
    };
    let rest = nodes.split_off(at + 1);
    if let Kind::If { otherwise, .. } = &mut nodes[at].kind {
        otherwise.kind = Kind::Block(rest);
    }
}

/// `let (a, b) = (x, y)` needs no tuple, unless the right side can see the names on the left.
fn separate_lets(tables: &Tables, pattern: &mut Pattern, value: &mut Node) -> Option<Vec<Node>> {
    let (PatternKind::Sequence { items, rest: None }, Kind::Tuple(values)) =
        (&mut pattern.kind, &mut value.kind)
    else {
        return None;
    };
    let is_new_local =
        |item: &Pattern| matches!(item.kind, PatternKind::Bind(var) if !tables[var].is_global());
    (items.len() == values.len() && items.iter().all(is_new_local)).then(|| {
        let pairs = items.drain(..).zip(values.drain(..));
        pairs.map(|(item, value)| Kind::Let(item, Box::new(value)).at(&pattern.span)).collect()
    })
}
