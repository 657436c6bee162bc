//! Algorithms in plain Rust that know no script value.

pub mod cycle;
pub mod fold;
pub mod graph;
pub mod groups;
pub mod linear;
pub mod logic;
pub mod modular;
pub mod number;
pub mod ocr;
pub mod primes;
pub mod search;
pub mod walk;

/// Property tests try the same cases on every run.
#[cfg(test)]
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(2024),
        failure_persistence: None,
        ..Default::default()
    }
}
