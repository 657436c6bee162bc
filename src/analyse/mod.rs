//! Facts about a resolved unit, which are only known once all of its functions are.

mod captures;
mod effects;
mod sealed;
pub mod sharing;
mod solutions;

pub use captures::Variables;
pub use effects::{Effect, add_effects, each_effect, effects_of, is_callback};
pub use solutions::blame_solve;

use crate::diagnostic::Diagnostic;
use crate::ir::{FnId, Node, Tables};

/// Fills in the tables, and gives the errors that they bring to light.
pub fn analyse(tables: &mut Tables, bodies: &[(FnId, Node)]) -> Vec<Diagnostic> {
    let mut errors = captures::analyse(tables, bodies);
    effects::analyse(tables, bodies);
    errors.extend(sealed::errors(tables, bodies));
    solutions::analyse(tables, bodies);
    errors
}
