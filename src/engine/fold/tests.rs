use proptest::prelude::{Strategy, any};
use proptest::{prop_assert, prop_assert_eq, prop_oneof, proptest};

use super::{Crease, FlatCreases, fold_point};
use crate::engine::number::Num;
use crate::engine::seeded;

fn coordinate() -> impl Strategy<Value = i64> {
    prop_oneof![8 => -20..40_i64, 1 => any::<i64>()]
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn both_ways_of_folding_follow_the_definition(
        (x, y) in (coordinate(), coordinate()),
        lines in proptest::collection::vec((0..2_usize, coordinate()), 0..6),
    ) {
        let mut expected = [i128::from(x), i128::from(y)];
        for &(axis, at) in &lines {
            if expected[axis] > i128::from(at) {
                expected[axis] = 2 * i128::from(at) - expected[axis];
            }
        }
        let creases: Vec<_> = lines.iter().map(|&(axis, at)| Crease { axis, at: at.into() }).collect();

        let mut point = [Num::from(x), Num::from(y)];
        fold_point(&mut point, &creases);
        prop_assert_eq!(point, expected.map(Num::from));

        match FlatCreases::new(&creases).and_then(|flat| flat.fold(x, y)) {
            Some((x, y)) => prop_assert_eq!([x, y].map(i128::from), expected),
            None => prop_assert!(lines.iter().map(|line| line.1).chain([x, y]).any(|n| n.abs() > 40)),
        }
    }
}
