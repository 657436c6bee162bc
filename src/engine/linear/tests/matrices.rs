//! Determinants, against expansion along the first row.

use proptest::collection::vec;
use proptest::prelude::Strategy;
use proptest::proptest;

use super::{coefficient, power_of_ten};
use crate::engine::linear::{cramer, determinant};
use crate::engine::number::Num;
use crate::engine::seeded;

fn expanded(matrix: &[Vec<Num>]) -> Num {
    let Some((top, below)) = matrix.split_first() else { return Num::ONE };
    top.iter().enumerate().rev().fold(Num::ZERO, |later, (j, entry)| {
        let minor: Vec<_> = below.iter().map(|row| [&row[..j], &row[j + 1..]].concat()).collect();
        &(entry * &expanded(&minor)) - &later
    })
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn determinants_agree_with_expansion(
        (mut matrix, right) in
            (0..=4_usize).prop_flat_map(|n| (vec(vec(coefficient(), n), n), vec(coefficient(), n))),
        digits in 0..20_u32,
    ) {
        for entry in matrix.iter_mut().flatten() {
            *entry = &*entry * &power_of_ten(digits);
        }
        let replaced = (0..right.len()).map(|j| {
            let with = |(row, b): (&Vec<Num>, &[Num])| [&row[..j], b, &row[j + 1..]].concat();
            expanded(&matrix.iter().zip(right.chunks(1)).map(with).collect::<Vec<_>>())
        });
        assert_eq!(determinant(&matrix), Ok(expanded(&matrix)));
        assert_eq!(cramer(&matrix, &right), Ok((expanded(&matrix), replaced.collect())));
    }
}
