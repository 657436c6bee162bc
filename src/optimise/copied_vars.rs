//! A local `var` that functions capture lives in a cell, which is slow to reach. It needs none if
//! those functions only run while it stays as it is, for then a copy of its value will do.

use rustc_hash::FxHashSet;

use crate::analyse::{effects_of, is_callback};
use crate::ir::{FnId, Kind, Node, Tables, VarId};
use crate::runtime::stack::deeper;

pub fn unshare(tables: &mut Tables, bodies: &[(FnId, Node)]) {
    let mut shared = FxHashSet::default();
    bodies.iter().for_each(|(_, body)| find_shared(tables, body, &mut shared));
    for (function, _) in bodies {
        for var in tables[*function].captures.clone() {
            tables[var].is_shared &= shared.contains(&var);
        }
    }
}

fn find_shared(tables: &Tables, node: &Node, shared: &mut FxHashSet<VarId>) {
    let cells = |node: &Node| {
        let captures = node.function().into_iter().flat_map(|function| &tables[function].captures);
        captures.copied().filter(|&var| tables[var].is_shared).collect::<Vec<_>>()
    };
    let (callbacks, others): (Vec<_>, Vec<_>) =
        node.children().into_iter().partition(|child| is_callback(node, child));
    let mut borrowed: Vec<VarId> = callbacks.into_iter().flat_map(cells).collect();
    match &node.kind {
        Kind::CallFn { .. } => borrowed.extend(cells(node)),
        // The cell is how reaching a lent `var` another way is caught.
        Kind::Lend(lend) => shared.extend(lend.loans.iter().map(|(place, _)| place.var)),
        _ => shared.extend(cells(node)),
    }
    if !borrowed.is_empty() {
        let changed = effects_of(tables, [node]).writes;
        shared.extend(borrowed.into_iter().filter(|var| changed.contains(var)));
    }
    others.into_iter().for_each(|child| deeper(|| find_shared(tables, child, shared)));
}
