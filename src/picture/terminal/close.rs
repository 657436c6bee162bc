//! Views in which each cell has characters of its own.

use unicode_width::UnicodeWidthStr;

use super::Drawing;
use super::row::{CREASE, Pen, Row};
use crate::picture::{Direction, Ground, Ink, Shape, Spot, Stage, Window};

/// Each cell is `width` columns wide.
pub(super) fn draw(
    stage: &Stage,
    sight: Window,
    width: usize,
    most_columns: usize,
    has_colour: bool,
) -> Drawing {
    let draw_row = |y| {
        let mut row = Row::new(most_columns, has_colour);
        for spot in (sight.least.x..=sight.greatest.x).map(|x| Spot::new(x, y)) {
            let (pen, text, fill) =
                stage.at(spot).map_or_else(|| blank(stage, spot), |ink| inked(ink, has_colour));
            let padding = fill.repeat(width.saturating_sub(text.width()));
            // Cells of several characters are most often numbers, which line up on the right.
            for piece in if width > 2 { [&padding, text] } else { [text, &padding] } {
                row.push(pen, piece);
            }
        }
        row
    };
    let rows: Vec<Row> = (sight.least.y..=sight.greatest.y).map(draw_row).collect();
    let columns = rows.iter().map(Row::columns).max().unwrap_or(0);
    Drawing { rows: rows.into_iter().map(|row| row.finish(columns)).collect(), columns }
}

/// A cell's pen, its text, and what fills the rest of its width.
type Look<'a> = (Pen, &'a str, &'a str);

fn blank(stage: &Stage, spot: Spot) -> Look<'static> {
    let frame = stage.frame();
    match frame.crease.filter(|crease| crease.crosses(spot)) {
        Some(crease) if crease.is_upright => (CREASE, "┊", " "),
        Some(_) => (CREASE, "┄", "┄"),
        None if frame.ground == Ground::Text => (Pen::Faint, " ", " "),
        None => (Pen::Faint, "·", " "),
    }
}

fn inked(ink: &Ink, has_colour: bool) -> Look<'_> {
    let pen = Pen::Solid(ink.colour);
    match ink.shape {
        Shape::Block if has_colour || ink.text() == "#" => (pen, "█", "█"),
        Shape::Patch if has_colour => (Pen::On(ink.colour.contrast(), ink.colour), ink.text(), " "),
        Shape::Trail(ways) if ways & Direction::toward(1, 0).bit() != 0 => (pen, ink.text(), "-"),
        Shape::Arrow(_) => (Pen::Bold(ink.colour), ink.text(), " "),
        _ => (pen, ink.plain_text(), " "),
    }
}
