//! New grids made from old ones.

use std::rc::Rc;

use crate::library::framework::{
    Arg, Blamed, Builtin, Callback, GRID, OneOf, TEXT, Whole, builtin, wrong,
};
use crate::library::points::coordinates::axis;
use crate::library::points::transforms::quarter_turns;
use crate::runtime::limits::{afford, poll};
use crate::value::{Grid, Result, Runtime, Set, Value};

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("map_cells(g, f)", map_cells)
        .doc("The grid of what `f` returns for each cell.")
        .example(r#"grid("12\n34").map_cells(int).rows()"#, "[[1, 2], [3, 4]]"),
    builtin!("rotate(g, turns = 1)", rotate)
        .doc("The grid after quarter turns clockwise.")
        .example(r#"grid("ab\ncd").rotate()"#, "ca\ndb"),
    builtin!("transpose(g)", |g: &Rc<Grid>| rearranged(g, true, false, false))
        .doc("The grid with its rows as columns.")
        .example(r#"grid("ab\ncd").transpose()"#, "ac\nbd"),
    builtin!("mirror(g, axis)", mirror)
        .doc(r#"The grid with left and right swapped for `"x"`, or top and bottom for `"y"`."#)
        .example(r#"grid("ab\ncd").mirror("x")"#, "ba\ndc"),
    builtin!("symmetries(g)", symmetries)
        .doc("The list of the different grids that turning and mirroring give, `g` itself first.")
        .example(r#"grid("ab\nba").symmetries()"#, r#"[grid(["ab", "ba"]), grid(["ba", "ab"])]"#),
];

fn map_cells(g: OneOf<GRID>, f: Result<Callback>, runtime: &mut dyn Runtime) -> Result<Grid> {
    // Moved out, so that a grid that nothing else holds is not copied.
    let (grid, f) = match g.value.take() {
        Value::Grid(grid) => (grid, f?),
        other => return Err(wrong(&other, g.slot, "a grid")),
    };
    afford::<Value>(grid.cells().len())?;
    let mut grid = Rc::unwrap_or_clone(grid);
    let (width, origin) = (grid.width(), grid.origin.clone());
    let mut cells = Rc::new(std::mem::take(grid.cells_mut())).into_vec();
    for (index, cell) in cells.iter_mut().enumerate() {
        poll()?;
        *cell = f.call(runtime, [cell.take()]).map_err(|fault| {
            match origin.as_ref().and_then(|origin| origin.cell(index % width, index / width)) {
                Some(span) => fault.in_data(&span, "at this cell"),
                None => fault,
            }
        })?;
    }
    *grid.cells_mut() = cells.into();
    Ok(grid)
}

fn rotate(grid: &Rc<Grid>, turns: Option<Whole>) -> Result<Grid> {
    let turns = quarter_turns(turns);
    rearranged(grid, turns % 2 == 1, turns == 1 || turns == 2, turns >= 2)
}

fn mirror(grid: &Rc<Grid>, name: OneOf<TEXT>) -> Result<Grid> {
    match axis(name.value) {
        Ok(axis @ 0..2) => rearranged(grid, false, axis == 0, axis == 1),
        _ => Err(name.wrong(r#"the axis "x" or "y""#)),
    }
}

fn symmetries(grid: Arg<&Rc<Grid>>) -> Result<Vec<Value>> {
    let mut shapes = Set::default();
    for is_mirrored in [false, true] {
        for turns in 0..4 {
            let flip_x = (turns == 1 || turns == 2) != is_mirrored;
            shapes
                .add(rearranged(&grid, turns % 2 == 1, flip_x, turns >= 2)?.into())
                .blame(grid.slot)?;
        }
    }
    Ok(shapes.keys().cloned().collect())
}

/// The grid, first transposed and then mirrored as asked.
fn rearranged(grid: &Grid, transposed: bool, flip_x: bool, flip_y: bool) -> Result<Grid> {
    let (width, height, x_stride, y_stride) = if transposed {
        (grid.height(), grid.width(), grid.width(), 1)
    } else {
        (grid.width(), grid.height(), 1, grid.width())
    };
    let old = grid.cells().as_slice();
    afford::<Value>(old.len())?;
    let mut cells = Vec::with_capacity(old.len());
    let along = |at: usize, length: usize, flip: bool| if flip { length - 1 - at } else { at };
    for y in 0..height {
        poll()?;
        let start = along(y, height, flip_y) * y_stride;
        cells.extend((0..width).map(|x| {
            old.get(start + along(x, width, flip_x) * x_stride)
                .as_deref()
                .cloned()
                .unwrap_or_default()
        }));
    }
    Ok(Grid::new(width, height, cells))
}
