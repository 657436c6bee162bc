//! The picture of any value that has one.

use std::rc::Rc;

use super::{PictureValue, graph, search, steps, walk};
use crate::library::points::coordinates::{flat_and_whole, points};
use crate::library::search::SearchValue;
use crate::library::walks::WalkValue;
use crate::picture::{Colour, Frame, Ground, Ink, InkId, Picture, Recorder, Shape, Spot, Window};
use crate::runtime::limits::poll;
use crate::runtime::stack::deeper;
use crate::value::print::{display, shortened};
use crate::value::{Fault, Grid, Result, Value, glyphs};

/// Point sets in a list share a window of up to this many cells, so that they are seen to move.
/// Beyond it they would be specks, so each fills its own.
const SHARED_WINDOW_CELLS: u64 = 1_000_000;

/// How much is shown of a grid's cell that is neither a text nor a number.
const CELL_CHARACTERS: usize = 24;

const TAB_STOP: usize = 4;

pub fn picture_of(value: &Value) -> Result<Rc<Picture>> {
    if let Some(PictureValue(picture)) = value.as_object() {
        return Ok(Rc::clone(picture));
    }
    let (mut recorder, mut point_sets) = (Recorder::new(), Vec::new());
    record(&mut recorder, value, &mut point_sets)?;
    recorder.share_window(&point_sets, SHARED_WINDOW_CELLS);
    Ok(Rc::new(recorder.finish()))
}

/// Adds the frames of `value`, and notes which of them are point sets.
fn record(recorder: &mut Recorder, value: &Value, point_sets: &mut Vec<usize>) -> Result<()> {
    if let Some(PictureValue(picture)) = value.as_object() {
        return Ok(recorder.append(picture)?);
    } else if let Some(walk) = value.as_object::<WalkValue>() {
        return walk::record(recorder, walk);
    } else if let Some(search) = value.as_object::<SearchValue>() {
        return search::record(recorder, search);
    } else if let Some(text) = value.as_str() {
        return record_text(recorder, text);
    }
    match value {
        Value::Dict(dict) => graph::record(recorder, dict),
        Value::Record(step) if let Some(notes) = &step.step => steps::record(recorder, step, notes),
        Value::Grid(grid) => {
            let frame = lay_grid(recorder, grid)?;
            Ok(recorder.shoot(frame)?)
        }
        Value::List(_) if is_list_of_frames(value) => {
            value.items()?.try_for_each(|item| deeper(|| record(recorder, &item?, point_sets)))
        }
        Value::List(_) | Value::Set(_) => {
            let window = lay_dots(recorder, &spots(value)?)?;
            // An empty set has no place of its own, so it keeps that of the one before.
            let window = window.or_else(|| recorder.last_window());
            point_sets.push(recorder.frame_count());
            Ok(recorder
                .shoot(Frame::new(window.unwrap_or(Window::of_size(1, 1)), Ground::Plane))?)
        }
        _ => Err(Fault::expected("something to draw", value).hint(
            "a point set, a grid, a text, a walk, a search over points, a dict of neighbours, \
             a step of `solve steps`, a picture or a list of them can be drawn",
        )),
    }
}

fn is_list_of_frames(list: &Value) -> bool {
    let is_frame = |item: &Value| {
        item.as_seq().is_none_or(|items| !items.first().is_some_and(Value::is_number))
    };
    list.as_seq().is_some_and(|items| items.first().is_some_and(is_frame))
}

pub(super) fn spot(point: &Value) -> Result<Spot> {
    let [x, y] = flat_and_whole(point)?;
    x.to_i64().zip(y.to_i64()).and_then(|(x, y)| Spot::checked(x, y)).ok_or_else(|| {
        Fault::new(format!("{point:?} is too far out to draw"))
            .hint("a picture reaches 10 ** 15 from the origin; `shift` moves points nearer")
    })
}

pub(super) fn spots(collection: &Value) -> Result<Vec<Spot>> {
    points(collection)?.0.map(|point| spot(&point?)).collect()
}

/// Makes the dots the only cells, and gives the window around them.
pub(super) fn lay_dots(recorder: &mut Recorder, dots: &[Spot]) -> Result<Option<Window>> {
    let dot = recorder.ink(Ink::dot());
    let mut cells: Vec<(Spot, InkId)> = dots.iter().map(|&spot| (spot, dot)).collect();
    cells.sort_unstable();
    recorder.replace_cells(&cells)?;
    Ok(Window::around(dots.iter().copied()))
}

/// Makes the grid's cells the only ones, and gives a frame that fits them.
pub(super) fn lay_grid(recorder: &mut Recorder, grid: &Grid) -> Result<Frame> {
    let mut cells = Vec::new();
    for (y, row) in (0..).zip(grid.rows()) {
        for (x, cell) in (0..).zip(row) {
            poll()?;
            let ink = match cell.as_str() {
                Some(".") => continue,
                Some(text) => Ink::of_cell(text),
                None if cell.is_number() => Ink::of_cell(&display(cell)?),
                None if cell.is_none() || cell.as_bool().is_some() => {
                    Ink::of_keyword(&display(cell)?)
                }
                None => Ink::of_cell(&shortened(cell, CELL_CHARACTERS)),
            };
            cells.push((Spot::new(x, y), recorder.ink(ink)));
        }
    }
    recorder.replace_cells(&cells)?;
    Ok(Frame::new(Window::of_size(grid.width(), grid.height()), Ground::Grid))
}

fn record_text(recorder: &mut Recorder, text: &str) -> Result<()> {
    let (mut cells, mut width, mut height) = (Vec::new(), 0, 0);
    for line in text.lines() {
        let mut x = 0;
        for glyph in glyphs(line) {
            poll()?;
            if !matches!(glyph, " " | "\t") {
                let ink = Ink::new(glyph, Colour::Plain, Shape::Letters);
                cells.push((Spot::new(x as i64, height as i64), recorder.ink(ink)));
            }
            x += if glyph == "\t" { TAB_STOP - x % TAB_STOP } else { 1 };
        }
        (width, height) = (width.max(x), height + 1);
    }
    recorder.replace_cells(&cells)?;
    Ok(recorder.shoot(Frame::new(Window::of_size(width, height), Ground::Text))?)
}
