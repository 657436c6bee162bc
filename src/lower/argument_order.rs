//! A bare comprehension is written before the other arguments of its call, but runs after them.
//! This keeps it from seeing what they change.

use crate::analyse::effects_of;
use crate::ir::{Collect, FnId, Kind, Node, Tables, VarId};

pub fn settle(tables: &mut Tables, function: FnId, body: &mut Node) {
    body.each_mut(&mut |node| {
        let Kind::CallLibrary { args, .. } = &mut node.kind else { return };
        let Some((first, others @ [_, ..])) = args.split_first_mut() else { return };
        if !first.is_stream() {
            return;
        }
        let (own, later) = (effects_of(tables, [&*first]), effects_of(tables, &*others));
        let mut changed: Vec<VarId> =
            later.writes.into_iter().filter(|&var| own.uses(var)).collect();
        let Kind::Comprehension(comprehension) = &mut first.kind else { return };
        if !changed.is_empty() && !comprehension.is_endless() {
            comprehension.collect = Collect::List;
            return;
        }
        // An endless one cannot run first, so it reads copies.
        changed.retain(|var| !own.writes.contains(var));
        changed.sort_unstable();
        let span = first.span.clone();
        let mut statements: Vec<Node> = Vec::new();
        for var in changed {
            let copy = tables.new_variable("", Some(function), false);
            first.each_mut(&mut |inner| match &mut inner.kind {
                Kind::Read(place) if place.var == var => place.var = copy,
                _ => {}
            });
            statements.push(Kind::read(var, &span).at(&span).named(copy));
        }
        node.precede_with(statements);
    });
}
