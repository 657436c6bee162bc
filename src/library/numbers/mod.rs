//! The Numbers section.

mod divisors;
mod parts;

use super::{Args, Topic};
use crate::engine::number::Num;
use crate::value::Result;

pub static TOPIC: Topic = Topic {
    title: "Numbers",
    intro: "Every function here is exact at any size of number. `min`, `max`, `sum` and `product` \
        are under Collections.",
    builtins: &[parts::BUILTINS, divisors::BUILTINS],
};

/// Reads an int of any size that is at least `least`.
#[inline]
fn at_least(args: &Args, index: usize, least: i64) -> Result<Num> {
    let n = args[index].as_whole().filter(|n| *n >= Num::Small(least));
    n.ok_or_else(|| args.wrong(index, &format!("an int of {least} or more")))
}
