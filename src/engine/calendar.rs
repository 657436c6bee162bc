//! The Gregorian calendar, carried on both ways without end. The year before 1 is 0.

use super::number::Num;

/// The calendar repeats after this many years.
const ERA: Num = Num::Small(400);
const DAYS_IN_ERA: Num = Num::Small(days_before(400));
const EPOCH: Num = Num::Small(days_before(1970));

/// The days from the start of the year 0 to that of `year`, which is not negative.
const fn days_before(year: i64) -> i64 {
    365 * year + (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400
}

fn month_lengths(year: i64) -> [i64; 12] {
    let leap_days = days_before(year + 1) - days_before(year) - 365;
    [31, 28 + leap_days, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
}

/// The days since 1970-01-01, if there is such a date. `year` must be whole.
pub fn day_number(year: &Num, month: i64, day: i64) -> Option<Num> {
    let (era, year) = year.div_mod(&ERA);
    let lengths = month_lengths(year.saturated());
    let (length, earlier) = lengths.get(..usize::try_from(month).ok()?)?.split_last()?;
    (1..=*length).contains(&day).then(|| {
        let in_era = days_before(year.saturated()) + earlier.iter().sum::<i64>() + day - 1;
        &(&(&era * &DAYS_IN_ERA) + &Num::Small(in_era)) - &EPOCH
    })
}

/// The year, month and day of a whole day number.
pub fn date(number: &Num) -> (Num, i64, i64) {
    let (era, in_era) = (number + &EPOCH).div_mod(&DAYS_IN_ERA);
    let (mut year, mut month, mut day) = (in_era.saturated() / 365, 0, in_era.saturated());
    // An era's leap days come to less than a year.
    year -= i64::from(days_before(year) > day);
    day -= days_before(year);
    let lengths = month_lengths(year);
    while day >= lengths[month] {
        day -= lengths[month];
        month += 1;
    }
    (&(&era * &ERA) + &Num::Small(year), month as i64 + 1, day + 1)
}
