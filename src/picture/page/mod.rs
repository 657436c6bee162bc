//! Shows as one web page that loads nothing from outside.

use super::svg::escaped;
use super::{Show, json};

/// The player's modules, each after those that it imports.
const MODULES: [&str; 11] = [
    include_str!("film.js"),
    include_str!("camera.js"),
    include_str!("palette.js"),
    include_str!("brush.js"),
    include_str!("folding.js"),
    include_str!("graph.js"),
    include_str!("board.js"),
    include_str!("screen.js"),
    include_str!("controls.js"),
    include_str!("player.js"),
    include_str!("start.js"),
];

pub fn page(title: &str, shows: &[Show]) -> String {
    // Joined into one module, they have no need to import each other.
    let lines = MODULES.iter().flat_map(|module| module.lines());
    let script: Vec<&str> = lines.filter(|line| !line.starts_with("import ")).collect();
    format!(
        include_str!("page.html"),
        title = escaped(title),
        styles = include_str!("player.css"),
        shows = json::array(shows.iter().map(json::show)),
        script = script.join("\n"),
    )
}
