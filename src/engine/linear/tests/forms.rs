//! Arithmetic on forms, against the same on full rows of coefficients.

use proptest::collection::vec;
use proptest::prelude::Strategy;
use proptest::{prop_oneof, proptest};

use super::{coefficient, dot, form};
use crate::engine::number::Num;
use crate::engine::seeded;

/// Products of these fall on both sides of a machine integer's limit.
fn number() -> impl Strategy<Value = Num> {
    prop_oneof![3 => coefficient(), 1 => (-2..=2_i64).prop_map(|n| Num::Small(n << 61))]
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_mix_is_worked_out_term_by_term(p in vec(number(), 6), q in vec(number(), 6), a in number(), b in number()) {
        let mixed: Vec<Num> = p.iter().zip(&q).map(|(x, y)| &(&a * x) + &(&b * y)).collect();
        let of = |row: &[Num]| form(&row[1..], row[0].clone());
        assert_eq!(of(&p).mixed(&a, &of(&q), &b), of(&mixed));
    }

    #[test]
    fn a_value_is_exact(row in vec(number(), 3), constant in number(), point in vec(number(), 3)) {
        assert_eq!(form(&row, constant.clone()).value_at(&point), &dot(&row, &point) + &constant);
    }
}
