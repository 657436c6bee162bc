//! Warns of a `let` in a `solve` block that holds a constraint, and is never read.

use rustc_hash::FxHashSet;

use crate::diagnostic::Diagnostic;
use crate::ir::{FnId, Kind, Node, Pattern, PatternKind, Solve, Tables};
use crate::library::Intrinsic;

pub fn warnings(tables: &Tables, bodies: &[(FnId, Node)]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (_, body) in bodies.iter().filter(|_| tables.has_solve) {
        body.each(|node| {
            if let Kind::Solve(solve) = &node.kind {
                warnings.extend(unread(tables, solve));
            }
        });
    }
    warnings
}

fn unread(tables: &Tables, solve: &Solve) -> Vec<Diagnostic> {
    let mut read = FxHashSet::default();
    solve.body.each(|node| read.extend(node.place().map(|place| place.var)));
    // What may hold an unknown: the unknowns, and the names that are made from them.
    let mut unknowns: FxHashSet<_> =
        solve.groups.iter().flat_map(|group| &group.unknowns).map(|it| it.0).collect();
    let mut warnings = Vec::new();
    solve.body.each(|node| {
        let (Kind::Let(pattern, value) | Kind::For { pattern, items: value, .. }) = &node.kind
        else {
            return;
        };
        if !value.any(&mut |node| node.place().is_some_and(|place| unknowns.contains(&place.var))) {
            return;
        }
        pattern.each_var(&mut |var| unknowns.extend([var]));
        if let (Kind::Let(..), Pattern { kind: PatternKind::Bind(var), span }) =
            (&node.kind, pattern)
            && is_test(value)
            && !(read.contains(var) || tables[*var].captured || tables[*var].name.starts_with('_'))
        {
            let name = &tables[*var].name;
            let warning =
                Diagnostic::warning(format!("`{name}` holds a constraint that is never stated"));
            warnings.push(
                warning.at(span).hint(format!(
                    "write `{name}` as a statement of its own, or drop `let {name} =`"
                )),
            );
        }
    });
    warnings
}

fn is_test(node: &Node) -> bool {
    matches!(node.kind, Kind::Compare(..) | Kind::And(..) | Kind::Or(..) | Kind::Not(_))
        || matches!(node.intrinsic(), Some(Intrinsic::Quantifier | Intrinsic::Rule))
}
