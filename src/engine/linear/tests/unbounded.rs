//! Regions without an end. No box holds all their solutions, so a box gives one-sided checks.

use proptest::collection::vec;
use proptest::prelude::{Just, Strategy};
use proptest::{prop_oneof, proptest};

use super::{box_points, coefficient, constraints, domain, dot, form, found, holds, int};
use super::{minimize, nat, nums, outcome, rule};
use crate::engine::linear::Relation::{AtMost, Equal};
use crate::engine::linear::{Constraint, Goal, Outcome, Unknown};
use crate::engine::number::Num;
use crate::engine::seeded;

fn system() -> impl Strategy<Value = (Vec<Unknown>, Vec<Constraint>, Vec<Num>)> {
    (1..=3_usize).prop_flat_map(|size| {
        let unknown = prop_oneof![
            3 => Just(nat()),
            3 => Just(int()),
            1 => Just(domain(true, None, Some(2))),
            1 => Just(domain(false, None, None)),
        ];
        (vec(unknown, size), constraints(size, false), vec(coefficient(), size))
    })
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn no_point_nearby_contradicts_an_outcome((unknowns, rules, costs) in system()) {
        let mut nearby = box_points(unknowns.iter().map(|_| (-4, 4)));
        nearby.retain(|p| unknowns.iter().zip(p).all(|(unknown, x)| unknown.allows(x)));
        nearby.retain(|p| rules.iter().all(|rule| holds(rule, p)));
        let ask = |goal| outcome(&unknowns, &rules, goal);
        let reaches = |costs: &[Num]| {
            let far = Constraint { form: form(costs, Num::Small(1 << 40)), relation: AtMost };
            outcome(&unknowns, &[&rules[..], &[far]].concat(), Goal::Any) != Outcome::Impossible
        };
        match ask(Goal::All) {
            Outcome::All(all) => {
                assert!(nearby.iter().all(|p| all.contains(p)));
                assert!(!reaches(&costs));
                super::check_goals(&unknowns, &rules, &costs, &all);
                return Ok(());
            }
            endless => assert_eq!(endless, Outcome::Endless),
        }
        assert!(matches!(ask(Goal::Unique), Outcome::Several(a, b) if a != b));
        match ask(Goal::Minimize(form(&costs, Num::ZERO))) {
            Outcome::Unbounded => assert!(reaches(&costs)),
            best => {
                let least = dot(&costs, &found(best));
                assert!(!reaches(&costs) && nearby.iter().all(|p| dot(&costs, p) >= least));
            }
        }
    }
}

/// An endless prism along `(1, 1, 1)` over a triangle that holds no whole point.
fn hollow_prism() -> Vec<Constraint> {
    vec![
        rule(&[-4, 1, 3], AtMost, -1_i64),
        rule(&[1, -4, 3], AtMost, -1_i64),
        rule(&[2, 3, -5], AtMost, 4_i64),
    ]
}

#[test]
fn an_endless_region_without_a_whole_point_is_impossible() {
    for unknown in [int(), nat()] {
        let ask = |goal| outcome(&vec![unknown.clone(); 3], &hollow_prism(), goal);
        for goal in [Goal::Any, Goal::Unique, minimize(&[1, 1, 1]), minimize(&[-1, 0, 0])] {
            assert_eq!(ask(goal), Outcome::Impossible);
        }
        assert_eq!(ask(Goal::All), Outcome::All(Vec::new()));
    }
}

#[test]
fn a_best_is_proved_although_better_fractions_go_on_for_ever() {
    let best = found(outcome(&vec![nat(); 3], &hollow_prism()[..2], minimize(&[2, 3, -5])));
    assert_eq!(dot(&best, &nums(&[2, 3, -5])), Num::Small(5));
}

#[test]
fn rounding_settles_a_strip() {
    let strip = [rule(&[3, -3], AtMost, 2_i64), rule(&[-3, 3], AtMost, -1_i64)];
    assert_eq!(outcome(&[int(), int()], &strip, Goal::Any), Outcome::Impossible);
}

#[test]
fn a_rational_unknown_may_hide_the_strip() {
    let rules = [rule(&[3, -3, -1], Equal, 0_i64)];
    let unknowns = [int(), int(), domain(false, Some(1), Some(2))];
    assert_eq!(outcome(&unknowns, &rules, minimize(&[1, 0, 0])), Outcome::Impossible);
}
