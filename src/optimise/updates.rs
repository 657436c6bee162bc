//! In `(..r, log: r.log + [x])`, works out the new fields before taking `r`. Nothing then holds
//! the record meanwhile, so it can let go of the old ones. A base such as `rs[i]` gets a name first.

use super::paths::Path;
use crate::analyse::effects_of;
use crate::ir::{FnId, Kind, Node, Place, Tables, VarId};

pub fn read_base_last(tables: &mut Tables, function: FnId, node: &mut Node) {
    let Kind::Updated(base, fields) = &mut node.kind else { return };
    let Kind::Read(place) = &base.kind else { return };
    let effects = effects_of(tables, fields.iter().map(|field| &field.value));
    let may_be_unset = tables[place.var].is_global() && !tables[function].is_step;
    if base.any(&mut |part| part.place().is_some_and(|it| effects.writes.contains(&it.var)))
        || may_be_unset && !effects.is_quiet()
    {
        return;
    }
    let mut statements = Vec::new();
    if !place.path.is_empty() {
        let place = place.clone();
        statements.push(tables.hoist(function, base));
        let name = base.variable().expect("it has just been given one");
        for field in &mut *fields {
            field.value.each_mut(&mut |node| start_from(name, &place, node));
        }
    }
    statements.extend(fields.iter_mut().map(|field| tables.hoist(function, &mut field.value)));
    node.precede_with(statements);
}

/// Has a read of something inside `base` start from the variable that holds that.
fn start_from(name: VarId, base: &Place, node: &mut Node) {
    let (way, steps) = (Path::of(base.var, &base.path), base.path.len());
    if let Kind::Read(place) = &mut node.kind
        && place.var == base.var
        && place.path.len() > steps
        && way.steps.len() == steps
        && way.holds(Path::of(place.var, &place.path))
    {
        (place.var, place.var_span) = (name, place.path[steps - 1].span.clone());
        place.path.drain(..steps);
    }
}
