//! Warns of a `let` in a `solve` block that holds a constraint, and is never read.

use rustc_hash::FxHashSet;

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Binding, FnId, Kind, Node, PatternKind, Solve, Tables};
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
    let mut unknowns: FxHashSet<_> = solve.unknowns().map(|(var, _)| var).collect();
    let mut warnings = Vec::new();
    solve.body.each(|node| {
        // Only the names of statements are followed.
        if let Kind::Is(..) | Kind::Match { .. } | Kind::Comprehension(_) = node.kind {
            return;
        }
        for Binding { pattern, value, is_loop, .. } in node.bindings() {
            let mut is_unknown =
                |it: &Node| it.place().is_some_and(|it| unknowns.contains(&it.var));
            let Some(value) = value.filter(|value| value.any(&mut is_unknown)) else { continue };
            pattern.each_var(&mut |var| unknowns.extend([var]));
            if let (PatternKind::Bind(var), false) = (&pattern.kind, is_loop)
                && is_test(value)
                && !(read.contains(var)
                    || tables[*var].captured
                    || tables[*var].name.starts_with('_'))
            {
                warnings.push(warning(&tables[*var].name, &pattern.span));
            }
        }
    });
    warnings
}

fn warning(name: &str, span: &Span) -> Diagnostic {
    Diagnostic::warning(format!("`{name}` holds a constraint that is never stated"))
        .at(span)
        .hint(format!("write `{name}` as a statement of its own, or drop `let {name} =`"))
}

fn is_test(node: &Node) -> bool {
    matches!(node.kind, Kind::Compare(..) | Kind::And(..) | Kind::Or(..) | Kind::Not(_))
        || matches!(node.intrinsic(), Some(Intrinsic::Quantifier | Intrinsic::Rule))
}
