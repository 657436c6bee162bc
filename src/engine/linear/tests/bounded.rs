//! Whole unknowns in a box, against trying every point.

use proptest::collection::vec;
use proptest::prelude::{Just, Strategy};
use proptest::proptest;

use super::{box_points, check_goals, coefficient, constraints, domain, dot, found, holds};
use super::{int, minimize, nums, outcome, rule};
use crate::engine::linear::{Constraint, Goal, LinearForm, Outcome, Relation};
use crate::engine::number::Num;
use crate::engine::seeded;

type System = (Vec<(i64, i64)>, Vec<Constraint>, Vec<Num>);

fn system() -> impl Strategy<Value = System> {
    (0..=4_usize).prop_flat_map(|size| {
        (vec((-3..=0_i64, -1..=4_i64), size), constraints(size, true), vec(coefficient(), size))
    })
}

fn solutions(sides: &[(i64, i64)], rules: &[Constraint]) -> Vec<Vec<Num>> {
    let mut points = box_points(sides.iter().copied());
    points.retain(|point| rules.iter().all(|rule| holds(rule, point)));
    points
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_goal_agrees_with_trying_every_point((sides, rules, costs) in system()) {
        let unknowns: Vec<_> = sides.iter().map(|s| domain(true, Some(s.0), Some(s.1))).collect();
        check_goals(&unknowns, &rules, &costs, &solutions(&sides, &rules));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    /// A change of unknowns with determinant 1 keeps the solutions but makes the box a needle.
    #[test]
    fn shearing_the_box_loses_no_solution(
        (sides, mut rules, costs) in system(),
        shears in vec((0..4_usize, 1..4_usize, -100_000..100_000_i64), 1..8),
    ) {
        let size = sides.len();
        let mut expected = solutions(&sides, &rules);
        for (i, (least, greatest)) in sides.iter().enumerate() {
            let unit = |sign| (0..size).map(|j| sign * i64::from(i == j)).collect::<Vec<_>>();
            rules.push(rule(&unit(1), Relation::AtMost, *greatest));
            rules.push(rule(&unit(-1), Relation::AtMost, -least));
        }
        let mut objective = super::form(&costs, Num::ZERO);
        for (i, ahead, times) in shears.into_iter().filter(|s| s.0 < size && s.1 < size) {
            let (j, times) = ((i + ahead) % size, Num::Small(times));
            for form in rules.iter_mut().map(|rule| &mut rule.form).chain([&mut objective]) {
                let added = &times * &form.coefficient_of(i);
                *form = form.mixed(&Num::ONE, &LinearForm::of_unknown(j), &added);
            }
            for point in &mut expected {
                point[i] = &point[i] - &(&times * &point[j]);
            }
        }
        expected.sort();
        let costs: Vec<_> = (0..size).map(|i| objective.coefficient_of(i)).collect();
        check_goals(&vec![int(); size], &rules, &costs, &expected);
    }

    #[test]
    fn many_yes_or_no_choices_agree_with_trying_every_point(
        (rules, costs) in Just(8).prop_flat_map(|n| (constraints(n, true), vec(coefficient(), n)))
    ) {
        let unknowns = vec![domain(true, Some(0), Some(1)); 8];
        check_goals(&unknowns, &rules, &costs, &solutions(&[(0, 1); 8], &rules));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Each row is `Σ a * x == want + modulus * laps`, with `laps` of its own.
    #[test]
    fn remainders_agree_with_trying_every_point(
        rows in vec((vec(0..4_i64, 7), 0..6_i64, 2..=6_i64), 1..=6),
        costs in vec(-3..=5_i64, 7),
    ) {
        let laps = |point: &[Num], (row, want, modulus): &(Vec<i64>, i64, i64)| {
            &(&dot(&nums(row), point) - &Num::Small(*want)) / &Num::Small(*modulus)
        };
        let mut all = box_points([(0, 1); 7].into_iter());
        for point in &mut all {
            point.extend(rows.iter().map(|row| laps(point, row)).collect::<Vec<_>>());
        }
        all.retain(|point| point.iter().all(Num::is_whole));
        let rules = rows.iter().enumerate().map(|(k, (row, want, modulus))| {
            rule(&[&row[..], &vec![0; k], &[-modulus]].concat(), Relation::Equal, *want)
        });
        let unknowns = [vec![domain(true, Some(0), Some(1)); 7], vec![int(); rows.len()]].concat();
        check_goals(&unknowns, &rules.collect::<Vec<_>>(), &nums(&costs), &all);
    }
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn a_knapsack_agrees_with_dynamic_programming(things in vec((1..100_i64, 1..100_i64), 60)) {
        let (weights, worths): (Vec<_>, Vec<_>) = things.iter().copied().unzip();
        let mut best = [0; 1001];
        for (weight, worth) in things {
            for room in (weight as usize..best.len()).rev() {
                best[room] = best[room].max(best[room - weight as usize] + worth);
            }
        }
        let losses: Vec<_> = worths.iter().map(|worth| -worth).collect();
        let taken = found(outcome(
            &vec![domain(true, Some(0), Some(1)); 60],
            &[rule(&weights, Relation::AtMost, 1000_i64)],
            minimize(&losses),
        ));
        assert_eq!(dot(&taken, &nums(&worths)), Num::Small(best[1000]));
    }
}

#[test]
fn a_long_list_of_solutions_is_whole_and_in_order() {
    let all = outcome(&vec![domain(true, Some(0), Some(27)); 3], &[], Goal::All);
    assert!(all == Outcome::All(box_points([(0, 27); 3].into_iter())));
}

#[test]
fn eight_queens_stand_in_92_ways() {
    let line = |place: fn(i64, i64) -> i64, at: i64, relation| {
        let row: Vec<_> = (0..64).map(|i| i64::from(place(i % 8, i / 8) == at)).collect();
        rule(&row, relation, 1_i64)
    };
    let mut rules = Vec::new();
    for at in 0..8 {
        rules.extend([line(|x, _| x, at, Relation::Equal), line(|_, y| y, at, Relation::Equal)]);
    }
    for at in 0..15 {
        rules.push(line(|x, y| x + y, at, Relation::AtMost));
        rules.push(line(|x, y| x + 7 - y, at, Relation::AtMost));
    }
    let boards = outcome(&vec![domain(true, Some(0), Some(1)); 64], &rules, Goal::All);
    assert!(matches!(boards, Outcome::All(boards) if boards.len() == 92));
}
