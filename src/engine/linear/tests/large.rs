//! Numbers far beyond machine integers, with planted solutions.

use proptest::collection::vec;
use proptest::prelude::Strategy;
use proptest::proptest;

use super::{domain, dot, form, found, int, minimize, nat, nums, outcome, power_of_ten, rule};
use crate::engine::linear::Relation::{AtMost, Equal};
use crate::engine::linear::{Constraint, Goal, Outcome, Problem, Unknown, determinant, solve};
use crate::engine::number::Num;
use crate::engine::seeded;
use crate::runtime::limits::Halt;

fn near_ten_to_the_30(offsets: &[i64]) -> Vec<Num> {
    offsets.iter().map(|offset| &power_of_ten(30) + &Num::Small(*offset)).collect()
}

fn equations_through(point: &[Num], rows: &[Vec<i64>]) -> Vec<Constraint> {
    rows.iter().map(|row| rule(row, Equal, dot(&nums(row), point))).collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_regular_system_gives_back_its_planted_solution(
        (rows, offsets) in (1..=9_usize, 1..=18_u32).prop_flat_map(|(size, digits)| {
            let entry = -10_i64.pow(digits)..10_i64.pow(digits);
            (vec(vec(entry.clone(), size), size), vec(entry, size))
        })
    ) {
        let matrix: Vec<_> = rows.iter().map(|row| nums(row)).collect();
        if !determinant(&matrix).unwrap().is_zero() {
            for point in [nums(&offsets), near_ten_to_the_30(&offsets)] {
                for unknown in [int(), domain(false, None, None)] {
                    let rules = equations_through(&point, &rows);
                    assert_eq!(found(outcome(&vec![unknown; rows.len()], &rules, Goal::Unique)), point);
                }
            }
        }
    }

    #[test]
    fn free_directions_lead_to_a_solution_as_good_as_the_planted_one(
        (rows, offsets, costs) in (2..=6_usize).prop_flat_map(|size| (
            vec(vec(-999..999_i64, size), 1..size),
            vec(-99_999..99_999_i64, size),
            vec(0..50_i64, size),
        ))
    ) {
        let point = near_ten_to_the_30(&offsets);
        let rules = equations_through(&point, &rows);
        let best = found(outcome(&vec![nat(); point.len()], &rules, minimize(&costs)));
        assert!(rows.iter().all(|row| dot(&nums(row), &best) == dot(&nums(row), &point)));
        assert!(dot(&nums(&costs), &best) <= dot(&nums(&costs), &point));
    }
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn a_subset_is_found_from_its_sum(things in vec((1..1_i64 << 60, 0..=1_i64), 24)) {
        let (weights, taken): (Vec<_>, Vec<_>) = things.into_iter().unzip();
        let rules = equations_through(&nums(&taken), &[weights]);
        let unknowns = vec![domain(true, Some(0), Some(1)); 24];
        assert_eq!(found(outcome(&unknowns, &rules, Goal::Unique)), nums(&taken));
    }
}

#[test]
fn one_free_direction_takes_no_search() {
    let rules = [rule(&[94, 22], Equal, &(&Num::Small(94) * &power_of_ten(30)) + &Num::Small(22))];
    let best = found(outcome(&[nat(), nat()], &rules, minimize(&[3, 1])));
    assert_eq!(best, [power_of_ten(30), Num::ONE]);
}

/// Sylvester: the largest amount that coprime coins `a` and `b` cannot pay is `ab - a - b`.
#[test]
fn the_largest_unpayable_amount_is_proved_so() {
    let (a, b) = (1_000_000_007_i64, 998_244_353_i64);
    let pay = |amount: i64| {
        outcome(&vec![nat(); 4], &[rule(&[a, b, a + b, 2 * a + 3 * b], Equal, amount)], Goal::Any)
    };
    assert_eq!(pay(a * b - a - b), Outcome::Impossible);
    assert!(matches!(pay(a * b - a - b + 1), Outcome::Found(_)));
}

#[test]
fn a_needle_between_two_inequalities_is_threaded() {
    // 0 < F(81) x - F(80) y < 2 first holds at x = F(79), y = F(80), by Cassini's identity.
    let (f79, f80) = (14_472_334_024_676_221_i64, 23_416_728_348_467_685_i64);
    let rules = [rule(&[f79 + f80, -f80], AtMost, 1_i64), rule(&[-f79 - f80, f80], AtMost, -1_i64)];
    assert_eq!(found(outcome(&[nat(), nat()], &rules, minimize(&[1, 0]))), nums(&[f79, f80]));
}

#[test]
fn the_edges_of_machine_integers_are_ordinary_numbers() {
    let edges = [i64::MIN, i64::MIN + 1, -1, 1, i64::MAX];
    for (a, b) in edges.iter().flat_map(|a| edges.map(|b| (Num::Small(*a), Num::Small(b)))) {
        let rat = domain(false, None, None);
        let equation =
            Constraint { form: form(std::slice::from_ref(&a), b.clone()), relation: Equal };
        let root = vec![-&(&b / &a)];
        assert_eq!(found(outcome(&[rat], &[equation], Goal::Unique)), root);

        let sum = Constraint { form: form(&[a.clone(), b.clone()], -&(&a + &b)), relation: Equal };
        let Outcome::All(all) =
            outcome(&vec![domain(true, Some(0), Some(2)); 2], &[sum], Goal::All)
        else {
            panic!("a box has few points")
        };
        assert!(all.contains(&nums(&[1, 1])));
    }
}

#[test]
fn a_list_too_long_for_memory_is_refused_at_once() {
    let unknowns = vec![Unknown { greatest: Some(power_of_ten(30)), ..nat() }];
    let problem = Problem { unknowns, constraints: Vec::new(), goal: Goal::All };
    assert_eq!(solve(&problem), Err(Halt::OutOfMemory));
}
