//! The library: one file a topic, and one declaration an overload of a function.

#![expect(clippy::needless_pass_by_value, reason = "arguments are read into their types by value")]

mod framework;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;

mod basics;
mod collections;
mod logic;
mod matrices;
mod numbers;
mod text;

mod grids;
mod pictures;
mod points;
mod search;
mod walks;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use framework::{
    Builtin, Call, Fold, Intrinsic, Mismatch, Overload, Parameter, Quick, Signature,
    fitting_overloads, listed, mismatch_message,
};
pub use pictures::{check_area, picture_of};

/// A section of the reference.
pub struct Topic {
    pub title: &'static str,
    /// What holds for the whole section, in Markdown.
    pub intro: &'static str,
    /// A long topic is declared in several files.
    pub builtins: &'static [&'static [Builtin]],
}

/// In the order of the reference.
pub static TOPICS: &[&Topic] = &[
    &basics::TOPIC,
    &text::TOPIC,
    &numbers::TOPIC,
    &collections::TOPIC,
    &points::TOPIC,
    &grids::TOPIC,
    &walks::TOPIC,
    &search::TOPIC,
    &logic::TOPIC,
    &matrices::TOPIC,
    &pictures::TOPIC,
];

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    TOPICS.iter().flat_map(|topic| topic.builtins.iter().copied().flatten())
}

/// Every overload of the function or constant with this name.
pub fn overloads(name: &str) -> impl Iterator<Item = &'static Builtin> {
    static BY_NAME: LazyLock<FxHashMap<&str, SmallVec<[&Builtin; 2]>>> = LazyLock::new(|| {
        let mut by_name = FxHashMap::<_, SmallVec<_>>::default();
        by_name.reserve(all().count());
        all().for_each(|builtin| by_name.entry(builtin.name).or_default().push(builtin));
        by_name
    });
    BY_NAME.get(name).into_iter().flatten().copied()
}
