//! A picture's last frame as an SVG image.

mod board;

use std::collections::BTreeMap;
use std::fmt::Write;

use super::text::cell_width;
use super::{Colour, Direction, Graph, Ground, Ink, InkId, Shape, Show, Spot, Stage, one_line};

/// All in pixels.
const LONGER_SIDE: f64 = 800.0;
const LARGEST_CELL: f64 = 20.0;
const SMALLEST_GRID_CELL: f64 = 4.0;
const LARGEST_BOARD_CELL: f64 = 40.0;
const SMALLEST_BOARD_CELL: f64 = 20.0;
const GRAPH_CELL: f64 = 16.0;
const SMALLEST_DOT: f64 = 3.0;
const MARGIN: f64 = 12.0;

/// A letter's width, as a share of its cell's height.
const LETTER_WIDTH: f64 = 0.5;

fn hex(colour: Colour) -> &'static str {
    match colour {
        Colour::Plain => "#1f2430",
        Colour::Wash => "#c9dcf7",
        Colour::Red => "#e5384f",
        Colour::Orange => "#f2800d",
        Colour::Yellow => "#e8b90c",
        Colour::Green => "#22a55b",
        Colour::Cyan => "#12b3cf",
        Colour::Blue => "#2f6fe4",
        Colour::Purple => "#9160ee",
        Colour::Magenta => "#dc4bc0",
        Colour::Gray => "#858c9b",
        Colour::Black => "#14161c",
        Colour::White => "#ffffff",
    }
}

