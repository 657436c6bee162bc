//! Views in which several cells share a character.

use super::row::{CREASE, Pen, Row};
use super::{Drawing, Zoom};
use crate::picture::{Colour, Ink, InkId, Shape, Stage, Window};

/// The ink of each part of a character, down the left side and then down the right.
type Parts = [Option<(u8, InkId)>; 8];

/// The bit of a Braille pattern for each of those parts.
const BRAILLE_BITS: [u32; 8] = [0, 1, 2, 6, 3, 4, 5, 7];

pub(super) fn draw(stage: &Stage, sight: Window, zoom: Zoom, has_colour: bool) -> Drawing {
    let (across, down) = zoom.grain();
    let parts_down = if zoom == Zoom::Halves { 2 } else { 4 };
    let columns = 1 + ((sight.width() - 1) / across) as usize;
    let rows = 1 + ((sight.height() - 1) / down) as usize;
    let mut characters = vec![Parts::default(); columns * rows];
    for (spot, id) in stage.cells().filter(|cell| sight.contains(cell.0)) {
        let (x, y) = (spot.x - sight.least.x, spot.y - sight.least.y);
        let parts = &mut characters[(y / down) as usize * columns + (x / across) as usize];
        let part =
            &mut parts[(x % across * 2 / across * 4 + y % down * parts_down / down) as usize];
        *part = (*part).max(Some((stage.picture.ink(id).rank(), id)).filter(|ranked| ranked.0 > 0));
    }

    let crease_at = |column: usize, row: usize| {
        let crease = stage.frame().crease?;
        let (mark, offset, grain, place) = if crease.is_upright {
            ("┊", crease.line() - sight.least.x, across, column)
        } else {
            ("┄", crease.line() - sight.least.y, down, row)
        };
        (offset.div_euclid(grain) == place as i64).then_some(mark)
    };
    let draw_row = |(y, characters): (usize, &[Parts])| {
        let mut row = Row::new(columns, has_colour);
        for (x, parts) in characters.iter().enumerate() {
            match crease_at(x, y) {
                Some(mark) => row.push(CREASE, mark),
                None => push_character(&mut row, stage, parts, zoom, has_colour),
            }
        }
        row.finish(columns)
    };
    Drawing { rows: characters.chunks(columns).enumerate().map(draw_row).collect(), columns }
}

/// A character has one colour, so it shows only its parts of the highest rank.
fn push_character(row: &mut Row, stage: &Stage, parts: &Parts, zoom: Zoom, has_colour: bool) {
    let ink = |id| -> &Ink { stage.picture.ink(id) };
    let Some(&(rank, top)) = parts.iter().flatten().max() else {
        return row.push(Pen::Solid(Colour::Plain), " ");
    };
    let (top, is_lit) = (ink(top), parts.map(|part| part.is_some_and(|part| part.0 == rank)));
    // Letters too small to read must not outshine what is drawn over them.
    let pen = if top.colour == Colour::Plain { Pen::Faint } else { Pen::Solid(top.colour) };
    match (top.shape, zoom, parts) {
        (Shape::Arrow(_), ..) => row.push(Pen::Bold(top.colour), top.text()),
        (_, Zoom::Halves, [Some((_, upper)), Some((_, lower)), ..])
            if has_colour && ink(*upper).colour != ink(*lower).colour =>
        {
            row.push(Pen::On(ink(*upper).colour, ink(*lower).colour), "▀");
        }
        (_, Zoom::Halves, _) => {
            row.push(
                pen,
                [" ", "▀", "▄", "█"][usize::from(is_lit[0]) + 2 * usize::from(is_lit[1])],
            );
        }
        _ => {
            let bits = BRAILLE_BITS.iter().zip(is_lit).map(|(bit, lit)| u32::from(lit) << bit);
            let pattern = char::from_u32(0x2800 + bits.sum::<u32>()).unwrap_or(' ');
            row.push(pen, pattern.encode_utf8(&mut [0; 4]));
        }
    }
}
