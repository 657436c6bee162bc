//! Frames as data, and their text, terminal and web forms.

mod board;
mod edit;
mod graph;
mod graph_cells;
mod ink;
pub mod json;
pub mod page;
mod place;
mod recorder;
mod stage;
pub mod svg;
pub mod terminal;
#[cfg(test)]
mod tests;
pub mod text;

use std::rc::Rc;

use crate::diagnostic::Span;
pub use board::{Stroke, StrokeKind};
pub use graph::Graph;
pub use ink::{Colour, Direction, Ink, InkId, Shape, one_line};
pub use place::{Crease, Spot, Window};
pub use recorder::Recorder;
pub use stage::Stage;

/// One or more frames. Each holds only the cells that differ from the frame before it.
pub struct Picture {
    inks: Vec<Ink>,
    frames: Vec<Frame>,
    changes: Vec<Change>,
    /// Where each frame's changes end.
    ends: Vec<usize>,
}

/// What one `show` gives.
pub struct Show {
    pub title: String,
    pub picture: Rc<Picture>,
}

type Change = (Spot, InkId);

/// Everything about a frame but its cells.
#[derive(Clone)]
pub struct Frame {
    pub window: Window,
    pub ground: Ground,
    /// It may have several lines.
    pub caption: String,
    /// The fold that leads to the next frame.
    pub crease: Option<Crease>,
    /// What a view that is zoomed in should follow.
    pub focus: Option<Spot>,
    /// A moment on the way to a result, which plain text leaves out.
    pub is_passing: bool,
    /// What to draw instead of the cells, where lines can be drawn.
    pub graph: Option<Rc<Graph>>,
    /// What is drawn over a board.
    pub strokes: Rc<[Stroke]>,
    /// The constraints behind a step of a `solve`.
    pub reasons: Rc<[Span]>,
}

/// What the cells lie on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// A few points in what may be a vast area.
    Plane,
    Grid,
    Text,
    /// Square cells between grid lines, as in a pencil puzzle.
    Board,
}

impl Frame {
    pub fn new(window: Window, ground: Ground) -> Frame {
        Frame {
            window,
            ground,
            caption: String::new(),
            crease: None,
            focus: None,
            is_passing: false,
            graph: None,
            strokes: Rc::default(),
            reasons: Rc::default(),
        }
    }

    fn has_strokes_of(&self, other: &Frame) -> bool {
        Rc::ptr_eq(&self.strokes, &other.strokes) || self.strokes == other.strokes
    }
}

impl Ground {
    /// What an empty cell shows.
    pub fn blank(self) -> &'static str {
        if self == Ground::Text { " " } else { "." }
    }
}

impl Picture {
    /// Never empty.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    pub fn last_index(&self) -> usize {
        self.frames.len() - 1
    }

    /// Frames a second, until the viewer asks for another speed. A longer picture plays faster,
    /// though not in proportion, and a fold or a long caption needs time to be seen.
    pub fn pace(&self) -> f64 {
        if self.has_long_captions() || self.frames.iter().any(|frame| frame.crease.is_some()) {
            0.7
        } else {
            let root = self.frames.len().isqrt();
            ((root * root.isqrt()) / 2).max(1) as f64
        }
    }

    /// Whether the captions need a place of their own, as one has several lines.
    pub fn has_long_captions(&self) -> bool {
        self.frames.iter().any(|frame| frame.caption.contains('\n'))
    }

    fn ink(&self, id: InkId) -> &Ink {
        &self.inks[id.index()]
    }

    fn changes_of(&self, frame: usize) -> &[Change] {
        let start = frame.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.changes[start..self.ends[frame]]
    }
}
