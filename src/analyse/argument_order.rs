//! A bare comprehension is written before the other arguments of its call, but runs after them.
//! This keeps it from seeing what they change.

use crate::ir::{Bounds, Clause, Collect, FnId, Kind, Node, Pattern, Tables, VarId};

pub fn settle(tables: &mut Tables, function: FnId, body: &mut Node) {
    body.each_mut(&mut |node| {
        let Kind::CallLibrary { args, .. } = &mut node.kind else { return };
        let Some((first, others @ [_, ..])) = args.split_first_mut() else { return };
        if !first.is_stream() {
            return;
        }
        let (own, later) = (tables.effects_of([&*first]), tables.effects_of(&*others));
        let mut changed: Vec<VarId> =
            later.writes.into_iter().filter(|&var| own.uses(var)).collect();
        let Kind::Comprehension(comprehension) = &mut first.kind else { return };
        let is_endless = |clause: &Clause| {
            matches!(
                clause,
                Clause::For(_, Node { kind: Kind::Range(Bounds { end: None, .. }), .. })
            )
        };
        if !changed.is_empty() && !comprehension.clauses.iter().any(is_endless) {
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
            let value = Box::new(Kind::read(var, &span).at(&span));
            statements.push(Kind::Let(Pattern::bind(copy, &span), value).at(&span));
        }
        node.precede_with(statements);
    });
}
