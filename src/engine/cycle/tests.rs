use proptest::{prop_assert, prop_assert_eq, proptest};

use super::{Cycle, State, cycle, iterate};
use crate::engine::number::Num;
use crate::engine::seeded;
use crate::runtime::limits::Halt;

impl State for u64 {
    type Error = Halt;

    fn sketch(&self) -> u64 {
        self % 5
    }

    fn same(&self, other: &u64) -> Result<bool, Halt> {
        Ok(self == other)
    }
}

/// Counts up from 0, and goes back to `start` after `length` more.
fn lasso(start: u64, length: u64) -> impl Fn(u64) -> Result<u64, Halt> {
    move |n| Ok(if n + 1 == start + length { start } else { n + 1 })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_cycle_of_a_lasso_is_found(start in 0..300_u64, length in 1..300_u64) {
        prop_assert_eq!(cycle(0, lasso(start, length)), Ok(Cycle { start, length }));
    }

    #[test]
    fn skipping_ahead_matches_taking_every_step(
        start in 0..200_u64,
        length in 1..200_u64,
        steps in 0..1000_i64,
    ) {
        let step = lasso(start, length);
        let expected = (0..steps).try_fold(0, |n, _| step(n));
        prop_assert_eq!(iterate(0, &steps.into(), step), expected);
    }

    #[test]
    fn a_huge_count_takes_little_more_than_one_round(start in 0..900_u64, length in 1..900_u64) {
        let (steps, step, mut calls) = (10_i128.pow(30), lasso(start, length), 0);
        let state = iterate(0, &Num::from(steps), |n| {
            calls += 1;
            step(n)
        });
        let expected = start + ((steps - i128::from(start)) % i128::from(length)) as u64;
        prop_assert_eq!(state, Ok(expected));
        prop_assert!(calls <= (start + length) * 5 / 4);
    }
}