/// As text in XML or HTML.
pub(super) fn escaped(text: &str) -> String {
    let text = one_line(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn rounded(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

/// Where cells lie in the image.
struct Layout {
    origin: Spot,
    cell_width: f64,
    cell_height: f64,
}

impl Layout {
    fn of(stage: &Stage) -> Layout {
        let (window, ground) = (stage.frame().window, stage.frame().ground);
        let aspect = match ground {
            Ground::Text => LETTER_WIDTH,
            Ground::Board => 1.0,
            _ => (cell_width(stage) as f64 * LETTER_WIDTH).max(1.0),
        };
        let fitting = LONGER_SIDE / (window.width() as f64 * aspect).max(window.height() as f64);
        let cell_height = if stage.frame().graph.is_some() {
            GRAPH_CELL
        } else if ground == Ground::Board {
            fitting.floor().clamp(SMALLEST_BOARD_CELL, LARGEST_BOARD_CELL)
        } else if ground == Ground::Plane && fitting < SMALLEST_GRID_CELL {
            fitting
        } else {
            fitting.floor().clamp(SMALLEST_GRID_CELL, LARGEST_CELL)
        };
        Layout { origin: window.least, cell_width: cell_height * aspect, cell_height }
    }

    /// A place in a cell, from (0, 0) at its top left to (1, 1).
    fn place(&self, spot: Spot, across: f64, down: f64) -> (f64, f64) {
        let x = ((spot.x - self.origin.x) as f64 + across) * self.cell_width;
        let y = ((spot.y - self.origin.y) as f64 + down) * self.cell_height;
        (rounded(MARGIN + x), rounded(MARGIN + y))
    }

    fn blocks(&self, fill: &str, spots: &[Spot]) -> String {
        let [width, height] =
            [self.cell_width, self.cell_height].map(|side| rounded(side.max(SMALLEST_DOT)));
        let mut path = String::new();
        for (x, y) in spots.iter().map(|&spot| self.place(spot, 0.0, 0.0)) {
            let _ = write!(path, "M{x} {y}h{width}v{height}h-{width}z");
        }
        format!("<path fill=\"{fill}\" shape-rendering=\"crispEdges\" d=\"{path}\"/>\n")
    }

    fn trail(&self, ink: &Ink, ways: u8, spots: &[Spot]) -> String {
        let steps = Direction::STEPS.iter().enumerate().filter(|(bit, _)| ways >> bit & 1 == 1);
        let mut path = String::new();
        for &spot in spots {
            let (x, y) = self.place(spot, 0.5, 0.5);
            for (_, &(dx, dy)) in steps.clone() {
                let (dx, dy) =
                    (dx as f64 * self.cell_width / 2.0, dy as f64 * self.cell_height / 2.0);
                let _ = write!(path, "M{x} {y}l{dx} {dy}");
            }
        }
        let (stroke, width) = (hex(ink.colour), (self.cell_height / 3.0).round().max(1.0));
        format!(
            "<path stroke=\"{stroke}\" stroke-width=\"{width}\" stroke-linecap=\"round\" d=\"{path}\"/>\n"
        )
    }

    fn letters(&self, ink: &Ink, colour: Colour, spots: &[Spot]) -> String {
        if ink.text().trim().is_empty() {
            return String::new();
        }
        let (mut group, text) = (format!("<g fill=\"{}\">", hex(colour)), escaped(ink.text()));
        for (x, y) in spots.iter().map(|&spot| self.place(spot, 0.5, 0.8)) {
            let _ = write!(group, "<text x=\"{x}\" y=\"{y}\">{text}</text>");
        }
        group + "</g>\n"
    }

    fn graph(&self, graph: &Graph) -> String {
        let place = |[x, y]: [f64; 2]| self.place(Spot::new(0, 0), x, y);
        let (line, fill) = (hex(Colour::Gray), hex(Colour::Wash));
        let mut svg = format!(
            "<marker id=\"head\" markerWidth=\"8\" markerHeight=\"8\" refX=\"8\" refY=\"4\" \
             orient=\"auto\"><path d=\"M0 0L8 4L0 8z\" fill=\"{line}\"/></marker>\n\
             <g stroke=\"{line}\">\n"
        );
        for edge in &graph.edges {
            let [(x1, y1), (x2, y2)] = graph.ends(edge).map(place);
            let head = if edge.is_one_way { " marker-end=\"url(#head)\"" } else { "" };
            let _ = writeln!(svg, "<path d=\"M{x1} {y1}L{x2} {y2}\"{head}/>");
        }
        svg.push_str("</g>\n");
        for node in &graph.nodes {
            let ((x, y), (left, top)) = (place(node.middle()), self.place(node.spot, -0.5, -0.1));
            let (width, height) = (rounded(2.0 * (x - left)), rounded(2.0 * (y - top)));
            let _ = writeln!(
                svg,
                "<rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" rx=\"5\" \
                 fill=\"{fill}\"/><text x=\"{x}\" y=\"{}\">{}</text>",
                y + self.cell_height / 4.0,
                escaped(&node.label)
            );
        }
        svg
    }

    fn cells(&self, ink: &Ink, spots: &[Spot]) -> String {
        match ink.shape {
            Shape::Block => self.blocks(hex(ink.colour), spots),
            Shape::Trail(ways) => self.trail(ink, ways, spots),
            Shape::Letters | Shape::Arrow(_) => self.letters(ink, ink.colour, spots),
            Shape::Patch => {
                self.blocks(hex(ink.colour), spots)
                    + &self.letters(ink, ink.colour.contrast(), spots)
            }
        }
    }
}

pub fn last_frame(Show { title, picture }: &Show) -> String {
    let stage = Stage::new(picture, picture.last_index());
    let layout = Layout::of(&stage);
    let mut by_ink: BTreeMap<(u8, InkId), Vec<Spot>> = BTreeMap::new();
    for (spot, id) in stage.cells() {
        by_ink.entry((picture.ink(id).rank(), id)).or_default().push(spot);
    }
    let (right, bottom) = layout.place(stage.frame().window.greatest, 1.0, 1.0);
    let (width, height) = ((right + MARGIN).ceil(), (bottom + MARGIN).ceil());
    let is_board = stage.frame().ground == Ground::Board;
    let paper = if is_board { hex(Colour::White) } else { "#f7f5ef" };
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"monospace\" font-size=\"{}\" \
         text-anchor=\"middle\">\n<title>{}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"6\" fill=\"{paper}\"/>\n",
        rounded(layout.cell_height * 0.82),
        escaped(title)
    );
    if let Some(graph) = &stage.frame().graph {
        return svg + &layout.graph(graph) + "</svg>\n";
    }
    let mut cells = Vec::new();
    for ((_, id), mut spots) in by_ink {
        spots.sort_unstable();
        cells.push((picture.ink(id), spots));
    }
    if is_board {
        svg.push_str(&layout.board(stage.frame(), &cells));
    } else {
        svg.extend(cells.iter().map(|(ink, spots)| layout.cells(ink, spots)));
    }
    svg + "</svg>\n"
}
