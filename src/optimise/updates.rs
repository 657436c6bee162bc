//! In `(..r, log: r.log + [x])`, works out the new fields before taking `r`. Nothing then holds
//! the record meanwhile, so it can let go of the old ones.

use crate::ir::{FnId, Kind, Node, Tables};

pub fn read_base_last(tables: &mut Tables, function: FnId, node: &mut Node) {
    let Kind::Updated(base, fields) = &mut node.kind else { return };
    let Some(var) = base.variable() else { return };
    let effects = tables.effects_of(fields.iter().map(|field| &field.value));
    let may_be_unset = tables[var].is_global() && !tables[function].is_step;
    if effects.writes.contains(&var) || may_be_unset && !effects.is_quiet() {
        return;
    }
    let values = fields.iter_mut().map(|field| &mut field.value);
    let statements = values.map(|value| tables.hoist(function, value)).collect();
    node.precede_with(statements);
}
