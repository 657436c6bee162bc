use dashu_int::IBig;
use proptest::prelude::{prop_assert_eq, proptest};

use super::{Congruence, inverse, power};
use crate::engine::number::Num;
use crate::engine::seeded;

fn least_solution(pairs: &[(Num, Num)]) -> Option<Num> {
    let both = |so_far: Congruence, (remainder, modulus): &(Num, Num)| {
        so_far.and(&Congruence { remainder: remainder.clone(), modulus: modulus.clone() }).unwrap()
    };
    pairs.iter().try_fold(Congruence::ANY, both).map(|all| all.remainder)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn congruences_agree_with_trying_every_number(
        pairs in proptest::collection::vec((-30i64..30, 1i64..=12), 0..5),
    ) {
        let expected = (0..27_720).find(|x| pairs.iter().all(|(r, m)| (x - r) % m == 0));
        let pairs: Vec<_> = pairs.iter().map(|&(r, m)| (r.into(), m.into())).collect();
        prop_assert_eq!(least_solution(&pairs), expected.map(Num::Small));
    }

    #[test]
    fn large_moduli_give_back_the_number(x in 0i128..1 << 120, m in 1i128 << 61..1 << 66) {
        let pairs = [m, m + 1].map(|m| ((x % m).into(), m.into()));
        prop_assert_eq!(least_solution(&pairs), Some(x.into()));
    }

    #[test]
    fn powers_agree_with_the_whole_power(
        base: i128, exponent in 0usize..40, bits in 0u32..127, modulus in 0..i128::MAX,
    ) {
        let modulus = (modulus >> bits) + 1;
        let expected = (IBig::from(base).pow(exponent) % IBig::from(modulus) + modulus) % IBig::from(modulus);
        let found = power(&base.into(), &Num::Small(exponent as i64), &modulus.into());
        prop_assert_eq!(found, Ok(expected.into()));
    }

    #[test]
    fn inverses_agree_with_trying_every_number(n in -60i64..60, modulus in 1i64..40) {
        let expected = (0..modulus).find(|x| (x * n - 1) % modulus == 0);
        prop_assert_eq!(inverse(&n.into(), &modulus.into()), Ok(expected.map(Num::Small)));
    }
}
