//! Warnings about a script that is right but surely not what was meant: one file a warning.

mod dropped_copies;
mod growing_loops;
mod lost_changes;
mod unstated_constraints;

use crate::diagnostic::Diagnostic;
use crate::ir::{FnId, Node, Tables};

pub fn warnings(tables: &Tables, bodies: &[(FnId, Node)]) -> Vec<Diagnostic> {
    let mut warnings = growing_loops::warnings(tables, bodies);
    warnings.extend(lost_changes::warnings(tables, bodies));
    // A change that nothing reads is already pointed out where it is made.
    if warnings.is_empty() {
        warnings.extend(dropped_copies::warnings(tables, bodies));
    }
    warnings.extend(unstated_constraints::warnings(tables, bodies));
    warnings
}
