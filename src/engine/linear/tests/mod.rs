//! What the tests share: ways to state problems, and the plain slow way to solve them.

mod bounded;
mod forms;
mod large;
mod matrices;
mod mixed;
mod unbounded;

use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any};
use proptest::prop_oneof;

use super::{Constraint, Goal, LinearForm, Outcome, Problem, Relation, Unknown, solve};
use crate::engine::number::Num;

fn nums(numbers: &[i64]) -> Vec<Num> {
    numbers.iter().copied().map(Num::Small).collect()
}

fn power_of_ten(digits: u32) -> Num {
    10_i128.pow(digits).into()
}

fn dot(a: &[Num], b: &[Num]) -> Num {
    a.iter().zip(b).fold(Num::ZERO, |sum, (x, y)| &sum + &(x * y))
}

fn form(coefficients: &[Num], constant: Num) -> LinearForm {
    let terms = coefficients.iter().cloned().enumerate().filter(|(_, a)| !a.is_zero());
    LinearForm { terms: terms.collect(), constant }
}

fn value(form: &LinearForm, point: &[Num]) -> Num {
    form.terms.iter().fold(form.constant.clone(), |sum, (i, a)| &sum + &(a * &point[*i]))
}

fn rule(coefficients: &[i64], relation: Relation, right: impl Into<Num>) -> Constraint {
    Constraint { form: form(&nums(coefficients), -&right.into()), relation }
}

fn domain(whole: bool, least: Option<i64>, greatest: Option<i64>) -> Unknown {
    Unknown { whole, least: least.map(Num::Small), greatest: greatest.map(Num::Small) }
}

fn nat() -> Unknown {
    domain(true, Some(0), None)
}

fn int() -> Unknown {
    domain(true, None, None)
}

fn minimize(coefficients: &[i64]) -> Goal {
    Goal::Minimize(form(&nums(coefficients), Num::ZERO))
}

fn outcome(unknowns: &[Unknown], constraints: &[Constraint], goal: Goal) -> Outcome {
    solve(&Problem { unknowns: unknowns.to_vec(), constraints: constraints.to_vec(), goal })
        .unwrap()
}

fn found(outcome: Outcome) -> Vec<Num> {
    match outcome {
        Outcome::Found(point) => point,
        other => panic!("expected a solution, got {other:?}"),
    }
}

fn holds(constraint: &Constraint, point: &[Num]) -> bool {
    let value = value(&constraint.form, point);
    match constraint.relation {
        Relation::Equal => value == Num::ZERO,
        Relation::AtMost => value <= Num::ZERO,
        Relation::Below => value < Num::ZERO,
    }
}

/// Every whole point between the corners of `sides`, in ascending order.
fn box_points(sides: impl Iterator<Item = (i64, i64)>) -> Vec<Vec<Num>> {
    sides.fold(vec![Vec::new()], |points, (least, greatest)| {
        let longer = |point: &Vec<Num>, x| [&point[..], &[Num::Small(x)]].concat();
        points.iter().flat_map(|p| (least..=greatest).map(move |x| longer(p, x))).collect()
    })
}

fn coefficient() -> impl Strategy<Value = Num> {
    prop_oneof![
        3 => Just(Num::ZERO),
        10 => (-6..=6_i64).prop_map(Num::Small),
        1 => (-6..=6_i64, 2..=4_i64).prop_map(|(a, b)| &Num::Small(a) / &Num::Small(b)),
    ]
}

/// Constraints that pass near one point, so that many systems have solutions.
fn constraints(size: usize, strict: bool) -> impl Strategy<Value = Vec<Constraint>> {
    let last = if strict { Relation::Below } else { Relation::AtMost };
    let relation = prop_oneof![Just(Relation::Equal), Just(Relation::AtMost), Just(last)];
    let offset = prop_oneof![Just(0), -7..=2_i64];
    let rows = vec((vec(coefficient(), size), relation, offset), 0..=4);
    (vec(-1..=2_i64, size), rows, any::<bool>()).prop_map(|(center, rows, repeat)| {
        let mut made: Vec<Constraint> = (rows.into_iter())
            .map(|(row, relation, offset)| Constraint {
                form: form(&row, &Num::Small(offset) - &dot(&row, &nums(&center))),
                relation,
            })
            .collect();
        if repeat && let [a, b, ..] = &made[..] {
            let form = a.form.mixed(&Num::Small(2), &b.form, &Num::Small(-1));
            made.push(Constraint { form, relation: a.relation });
        }
        made
    })
}

/// Checks every goal against the list of all solutions.
fn check_goals(unknowns: &[Unknown], rules: &[Constraint], costs: &[Num], all: &[Vec<Num>]) {
    let ask = |goal| outcome(unknowns, rules, goal);
    assert_eq!(ask(Goal::All), Outcome::All(all.to_vec()));
    let objective = form(costs, Num::ONE);
    let Some(least) = all.iter().map(|point| value(&objective, point)).min() else {
        for goal in [Goal::Unique, Goal::Any, Goal::Minimize(objective)] {
            assert_eq!(ask(goal), Outcome::Impossible);
        }
        return;
    };
    assert!(all.contains(&found(ask(Goal::Any))));
    let best = found(ask(Goal::Minimize(objective.clone())));
    assert!(all.contains(&best));
    assert_eq!(value(&objective, &best), least);
    match ask(Goal::Unique) {
        Outcome::Several(a, b) => assert!(a < b && all.contains(&a) && all.contains(&b)),
        one => assert_eq!([found(one)], all),
    }
}
