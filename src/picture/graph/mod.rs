//! A graph as a picture. The page and SVG draw its lines; its cells are for a terminal.

mod layout;

use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::ink::one_line;
use super::place::{Spot, Window};
use crate::runtime::limits::Halt;

/// It lies on the cells of a text, which are half as wide as they are high.
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

pub struct Node {
    pub label: String,
    /// The cell of its first letter.
    pub spot: Spot,
    pub width: i64,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub is_one_way: bool,
}

/// A place in cells, not always whole.
pub type Point = [f64; 2];

impl Node {
    pub fn middle(&self) -> Point {
        [self.spot.x as f64 + self.width as f64 / 2.0, self.spot.y as f64 + 0.5]
    }

    /// Where a line from its middle toward `other` leaves its box.
    fn rim(&self, other: Point) -> Point {
        let [x, y] = self.middle();
        let (dx, dy) = (other[0] - x, other[1] - y);
        let share = ((self.width as f64 / 2.0 + 0.7) / dx.abs()).min(0.7 / dy.abs()).min(0.45);
        [x + dx * share, y + dy * share]
    }
}

impl Graph {
    /// `arrows` are between indices of `labels`. Two opposite ones make one plain edge.
    pub fn new(labels: &[String], arrows: &[(usize, usize)]) -> Result<Graph, Halt> {
        let all: FxHashSet<(usize, usize)> = arrows.iter().copied().collect();
        let mut seen = FxHashSet::default();
        let mut pairs = arrows.to_vec();
        pairs.retain(|&(from, to)| seen.insert((from.min(to), from.max(to))));
        // A line from a node to itself would not be seen.
        let label = |(node, label): (usize, &String)| {
            one_line(label) + if all.contains(&(node, node)) { " ↺" } else { "" }
        };
        let labels: Vec<String> = labels.iter().enumerate().map(label).collect();
        pairs.retain(|(from, to)| from != to);

        let radii: Vec<f64> = labels.iter().map(|label| label.width() as f64 / 4.0 + 0.5).collect();
        let node = |(label, [x, y]): (String, Point)| {
            let width = label.width().max(1) as i64;
            Node {
                label,
                spot: Spot::new((2.0 * x).round() as i64 - width / 2, y.round() as i64),
                width,
            }
        };
        let nodes = labels.into_iter().zip(layout::places(&radii, &pairs)?).map(node).collect();
        let edge = |(from, to)| Edge { from, to, is_one_way: !all.contains(&(to, from)) };
        Ok(Graph { nodes, edges: pairs.into_iter().map(edge).collect() })
    }

    pub fn window(&self) -> Window {
        let corners = |Node { spot, width, .. }: &Node| {
            [Spot::new(spot.x - 1, spot.y - 1), Spot::new(spot.x + width, spot.y + 1)]
        };
        Window::around(self.nodes.iter().flat_map(corners)).unwrap_or(Window::of_size(1, 1))
    }

    /// Where an edge starts and ends, clear of its nodes' labels.
    pub fn ends(&self, edge: &Edge) -> [Point; 2] {
        let (from, to) = (&self.nodes[edge.from], &self.nodes[edge.to]);
        [from.rim(to.middle()), to.rim(from.middle())]
    }
}
