//! Random blocks that take a real search, so that all that is added to a hard one comes into play.

use super::blocks::Maker;
use super::run;

const COUNT: usize = 5;

/// Its text, and its value for the unknowns `v`.
type Term<T> = (String, Box<dyn Fn(&[i64]) -> T>);

fn number(maker: &mut Maker) -> Term<i64> {
    let (a, k) = (maker.below(COUNT), maker.below(4) as i64);
    let b = (a + 1 + maker.below(COUNT - 1)) % COUNT;
    let table: Vec<i64> = (0..6).map(|_| maker.below(7) as i64 - 2).collect();
    match maker.below(6) {
        0 => (format!("abs(v[{a}] - v[{b}])"), Box::new(move |v| (v[a] - v[b]).abs())),
        1 => (format!("(v[{a}] - v[{b}] + {k})"), Box::new(move |v| v[a] - v[b] + k)),
        2 => (format!("max(v[{a}], v[{b}] - {k})"), Box::new(move |v| v[a].max(v[b] - k))),
        3 => (format!("{table:?}[v[{a}]]"), Box::new(move |v| table[v[a] as usize])),
        4 => {
            (format!("v.count({k})"), Box::new(move |v| v.iter().map(|n| i64::from(*n == k)).sum()))
        }
        _ => (format!("v[{a}]"), Box::new(move |v| v[a])),
    }
}

fn numbers(maker: &mut Maker, count: usize) -> Term<Vec<i64>> {
    let (texts, meanings): (Vec<_>, Vec<_>) = (0..count).map(|_| number(maker)).unzip();
    (
        format!("[{}]", texts.join(", ")),
        Box::new(move |v| meanings.iter().map(|of| of(v)).collect()),
    )
}

pub fn all_differ<T: PartialEq>(items: &[T]) -> bool {
    items.iter().enumerate().all(|(at, item)| !items[..at].contains(item))
}

fn rule(maker: &mut Maker) -> Term<bool> {
    let ((list, of), a, k) = (numbers(maker, 4), maker.below(COUNT), maker.below(12) as i64);
    let (b, c) = ((a + 1) % COUNT, (a + 3) % COUNT);
    match maker.below(8) {
        0 => ("distinct(v)".into(), Box::new(all_differ)),
        1 | 2 => (format!("distinct({list})"), Box::new(move |v| all_differ(&of(v)))),
        3 => (
            format!("distinct({list}.windows(2))"),
            Box::new(move |v| all_differ(&of(v).windows(2).collect::<Vec<_>>())),
        ),
        4 => (format!("{list}.sum() == {k}"), Box::new(move |v| of(v).iter().sum::<i64>() == k)),
        5 => (format!("v[{a}] < v[{b}] <= v[{c}]"), Box::new(move |v| v[a] < v[b] && v[b] <= v[c])),
        6 => (
            format!("v[{a}] + 1 == v[{b}] or v[{c}] * 2 == v[{a}] or v[{b}] > 4"),
            Box::new(move |v| v[a] + 1 == v[b] || v[c] * 2 == v[a] || v[b] > 4),
        ),
        _ => (
            format!("{list}.count(n => n > 2) == 1"),
            Box::new(move |v| of(v).iter().filter(|n| **n > 2).count() == 1),
        ),
    }
}

#[test]
fn hard_searches_agree_with_trying_every_choice() {
    let count = std::env::var("PUZ_BLOCKS").map_or(30, |count| count.parse().unwrap());
    for seed in crate::engine::seeds(count) {
        let maker = &mut Maker { seed, has_helper: false, is_unbounded: false };
        let rules: Vec<_> = (0..4).map(|_| rule(maker)).collect();
        let (costs, costs_of) = numbers(maker, 3);
        let choices = (0..6_i64.pow(COUNT as u32))
            .map(|n| (0..COUNT as u32).rev().map(|at| n / 6_i64.pow(at) % 6).collect::<Vec<_>>());
        let solutions: Vec<_> = choices.filter(|v| rules.iter().all(|rule| rule.1(v))).collect();
        let least = solutions.iter().map(|v| costs_of(v).iter().sum::<i64>()).min();
        let texts: Vec<&str> = rules.iter().map(|rule| rule.0.as_str()).collect();
        let block = format!("v[{COUNT}]: 0..6 {{\n{}\n", texts.join("\n"));
        for (question, expected) in [
            (format!("solve all {block}}}.map(it => it.v)"), format!("{solutions:?}")),
            (
                format!("solve {block}minimize {costs}.sum() }}?.value"),
                least.map_or("none".into(), |least| least.to_string()),
            ),
        ] {
            assert_eq!(run(&format!("print({question})")).0, expected, "\n{question}");
        }
    }
}
