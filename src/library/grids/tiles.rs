//! Cutting a grid into tiles, and putting them together again.

use crate::library::framework::args::Blamed;
use crate::library::framework::gather::room_for;
use crate::library::{Args, Builtin};
use crate::runtime::limits::{afford, poll};
use crate::value::{Fault, Grid, Result, Value};

pub(super) static BUILTINS: &[Builtin] = &[
    Builtin::plain("tiles(g, width, height)", tiles)
        .doc("A grid of grids, each `width` by `height`, which must divide `g` evenly.")
        .example(r#"grid("abcd\nefgh").tiles(2, 2)[(1, 0)]"#, "cd\ngh"),
    Builtin::plain("stitch(tiles)", |args| stitch(&args[0]).blame(0))
        .doc("The one grid that a grid of grids, all of one size, makes up.")
        .example(r#"filled(2, 1, grid("ab\ncd")).stitch()"#, "abab\ncdcd"),
];

/// The tiles' side at argument `index`, which must divide the grid's `whole` side.
fn side(args: &Args, index: usize, whole: usize, measure: &str) -> Result<usize> {
    match args.count(index) {
        Ok(side @ 1..) if whole.is_multiple_of(side) => Ok(side),
        Ok(1..) => {
            let side = &args[index];
            let message = format!("this grid is {whole} {measure}, which {side:?} does not divide");
            Err(Fault::new(message).argument(index))
        }
        _ => Err(args.wrong(index, "an int of 1 or more")),
    }
}

fn tiles(args: &mut Args) -> Result<Value> {
    let grid = args.grid(0)?;
    let width = side(args, 1, grid.width(), "wide")?;
    let height = side(args, 2, grid.height(), "high")?;
    let (across, down) = (grid.width() / width, grid.height() / height);
    afford::<Value>(grid.cells().len())?;
    let mut tiles = room_for(across * down)?;
    for index in 0..across * down {
        poll()?;
        let (left, top) = (index % across * width, index / across * height);
        let mut cells = Vec::with_capacity(width * height);
        for y in top..top + height {
            cells.extend_from_slice(&grid.cells()[y * grid.width() + left..][..width]);
        }
        tiles.push(Grid::new(width, height, cells).into());
    }
    Ok(Grid::new(across, down, tiles).into())
}

fn stitch(value: &Value) -> Result<Value> {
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
            row.iter()
                .for_each(|tile| cells.extend_from_slice(&tile.cells()[y * width..][..width]));
        }
    }
    Ok(Grid::new(whole.0, whole.1, cells).into())
}
