//! The site's calendar: which puzzles there are, and when each opens.

use std::fmt;
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::waits::{DAY, HOUR, time_until};
use crate::cli::failure::{Failure, Outcome};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Puzzle {
    pub year: u32,
    pub day: u32,
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "day {} of {}", self.day, self.year)
    }
}

impl Puzzle {
    pub fn new(year: u32, day: u32) -> Outcome<Puzzle> {
        let puzzle = Puzzle { year, day };
        let hint = if !(2015..=9999).contains(&year) {
            "the year comes first, and is 2015 or later".into()
        } else if !(1..=puzzle.last_day()).contains(&day) {
            format!("{year} has days 1 to {}", puzzle.last_day())
        } else {
            return Ok(puzzle);
        };
        Err(Failure::usage(Diagnostic::error(format!("there is no {puzzle}")).hint(hint)))
    }

    pub fn last_day(self) -> u32 {
        if self.year < 2025 { 25 } else { 12 }
    }

    pub fn usual_script(self) -> PathBuf {
        format!("day{:02}.puz", self.day).into()
    }

    /// Midnight at UTC-5.
    pub fn opening(self) -> SystemTime {
        let leap_days = |year: u64| year / 4 - year / 100 + year / 400;
        let year = u64::from(self.year);
        let new_years_eve = (year + 1 - 1970) * 365 + leap_days(year) - leap_days(1969) - 1;
        let date = new_years_eve - 31 + u64::from(self.day);
        UNIX_EPOCH + Duration::from_secs(date * DAY + 5 * HOUR)
    }

    pub fn check_open(self) -> Result<(), Diagnostic> {
        let Some(wait) = time_until(self.opening()) else { return Ok(()) };
        Err(Diagnostic::error(format!("{self} is not open yet")).hint(format!(
            "it opens on December {} at 05:00 UTC, in {wait}; `puz fetch --wait` waits for that",
            self.day
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::{Puzzle, UNIX_EPOCH};

    #[test]
    fn a_puzzle_opens_at_five_in_the_morning_utc() {
        // From `date -ud "2015-12-01 05:00" +%s` and its like.
        for (year, day, seconds) in
            [(2015, 1, 1_448_946_000), (2024, 25, 1_735_102_800), (2100, 12, 4_132_270_800)]
        {
            let opening = Puzzle { year, day }.opening();
            assert_eq!(opening.duration_since(UNIX_EPOCH).unwrap().as_secs(), seconds);
        }
    }
}
