//! New grids made from old ones.

use std::rc::Rc;

use super::first_is_grid;
use crate::library::framework::args::Blamed;
use crate::library::points::coordinates::axis;
use crate::library::points::transforms::quarter_turns;
use crate::library::{Args, Builtin};
use crate::runtime::limits::{afford, poll};
use crate::value::{Grid, Result, Runtime, Set, Value};

pub(super) static BUILTINS: &[Builtin] = &[
    Builtin::calling("map_cells(g, f)", map_cells)
        .doc("The grid of `f` of each cell.")
        .example(r#"grid("12\n34").map_cells(int).rows()"#, "[[1, 2], [3, 4]]"),
    Builtin::plain("rotate(g, turns = 1)", rotate)
        .when(first_is_grid)
        .doc("The grid after quarter turns clockwise.")
        .example(r#"grid("ab\ncd").rotate()"#, "ca\ndb"),
    Builtin::plain("transpose(g)", |args| rearranged(args.grid(0)?, true, false, false))
        .when(first_is_grid)
        .doc("The grid with its rows as columns.")
        .example(r#"grid("ab\ncd").transpose()"#, "ac\nbd"),
    Builtin::plain("mirror(g, axis)", mirror)
        .when(first_is_grid)
        .doc(r#"The grid with left and right swapped for `"x"`, or top and bottom for `"y"`."#)
        .example(r#"grid("ab\ncd").mirror("x")"#, "ba\ndc"),
    Builtin::plain("symmetries(g)", symmetries)
        .when(first_is_grid)
        .doc("The list of the different grids that turning and mirroring give, `g` itself first.")
        .example(r#"grid("ab\nba").symmetries()"#, r#"[grid(["ab", "ba"]), grid(["ba", "ab"])]"#),
];

fn map_cells(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let (grid, f) = (Rc::clone(args.grid(0)?), args.function(1)?);
    args.take(0).discard();
    afford::<Value>(grid.cells().len())?;
    let mut grid = Rc::unwrap_or_clone(grid);
    let (width, origin) = (grid.width(), grid.origin.clone());
    for (index, cell) in grid.cells_mut().iter_mut().enumerate() {
        poll()?;
        *cell = runtime.apply(&f, cell.take()).map_err(|fault| {
            match origin.as_ref().and_then(|origin| origin.cell(index % width, index / width)) {
                Some(span) => fault.in_data(&span, "at this cell"),
                None => fault,
            }
            .argument(1)
        })?;
    }
    Ok(grid.into())
}

fn rotate(args: &mut Args) -> Result<Value> {
    let turns = quarter_turns(args)?;
    rearranged(args.grid(0)?, turns % 2 == 1, turns == 1 || turns == 2, turns >= 2)
}

fn mirror(args: &mut Args) -> Result<Value> {
    match axis(&args[1]) {
        Ok(axis @ 0..2) => rearranged(args.grid(0)?, false, axis == 0, axis == 1),
        _ => Err(args.wrong(1, r#"the axis "x" or "y""#)),
    }
}

fn symmetries(args: &mut Args) -> Result<Value> {
    let mut forms = Set::default();
    for is_mirrored in [false, true] {
        for turns in 0..4 {
            let flip_x = (turns == 1 || turns == 2) != is_mirrored;
            forms.add(rearranged(args.grid(0)?, turns % 2 == 1, flip_x, turns >= 2)?).blame(0)?;
        }
    }
    Ok(forms.keys().cloned().collect())
}

/// The grid, first transposed and then mirrored as asked.
fn rearranged(grid: &Grid, transposed: bool, flip_x: bool, flip_y: bool) -> Result<Value> {
    let (width, height, x_stride, y_stride) = if transposed {
        (grid.height(), grid.width(), grid.width(), 1)
    } else {
        (grid.width(), grid.height(), 1, grid.width())
    };
    let old = grid.cells();
    afford::<Value>(old.len()).blame(0)?;
    let mut cells = Vec::with_capacity(old.len());
    let along = |at: usize, length: usize, flip: bool| if flip { length - 1 - at } else { at };
    for y in 0..height {
        poll()?;
        let start = along(y, height, flip_y) * y_stride;
        cells.extend((0..width).map(|x| old[start + along(x, width, flip_x) * x_stride].clone()));
    }
    Ok(Grid::new(width, height, cells).into())
}
