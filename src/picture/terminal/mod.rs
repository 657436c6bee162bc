//! A frame drawn in a terminal's characters, at any zoom.

mod board;
mod close;
mod far;
mod row;

use super::text::cell_width;
use super::{Ground, Spot, Stage, Window};
use crate::runtime::limits::Halt;
use board::Lattice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub columns: usize,
    pub rows: usize,
}

/// From the closest to the furthest. A board has only the first two, as its strokes need room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Zoom {
    /// Two columns a cell, which makes it square.
    Wide,
    Narrow,
    /// Two cells a character, one above the other.
    Halves,
    /// Braille, with this many cells across a character: 2, or more when it shrinks them.
    Dots(i64),
}

/// The part of a frame that is in sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    pub zoom: Zoom,
    pub centre: Spot,
}

#[derive(Default)]
pub struct Drawing {
    pub rows: Vec<String>,
    /// How wide each row is.
    pub columns: usize,
}

/// A whole board with its grid lines, in plain text.
pub(super) fn whole_board(stage: &Stage) -> Result<Drawing, Halt> {
    let room = Size { columns: usize::MAX, rows: usize::MAX };
    Lattice::new(stage, Zoom::Wide).draw(stage, stage.frame().window, room, false)
}

impl Zoom {
    pub fn closer(self) -> Zoom {
        match self {
            Zoom::Wide | Zoom::Narrow => Zoom::Wide,
            Zoom::Halves => Zoom::Narrow,
            Zoom::Dots(2) => Zoom::Halves,
            Zoom::Dots(across) => Zoom::Dots((across / 2).max(2)),
        }
    }

    pub fn further(self) -> Zoom {
        match self {
            Zoom::Wide => Zoom::Narrow,
            Zoom::Narrow => Zoom::Halves,
            Zoom::Halves => Zoom::Dots(2),
            Zoom::Dots(across) => Zoom::Dots(across * 2),
        }
    }

    /// How many cells one character covers, across and down.
    fn grain(self) -> (i64, i64) {
        match self {
            Zoom::Wide | Zoom::Narrow => (1, 1),
            Zoom::Halves => (1, 2),
            Zoom::Dots(across) => (across, 2 * across),
        }
    }

    fn columns_per_cell(self, stage: &Stage) -> usize {
        match self {
            Zoom::Wide if stage.frame().ground != Ground::Text => cell_width(stage).max(2),
            Zoom::Wide | Zoom::Narrow => cell_width(stage),
            Zoom::Halves | Zoom::Dots(_) => 1,
        }
    }

    /// How many cells there is room for, across and down.
    fn span(self, stage: &Stage, room: Size) -> (i64, i64) {
        if stage.frame().ground == Ground::Board {
            let (across, down) = Lattice::new(stage, self).span(room);
            return (across.max(1) as i64, down.max(1) as i64);
        }
        let (across, down) = self.grain();
        let columns = room.columns / self.columns_per_cell(stage);
        (across.saturating_mul(columns.max(1) as i64), down.saturating_mul(room.rows.max(1) as i64))
    }

    pub(super) fn holds(self, stage: &Stage, room: Size) -> bool {
        let ((across, down), window) = (self.span(stage, room), stage.frame().window);
        window.width() <= across
            && window.height() <= down
            && self.columns_per_cell(stage) <= room.columns
    }
}

impl View {
    /// The closest view of the whole frame, or of the most of a board that there is room for.
    pub fn fitting(stage: &Stage, room: Size) -> View {
        let window = stage.frame().window;
        if stage.frame().ground == Ground::Board {
            let zoom = if Zoom::Wide.holds(stage, room) { Zoom::Wide } else { Zoom::Narrow };
            return View { zoom, centre: window.middle() };
        }
        let mut close = [Zoom::Wide, Zoom::Narrow, Zoom::Halves].into_iter();
        let zoom = close.find(|zoom| zoom.holds(stage, room)).unwrap_or_else(|| {
            let (across, down) = Zoom::Halves.span(stage, room);
            Zoom::Dots(1 + ((window.width() - 1) / across).max((window.height() - 1) / down).max(1))
        });
        View { zoom, centre: window.middle() }
    }

    /// The cells in sight. A view never goes past the frame's edge.
    pub fn sight(self, stage: &Stage, room: Size) -> Window {
        let (Window { least, greatest }, (across, down)) =
            (stage.frame().window, self.zoom.span(stage, room));
        let range = |least: i64, greatest: i64, centre: i64, span: i64| {
            let span = span.min(greatest - least + 1);
            let first = (centre - span / 2).clamp(least, greatest - span + 1);
            (first, first + span - 1)
        };
        let (left, right) = range(least.x, greatest.x, self.centre.x, across);
        let (top, bottom) = range(least.y, greatest.y, self.centre.y, down);
        Window { least: Spot::new(left, top), greatest: Spot::new(right, bottom) }
    }

    pub fn draw(self, stage: &Stage, room: Size, has_colour: bool) -> Drawing {
        let sight = self.sight(stage, room);
        match self.zoom {
            // Whoever shows the drawing is about to meet the same halt.
            zoom if stage.frame().ground == Ground::Board => {
                Lattice::new(stage, zoom).draw(stage, sight, room, has_colour).unwrap_or_default()
            }
            Zoom::Wide | Zoom::Narrow => {
                let width = self.zoom.columns_per_cell(stage);
                close::draw(stage, sight, width, room.columns, has_colour)
            }
            Zoom::Halves | Zoom::Dots(_) => far::draw(stage, sight, self.zoom, has_colour),
        }
    }
}
