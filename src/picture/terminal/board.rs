//! A board in box-drawing characters.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::row::{Pen, Row};
use super::{Drawing, Size, Zoom};
use crate::picture::graph_cells::{braille, trace};
use crate::picture::{Colour, Ink, Shape, Spot, Stage, StrokeKind, Window};
use crate::runtime::limits::{Halt, afford, poll};

/// The arms of a character, whose sum is its place in the lists below.
const UP: u8 = 1;
const RIGHT: u8 = 2;
const DOWN: u8 = 4;
const LEFT: u8 = 8;
const LIGHT: &str = " ╵╶└╷│┌├╴┘─┴┐┤┬┼";
const HEAVY: &str = " ╹╺┗╻┃┏┣╸┛━┻┓┫┳╋";
const DOUBLE: &str = " ║═╚║║╔╠═╝═╩╗╣╦╬";

/// Where a board's cells lie among the characters.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    /// From one upright grid line to the next.
    pitch: usize,
    /// Whether level grid lines have rows of their own. If not, a stroke there is an underline.
    is_ruled: bool,
}

/// The strokes through one character.
#[derive(Clone, Copy, Default)]
struct Arms {
    /// Those of borders and fences.
    heavy: u8,
    is_fence: bool,
    line: u8,
}

/// A board's strokes, laid out in characters.
struct Sheet {
    lattice: Lattice,
    columns: usize,
    /// In reading order, with a row for each level grid line whether or not that is shown.
    arms: Vec<Arms>,
    /// Slanting strokes are in Braille, by the rows that are shown.
    dots: BTreeMap<Spot, u32>,
}

/// How an inked cell is written.
struct Look {
    pen: Pen,
    clue: String,
    /// How far from the grid line the clue starts, if there is one.
    start: Option<usize>,
    /// What takes the rest of the cell's width.
    fill: char,
}

impl Lattice {
    pub fn new(stage: &Stage, zoom: Zoom) -> Lattice {
        let room = |ink: &Ink| ink.text().width() + usize::from(ink.shape == Shape::Patch);
        let widest = stage.cells().map(|(_, id)| room(stage.picture.ink(id))).fold(1, usize::max);
        let is_ruled = zoom == Zoom::Wide;
        // An odd width has a middle for a line to run through.
        Lattice { pitch: 1 + if is_ruled { widest.max(3) | 1 } else { widest }, is_ruled }
    }

    /// How many whole cells there is room for, across and down.
    pub fn span(self, room: Size) -> (usize, usize) {
        let rows_per_cell = 1 + usize::from(self.is_ruled);
        (room.columns.saturating_sub(1) / self.pitch, room.rows.saturating_sub(1) / rows_per_cell)
    }

    pub fn draw(
        self,
        stage: &Stage,
        sight: Window,
        room: Size,
        has_colour: bool,
    ) -> Result<Drawing, Halt> {
        let sheet = Sheet::new(self, stage, sight)?;
        let columns = sheet.columns.min(room.columns);
        let shown = (0..sheet.rows()).filter(|&y| self.is_ruled || y == 0 || y % 2 == 1);
        let mut rows = Vec::new();
        for y in shown.take(room.rows.max(1)) {
            let mut row = Row::new(columns, has_colour);
            let (mut x, mut cell) = (0, None);
            while x < columns {
                poll()?;
                if x % self.pitch == 1 && y % 2 == 1 {
                    let (across, down) = ((x / self.pitch) as i64, (y / 2) as i64);
                    let ink = stage.at(Spot::new(sight.least.x + across, sight.least.y + down));
                    cell = ink.map(|ink| Look::of(ink, self.pitch, has_colour));
                }
                let (pen, text) = sheet.piece(x, y, cell.as_ref().filter(|_| x % self.pitch > 0));
                if sheet.is_underlined(x, y) {
                    row.push_underlined(pen, &text);
                } else {
                    row.push(pen, &text);
                }
                x += text.width().max(1);
            }
            rows.push(row.finish(columns));
        }
        Ok(Drawing { rows, columns })
    }
}

impl Sheet {
    fn new(lattice: Lattice, stage: &Stage, sight: Window) -> Result<Sheet, Halt> {
        let columns = (sight.width() as usize).saturating_mul(lattice.pitch).saturating_add(1);
        let count = columns.saturating_mul(2 * sight.height() as usize + 1);
        // A character also takes a few bytes in its row, and again when the rows are joined.
        afford::<(Arms, [u8; 8])>(count)?;
        let arms = vec![Arms::default(); count];
        let mut sheet = Sheet { lattice, columns, arms, dots: BTreeMap::new() };
        let pitch = lattice.pitch as f64;
        for stroke in stage.frame().strokes.iter() {
            poll()?;
            let Some(ends) = stroke.within(sight) else { continue };
            let [from, to] = stroke.ends;
            if from.x == to.x || from.y == to.y {
                let place = |[x, y]: [f64; 2]| {
                    (4.0 * y).round() as usize / 2 * columns
                        + (2.0 * x * pitch).round() as usize / 2
                };
                sheet.join(stroke.kind, ends.map(place), from.x == to.x);
            } else {
                let down = |y: f64| if lattice.is_ruled { 2.0 * y + 0.5 } else { y + 1.0 };
                trace(ends.map(|[x, y]| [x * pitch + 0.5, down(y)]), &mut sheet.dots);
            }
        }
        Ok(sheet)
    }

