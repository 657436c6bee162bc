//! The stages between resolving a unit and running it.

use crate::diagnostic::Diagnostic;
use crate::ir::Tables;
use crate::resolve::Unit;
use crate::{analyse, lint};

/// Analyses a unit and adds its warnings. On failure, gives every error and warning in the order
/// of their places.
pub fn check(tables: &mut Tables, mut unit: Unit) -> Result<Unit, Vec<Diagnostic>> {
    let found = &mut unit.diagnostics;
    found.extend(analyse::analyse(tables, &mut unit.bodies));
    let has_errors = found.iter().any(Diagnostic::is_error);
    // An error leaves a gap in the tree, where a read may have been.
    if !has_errors {
        found.extend(lint::warnings(tables, &unit.bodies));
    }
    found.sort_by_key(|diagnostic| {
        let first = diagnostic.labels.first();
        first.map(|label| (label.span.source.name.clone(), label.span.range().start))
    });
    if has_errors { Err(unit.diagnostics) } else { Ok(unit) }
}
