//! Algorithms in plain Rust that know no script value.

pub mod calendar;
pub mod cycle;
pub mod decimals;
pub mod fold;
pub mod graph;
pub mod groups;
pub mod linear;
pub mod logic;
pub mod modular;
pub mod number;
pub mod ocr;
pub mod primes;
pub mod random;
pub mod roots;
pub mod search;
pub mod template;
pub mod walk;

/// Random tests try the same cases on every run, until `PUZ_SEED` gives another number.
#[cfg(test)]
fn seed() -> u32 {
    std::env::var("PUZ_SEED").map_or(0, |seed| seed.parse().expect("PUZ_SEED is a number"))
}

/// The settings of a property test.
#[cfg(test)]
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(seed().into()),
        failure_persistence: None,
        ..Default::default()
    }
}

/// A seed for each case of a test that makes its own cases.
#[cfg(test)]
pub fn seeds(cases: u64) -> std::ops::Range<u64> {
    let first = u64::from(seed()) << 32;
    first..first + cases
}
