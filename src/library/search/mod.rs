//! Searching through states, ordering them, and skipping their cycles.

mod graphs;
mod networks;
mod next;
mod paths;
mod sequences;
mod space;
mod states;

pub use graphs::sets_of;
pub use paths::SearchValue;

pub(super) use next::Next;

use super::Topic;

pub static TOPIC: Topic = Topic {
    title: "Search",
    intro: "States are any values, and `starts` is a list or set of them. `next` is a function, \
             or a dict in which a missing state has no successors. A `goal` matches a state that \
             equals it, that it holds as a set or a range, or that it accepts as a function. The \
             search does not expand a goal, and all goals at the best cost count. Without one, \
             all that can be reached is explored, and asking for a path is an error. With a \
             `limit`, no state that costs more than that is reached.",
    builtins: &[paths::BUILTINS, graphs::BUILTINS, networks::BUILTINS, sequences::BUILTINS],
};
