//! A board in SVG: the grounds of its cells, its grid, its strokes, and its clues on top.

use std::fmt::Write;

use super::{Layout, escaped, hex, rounded};
use crate::picture::board::{Path, paths};
use crate::picture::{Colour, Frame, Ink, Shape, Spot, Window};

/// A board with a longer side has only an outline, as its grid lines could be any number.
const LONGEST_RULED_SIDE: i64 = 1000;
/// In cells.
const RULING: f64 = 0.025;
/// How far below its middle a digit stands, as a share of its font's size.
const BASELINE: f64 = 0.36;

/// That share of the colour, on white paper.
fn tinted(colour: Colour, share: f64) -> String {
    let [_, channels @ ..] = u32::from_str_radix(&hex(colour)[1..], 16).unwrap_or(0).to_be_bytes();
    let [red, green, blue] = channels.map(|full| 255 - (f64::from(255 - full) * share) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn ruling(window: Window) -> Path {
    let (width, height) = (window.width(), window.height());
    let is_ruled = width.max(height) <= LONGEST_RULED_SIDE;
    let places = |last: i64| (0..if is_ruled { last } else { 1 }).chain([last]);
    let upright = places(width).map(|x| [[x as f64, 0.0], [x as f64, height as f64]]);
    let level = places(height).map(|y| [[0.0, y as f64], [width as f64, y as f64]]);
    let segments = upright.chain(level).collect();
    Path { colour: Colour::Gray, width: RULING, cap: "square", segments }
}

impl Layout {
    pub(super) fn board(&self, frame: &Frame, cells: &[(&Ink, Vec<Spot>)]) -> String {
        let (mut grounds, mut clues) = (String::new(), String::new());
        for (ink, spots) in cells {
            if !matches!(ink.shape, Shape::Letters | Shape::Patch) {
                grounds += &self.cells(ink, spots);
                continue;
            }
            let ground = tinted(ink.colour, ink.face().tint);
            if ink.shape == Shape::Patch {
                grounds += &self.blocks(&ground, spots);
            }
            if !ink.text().trim().is_empty() {
                clues += &self.clues(ink, &ground, spots);
            }
        }
        let paths = [ruling(frame.window)].into_iter().chain(paths(&frame.strokes, frame.window));
        grounds.extend(paths.map(|path| self.path(&path)));
        grounds + &clues
    }

    fn path(&self, Path { colour, width, cap, segments }: &Path) -> String {
        let mut svg = format!(
            "<path stroke=\"{}\" stroke-width=\"{}\" stroke-linecap=\"{cap}\" d=\"",
            hex(*colour),
            rounded(width * self.cell_height)
        );
        for ends in segments {
            let [(x1, y1), (x2, y2)] = ends.map(|[x, y]| self.place(self.origin, x, y));
            let _ = write!(svg, "M{x1} {y1}L{x2} {y2}");
        }
        svg + "\"/>\n"
    }

    /// Each has an outline in the colour of its ground, which keeps strokes off it.
    fn clues(&self, ink: &Ink, ground: &str, spots: &[Spot]) -> String {
        let face = ink.face();
        let size = face.size * self.cell_height;
        let mut group = format!(
            "<g font-family=\"sans-serif\" font-size=\"{}\" fill=\"{}\" stroke=\"{ground}\" \
             stroke-width=\"{}\" stroke-linejoin=\"round\" paint-order=\"stroke\">",
            rounded(size),
            hex(face.letters),
            rounded(size / 4.0)
        );
        let text = escaped(ink.text());
        for (x, y) in spots.iter().map(|&spot| self.place(spot, 0.5, 0.5 + BASELINE * face.size)) {
            let _ = write!(group, "<text x=\"{x}\" y=\"{y}\">{text}</text>");
        }
        group + "</g>\n"
    }
}
