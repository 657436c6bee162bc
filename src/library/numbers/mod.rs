//! The Numbers section.

mod counting;
mod digits;
mod divisors;
mod parts;
pub mod product;
mod roots;
#[cfg(test)]
mod tests;

use super::{Args, Topic};
use crate::engine::number::Num;
use crate::value::Result;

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

/// Reads an int of any size that is at least `least`.
#[inline]
pub(super) fn at_least(args: &Args, index: usize, least: i64) -> Result<Num> {
    let n = args[index].as_whole().filter(|n| *n >= Num::Small(least));
    n.ok_or_else(|| args.wrong(index, &format!("an int of {least} or more")))
}
