//! A show as the JSON that the page's player reads. `page/film.js` describes the fields.

use std::fmt::{Display, Write};

use rustc_hash::FxHashMap;

use super::board::{Path, paths};
use super::{Frame, Graph, Ground, Ink, Shape, Show, Spot, one_line};

/// As a string of JSON that is also safe inside a page's `script` element.
pub fn quoted(text: &str) -> String {
    let mut json = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => json.extend(['\\', character]),
            '\n' => json.push_str("\\n"),
            _ if character == '<' || character.is_control() => {
                let _ = write!(json, "\\u{:04x}", u32::from(character));
            }
            _ => json.push(character),
        }
    }
    json + "\""
}

/// Each item must already be JSON.
pub fn array(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut json = String::from('[');
    for (index, item) in items.into_iter().enumerate() {
        let _ = write!(json, "{}{item}", if index > 0 { "," } else { "" });
    }
    json + "]"
}

/// Each value must already be JSON.
pub fn object(fields: &[(&str, &dyn Display)]) -> String {
    let fields: Vec<String> =
        fields.iter().map(|(name, value)| format!("\"{name}\":{value}")).collect();
    format!("{{{}}}", fields.join(","))
}

pub fn show(Show { title, picture }: &Show) -> String {
    let frames = picture.frames();
    let (mut spots, mut numbers, mut previous) = (vec![Spot::new(0, 0)], FxHashMap::default(), 0);
    let changes = array(picture.changes.iter().flat_map(|&(spot, ink)| {
        let cell = *numbers.entry(spot).or_insert_with(|| {
            spots.push(spot);
            spots.len() as i32 - 2
        });
        [cell - std::mem::replace(&mut previous, cell), ink.0 as i32]
    }));
    drop(numbers);
    let cells = spots.windows(2).flat_map(|pair| [pair[1].x - pair[0].x, pair[1].y - pair[0].y]);
    let setting = |frame: &Frame| (frame.window, frame.ground, frame.crease, frame.focus.is_some());
    let differ = |a: &Frame, b: &Frame| {
        setting(a) != setting(b) || a.graph.is_some() || b.graph.is_some() || !a.has_strokes_of(b)
    };
    let scene_starts =
        (0..frames.len()).filter(|&index| index == 0 || differ(&frames[index], &frames[index - 1]));
    object(&[
        ("title", &quoted(&one_line(title))),
        ("pace", &picture.pace()),
        ("inks", &array(picture.inks.iter().map(ink))),
        ("scenes", &array(scene_starts.map(|index| scene(index, &frames[index])))),
        ("captions", &array(frames.iter().map(|frame| quoted(&frame.caption)))),
        ("counts", &array((0..frames.len()).map(|index| picture.changes_of(index).len()))),
        ("cells", &array(cells)),
        ("changes", &changes),
    ])
}

fn ink(ink: &Ink) -> String {
    let (shape, ways) = match ink.shape {
        Shape::Letters => ("letters", 0),
        Shape::Block => ("block", 0),
        Shape::Patch => ("patch", 0),
        Shape::Trail(ways) => ("trail", ways),
        Shape::Arrow(direction) => ("arrow", direction.bit()),
    };
    let face = ink.face();
    let letters = quoted(face.letters.name());
    object(&[
        ("text", &quoted(ink.text())),
        ("colour", &quoted(ink.colour.name())),
        ("shape", &quoted(shape)),
        ("ways", &ways),
        ("rank", &ink.rank()),
        ("face", &object(&[("tint", &face.tint), ("letters", &letters), ("size", &face.size)])),
    ])
}

fn scene(start: usize, frame: &Frame) -> String {
    let ground = match frame.ground {
        Ground::Plane => "plane",
        Ground::Grid => "grid",
        Ground::Text => "text",
        Ground::Board => "board",
    };
    let crease = frame.crease.map_or("null".into(), |crease| {
        let axis = quoted(if crease.is_upright { "x" } else { "y" });
        object(&[("axis", &axis), ("at", &(crease.doubled as f64 / 2.0))])
    });
    object(&[
        ("start", &start),
        ("x", &frame.window.least.x),
        ("y", &frame.window.least.y),
        ("width", &frame.window.width()),
        ("height", &frame.window.height()),
        ("ground", &quoted(ground)),
        ("crease", &crease),
        ("follows", &frame.focus.is_some()),
        ("graph", &frame.graph.as_deref().map_or("null".into(), graph)),
        ("paths", &array(paths(&frame.strokes, frame.window).map(|it| path(&it)))),
    ])
}

fn path(path: &Path) -> String {
    object(&[
        ("colour", &quoted(path.colour.name())),
        ("width", &path.width),
        ("cap", &quoted(path.cap)),
        ("ends", &array(path.segments.as_flattened().as_flattened())),
    ])
}

fn graph(graph: &Graph) -> String {
    let nodes = graph.nodes.iter().map(|node| {
        let [x, y] = node.middle();
        object(&[("label", &quoted(&node.label)), ("x", &x), ("y", &y), ("width", &node.width)])
    });
    let edges = graph.edges.iter().map(|edge| {
        let ends = array(graph.ends(edge).as_flattened().iter().map(|it| format!("{it:.2}")));
        object(&[("ends", &ends), ("isOneWay", &edge.is_one_way)])
    });
    object(&[("nodes", &array(nodes)), ("edges", &array(edges))])
}
