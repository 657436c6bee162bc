//! Drawing points as text, and reading the letters that they draw.

use std::ops::Range;

use super::coordinates::{Points, flat_and_whole, points};
use crate::diagnostic::plural;
use crate::engine::number::Num;
use crate::engine::ocr::{self, Unreadable};
use crate::library::framework::{Builtin, COLLECTION, GRID, OneOf, TEXT, builtin};
use crate::runtime::limits::{MAX_PICTURE_CELLS, afford, poll};
use crate::value::{Fault, Result, Value};

pub(super) static BUILTINS: &[Builtin] = &[
    builtin!(r##"render(points, on = "#", off = ".")"##, render)
        .doc("A text that draws the smallest box that holds the points.")
        .example("{(4, 7), (6, 8)}.render()", "#..\n..#"),
    builtin!("ocr(picture)", |picture: OneOf<{ COLLECTION | GRID | TEXT }>| picture
        .read(read_letters))
    .doc(
        "The uppercase letters that a set of points, a grid or a text draws, in the 6-row or \
             the 10-row font, wherever they stand. In a grid or text, `#` and `█` are lit. An \
             unknown shape is an error that draws the picture and marks the shape.",
    )
    .example("(segment((0, 0), (0, 5)) + segment((1, 5), (3, 5))).ocr()", "L"),
];

/// How much of a picture an error draws.
const SHOWN_COLUMNS: usize = 100;
const SHOWN_ROWS: usize = 24;

/// Lit cells, counted from the corner of the smallest box that holds them.
#[derive(Default)]
struct Raster {
    width: usize,
    height: usize,
    lit: Vec<(usize, usize)>,
}

impl Raster {
    fn new(points: &[[Num; 2]]) -> Result<Raster> {
        let extent = |axis: usize| {
            let along = || points.iter().map(|point| &point[axis]);
            along()
                .min()
                .zip(along().max())
                .map(|(least, most)| (least, &(most - least) + &Num::ONE))
        };
        let Some(((left, width), (top, height))) = extent(0).zip(extent(1)) else {
            return Ok(Raster::default());
        };
        if width.saturated().saturating_mul(height.saturated()) as u64 > MAX_PICTURE_CELLS {
            let (width, height) = (Value::from(width), Value::from(height));
            return Err(Fault::new(format!(
                "this picture would be {width:?} by {height:?}, past the limit of 100 million cells"
            ))
            .hint("`bounds()` tells where the points lie, and `filter` can keep a part of them"));
        }
        let size = |length: Num| length.saturated() as usize;
        let lit = points.iter().map(|[x, y]| (size(x - left), size(y - top))).collect();
        Ok(Raster { width: size(width), height: size(height), lit })
    }

    fn of_points(collection: &Value) -> Result<Raster> {
        let points = points(collection)?.0.map(|point| flat_and_whole(&point?));
        Raster::new(&points.collect::<Result<Vec<_>>>()?)
    }

    fn of_rows<Row: Iterator<Item = Option<char>>>(
        rows: impl Iterator<Item = Row>,
    ) -> Result<Raster> {
        let mut lit = Vec::new();
        for (y, row) in (0..).zip(rows) {
            for (x, _) in (0..).zip(row).filter(|(_, cell)| matches!(cell, Some('#' | '█'))) {
                poll()?;
                lit.push([Num::Small(x), Num::Small(y)]);
            }
        }
        Raster::new(&lit)
    }

    /// Draws these columns of the first `rows` rows.
    fn draw(&self, columns: Range<usize>, rows: usize, on: &str, off: &str) -> Result<String> {
        let width = columns.len();
        afford::<u8>((width * rows).saturating_mul(1 + on.len().max(off.len())))?;
        let mut cells = vec![false; width * rows];
        for (x, y) in self.lit.iter().filter(|(x, y)| columns.contains(x) && *y < rows) {
            cells[y * width + x - columns.start] = true;
        }
        let mut text = String::new();
        for y in 0..rows {
            poll()?;
            text.extend((y > 0).then_some('\n'));
            text.extend(cells[y * width..][..width].iter().map(|&lit| if lit { on } else { off }));
        }
        Ok(text)
    }

    /// As much of the picture as an error has room for, with any `marked` columns in view.
    fn excerpt(&self, marked: Range<usize>) -> Result<String> {
        let left = if marked.end <= SHOWN_COLUMNS { 0 } else { marked.start.saturating_sub(20) };
        let right = self.width.min(left + SHOWN_COLUMNS);
        let mut text = self.draw(left..right, self.height.min(SHOWN_ROWS), "#", ".")?;
        if !marked.is_empty() {
            text.push('\n');
            text.extend(
                (left..marked.end.min(right)).map(|x| if x < marked.start { ' ' } else { '^' }),
            );
        }
        Ok(text)
    }
}

fn render(points: Points, on: Option<&str>, off: Option<&str>) -> Result<String> {
    if let Value::Grid(_) = points.value {
        let hint = "a grid prints as its rows, and `str(g)` gives that text";
        return Err(points.wrong("points or a walk").hint(hint));
    }
    let raster = points.read(Raster::of_points)?;
    raster.draw(0..raster.width, raster.height, on.unwrap_or("#"), off.unwrap_or("."))
}

fn read_letters(picture: &Value) -> Result<String> {
    let raster = match (picture, picture.as_str()) {
        (Value::Grid(grid), _) => {
            Raster::of_rows(grid.rows().map(|row| row.iter().map(Value::as_char)))
        }
        (_, Some(text)) => Raster::of_rows(text.lines().map(|line| line.chars().map(Some))),
        _ => Raster::of_points(picture),
    }?;
    let Raster { width, height, .. } = raster;
    if raster.lit.is_empty() {
        return Err(Fault::new("nothing is lit in this picture, so there are no letters")
            .hint("letters are drawn by a set of points, or by `#` or `█` in a grid or text"));
    }
    match ocr::read(width, height, raster.lit.iter().copied()) {
        Ok(letters) => Ok(letters),
        Err(Unreadable::Height) => {
            let rows = plural(height, "row");
            Err(Fault::new(format!("this picture is {rows} high, but letters are 6 or 10"))
                .detail(raster.excerpt(0..0)?)
                .hint("`render()` draws the whole of it"))
        }
        Err(Unreadable::Shape { columns, letters_before }) => {
            let place = match Value::from(letters_before) {
                none if none.as_str() == Some("") => "the first shape".into(),
                letters => format!("the shape after {letters:?}"),
            };
            Err(Fault::new(format!("{place} is not a letter of the {height}-row font"))
                .detail(raster.excerpt(columns)?)
                .hint("`render()` draws the picture, to be read by eye"))
        }
    }
}
