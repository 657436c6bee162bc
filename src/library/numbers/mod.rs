//! The Numbers section.

mod counting;
mod digits;
mod divisors;
mod parts;
pub mod product;
mod roots;
#[cfg(test)]
mod tests;

use super::Topic;

pub static TOPIC: Topic = Topic {
    title: "Numbers",
    intro: "Every function here is exact at any size of number. `min`, `max`, `sum` and `product` \
        are under Collections.",
    builtins: &[
        parts::BUILTINS,
        roots::BUILTINS,
        digits::BUILTINS,
        divisors::BUILTINS,
        counting::BUILTINS,
    ],
};
