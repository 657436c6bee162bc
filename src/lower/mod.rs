//! From a resolved unit to the ir that says what it means, in both modes: the analysis, the
//! rewrites that need its facts, and the warnings.

mod argument_order;

use crate::diagnostic::Diagnostic;
use crate::ir::Tables;
use crate::resolve::Unit;
use crate::{analyse, lint};

/// On failure, gives every error and warning in the order of their places.
pub fn lower(tables: &mut Tables, mut unit: Unit) -> Result<Unit, Vec<Diagnostic>> {
    let found = &mut unit.diagnostics;
    found.extend(analyse::analyse(tables, &unit.bodies));
    for (function, body) in &mut unit.bodies {
        argument_order::settle(tables, *function, body);
    }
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
