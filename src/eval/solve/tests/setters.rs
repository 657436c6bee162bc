//! The rules of pencil puzzles, and `limit`, `seed` and `steps`, against trying every choice.

use super::blocks::Maker;
use super::pencil::{Term, about_edges, about_intervals, about_lists, about_regions, about_tables};
use super::run;

/// What makes its rules, how many unknowns there are, and how many values each has.
type Family = (fn(&mut Maker, usize) -> Term<bool>, usize, i64);

const FAMILIES: [Family; 6] = [
    (about_regions, 6, 4),
    (about_regions, 12, 2),
    (about_edges, 12, 2),
    (about_lists, 4, 4),
    (about_tables, 4, 4),
    (about_intervals, 4, 9),
];

struct Puzzle {
    count: usize,
    values: i64,
    rules: Vec<String>,
    /// Each choice of values, and whether it meets each rule.
    choices: Vec<(Vec<i64>, Vec<bool>)>,
}

impl Puzzle {
    /// With `clues`, its rules are those that hold for some one choice.
    fn new(seed: u64, clues: usize) -> Puzzle {
        let maker = &mut Maker { seed, has_helper: false, is_unbounded: false };
        let (make, count, values) = FAMILIES[seed as usize % FAMILIES.len()];
        let all = (0..values.pow(count as u32))
            .map(|n| (0..count as u32).rev().map(|at| n / values.pow(at) % values).collect());
        let all: Vec<Vec<i64>> = all.collect();
        let mut rules: Vec<Term<bool>> = Vec::new();
        for _ in 0..if clues > 0 { 12 } else { 1 + maker.below(2) } {
            let ((a, of_a), (b, of_b)) = (make(maker, count), make(maker, count));
            rules.push(match maker.below(4) {
                0 => (format!("not ({a})"), Box::new(move |v| Some(!of_a(v)?))),
                1 => (format!("({a}) or ({b})"), Box::new(move |v| Some(of_a(v)? || of_b(v)?))),
                _ => (a, of_a),
            });
        }
        if clues > 0 {
            let planted = all[maker.below(all.len())].clone();
            rules.retain(|rule| rule.1(&planted) == Some(true));
            for at in (0..clues).map(|_| maker.below(count)) {
                let (value, next) = (planted[at], (at + 1) % count);
                let sum = value + planted[next];
                rules.push(if at % 2 == 0 {
                    (format!("v[{at}] == {value}"), Box::new(move |v| Some(v[at] == value)))
                } else {
                    (
                        format!("v[{at}] + v[{next}] == {sum}"),
                        Box::new(move |v| Some(v[at] + v[next] == sum)),
                    )
                });
            }
            rules.sort_by(|a, b| a.0.cmp(&b.0));
            rules.dedup_by(|a, b| a.0 == b.0);
        }
        let judged =
            |v: Vec<i64>| (v.clone(), rules.iter().map(|it| it.1(&v) == Some(true)).collect());
        let choices = all.into_iter().map(judged).collect();
        Puzzle { count, values, rules: rules.into_iter().map(|rule| rule.0).collect(), choices }
    }

    /// If `is_wide`, the same values lie in a range that is too wide to list.
    fn block(&self, is_wide: bool) -> String {
        let (Puzzle { count, values, .. }, rules) = (self, self.rules.join("\n"));
        if !is_wide {
            return format!("v[{count}]: 0..{values} {{\n{rules}\n}}");
        }
        format!(
            "v[{count}]: 0..120 {{\nv.all(n => n < {values} or n == 110 and n % 2 == 1)\n{rules}\n}}"
        )
    }

    /// The choices that meet these rules and have the known values.
    fn solutions(&self, rules: &[usize], known: &[Option<i64>]) -> Vec<&Vec<i64>> {
        let fits = |(v, meets): &&(Vec<i64>, Vec<bool>)| {
            rules.iter().all(|rule| meets[*rule])
                && known.iter().zip(v).all(|(known, n)| known.is_none_or(|known| known == *n))
        };
        self.choices.iter().filter(fits).map(|choice| &choice.0).collect()
    }

