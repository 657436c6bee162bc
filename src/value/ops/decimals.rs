//! Numbers written with a decimal point.

use dashu_base::UnsignedAbs;
use dashu_int::UBig;

use crate::engine::number::Num;
use crate::value::arithmetic::{power_of_ten, product, scaled};
use crate::value::{Result, Value};

/// A gloss gives all the decimals of a fraction that has no more than this.
const MOST_EXACT_PLACES: usize = 1000;
const SIGNIFICANT_DIGITS: i64 = 6;
/// Past this power of ten, either way, a gloss has an exponent.
const MOST_TENS: i64 = 20;

pub fn with_decimals(number: &Num, places: usize) -> Result<String> {
    let rounded = product(number, &power_of_ten(places)?)?.round();
    let mut text = rounded.to_big().unsigned_abs().to_string();
    text.insert_str(0, &"0".repeat((places + 1).saturating_sub(text.len())));
    if places > 0 {
        text.insert(text.len() - places, '.');
    }
    Ok(if rounded.is_negative() { format!("-{text}") } else { text })
}

/// What a person is shown after a fraction: `= 13.68`, or `≈ 0.333333`.
pub fn gloss(value: &Value) -> Option<String> {
    let Value::Rat(fraction) = value else { return None };
    let number = value.as_number()?;
    let is_exact_at = |places| (UBig::from(10_u8).pow(places) % fraction.denominator()).is_zero();
    let is_short = number.bits() <= 4 * MOST_EXACT_PLACES;
    Some(if is_short && is_exact_at(MOST_EXACT_PLACES) {
        let all = with_decimals(&number, MOST_EXACT_PLACES).ok()?;
        format!("= {}", all.trim_end_matches('0'))
    } else {
        format!("≈ {}", roughly(&number).ok()?)
    })
}

fn roughly(number: &Num) -> Result<String> {
    let tens_in = |n: &Num| n.to_big().unsigned_abs().ilog(&10_u8.into()) as i64;
    let size = number.abs();
    let tens = if size > Num::ONE { tens_in(&size) } else { -1 - tens_in(&(&Num::ONE / &size)) };
    if tens.abs() <= MOST_TENS {
        return with_decimals(number, (SIGNIFICANT_DIGITS - 1 - tens.min(-1)) as usize);
    }
    let leading = scaled(number.clone(), Num::Small(-tens))?;
    Ok(format!("{}e{tens}", with_decimals(&leading, SIGNIFICANT_DIGITS as usize - 1)?))
}

#[cfg(test)]
mod tests {
    use super::gloss;
    use crate::engine::number::Num;
    use crate::value::arithmetic::scaled;

    #[test]
    fn a_fraction_is_glossed_exactly_or_to_six_digits() {
        for (top, bottom, tens, expected) in [
            (342, 25, 0, Some("= 13.68")),
            (-1, 1024, 0, Some("= -0.0009765625")),
            (1, 3, 0, Some("≈ 0.333333")),
            (-2000, 3, 0, Some("≈ -666.666667")),
            (1, 7000, 0, Some("≈ 0.000142857")),
            (2, 3, -40, Some("≈ 6.66667e-41")),
            (4, 3, 5000, Some("≈ 1.33333e5000")),
            (4, 2, 0, None),
        ] {
            let number = scaled(&Num::Small(top) / &Num::Small(bottom), Num::Small(tens)).unwrap();
            assert_eq!(gloss(&number.into()).as_deref(), expected);
        }
    }
}
