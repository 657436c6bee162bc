//! Rational unknowns beside whole ones, against trying every corner at every whole point.

use proptest::collection::vec;
use proptest::prelude::Strategy;
use proptest::proptest;

use super::{box_points, check_goals, coefficient, constraints, domain, dot, form, found};
use super::{holds, minimize, nums, outcome, rule, value};
use crate::engine::linear::{Constraint, Goal, Outcome, Relation};
use crate::engine::number::Num;
use crate::engine::seeded;

const REACH: i64 = 2;

/// The corners of the polygon that the first two unknowns may fill when the others are `rest`.
fn corners(rules: &[Constraint], rest: &[Num]) -> Vec<Vec<Num>> {
    let at = |x: Num, y: Num| [&[x, y], rest].concat();
    let mut lines: Vec<[Num; 3]> = (rules.iter().map(|rule| &rule.form))
        .map(|f| [f.coefficient_of(0), f.coefficient_of(1), value(f, &at(Num::ZERO, Num::ZERO))])
        .collect();
    for end in [-REACH, REACH] {
        lines.extend([[1, 0, end], [0, 1, end]].map(|line| line.map(Num::Small)));
    }
    let mut corners = Vec::new();
    for (i, p) in lines.iter().enumerate() {
        for q in &lines[..i] {
            let cross = |a: usize, b: usize| &(&p[a] * &q[b]) - &(&p[b] * &q[a]);
            if !cross(0, 1).is_zero() {
                corners.push(at(&cross(1, 2) / &cross(0, 1), &cross(2, 0) / &cross(0, 1)));
            }
        }
    }
    corners.retain(|p| p.iter().all(|x| x.abs() <= Num::Small(REACH)));
    corners.retain(|p| rules.iter().all(|rule| holds(rule, p)));
    corners.sort();
    corners.dedup();
    corners
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_goal_agrees_with_trying_every_corner(
        (rules, costs) in (2..=4_usize).prop_flat_map(|n| (constraints(n, false), vec(coefficient(), n)))
    ) {
        let size = costs.len();
        let unknowns: Vec<_> = (0..size).map(|i| domain(i >= 2, Some(-REACH), Some(REACH))).collect();
        let polygons: Vec<_> =
            box_points((2..size).map(|_| (-REACH, REACH))).iter().map(|p| corners(&rules, p)).collect();
        let mut all = polygons.concat();
        all.sort();
        if polygons.iter().all(|corners| corners.len() <= 1) {
            check_goals(&unknowns, &rules, &costs, &all);
        } else {
            let ask = |goal| outcome(&unknowns, &rules, goal);
            assert_eq!(ask(Goal::All), Outcome::Endless);
            assert!(matches!(ask(Goal::Unique), Outcome::Several(a, b) if a != b));
            let best = found(ask(Goal::Minimize(form(&costs, Num::ZERO))));
            assert_eq!(Some(dot(&costs, &best)), all.iter().map(|p| dot(&costs, p)).min());
        }
    }
}

/// Beale's problem, on which the textbook rule for choosing pivots goes round for ever.
#[test]
fn a_degenerate_corner_does_not_make_the_simplex_cycle() {
    let rules = [
        rule(&[1, -32, -4, 36], Relation::AtMost, 0_i64),
        rule(&[1, -24, -1, 6], Relation::AtMost, 0_i64),
        rule(&[0, 0, 1, 0], Relation::AtMost, 1_i64),
    ];
    let best = outcome(&vec![domain(false, Some(0), None); 4], &rules, minimize(&[-3, 80, -2, 24]));
    assert_eq!(found(best), nums(&[1, 0, 1, 0]));
}

/// Each slab is thin only when the rational unknowns are taken into account.
#[test]
fn thin_slabs_through_rational_unknowns_are_crossed_the_thin_way() {
    let slabs = [
        [7919, -6007, -3001, 1777, -8111, -5003],
        [-2477, -4513, 2111, -1259, -6323, -6553],
        [-3271, 5573, 5119, -9781, 3049, 5927],
        [5779, 6343, -4127, 587, 3853, -7283],
    ];
    let inside = nums(&[
        -271_828_182_845,
        314_159_265_358,
        161_803_398_874,
        57_721_566_490,
        141_421_356_237,
        173_205_080_756,
    ]);
    let sides = slabs.iter().flat_map(|slab| {
        let middle = dot(&nums(slab), &inside);
        [
            rule(slab, Relation::AtMost, &middle + &Num::ONE),
            rule(&slab.map(|a| -a), Relation::AtMost, -&middle),
        ]
    });
    let rules: Vec<Constraint> = sides.collect();
    let unknowns = [0, 1, 2, 3, 4, 5].map(|i| domain(i % 3 > 0, (i % 3 > 0).then_some(0), None));
    let costs = [0, 6, 3, 0, 1, 5];
    let best = found(outcome(&unknowns, &rules, minimize(&costs)));
    assert!(rules.iter().all(|rule| holds(rule, &best)));
    assert!(dot(&nums(&costs), &best) <= dot(&nums(&costs), &inside));
}
