//! The board of a pencil puzzle: the strokes on it, and how a cell looks there.

use super::graph::Point;
use super::{Colour, Ink, Shape, Spot, Window};

/// The height of a short clue's letters, and the most width that a clue takes, in cells.
const CLUE_SIZE: f64 = 0.6;
const CLUE_WIDTH: f64 = 0.8;

/// How much of its colour a mark has, so that what lies on it can be read.
const TINT: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StrokeKind {
    Border,
    Fence,
    /// It joins the centres of cells, where the others join their top left corners.
    Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stroke {
    pub kind: StrokeKind,
    pub ends: [Spot; 2],
}

/// Strokes that look alike, for the page and SVG. Lengths are in cells from the window's corner.
pub(super) struct Path {
    pub colour: Colour,
    pub width: f64,
    pub cap: &'static str,
    pub segments: Vec<[Point; 2]>,
}

/// A clue or a mark, for the page and SVG.
pub(super) struct Face {
    /// The share of the ink's colour in the cell's ground. The rest is paper.
    pub tint: f64,
    pub letters: Colour,
    /// Their height, in cells.
    pub size: f64,
}

impl StrokeKind {
    pub(super) fn colour(self) -> Colour {
        if self == StrokeKind::Border { Colour::Plain } else { Colour::Blue }
    }
}

impl Stroke {
    /// What a window must hold to show it. Along the edge of cells, that has no width or no height.
    pub(super) fn extent(self) -> Window {
        let outside = i64::from(self.kind != StrokeKind::Line);
        let [from, to] = self.ends.map(|end| Window {
            least: end,
            greatest: Spot::new(end.x - outside, end.y - outside),
        });
        from.union(to)
    }

    /// The part of it in the window, in cells from that window's corner.
    pub(super) fn within(self, window: Window) -> Option<[Point; 2]> {
        let inset = if self.kind == StrokeKind::Line { 0.5 } else { 0.0 };
        let [from, to] = self.ends.map(|end| {
            [end.x - window.least.x, end.y - window.least.y].map(|length| length as f64 + inset)
        });
        let size = [window.width() as f64, window.height() as f64];
        let (mut start, mut end) = (0.0_f64, 1.0_f64);
        for axis in 0..2 {
            let step = to[axis] - from[axis];
            if step != 0.0 {
                let [near, far] = [0.0, size[axis]].map(|side| (side - from[axis]) / step);
                (start, end) = (start.max(near.min(far)), end.min(near.max(far)));
            } else if !(0.0..=size[axis]).contains(&from[axis]) {
                return None;
            }
        }
        let at = |share: f64| {
            [0, 1].map(|axis| (from[axis] + (to[axis] - from[axis]) * share).clamp(0.0, size[axis]))
        };
        (start < end).then(|| [at(start), at(end)])
    }
}

pub(super) fn paths(strokes: &[Stroke], window: Window) -> impl Iterator<Item = Path> {
    let looks = [
        (StrokeKind::Border, 0.075, "square"),
        (StrokeKind::Fence, 0.11, "round"),
        (StrokeKind::Line, 0.11, "round"),
    ];
    let path = move |(kind, width, cap): (StrokeKind, f64, &'static str)| {
        let alike = strokes.iter().filter(|stroke| stroke.kind == kind);
        let segments = alike.filter_map(|stroke| stroke.within(window)).collect();
        Path { colour: kind.colour(), width, cap, segments }
    };
    looks.into_iter().map(path).filter(|path| !path.segments.is_empty())
}

impl Ink {
    pub(super) fn face(&self) -> Face {
        let (tint, letters) = match (self.shape, self.colour) {
            (Shape::Patch, Colour::Black | Colour::White) => (1.0, self.colour.contrast()),
            (Shape::Patch, _) => (TINT, Colour::Plain),
            _ => (0.0, self.colour),
        };
        // The font is the viewer's, so these are the widths in a broad one.
        let width = |letter| match letter {
            '\\' | '/' | ',' | '.' | ' ' => 0.35,
            '0'..='9' | 'a'..='z' if !matches!(letter, 'm' | 'w') => 0.65,
            _ => 1.0,
        };
        let width: f64 = self.text().chars().map(width).sum();
        Face { tint, letters, size: CLUE_SIZE.min(CLUE_WIDTH / width.max(1.0)) }
    }
}
