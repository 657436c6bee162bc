//! Cutting a grid into tiles or windows, and putting tiles together again.

use std::rc::Rc;

use crate::library::framework::{Arg, Builtin, GRID, OneOf, Positive, builtin, room_for};
use crate::runtime::limits::{afford, poll};
use crate::value::{Fault, Grid, Result, Value};

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("tiles(g, width, height)", tiles)
        .doc("A grid of grids, each `width` by `height`, which must divide `g` evenly.")
        .example(r#"grid("abcd\nefgh").tiles(2, 2)[(1, 0)]"#, "cd\ngh"),
    builtin!("windows(g, width, height)", windows)
        .doc("All its parts of that size, which overlap, in reading order.")
        .example(r#"grid("abc\ndef").windows(2, 2)[1]"#, "bc\nef"),
    builtin!("stitch(tiles)", |tiles: OneOf<GRID>| tiles.read(stitch))
        .doc("The one grid that a grid of grids, all of one size, makes up.")
        .example(r#"filled(2, 1, grid("ab\ncd")).stitch()"#, "abab\ncdcd"),
];

/// A side of the tiles, which must divide the grid's `whole` side.
fn side(side: &Arg<Positive>, whole: usize, measure: &str) -> Result<usize> {
    if whole.is_multiple_of(side.count()) {
        return Ok(side.count());
    }
    let shown = Value::from(side.0.clone());
    Err(side.fault(format!("this grid is {whole} {measure}, which {shown:?} does not divide")))
}

fn tiles(grid: &Rc<Grid>, width: Arg<Positive>, height: Arg<Positive>) -> Result<Grid> {
    let (width, height) =
        (side(&width, grid.width(), "wide")?, side(&height, grid.height(), "high")?);
    let (across, down) = (grid.width() / width, grid.height() / height);
    Ok(Grid::new(across, down, parts(grid, (width, height), (across, down), (width, height))?))
}

fn windows(grid: &Rc<Grid>, width: Positive, height: Positive) -> Result<Vec<Value>> {
    let (width, height) = (width.count(), height.count());
    let counts =
        ((grid.width() + 1).saturating_sub(width), (grid.height() + 1).saturating_sub(height));
    parts(grid, (width, height), counts, (1, 1))
}

/// So many parts across and down, whose corners lie `stride` apart.
fn parts(
    grid: &Grid,
    (width, height): (usize, usize),
    (across, down): (usize, usize),
    stride: (usize, usize),
) -> Result<Vec<Value>> {
    afford::<Value>((across * down).saturating_mul(width).saturating_mul(height))?;
    let mut parts = room_for(across * down)?;
    for index in 0..across * down {
        poll()?;
        let (left, top) = (index % across * stride.0, index / across * stride.1);
        let mut cells = Vec::with_capacity(width * height);
        for y in top..top + height {
            grid.row(y).part(left..left + width).append_to(&mut cells);
        }
        parts.push(Grid::new(width, height, cells).into());
    }
    Ok(parts)
}

fn stitch(value: &Value) -> Result<Grid> {
    let Value::Grid(outer) = value else {
        let hint = "`grid(rows)` makes one of a list of rows of grids";
        return Err(Fault::expected("a grid of grids", value).hint(hint));
    };
    let mut tiles: Vec<&Grid> = room_for(outer.cells().len())?;
    let size = |tile: &Grid| (tile.width(), tile.height());
    for (index, cell) in outer.cells().iter().enumerate() {
        let Value::Grid(tile) = cell else {
            return Err(Fault::expected("each cell to be a grid", cell));
        };
        tiles.push(tile);
        if size(tile) != size(tiles[0]) {
            let (at, found, first) = (outer.point(index), size(tile), size(tiles[0]));
            return Err(Fault::new(format!(
                "the tile at {at:?} has the size {found:?}, but the first has {first:?}"
            )));
        }
    }
    let (width, height) = tiles.first().map_or((0, 0), |tile| size(tile));
    let whole = (width.saturating_mul(outer.width()), height.saturating_mul(outer.height()));
    afford::<Value>(whole.0.max(1).saturating_mul(whole.1.max(1)))?;
    let mut cells = Vec::with_capacity(whole.0 * whole.1);
    for row in tiles.chunks(outer.width().max(1)) {
        for y in 0..height {
            poll()?;
            row.iter().for_each(|tile| tile.row(y).append_to(&mut cells));
        }
    }
    Ok(Grid::new(whole.0, whole.1, cells))
}
