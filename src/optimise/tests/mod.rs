//! Random programs show the same in the plain mode, in the optimised one, and on several threads.
//!
//! `PROGRAMS=100000` tries that many in place of the usual few hundred.

mod int_programs;
mod passes;
mod programs;
mod verifier;

use std::rc::Rc;

use crate::api::{transcript, transcript_on_threads};
use crate::diagnostic::Source;
use crate::ir::Tables;
use crate::lower::lower;
use crate::resolve::{Resolver, Unit};
use crate::syntax::parse;
use programs::program;

/// A script as the passes are given it.
fn checked(script: &str) -> (Tables, Unit) {
    let (source, mut resolver) = (Source::new("script.puz", script), Resolver::new(false));
    let unit = resolver
        .script(&source, &parse(&source).unwrap().script, &mut |_, from| Ok(Rc::clone(from)));
    let unit = lower(&mut resolver.tables, unit).unwrap();
    (resolver.tables, unit)
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    crate::engine::seeds(std::env::var("PROGRAMS").map_or(usual, |count| count.parse().unwrap()))
}

#[test]
fn optimising_changes_no_output() {
    for seed in seeds(400) {
        let script = program(seed, false);
        let plain = transcript(&script, true);
        assert!(!plain.contains('×'), "seed {seed}\n{script}\n{plain}");
        assert_eq!(plain, transcript(&script, false), "seed {seed}\n{script}");
    }
}

#[test]
fn optimising_changes_no_error() {
    for seed in seeds(400) {
        let script = program(seed, true);
        assert_eq!(transcript(&script, true), transcript(&script, false), "seed {seed}\n{script}");
    }
}

#[test]
fn registers_change_nothing() {
    let mut whole_runs = 0;
    for seed in seeds(400) {
        let script = int_programs::program(seed);
        let plain = transcript(&script, true);
        assert_eq!(plain, transcript(&script, false), "seed {seed}\n{script}");
        whole_runs += usize::from(!plain.contains('×'));
    }
    assert!(whole_runs > seeds(400).count() / 2, "only {whole_runs} ran to their end");
}

#[test]
fn threads_change_nothing() {
    for seed in seeds(100) {
        let script = program(seed, seed % 2 == 1);
        assert_eq!(
            transcript(&script, true),
            transcript_on_threads(&script),
            "seed {seed}\n{script}"
        );
    }
}
