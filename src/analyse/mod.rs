//! Facts about a resolved unit, which are only known once all of its functions are.

mod argument_order;
mod captures;
mod effects;
pub mod liveness;
mod sealed;
pub mod sharing;
mod solutions;

pub use effects::{Effect, each_effect};
pub use solutions::blame_solve;

use crate::diagnostic::Diagnostic;
use crate::ir::{FnId, Node, Tables};

/// Fills in the tables, and gives the errors that they bring to light.
pub fn analyse(tables: &mut Tables, bodies: &mut [(FnId, Node)]) -> Vec<Diagnostic> {
    let mut errors = captures::analyse(tables, bodies);
    effects::analyse(tables, bodies);
    errors.extend(sealed::errors(tables, bodies));
    solutions::analyse(tables, bodies);
    for (function, body) in bodies {
        argument_order::settle(tables, *function, body);
    }
    errors
}
