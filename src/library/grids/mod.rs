//! Grids.

mod dropped_rows;
mod neighborhoods;
mod queries;
mod reading;
mod shapes;
mod tiles;

use super::Topic;

pub static TOPIC: Topic = Topic {
    title: "Grids",
    intro: "A grid is a rectangle of cells, with `(0, 0)` at its top left. `g[p]` reads a cell, \
             `g[p] = v` changes one, `g.get(p)` returns `none` outside, and `p in g` tells \
             whether a point is inside. As items, a grid is its `(point, cell)` pairs in reading \
             order.",
    builtins: &[
        reading::BUILTINS,
        queries::BUILTINS,
        neighborhoods::BUILTINS,
        shapes::BUILTINS,
        tiles::BUILTINS,
    ],
};
