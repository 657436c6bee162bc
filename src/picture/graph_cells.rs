//! A graph in cells: its labels as letters, and its edges in Braille dots.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::graph::{Graph, Point};
use super::{Colour, Frame, Ground, Ink, Recorder, Shape, Spot};
use crate::diagnostic::plural;
use crate::runtime::limits::{Halt, poll};

const BLANK_BRAILLE: u32 = 0x2800;
/// The bit of each dot, by row and column.
const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];

impl Recorder {
    pub fn shoot_graph(&mut self, graph: Graph) -> Result<(), Halt> {
        let mut dots = BTreeMap::new();
        for edge in &graph.edges {
            poll()?;
            trace(graph.ends(edge), &mut dots);
        }
        let mut cells: BTreeMap<Spot, (String, Colour)> = dots
            .into_iter()
            .map(|(spot, bits)| (spot, (braille(bits).into(), Colour::Gray)))
            .collect();
        for ends in graph.edges.iter().filter(|edge| edge.is_one_way).map(|edge| graph.ends(edge)) {
            cells.insert(cell_at(ends[1]), (arrowhead(ends).into(), Colour::Blue));
        }
        for node in &graph.nodes {
            for (x, letter) in (node.spot.x..).zip(node.label.chars()).take(node.width as usize) {
                cells.insert(Spot::new(x, node.spot.y), (letter.into(), Colour::Plain));
            }
        }
        let mut inked = |(spot, (text, colour)): (Spot, (String, Colour))| {
            (spot, self.ink(Ink::new(&text, colour, Shape::Letters)))
        };
        let cells: Vec<_> = cells.into_iter().map(&mut inked).collect();
        self.replace_cells(&cells)?;
        let (nodes, edges) = (plural(graph.nodes.len(), "node"), plural(graph.edges.len(), "edge"));
        let frame = Frame::new(graph.window(), Ground::Text);
        self.shoot(Frame {
            caption: format!("{nodes}, {edges}"),
            graph: Some(Rc::new(graph)),
            ..frame
        })
    }
}

fn cell_at([x, y]: Point) -> Spot {
    Spot::new(x.floor() as i64, y.floor() as i64)
}

pub(super) fn braille(bits: u32) -> char {
    char::from_u32(BLANK_BRAILLE + bits).unwrap_or(' ')
}

/// Adds the dots of a line to those of each character that it crosses.
pub(super) fn trace([from, to]: [Point; 2], dots: &mut BTreeMap<Spot, u32>) {
    let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
    let steps = (2.0 * dx.abs()).max(4.0 * dy.abs()).ceil().max(1.0);
    for share in (0..=steps as usize).map(|step| step as f64 / steps) {
        let [x, y] = [from[0] + dx * share, from[1] + dy * share];
        let (column, row) = (((x - x.floor()) * 2.0) as usize, ((y - y.floor()) * 4.0) as usize);
        *dots.entry(cell_at([x, y])).or_default() |= DOTS[row.min(3)][column.min(1)];
    }
}

fn arrowhead([from, to]: [Point; 2]) -> char {
    let eighths = (2.0 * (to[1] - from[1])).atan2(to[0] - from[0]) / std::f64::consts::FRAC_PI_4;
    ['→', '↘', '↓', '↙', '←', '↖', '↑', '↗'][(eighths.round() as i64).rem_euclid(8) as usize]
}
