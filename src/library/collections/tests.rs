use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::{prop_assert, prop_assert_eq, proptest};

use crate::engine::seeded;
use crate::library::tests::{call, evaluate};
use crate::value::print::literal;
use crate::value::{Range, Value};

fn range(start: i64, end: i64) -> Value {
    Range::new(start.into(), Some(end.into())).into()
}

fn list(ints: &[i64]) -> Value {
    ints.iter().copied().map(Value::Int).collect()
}

fn ints(value: &Value) -> Vec<i64> {
    value.items().unwrap().map(|item| item.unwrap().as_whole().unwrap().saturated()).collect()
}

fn rows(value: &Value) -> Vec<Vec<i64>> {
    value.items().unwrap().map(|row| ints(&row.unwrap())).collect()
}

/// The runs of consecutive ints.
fn runs(ints: impl IntoIterator<Item = i64>) -> Vec<Vec<i64>> {
    let ints: Vec<i64> = ints.into_iter().collect();
    ints.chunk_by(|a, b| a + 1 == *b).map(<[i64]>::to_vec).collect()
}

/// Every `len` ints below `n`, in dictionary order.
fn words(n: i64, len: usize) -> Vec<Vec<i64>> {
    let longer = |word: Vec<i64>| (0..n).map(move |last| [&word[..], &[last]].concat());
    (0..len).fold(vec![Vec::new()], |words, _| words.into_iter().flat_map(longer).collect())
}

#[test]
fn combinations_are_the_rising_words() {
    for (n, k) in (0..=6).flat_map(|n| (0..=6).map(move |k| (n, k))) {
        let mut expected = words(n, k);
        expected.retain(|word| word.is_sorted_by(|a, b| a < b));
        assert_eq!(rows(&call("combinations", vec![range(0, n), k.into()])), expected);
    }
}

#[test]
fn permutations_are_the_words_without_repeats() {
    for (n, k) in (0..=6).flat_map(|n| (0..=6).map(move |k| (n, k))) {
        let mut expected = words(n, k);
        expected.retain(|word| word.iter().collect::<BTreeSet<_>>().len() == word.len());
        assert_eq!(rows(&call("permutations", vec![range(0, n), k.into()])), expected);
        if k == n as usize {
            assert_eq!(rows(&call("permutations", vec![range(0, n)])), expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn cartesian_gives_the_words_within_its_sources(sizes in vec(0i64..4, 2..6)) {
        let mut expected = words(4, sizes.len());
        expected.retain(|word| word.iter().zip(&sizes).all(|(item, size)| item < size));
        let sources = sizes.iter().map(|&size| range(0, size)).collect();
        prop_assert_eq!(rows(&call("cartesian", sources)), expected);
    }

    #[test]
    fn merge_gives_the_runs_of_the_covered_ints(ranges in vec((-20i64..20, -2i64..8), 0..8)) {
        let covered: BTreeSet<i64> = ranges.iter().flat_map(|&(at, len)| at..at + len).collect();
        let ranges = ranges.iter().map(|&(at, len)| range(at, at + len)).collect();
        prop_assert_eq!(rows(&call("merge", vec![ranges])), runs(covered));
    }

    #[test]
    fn without_gives_the_runs_of_the_ints_left(a in 0i64..9, b in 0i64..12, c in 0i64..9, d in 0i64..12) {
        let left = (a..b).filter(|n| !(c..d).contains(n));
        prop_assert_eq!(rows(&call("without", vec![range(a, b), range(c, d)])), runs(left));
    }

    #[test]
    fn a_range_answers_as_its_list_does(start in -9i64..9, len in 1i64..20, step in 1i64..5, n in 0i64..12) {
        let stepped = call("step", vec![range(start, start + len), step.into()]);
        let items: Vec<i64> = (start..start + len).step_by(step as usize).collect();
        for name in ["len", "count", "first", "last", "sum", "min", "max", "reversed"] {
            let [closed, plain] = [stepped.clone(), list(&items)].map(|items| literal(&call(name, vec![items])).unwrap());
            prop_assert!(closed == plain, "{name}: {closed} is not {plain}");
        }
        for name in ["count", "index_of", "take", "drop", "get"] {
            let [closed, plain] = [stepped.clone(), list(&items)].map(|items| literal(&call(name, vec![items, n.into()])).unwrap());
            prop_assert!(closed == plain, "{name}: {closed} is not {plain}");
        }
    }

    #[test]
    fn sorting_is_stable(items in vec(vec(0i64..3, 1..4), 0..60)) {
        let sorted = |key: Value| rows(&call("sorted", vec![items.iter().map(|row| list(row)).collect(), key]));
        let mut expected = items.clone();
        expected.sort_by_key(Vec::len);
        prop_assert_eq!(&sorted(evaluate("len")), &expected);
        expected.clone_from(&items);
        expected.sort_by_key(|row| { let mut key = row.clone(); key.sort_unstable(); key });
        prop_assert_eq!(&sorted(evaluate("sorted")), &expected);
        expected.sort();
        prop_assert_eq!(&sorted(Value::None), &expected);
    }
}
