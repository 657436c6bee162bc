//! The regions of a grid whose cells are unknown.

use super::{Leniency, Owner, same};
use crate::engine::linear::LinearForm;
use crate::runtime::limits::poll;
use crate::value::{Grid, Result, Value};

/// For each cell, the sum of the weights over its region.
#[cold]
pub fn region_sums(owner: &Owner, grid: &Grid, weights: Vec<i64>) -> Result<Vec<Value>> {
    let cells = grid.cells().to_vec();
    let mut edges = Vec::with_capacity(2 * cells.len());
    for (a, b) in grid.sides() {
        poll()?;
        edges.push((a, b, owner.claim(&same(owner, &cells[a], &cells[b], Leniency::Lenient)?)?));
    }
    let labels = labels(owner, &cells)?.unwrap_or_default();
    let sums = owner.checked(|model| model.region_sums(weights, edges, &labels))?;
    Ok(sums.into_iter().map(|sum| owner.number(sum)).collect())
}

/// A number for each cell that is the same where the cells are, if that is easily had.
fn labels(owner: &Owner, cells: &[Value]) -> Result<Option<Vec<LinearForm>>> {
    let are_numbers = cells.iter().all(Value::is_scalar);
    let are_bools = cells.iter().all(Value::may_be_bool);
    let label = |cell: &Value| match cell {
        _ if are_numbers => owner.form(cell).map(Some),
        _ if are_bools => owner.claim(cell).map(|claim| Some(owner.model().indicator(claim))),
        _ => owner.code_of(cell),
    };
    cells.iter().map(label).collect()
}
