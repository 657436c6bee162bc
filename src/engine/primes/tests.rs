use dashu_int::fast_div::ConstDivisor;
use dashu_int::{IBig, UBig};
use proptest::prelude::{prop_assert_eq, proptest};

use super::{big, factors, is_prime};
use crate::engine::number::Num;
use crate::engine::seeded;

fn plain_factors(mut n: i64) -> Vec<i64> {
    let (mut found, mut divisor) = (Vec::new(), 2);
    while divisor * divisor <= n {
        if n % divisor == 0 {
            found.push(divisor);
            n /= divisor;
        } else {
            divisor += 1;
        }
    }
    found.extend((n > 1).then_some(n));
    found
}

fn plainly_prime(n: i64) -> bool {
    plain_factors(n) == [n]
}

fn mersenne(exponent: usize) -> Num {
    ((IBig::ONE << exponent) - 1u8).into()
}

#[test]
fn small_numbers_agree_with_trial_division() {
    for n in -5..20_000 {
        assert_eq!(is_prime(&n.into()), Ok(plainly_prime(n)), "{n}");
    }
}

#[test]
fn the_test_for_big_numbers_agrees_with_trial_division() {
    for n in 66_000..90_000 {
        assert_eq!(big::is_prime(&UBig::from(n as u64)), Ok(plainly_prime(n)), "{n}");
    }
}

#[test]
fn only_the_known_composites_pass_the_lucas_test() {
    let passes = |&n: &i64| {
        let n = UBig::from(n as u64);
        big::passes_lucas(&n, &ConstDivisor::new(n.clone())).unwrap()
    };
    let wrong: Vec<i64> =
        (301..30_000).step_by(2).filter(|n| passes(n) != plainly_prime(*n)).collect();
    assert_eq!(wrong, [989, 3239, 5777, 10_877, 27_971, 29_681]);
}

#[test]
fn strong_pseudoprimes_are_composite() {
    let fooling: [i128; 7] = [
        1_373_653,
        3_215_031_751,
        4_759_123_141,
        341_550_071_728_321,
        3_825_123_056_546_413_051,
        318_665_857_834_031_151_167_461,
        3_317_044_064_679_887_385_961_981,
    ];
    for n in fooling {
        assert_eq!(is_prime(&n.into()), Ok(false), "{n}");
    }
}

#[test]
fn the_mersenne_primes_are_found() {
    let exponents: Vec<usize> = (2..=607).filter(|&p| is_prime(&mersenne(p)).unwrap()).collect();
    assert_eq!(exponents, [2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127, 521, 607]);
}

#[test]
fn a_power_of_a_large_prime_is_split() {
    let prime = mersenne(89);
    assert_eq!(factors(&(&(&prime * &prime) * &prime)), Ok(vec![prime; 3]));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn primes_agree_with_trial_division(n in 0i64..1 << 36, shift in 0u32..20) {
        let n = n >> shift | 1;
        prop_assert_eq!(is_prime(&n.into()), Ok(plainly_prime(n)));
    }

    #[test]
    fn a_product_has_the_factors_of_its_parts(
        parts in proptest::collection::vec((1i64..1 << 26, 0u32..20, 1usize..3), 0..5),
    ) {
        let parts = parts.iter().flat_map(|&(n, shift, times)| vec![(n >> shift) + 1; times]);
        let mut expected: Vec<Num> = parts.clone().flat_map(plain_factors).map(Num::Small).collect();
        expected.sort();
        let product = parts.fold(Num::ONE, |product, part| &product * &part.into());
        prop_assert_eq!(factors(&product), Ok(expected));
    }
}
