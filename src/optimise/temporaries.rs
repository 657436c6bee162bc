//! `(xs[i], y) = …` keeps its indices in temporaries. Where an index cannot change, this does
//! without one, or uses it for the same index on the right, so that the two are seen to be alike.

use super::paths::{is_repeatable, is_same};
use crate::analyse::effects_of;
use crate::ir::{Access, FnId, Kind, Node, PatternKind, Tables};

/// Each temporary has the rest of its block searched, so long blocks are left as they are.
const MOST_STATEMENTS: usize = 32;

pub fn remove(tables: &Tables, function: FnId, node: &mut Node) {
    let Kind::Block(statements) = &mut node.kind else { return };
    for at in (0..statements.len()).rev().take(MOST_STATEMENTS) {
        let (before, rest) = statements.split_at_mut(at + 1);
        let Kind::Let(pattern, value) = &before[at].kind else { continue };
        let PatternKind::Bind(temporary) = pattern.kind else { continue };
        if !tables[temporary].name.is_empty() || tables[temporary].captured || !is_repeatable(value)
        {
            continue;
        }
        let changed = effects_of(tables, &*rest).writes;
        if value.any(&mut |node| node.place().is_some_and(|place| changed.contains(&place.var))) {
            continue;
        }
        // Reading a global fails if it has no value yet, which at the top level it always has.
        let cannot_fail = value.constant().is_some()
            || value.variable().is_some_and(|var| {
                tables[var].is_private() || tables[function].is_step && tables[var].mutable
            });
        for statement in rest {
            statement.each_mut(&mut |node| {
                if cannot_fail && node.variable() == Some(temporary) {
                    node.kind = value.kind.clone();
                } else if let (false, Kind::Read(place)) = (cannot_fail, &mut node.kind) {
                    let indices = place.path.iter_mut().filter_map(Access::index_mut);
                    for index in indices.filter(|index| is_same(index, value)) {
                        index.kind = Kind::read(temporary, &index.span);
                    }
                }
            });
        }
        if cannot_fail {
            statements.remove(at);
        }
    }
}
