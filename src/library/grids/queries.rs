//! Asking about a grid: its size, its parts, and where things are.

use std::rc::Rc;

use crate::engine::groups::Groups;
use crate::library::framework::{
    Arg, Blamed, Builtin, Gives, Intrinsic, ItemTest, Iterated, Produced, Quick, SET, TUPLE,
    builtin,
};
use crate::library::points::coordinates::{Point, flat_and_whole};
use crate::library::points::directions::steps;
use crate::library::search::sets_of;
use crate::runtime::limits::{afford, poll};
use crate::value::print::preview;
use crate::value::{Flow, Grid, Items, Result, Runtime, Set, SetOrigin, Value, equal};

const UNKNOWN_CELLS: &str =
    "test the cells of known points, as in `g.points().filter(p => g[p] == 1)`";

pub(super) const UNKNOWN_REGIONS: &str =
    "`region_sizes`, `region_sums` and `connected` state rules about the regions of unknown cells";

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!("width(g)", |g: &Rc<Grid>| g.width())
        .doc("How many columns it has.")
        .example(r#"grid("abc\ndef").width()"#, "3"),
    builtin!("height(g)", |g: &Rc<Grid>| g.height())
        .doc("How many rows it has.")
        .example(r#"grid("abc\ndef").height()"#, "2"),
    builtin!("size(g)", size)
        .quick(Quick::One(|g| if let Value::Grid(grid) = g { Some(extent(grid)) } else { None }))
        .doc("`(width, height)`.")
        .example(r#"grid("abc\ndef").size()"#, "(3, 2)"),
    builtin!("bounds(g)", bounds)
        .doc("Its top left and bottom right points.")
        .example(r#"grid("abc\ndef").bounds()"#, "((0, 0), (2, 1))"),
    builtin!("rows(g)", rows)
        .doc("Its rows from the top, each a list of cells.")
        .example(r#"grid("ab\ncd").rows()"#, r#"[["a", "b"], ["c", "d"]]"#),
    builtin!("columns(g)", columns)
        .doc("Its columns from the left, each a list of cells.")
        .example(r#"grid("ab\ncd").columns()"#, r#"[["a", "c"], ["b", "d"]]"#),
    builtin!("values(g)", values)
        .intrinsic(Intrinsic::Values)
        .doc("Its cells, in reading order.")
        .example(r#"grid("ab\ncd").values()"#, r#"["a", "b", "c", "d"]"#),
    builtin!("points(g, what?)", points)
        .on_unknowns(UNKNOWN_CELLS)
        .doc(
            "The set of all its points, or of those whose cell matches `what`, in reading order. \
             On a grid of characters, a text matches any of its characters.",
        )
        .example(r#"grid("a.\n.b").points("ab")"#, "{(0, 0), (1, 1)}"),
    builtin!("find(g, what)", find)
        .on_unknowns(UNKNOWN_CELLS)
        .doc("The first point in reading order whose cell matches `what`, or `none`.")
        .example(r#"grid("..\nS.").find("S")"#, "(0, 1)"),
    builtin!("neighbors(g, p, diagonal = false, only: what)", neighbors)
        .on_unknowns("give it a known point, and test unknown cells afterwards with `filter`")
        .quick(Quick::Two(|grid, point| match (grid, point) {
            (Value::Grid(grid), Value::Point(p)) => Some(around(grid, p.x(), p.y(), false).into()),
            _ => None,
        }))
        .doc(
            "The neighbours of `p` that are inside the grid, in the order of `dirs4` or `dirs8`. \
             With `only`, those whose cell matches it, as for `points`.",
        )
        .example(r#"grid("ab\ncd").neighbors((0, 0))"#, "[(1, 0), (0, 1)]"),
    builtin!("regions(g, diagonal = false)", regions)
        .on_unknowns(UNKNOWN_REGIONS)
        .doc("The connected sets of points with equal cells, in reading order.")
        .example(r#"grid("aab\nacb").regions().map(len)"#, "[3, 2, 1]"),
];

fn size(g: Result<&Rc<Grid>>) -> Result<Gives<TUPLE>> {
    Ok(Gives(extent(g.map_err(|fault| fault.hint("`len(x)` counts items"))?)))
}

fn extent(grid: &Grid) -> Value {
    Value::point(grid.width() as i64, grid.height() as i64)
}

fn bounds(grid: Arg<&Rc<Grid>>) -> Result<Gives<TUPLE>> {
    match grid.cells().len().checked_sub(1) {
        Some(last) => Ok(Gives(Value::pair(grid.point(0), grid.point(last)))),
        None => Err(grid.fault("this grid has no points, so no bounds")),
    }
}

fn rows(grid: &Rc<Grid>) -> Produced {
    let (grid, width) = (Rc::clone(grid), grid.width());
    Produced::Items(Items::counted(grid.height(), move |y| {
        grid.cells().copy_of(y * width..(y + 1) * width, 0).into()
    }))
}

fn columns(grid: &Rc<Grid>) -> Produced {
    let grid = Rc::clone(grid);
    Produced::Items(Items::counted(grid.width(), move |x| {
        (0..grid.height()).map(|y| grid.cell(y * grid.width() + x).clone()).collect()
    }))
}

fn values(grid: &Rc<Grid>, Iterated(is_iterated): Iterated) -> Result<Produced> {
    let (grid, len) = (Rc::clone(grid), grid.cells().len());
    Ok(if is_iterated {
        Produced::Items(Items::counted(len, move |at| grid.cell(at).clone()))
    } else {
        Produced::Value(grid.cells().copy_of(0..len, 0).into())
    })
}

/// Visits, in reading order, the points whose cells match.
#[inline]
fn each_match(
    grid: &Grid,
    what: Option<ItemTest>,
    runtime: &mut dyn Runtime,
    mut visit: impl FnMut(Value) -> Result<Flow>,
) -> Result<()> {
    let what = what.map(|what| what.among(grid.cells().as_slice().iter()));
    // Grids hold long runs of one character, and only a function could judge them differently.
    let remembers = !what.is_some_and(|what| what.wanted.is_function());
    let (mut last, mut matches) = (None, true);
    for y in 0..grid.height() {
        poll()?;
        for (x, cell) in (0..).zip(grid.row(y).iter()) {
            let short = if let Value::Short(short) = *cell { Some(short) } else { None };
            if let Some(what) = &what
                && !(remembers && short.is_some() && short == last)
            {
                (last, matches) = (short, what.matches(runtime, &cell)?);
            }
            if matches && visit(Value::point(x, y as i64))? == Flow::Stop {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn points(
    grid: &Rc<Grid>,
    what: Option<ItemTest>,
    Iterated(is_iterated): Iterated,
    runtime: &mut dyn Runtime,
) -> Result<Produced<SET>> {
    let mut found = Set::default();
    if what.is_none() {
        if is_iterated {
            return Ok(Produced::Items(Items::Points([grid.width(), grid.height()], [0, 0])));
        }
        afford::<(Value, usize)>(grid.cells().len())?;
        found = Set::with_capacity(grid.cells().len());
    }
    each_match(grid, what, runtime, |point| {
        poll()?;
        found.add(point).map(|_| Flow::Continue)
    })?;
    if let Some((origin, what)) = grid.origin.as_ref().zip(what) {
        found.origin =
            Some(Rc::new(SetOrigin { grid: Rc::clone(origin), sought: preview(what.wanted) }));
    }
    Ok(Produced::Value(found.into()))
}

fn find(
    g: Result<&Rc<Grid>>,
    what: ItemTest,
    runtime: &mut dyn Runtime,
) -> Result<Option<Gives<TUPLE>>> {
    let hint = "among items, `first(f)` gives the first that passes and `index_of(x)` an index";
    let mut found = None;
    each_match(g.map_err(|fault| fault.hint(hint))?, Some(what), runtime, |point| {
        found = Some(Gives(point));
        Ok(Flow::Stop)
    })?;
    Ok(found)
}

#[inline(always)]
fn around(grid: &Grid, x: i64, y: i64, diagonal: bool) -> Vec<Value> {
    let steps = steps(diagonal);
    let mut inside = Vec::with_capacity(steps.len());
    for &(dx, dy) in steps {
        let (x, y) = (x.wrapping_add(dx), y.wrapping_add(dy));
        if grid.index(x, y).is_some() {
            inside.push(Value::point(x, y));
        }
    }
    inside
}

fn neighbors(
    grid: &Rc<Grid>,
    p: Point,
    diagonal: Option<bool>,
    only: Option<ItemTest>,
    runtime: &mut dyn Runtime,
) -> Result<Vec<Value>> {
    let (x, y) = match p.value.as_xy() {
        Some(small) => small,
        None => p.read(flat_and_whole)?.map(|huge| huge.saturated()).into(),
    };
    let diagonal = diagonal.unwrap_or(false);
    let Some(what) = only else { return Ok(around(grid, x, y, diagonal)) };
    let inside = steps(diagonal).iter().filter_map(|&(dx, dy)| {
        let (x, y) = (x.wrapping_add(dx), y.wrapping_add(dy));
        Some((x, y, grid.get(x, y)?))
    });
    // To look at every cell would make each call as slow as the grid is large.
    let what = what.among(inside.clone().map(|(.., cell)| cell));
    let mut matching = Vec::with_capacity(steps(diagonal).len());
    for (x, y, cell) in inside {
        if what.matches(runtime, &cell)? {
            matching.push(Value::point(x, y));
        }
    }
    Ok(matching)
}

fn regions(grid: Arg<&Rc<Grid>>, diagonal: Option<bool>) -> Result<Vec<Value>> {
    let alike = |a: usize, b: usize| equal(&grid.cell(a), &grid.cell(b)).blame(grid.slot);
    let groups = Groups::of_grid(grid.width(), grid.height(), diagonal.unwrap_or(false), alike)?;
    sets_of(groups, |index| grid.point(index))
}