    fn forced(&self, rules: &[usize], known: &[Option<i64>]) -> Vec<Option<i64>> {
        let solutions = self.solutions(rules, known);
        let agreed =
            |at: usize| Some(solutions[0][at]).filter(|n| solutions.iter().all(|v| v[at] == *n));
        (0..self.count).map(agreed).collect()
    }

    fn every_rule(&self) -> Vec<usize> {
        (0..self.rules.len()).collect()
    }
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    crate::engine::seeds(std::env::var("PUZ_BLOCKS").map_or(usual, |count| count.parse().unwrap()))
}

#[test]
fn pencil_rules_have_the_solutions_that_trying_every_choice_finds() {
    for seed in seeds(150) {
        let puzzle = Puzzle::new(seed, 0);
        let solutions = puzzle.solutions(&puzzle.every_rule(), &[]);
        let has_power = puzzle.rules.iter().any(|rule| rule.contains("**"));
        let (block, limit) = (puzzle.block(seed % 5 == 0 && !has_power), seed as usize % 7);
        let script = format!(
            "let all = solve all {block}\nlet some = solve all(limit: {limit}) {block}\n\
             let one = solve any(seed: {seed}) {block}\n\
             print(all.map(it => it.v), solve count(limit: {limit}) {block}, some.len(), \
             distinct(some) and some.all(it => it in all), if one == none {{ all == [] }} else {{ one in all }})"
        );
        let few = solutions.len().min(limit);
        assert_eq!(run(&script).0, format!("{solutions:?} {few} {few} true true"), "\n{block}");
    }
}

#[test]
fn each_step_follows_from_its_reasons_and_needs_them_all() {
    let mut longest = 0;
    for seed in seeds(36) {
        let puzzle = Puzzle::new(seed, 4);
        let block = puzzle.block(false);
        let script = format!(
            "print(solve steps {block}.map(step => step.v.map(n => n ?? -1).join(\" \") + \"\\t\" \
             + step.because.join(\"\\t\")).join(\"\\n\"))"
        );
        let (mut known, printed) = (vec![None; puzzle.count], run(&script).0);
        for (number, line) in printed.lines().enumerate() {
            let (values, reasons) =
                line.split_once('\t').unwrap_or_else(|| panic!("{line}\n{block}"));
            let now: Vec<_> =
                values.split(' ').map(|n| n.parse().ok().filter(|n| *n >= 0)).collect();
            let place = |text| puzzle.rules.iter().position(|rule| rule == text).unwrap();
            let because: Vec<usize> =
                reasons.split('\t').filter(|it| !it.is_empty()).map(place).collect();
            let follows = |rules: &[usize]| {
                puzzle
                    .forced(rules, &known)
                    .iter()
                    .zip(&now)
                    .all(|(forced, now)| now.is_none() || now == forced)
            };
            assert!(now != known && follows(&because), "step {number} does not follow\n{block}");
            for at in 0..because.len() {
                let others = [&because[..at], &because[at + 1..]].concat();
                assert!(!follows(&others), "step {number} can spare reason {at}\n{block}");
            }
            let alone: Vec<_> =
                puzzle.every_rule().iter().map(|it| puzzle.forced(&[*it], &known)).collect();
            if alone.iter().any(|forced| *forced != known) {
                let clues = (0..puzzle.count).map(|at| alone.iter().find_map(|forced| forced[at]));
                let is_easiest =
                    if number == 0 { clues.eq(now.clone()) } else { because.len() == 1 };
                assert!(is_easiest, "step {number} is not the easiest\n{block}");
            }
            longest = longest.max(if number > 0 { because.len() } else { 0 });
            known = now;
        }
        assert_eq!(known, puzzle.forced(&puzzle.every_rule(), &[]), "\n{block}");
    }
    assert!(longest > 2, "no step was hard");
}