    fn rows(&self) -> usize {
        self.arms.len() / self.columns
    }

    /// Draws a straight stroke between two places in `arms`.
    fn join(&mut self, kind: StrokeKind, [from, to]: [usize; 2], is_upright: bool) {
        let (step, forth, back) =
            if is_upright { (self.columns, DOWN, UP) } else { (1, RIGHT, LEFT) };
        for place in (from.min(to)..from.max(to)).step_by(step) {
            for (place, arm) in [(place, forth), (place + step, back)] {
                let arms = &mut self.arms[place];
                *(if kind == StrokeKind::Line { &mut arms.line } else { &mut arms.heavy }) |= arm;
                arms.is_fence |= kind == StrokeKind::Fence;
            }
        }
    }

    fn is_underlined(&self, x: usize, y: usize) -> bool {
        let grid_line = y + y % 2;
        !self.lattice.is_ruled && self.arms[grid_line * self.columns + x].heavy & (LEFT | RIGHT) > 0
    }

    /// What starts at this character, which may lie in an inked cell.
    fn piece(&self, x: usize, y: usize, cell: Option<&Look>) -> (Pen, String) {
        let stroke = self.stroke(x, y);
        let Some(&Look { pen, ref clue, start, fill }) = cell else {
            let (pen, glyph) = stroke.unwrap_or_else(|| (Pen::Faint, self.ruling(x, y)));
            return (pen, glyph.into());
        };
        if start == Some(x % self.lattice.pitch) {
            return (pen, clue.clone());
        }
        match (stroke, pen) {
            (Some((_, glyph)), Pen::On(..)) => (pen, glyph.into()),
            (Some((pen, glyph)), _) => (pen, glyph.into()),
            (None, _) => (pen, fill.into()),
        }
    }

    fn stroke(&self, x: usize, y: usize) -> Option<(Pen, char)> {
        let (Arms { heavy, is_fence, line }, is_ruled) =
            (self.arms[y * self.columns + x], self.lattice.is_ruled);
        let shown_row = if is_ruled { y } else { y.div_ceil(2) };
        let (kind, glyph) = match self.dots.get(&Spot::new(x as i64, shown_row as i64)) {
            _ if !is_ruled && y == 0 => return None,
            _ if line > 0 => (StrokeKind::Line, glyph(DOUBLE, line)),
            // An underline has the colour of its letter, so a fence cannot have its own there.
            _ if heavy > 0 && is_fence && is_ruled => (StrokeKind::Fence, glyph(HEAVY, heavy)),
            _ if heavy > 0 => {
                (StrokeKind::Border, glyph(if is_ruled { HEAVY } else { LIGHT }, heavy))
            }
            dots => (StrokeKind::Line, braille(*dots?)),
        };
        Some((Pen::Solid(kind.colour()), glyph))
    }

    /// What shows where nothing is drawn.
    fn ruling(&self, x: usize, y: usize) -> char {
        let Lattice { pitch, is_ruled } = self.lattice;
        if !is_ruled {
            return if y > 0 && x % pitch == pitch / 2 { '·' } else { ' ' };
        }
        let (is_upright, is_level) = (x.is_multiple_of(pitch), y.is_multiple_of(2));
        let arms = [
            (UP, is_upright && y > 0),
            (DOWN, is_upright && y + 1 < self.rows()),
            (LEFT, is_level && x > 0),
            (RIGHT, is_level && x + 1 < self.columns),
        ];
        glyph(LIGHT, arms.iter().filter(|arm| arm.1).map(|arm| arm.0).sum())
    }
}

fn glyph(glyphs: &str, arms: u8) -> char {
    glyphs.chars().nth(arms.into()).unwrap_or(' ')
}

impl Look {
    fn of(ink: &Ink, pitch: usize, has_colour: bool) -> Look {
        let (text, pen) = (ink.text().trim(), Pen::Solid(ink.colour));
        let is_shaded = ink.colour == Colour::Black && text.is_empty();
        let (pen, clue, fill) = match ink.shape {
            Shape::Block if has_colour || text == "#" || text == "█" => (pen, String::new(), '█'),
            // Plain black would not be seen in a dark terminal.
            Shape::Patch if has_colour => {
                let pen = Pen::On(ink.colour.contrast(), ink.colour);
                (pen, text.into(), if is_shaded { '░' } else { ' ' })
            }
            Shape::Patch if is_shaded => (pen, String::new(), '█'),
            Shape::Patch if ink.colour != Colour::Wash => {
                (pen, format!("{}{text}", ink.plain_text()), ' ')
            }
            _ => (pen, text.into(), ' '),
        };
        let start = (clue.width() > 0).then(|| (pitch + 1 - clue.width()) / 2);
        Look { pen, clue, start, fill }
    }
}
