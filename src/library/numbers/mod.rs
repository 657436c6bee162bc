//! The Numbers section.

pub mod balanced;
mod counting;
mod dates;
mod decimals;
mod digits;
mod divisors;
mod parts;
mod roots;
#[cfg(test)]
mod tests;

use super::Topic;

pub static TOPIC: Topic = Topic {
    title: "Numbers",
    intro: "Every function here is exact at any size of number. `min`, `max`, `sum` and `product` \
        are under Collections.\n\n\
        One that takes `places` gives the true value rounded to that many decimals, as an exact \
        number. Halves go away from zero. Keep spare places in the steps of a formula, and round \
        its result. `f\"{x:.3}\"` writes a number with three decimals.",
    builtins: &[
        parts::BUILTINS,
        roots::BUILTINS,
        decimals::BUILTINS,
        digits::BUILTINS,
        divisors::BUILTINS,
        counting::BUILTINS,
        dates::BUILTINS,
    ],
};
