//! Against plain loops over another crate's big numbers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use proptest::collection::vec;
use proptest::prelude::Strategy;
use proptest::proptest;

use crate::engine::seeded;
use crate::library::tests::evaluate;
use crate::value::print::literal;

fn shown(script: &str) -> String {
    literal(&evaluate(script)).unwrap()
}

fn any_size() -> impl Strategy<Value = BigInt> {
    (vec(proptest::num::u32::ANY, 0..12), 0..32_u32)
        .prop_map(|(words, shift)| BigInt::new(num_bigint::Sign::Plus, words) >> shift)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn products_are_those_taken_one_by_one(sizes in vec((any_size(), -3..40_i64), 0..30)) {
        let factors: Vec<BigInt> = sizes.into_iter().flat_map(|(a, b)| [a + 1, b.into()]).collect();
        let expected = BigRational::new(factors.iter().product::<BigInt>().pow(2), 7.into());
        assert_eq!(shown(&format!("({factors:?} + [1/7] + {factors:?}).product()")), expected.to_string());
    }

    #[test]
    fn sums_and_products_of_fractions_are_those_taken_one_by_one(parts in vec((-99..99_i32, any_size()), 0..12)) {
        let all: Vec<BigRational> = parts.into_iter().map(|(top, bottom)| BigRational::new(top.into(), bottom + 1)).collect();
        let items = all.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        let (sum, product): (BigRational, BigRational) = (all.iter().sum(), all.iter().product());
        let script = format!("let xs = [{items}]; [xs.sum(), sum(x for x in xs), xs.sum(x => x), xs.product()]");
        assert_eq!(shown(&script), format!("[{sum}, {sum}, {sum}, {product}]"));
    }

    #[test]
    fn a_whole_logarithm_steps_at_each_power(base in any_size(), k in 1..9_u32) {
        let (base, power) = (&base + 2, (&base + 2_u8).pow(k));
        assert_eq!(shown(&format!("[ilog({power} - 1, {base}), ilog({power}, {base})]")), format!("[{}, {k}]", k - 1));
    }

    #[test]
    fn dates_are_those_found_by_counting_days(year in -500..2500_i64, month in 0..14_usize, day in 26..33_i64) {
        let lengths = |year: i64| {
            let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            [0, 31, 28 + i64::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31, 0]
        };
        let days_in = |years: std::ops::Range<i64>| years.flat_map(lengths).sum::<i64>();
        for (year, month, day) in [(year, month, day), (year / 100 * 100, 2, 29), (year, 1, 1), (year, 12, 31)] {
            let date = format!("({year}, {month}, {day})");
            let n = days_in(1970..year) - days_in(year..1970) + lengths(year)[..month].iter().sum::<i64>() + day - 1;
            if day <= lengths(year)[month] {
                assert_eq!(shown(&format!("[day_number({date}), date({n})]")), format!("[{n}, {date}]"));
            } else {
                assert_eq!(shown(&format!("day_number({date})")), "none");
            }
        }
    }

    #[test]
    fn choices_and_factorials_follow_their_definitions(n in 0..200_u32, k in 0..90_u32, more in any_size()) {
        let factorial = |n: u32| (1..=n).map(BigInt::from).product::<BigInt>();
        assert_eq!(shown(&format!("factorial({n})")), factorial(n).to_string());
        for n in [n.into(), more] {
            let falling: BigInt = (0..k).map(|below| &n - below).product();
            assert_eq!(shown(&format!("choose({n}, {k})")), (falling / factorial(k)).to_string());
        }
    }

    #[test]
    fn a_divisor_and_a_remainder_are_those_of_another_crate(big in any_size(), a in -99..99_i64, b in proptest::num::i64::ANY, m in 1..99_i64) {
        let (gcd, rest) = (BigInt::from(a).gcd(&b.into()), big.mod_floor(&m.into()));
        assert_eq!(shown(&format!("[gcd({a}, {b}), ({big}) % {m}]")), format!("[{gcd}, {rest}]"));
    }

    #[test]
    fn divisors_are_those_found_by_trying(n in 1..6000_u32) {
        let expected: Vec<u32> = (1..=n).filter(|d| n % d == 0).collect();
        assert_eq!(shown(&format!("divisors({n})")), format!("{expected:?}"));
    }

    #[test]
    fn a_root_lies_between_two_powers(base in any_size(), k in 1..9_u32, off in -1..2_i32) {
        let near: BigInt = (&base + 1_u8).pow(k) + off;
        for n in [-&near, near, base].into_iter().filter(|n| k % 2 == 1 || *n >= BigInt::ZERO) {
            let root: BigInt = shown(&format!("iroot({n}, {k})")).parse().unwrap();
            assert!(root.pow(k) <= n && n < (root + 1_u8).pow(k));
        }
    }

    #[test]
    fn a_square_root_is_within_half_a_last_place(top in 1..9999_i64, bottom in 1..50_i64, places in 1..30_u32) {
        let root: BigRational = shown(&format!("sqrt({top}/{bottom}, {places})")).parse().unwrap();
        let half = BigRational::new(1.into(), BigInt::from(10).pow(places) * 2_u8);
        let x = BigRational::new(top.into(), bottom.into());
        assert!((&root - &half).pow(2) <= x && x < (&root + &half).pow(2));
        assert!((root * BigInt::from(10).pow(places)).is_integer());
    }

    #[test]
    fn digits_are_those_of_repeated_division(n in any_size(), base in any_size(), small in 2..300_u32) {
        for base in [base + 2_u8, small.into()] {
            let rests = std::iter::successors(Some(n.clone()), |n| (*n >= base).then(|| n / &base));
            let mut digits: Vec<BigInt> = rests.map(|rest| rest % &base).collect();
            digits.reverse();
            assert_eq!(shown(&format!("digits({n}, {base})")), format!("{digits:?}"));
        }
    }

    #[test]
    fn any_ints_are_digits(digits in vec(-12..12_i64, 0..70), base in 2..20_i64) {
        let expected = digits.iter().fold(BigInt::ZERO, |n, digit| n * base + digit);
        assert_eq!(shown(&format!("from_digits({digits:?}, {base})")), expected.to_string());
    }

    #[test]
    fn a_polynomial_is_found_again(terms in vec(-9..9_i64, 1..7), spare in 0..3_usize, at in -40..40_i64) {
        let value = |x: i64| terms.iter().fold(0, |sum, term| sum * x + term);
        let values: Vec<i64> = (0..).take(terms.len() + spare).map(value).collect();
        assert_eq!(shown(&format!("extrapolate({values:?}, {at})")), value(at).to_string());
    }
}
