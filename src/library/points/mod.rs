//! Points in any dimension, and sets of them.

pub mod coordinates;
pub mod directions;
mod drawing;
pub mod folding;
mod measures;
mod symmetry;
pub mod transforms;
pub mod vectors;

use super::Topic;

pub static TOPIC: Topic = Topic {
    title: "Points and point sets",
    intro: "A point is a tuple or list of numbers, in any dimension; x grows right and y down. \
            `points` is a set or list of them. Its cost follows the number of points, never the \
            area they cover. An axis is `\"x\"`, `\"y\"`, `\"z\"` or `\"w\"`, in either case.",
    builtins: &[
        directions::BUILTINS,
        measures::BUILTINS,
        vectors::BUILTINS,
        transforms::BUILTINS,
        symmetry::BUILTINS,
        folding::BUILTINS,
        drawing::BUILTINS,
    ],
};
