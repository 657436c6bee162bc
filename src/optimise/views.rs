//! Marks each slice that is gone before its list can change. It shares the list's items however
//! few it has, so `xs[i..].first()` copies nothing.

use crate::analyse::effects_of;
use crate::ir::{Clause, Kind, Node, PatternKind, Tables};

pub fn mark(tables: &Tables, node: &mut Node) {
    if !looked_at(node).iter().any(|operand| matches!(operand.kind, Kind::Slice(..))) {
        return;
    }
    let meanwhile = match &node.kind {
        // A `match` lets go of its subject before it runs a body.
        Kind::Match { subject, arms } => {
            arms.iter().filter_map(|arm| arm.guard.as_ref()).chain([&**subject]).collect()
        }
        _ => vec![&*node],
    };
    let changed = effects_of(tables, meanwhile).writes;
    for operand in looked_at(node) {
        if let Kind::Slice(base, bounds) = &mut operand.kind {
            bounds.is_fleeting = base.place().is_some_and(|place| !changed.contains(&place.var));
        }
    }
}

/// The children whose values a node neither keeps nor gives.
fn looked_at(node: &mut Node) -> Vec<&mut Node> {
    match &mut node.kind {
        Kind::CallLibrary { overloads, args }
            if overloads
                .iter()
                .all(|it| it.builtin.only_looks() && it.slots.first() == Some(&0)) =>
        {
            vec![&mut args[0]]
        }
        Kind::Compare(first, links) => {
            links.iter_mut().map(|(_, operand)| operand).chain([&mut **first]).collect()
        }
        Kind::Match { subject, arms }
            if !arms.iter().any(|arm| matches!(arm.pattern.kind, PatternKind::Bind(_))) =>
        {
            vec![subject]
        }
        Kind::For { items, .. } | Kind::Stored { items, .. } => vec![items],
        Kind::Comprehension(inner) => {
            let loops = inner.clauses.iter_mut().filter(|it| matches!(it, Clause::For(..)));
            loops.map(Clause::node_mut).collect()
        }
        _ => Vec::new(),
    }
}
