//! Against plain series and whole powers, in another crate's big numbers.

use num_bigint::BigInt;
use num_rational::BigRational;
use proptest::prelude::Strategy;
use proptest::proptest;

use crate::engine::seeded;
use crate::library::tests::evaluate;
use crate::value::print::literal;

/// The series work in units of ten to minus this, far below any place that is asked for.
const WORKING_PLACES: u32 = 150;

fn number(script: &str) -> BigRational {
    literal(&evaluate(script)).unwrap().parse().unwrap()
}

fn power_of_ten(places: u32) -> BigInt {
    BigInt::from(10).pow(places)
}

fn rounded(x: &BigRational, places: u32) -> BigRational {
    (x * power_of_ten(places)).round() / power_of_ten(places)
}

/// The ends of the stretch that rounds to `x`.
fn either_side(x: &BigRational, places: u32) -> [BigRational; 2] {
    assert_eq!(*x, rounded(x, places));
    let half = BigRational::new(1.into(), 2 * power_of_ten(places));
    [x - &half, x + half]
}

/// The sum of `x^n / n!`, each times the next of the signs, which repeat.
fn series(x: &BigRational, signs: [i32; 4]) -> BigRational {
    let (mut term, mut sum, mut n) = (power_of_ten(WORKING_PLACES), BigInt::ZERO, 0);
    while term != BigInt::ZERO {
        sum += &term * signs[n % 4];
        n += 1;
        term = term * x.numer() / (x.denom() * n);
    }
    BigRational::new(sum, power_of_ten(WORKING_PLACES))
}

fn exp(x: &BigRational) -> BigRational {
    series(x, [1; 4])
}

fn sin(x: &BigRational) -> BigRational {
    series(x, [0, 1, 0, -1])
}

fn cos(x: &BigRational) -> BigRational {
    series(x, [1, 0, -1, 0])
}

fn fraction(tops: std::ops::Range<i32>, bottoms: i32) -> impl Strategy<Value = BigRational> {
    (tops, 1..bottoms).prop_map(|(top, bottom)| BigRational::new(top.into(), bottom.into()))
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn exp_sin_and_cos_are_their_series(x in fraction(-90..90, 30), places in 0..40_u32) {
        for (name, plain) in [("exp", exp(&x)), ("sin", sin(&x)), ("cos", cos(&x))] {
            assert_eq!(number(&format!("{name}({x}, {places})")), rounded(&plain, places), "{name}");
        }
    }

    #[test]
    fn log_and_atan_undo_them(x in fraction(1..9999, 999), places in 5..40_u32) {
        let [low, high] = either_side(&number(&format!("log({x}, {places})")), places);
        assert!(exp(&low) < x && x < exp(&high));
        let [low, high] = either_side(&-number(&format!("atan(-{x}, {places})")), places);
        assert!(sin(&low) < &x * cos(&low) && &x * cos(&high) < sin(&high));
    }

    #[test]
    fn pi_is_where_the_sine_turns_negative(places in 0..100_u32) {
        let [low, high] = either_side(&number(&format!("pi({places})")), places);
        assert!(sin(&high) < BigRational::default() && BigRational::default() < sin(&low));
        assert_eq!(high.to_integer(), 3.into());
    }

    /// Small fractions and few places make many a result lie on a half.
    #[test]
    fn a_power_lies_between_two_halves(root in fraction(1..12, 5), times in 1..4_i32, top in -9..9_i32, bottom in 1..5_i32, places in 0..5_u32) {
        let x = root.pow(times);
        let [low, high] = either_side(&number(&format!("pow({x}, {top}/{bottom}, {places})")), places);
        assert!(low.max(BigRational::default()).pow(bottom) <= x.pow(top) && x.pow(top) < high.pow(bottom));
    }

    #[test]
    fn the_logarithm_of_one_power_to_another_is_a_ratio(root in fraction(1..30, 30), top in -20..20_i32, bottom in 1..21_i32, places in 0..3_u32) {
        if root.numer() != root.denom() {
            let script = format!("log({}, {places}, base: {})", root.pow(top), root.pow(bottom));
            assert_eq!(number(&script), rounded(&BigRational::new(top.into(), bottom.into()), places));
        }
    }

    #[test]
    fn rounding_is_that_of_another_crate(x in fraction(-9999..9999, 41), places in 0..4_u32) {
        assert_eq!(number(&format!("round({x}, {places})")), rounded(&x, places));
        assert_eq!(number(&format!("round(({x}, 0), -1)[0]")), (x / power_of_ten(1)).round() * power_of_ten(1));
    }
}
