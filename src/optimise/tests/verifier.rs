//! The verifier and the mark of a released value, on code with a wrong move put in.

use std::rc::Rc;

use super::programs::program;
use super::{checked, seeds};
use crate::api::Recorder;
use crate::eval::Machine;
use crate::ir::{Kind, Node, Place, Tables};
use crate::optimise::{keep_if_sound, optimise};
use crate::resolve::Unit;
use crate::value::print::display;

/// What it prints, and then its last value or its error.
fn shown(tables: &Tables, unit: &Unit) -> String {
    let recorder = Rc::new(Recorder::default());
    let mut machine = Machine::new(recorder.clone());
    machine.load(tables, &unit.bodies, false);
    let run = |_, step: &crate::resolve::Step| {
        display(&machine.run(step.code, &step.span)?).map_err(crate::value::Fault::into_diagnostic)
    };
    let last = unit.steps.iter().try_fold(String::new(), run).unwrap_or_else(|error| error.message);
    recorder.printed.take() + &last
}

fn optimised(script: &str) -> (Tables, Unit) {
    let (mut tables, mut unit) = checked(script);
    assert!(optimise(&mut tables, &mut unit.bodies).is_empty());
    (tables, unit)
}

/// Has a read let go of its place, though that may be wrong.
fn give_up(read: &mut Node) {
    let Kind::Read(place) = &mut read.kind else { return };
    if place.path.is_empty() {
        place.is_last_use = true;
    } else {
        let (places, span) = (vec![place.clone()], read.span.clone());
        *read =
            Kind::Release { places, value: Box::new(read.take()), needs_value: false }.at(&span);
    }
}

/// Does that to the reads that `chosen` picks, and gives the places of their functions.
fn spoil(unit: &mut Unit, mut chosen: impl FnMut(&Place) -> bool) -> Vec<usize> {
    let mut spoilt = Vec::new();
    for (at, (_, body)) in unit.bodies.iter_mut().enumerate() {
        body.each_mut(&mut |node| {
            if matches!(&node.kind, Kind::Read(place) if !place.is_last_use && chosen(place)) {
                give_up(node);
                spoilt.push(at);
            }
        });
    }
    spoilt
}

#[test]
fn a_wrong_move_is_an_internal_error_until_the_verifier_takes_it_out() {
    // In each, the place in round brackets is the one that is let go of.
    for (script, answer) in [
        ("fn f(xs) = [(xs), xs]\nf([1])", "[[1], [1]]"),
        ("fn f(xs) { var n = 0; for _ in 0..2 { n += [(xs)].len() }; n }\nf([1])", "2"),
        ("fn f(xs) { while true { let ys = (xs); break }; xs }\nf([1])", "[1]"),
        ("var xs = [1]\nlet ys = (xs)\nxs", "[1]"),
        ("fn f() { var xs = [1]; let g = () => xs; let ys = (xs); g() }\nf()", "[1]"),
        ("fn f(n) { let r = (p: [n]); let p = (r.p); r.p }\nf(1)", "[1]"),
        ("fn f(n) { let rows = [[n]]; let row = (rows[0]); rows }\nf(1)", "[[1]]"),
        ("fn f(var i) { var r = [[i], [2]]; let x = (r[i]); i = 1; r[i] = x; r[0] }\nf(0)", "[0]"),
    ] {
        let (tables, mut unit) = optimised(script);
        let is_bracketed = |place: &Place| {
            let range = place.span().range();
            let (before, after) = (&script[..range.start], &script[range.end..]);
            before.ends_with(['(']) && after.starts_with(')')
                || place.span().text().starts_with('(')
        };
        let [at] = spoil(&mut unit, is_bracketed)[..] else { panic!("{script}") };
        assert!(shown(&tables, &unit).starts_with("internal error"), "{script}");
        let error = keep_if_sound(&tables, &mut unit.bodies[at].1).unwrap_err();
        assert!(error.hint.unwrap().contains("please report it"));
        assert_eq!(shown(&tables, &unit), answer, "{script}");
    }
}

#[test]
fn a_move_that_the_verifier_lets_through_changes_nothing() {
    let mut refused = 0;
    for seed in seeds(200) {
        let script = program(seed, false);
        let (tables, mut unit) = optimised(&script);
        let expected = shown(&tables, &unit);
        let mut reads = 0..;
        for at in spoil(&mut unit, |_| reads.next().unwrap() % 29 == seed % 29) {
            refused += usize::from(keep_if_sound(&tables, &mut unit.bodies[at].1).is_err());
        }
        assert_eq!(shown(&tables, &unit), expected, "seed {seed}\n{script}");
    }
    assert!(refused > 0);
}
