//! Walks: a walker led by rules, and what can be asked about it.

mod object;
mod rules;

pub use object::{WalkValue, route_mark};

use super::Topic;
use crate::library::framework::{Arg, Blamed, Builtin, WALK, builtin, parameter, results};
use crate::library::points::coordinates::Point;
use crate::value::{Result, Value};

pub static TOPIC: Topic = Topic {
    title: "Walks",
    intro: "A walker's state is a position and a heading, which is any step but `(0, 0)`. \
            The `on` rule of the start cell applies first. Then, at each step, with \
            `next = position + heading`:\n\n\
            1. If `next` is outside the grid, the walker leaves; with `wrap` it comes round to \
            the other side.\n\
            2. If the cell at `next` has an `ahead` rule, the walker stays where it is and takes \
            the new heading.\n\
            3. Otherwise it moves to `next`, and takes a new heading if that cell has an `on` \
            rule.\n\n\
            Split walkers advance breadth first. One that reaches a state seen before goes no \
            further, so every walk ends. A cell whose `on` rule stops the walker is visited, but \
            adds no state. To stop on coming back to the start, give that cell an `ahead` rule.",
    builtins: &[BUILTINS],
};

/// A script in which `w` is a walk that turns once, followed by its last line.
macro_rules! patrol {
    ($last_line:literal) => {
        concat!(
            r##"let w = grid(">.#\n...").walk((0, 0), right, ahead: {"#": turn_right})"##,
            "\n",
            $last_line
        )
    };
}

static BUILTINS: &[Builtin] = &[
    builtin!("walk(grid, from, facing, ahead = {}, on = {}, wrap = false)", WalkValue::start,)
        .nameable(&["from", "facing"])
        .doc(
            "Follows a walker. `ahead` and `on` map a cell to a rule: a function from the \
             heading to a new heading, to a list of headings (the walker splits), or to `none` \
             (it stops). Rules are called beforehand, once for each of at most 64 headings that \
             they can lead to; a rule's own error shows only if a walker gets there. `from` and \
             `facing` may be named.",
        )
        .example(
            r#"grid(".|.").walk((0, 0), right, on: {"|": d => none}).visited()"#,
            "{(0, 0), (1, 0)}",
        ),
    builtin!("visited(w)", WalkValue::visited)
        .doc("The set of points stood on, the start included, in the order reached.")
        .example(patrol!("w.visited()"), "{(0, 0), (1, 0), (1, 1)}"),
    builtin!("path(w)", |Traced(w): Traced| w.path())
        .doc("Each `(position, heading)` state once, in the order reached.")
        .example(patrol!("w.path()[1..3]"), "[((1, 0), (1, 0)), ((1, 0), (0, 1))]"),
    builtin!("steps(w)", |w: &WalkValue| Ok(w.trace()?.steps as i64))
        .doc("How many moves were made. One into a state seen before counts; leaving does not.")
        .example(patrol!("w.steps()"), "2"),
    builtin!("turns(w)", |w: &WalkValue| Ok(w.trace()?.turns as i64))
        .doc("How many changes of heading were made. One into a state seen before counts.")
        .example(patrol!("w.turns()"), "1"),
    builtin!("loops(w)", WalkValue::loops)
        .doc("Whether the states hold a cycle. Two walkers that merge are not a cycle.")
        .example(r#"grid("...").walk((0, 0), right, wrap: true).loops()"#, "true"),
    builtin!("what_if(w, p, cell)", what_if)
        .doc(
            "The walk on the same grid with one cell changed. It copies no grid, and `loops` on \
             it costs in proportion to the turns taken, not the steps, unless the walk wraps or \
             splits.",
        )
        .example(patrol!(r##"w.what_if((1, 0), "#").visited()"##), "{(0, 0), (0, 1)}"),
    builtin!("render(w)", WalkValue::render)
        .doc(
            "A text of the grid with the route drawn in `|`, `-` and `+` on cells without a rule, \
             the start kept, and a `what_if` cell as `O`.",
        )
        .example(patrol!("w.render()"), ">+#\n.|."),
];

parameter!(&'a WalkValue: WALK, "a walk", Value::as_object);
results!(WalkValue: WALK, Value::object;);

/// The walk of `path`, which also complains for the overload that takes a search.
struct Traced<'a>(&'a WalkValue);

parameter!(Traced<'a>: WALK, "a search or a walk", |value| value.as_object().map(Traced));

fn what_if(walk: &WalkValue, p: Point, cell: Arg<&Value>) -> Result<WalkValue> {
    walk.what_if(p.read(|p| object::cell_at(walk.grid(), p))?, &cell).blame(cell.slot)
}
