//! Asking about a grid: its size, its parts, and where things are.

use std::rc::Rc;

use super::first_is_grid;
use crate::engine::groups::Groups;
use crate::library::framework::args::Blamed;
use crate::library::framework::gather::gather;
use crate::library::framework::item_test::ItemTest;
use crate::library::points::coordinates::flat_and_whole;
use crate::library::points::directions::steps;
use crate::library::search::sets_of;
use crate::library::{Args, Builtin, Quick};
use crate::runtime::limits::{afford, poll};
use crate::value::print::preview;
use crate::value::{Fault, Flow, Grid, Result, Runtime, Set, SetOrigin, Value, equal};

pub(super) static BUILTINS: &[Builtin] = &[
    Builtin::plain("width(g)", |args| Ok(args.grid(0)?.width().into()))
        .doc("How many columns it has.")
        .example(r#"grid("abc\ndef").width()"#, "3"),
    Builtin::plain("height(g)", |args| Ok(args.grid(0)?.height().into()))
        .doc("How many rows it has.")
        .example(r#"grid("abc\ndef").height()"#, "2"),
    Builtin::plain("size(g)", size)
        .quick(Quick::One(|g| if let Value::Grid(grid) = g { Some(extent(grid)) } else { None }))
        .doc("`(width, height)`.")
        .example(r#"grid("abc\ndef").size()"#, "(3, 2)"),
    Builtin::plain("bounds(g)", bounds)
        .when(first_is_grid)
        .doc("Its top left and bottom right points.")
        .example(r#"grid("abc\ndef").bounds()"#, "((0, 0), (2, 1))"),
    Builtin::plain("rows(g)", rows)
        .doc("Its rows from the top, each a list of cells.")
        .example(r#"grid("ab\ncd").rows()"#, r#"[["a", "b"], ["c", "d"]]"#),
    Builtin::plain("columns(g)", columns)
        .doc("Its columns from the left, each a list of cells.")
        .example(r#"grid("ab\ncd").columns()"#, r#"[["a", "c"], ["b", "d"]]"#),
    Builtin::plain("values(g)", |args| {
        args.grid(0).and_then(|grid| gather(grid.cells().len(), grid.cells().iter().cloned()))
    })
    .when(first_is_grid)
    .doc("Its cells, in reading order.")
    .example(r#"grid("ab\ncd").values()"#, r#"["a", "b", "c", "d"]"#),
    Builtin::calling("points(g, what?)", points)
        .doc(
            "The set of all its points, or of those whose cell matches `what`, in reading order. \
             On a grid of characters, a text matches any of its characters.",
        )
        .example(r#"grid("a.\n.b").points("ab")"#, "{(0, 0), (1, 1)}"),
    Builtin::calling("find(g, what)", find)
        .doc("The first point in reading order whose cell matches `what`, or `none`.")
        .example(r#"grid("..\nS.").find("S")"#, "(0, 1)"),
    Builtin::calling("neighbors(g, p, diagonal = false, only: what)", neighbors)
        .when(first_is_grid)
        .quick(Quick::Two(|grid, point| match (grid, point) {
            (Value::Grid(grid), Value::Point(p)) => Some(around(grid, p.x(), p.y(), false)),
            _ => None,
        }))
        .doc(
            "The neighbours of `p` that are inside the grid, in the order of `dirs4` or `dirs8`. \
             With `only`, those whose cell matches it, as for `points`.",
        )
        .example(r#"grid("ab\ncd").neighbors((0, 0))"#, "[(1, 0), (0, 1)]"),
    Builtin::plain("regions(g, diagonal = false)", regions)
        .when(first_is_grid)
        .doc("The connected sets of points with equal cells, in reading order.")
        .example(r#"grid("aab\nacb").regions().map(len)"#, "[3, 2, 1]"),
];

fn size(args: &mut Args) -> Result<Value> {
    let grid = args.grid(0).map_err(|fault| fault.hint("`len(x)` counts items"))?;
    Ok(extent(grid))
}

fn extent(grid: &Grid) -> Value {
    Value::point(grid.width() as i64, grid.height() as i64)
}

fn bounds(args: &mut Args) -> Result<Value> {
    let grid = args.grid(0)?;
    match grid.cells().len().checked_sub(1) {
        Some(last) => Ok(Value::pair(grid.point(0), grid.point(last))),
        None => Err(Fault::new("this grid has no points, so no bounds").argument(0)),
    }
}

fn rows(args: &mut Args) -> Result<Value> {
    let grid = args.grid(0)?;
    afford::<Value>(grid.cells().len())?;
    gather(grid.height(), grid.rows().map(|row| row.to_vec().into()))
}

fn columns(args: &mut Args) -> Result<Value> {
    let grid = args.grid(0)?;
    afford::<Value>(grid.cells().len())?;
    gather(grid.width(), (0..grid.width()).map(|x| grid.rows().map(|row| row[x].clone()).collect()))
}

/// Visits, in reading order, the points whose cells match the second argument.
#[inline]
fn each_match(
    args: &Args,
    runtime: &mut dyn Runtime,
    mut visit: impl FnMut(Value) -> Result<Flow>,
) -> Result<()> {
    let grid = args.grid(0)?;
    let what = args.has(1).then(|| ItemTest::in_grid(args, 1, grid));
    // Grids hold long runs of one character, and only a function could judge them differently.
    let remembers = !args[1].is_function();
    let (mut last, mut matches) = (None, true);
    for (y, row) in (0..).zip(grid.rows()) {
        poll()?;
        for (x, cell) in (0..).zip(row) {
            let short = if let Value::Short(short) = cell { Some(*short) } else { None };
            if let Some(what) = &what
                && !(remembers && short.is_some() && short == last)
            {
                (last, matches) = (short, what.matches(runtime, cell)?);
            }
            if matches && visit(Value::point(x, y))? == Flow::Stop {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn points(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let grid = args.grid(0)?;
    afford::<(Value, usize)>(if args.has(1) { 0 } else { grid.cells().len() })?;
    let mut found =
        if args.has(1) { Set::default() } else { Set::with_capacity(grid.cells().len()) };
    each_match(args, runtime, |point| {
        poll()?;
        found.add(point).map(|_| Flow::Continue)
    })?;
    if let Some(origin) = grid.origin.as_ref().filter(|_| args.has(1)) {
        found.origin =
            Some(Rc::new(SetOrigin { grid: Rc::clone(origin), sought: preview(&args[1]) }));
    }
    Ok(found.into())
}

fn find(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    if !matches!(args[0], Value::Grid(_)) {
        let hint = "among items, `first(f)` gives the first that passes and `index_of(x)` an index";
        return Err(args.wrong(0, "a grid").hint(hint));
    }
    let mut found = Value::None;
    each_match(args, runtime, |point| {
        found = point;
        Ok(Flow::Stop)
    })?;
    Ok(found)
}

#[inline(always)]
fn around(grid: &Grid, x: i64, y: i64, diagonal: bool) -> Value {
    let steps = steps(diagonal);
    let mut inside = Vec::with_capacity(steps.len());
    for &(dx, dy) in steps {
        let (x, y) = (x.wrapping_add(dx), y.wrapping_add(dy));
        if grid.index(x, y).is_some() {
            inside.push(Value::point(x, y));
        }
    }
    inside.into()
}

fn neighbors(args: &mut Args, runtime: &mut dyn Runtime) -> Result<Value> {
    let (x, y) = match args[1].as_xy() {
        Some(small) => small,
        None => flat_and_whole(&args[1]).blame(1)?.map(|huge| huge.saturated()).into(),
    };
    let (grid, diagonal) = (args.grid(0)?, args.flag(2)?);
    if !args.has(3) {
        return Ok(around(grid, x, y, diagonal));
    }
    let inside = steps(diagonal).iter().filter_map(|&(dx, dy)| {
        let (x, y) = (x.wrapping_add(dx), y.wrapping_add(dy));
        Some((x, y, grid.get(x, y)?))
    });
    // To look at every cell would make each call as slow as the grid is large.
    let what = ItemTest::of_cells(args, 3, inside.clone().map(|(.., cell)| cell));
    let mut matching = Vec::with_capacity(steps(diagonal).len());
    for (x, y, cell) in inside {
        if what.matches(runtime, cell)? {
            matching.push(Value::point(x, y));
        }
    }
    Ok(matching.into())
}

fn regions(args: &mut Args) -> Result<Value> {
    let grid = args.grid(0)?;
    let alike = |a: usize, b: usize| equal(&grid.cells()[a], &grid.cells()[b]).blame(0);
    let groups = Groups::of_grid(grid.width(), grid.height(), args.flag(1)?, alike)?;
    sets_of(groups, |index| grid.point(index))
}
