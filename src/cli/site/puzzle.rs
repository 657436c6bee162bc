//! Which day's puzzle is meant, and whether it is open.

use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use clap::ArgMatches;

use crate::cli::arguments::one;
use crate::cli::files::paths::as_script;
use crate::diagnostic::Diagnostic;

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;

pub struct Puzzle {
    pub year: u32,
    pub day: u32,
    pub script: PathBuf,
}

impl Puzzle {
    pub fn new(args: &ArgMatches) -> Puzzle {
        let [year, day] = ["YEAR", "DAY"].map(|name| one(args, name).unwrap_or_default());
        let script = one(args, "SCRIPT").unwrap_or_else(|| PathBuf::from(format!("day{day:02}")));
        Puzzle { year, day, script: as_script(&script) }
    }

    pub fn input(&self) -> PathBuf {
        self.script.with_extension("txt")
    }

    /// Midnight at UTC-5.
    fn opening(&self) -> SystemTime {
        let leap_days = |year: u64| year / 4 - year / 100 + year / 400;
        let year = u64::from(self.year);
        let new_years_eve = (year + 1 - 1970) * 365 + leap_days(year) - leap_days(1969) - 1;
        let date = new_years_eve - 31 + u64::from(self.day);
        UNIX_EPOCH + Duration::from_secs(date * DAY + 5 * HOUR)
    }

    pub fn check_open(&self) -> Result<(), Diagnostic> {
        let Puzzle { year, day, .. } = *self;
        if let Ok(wait) = self.opening().duration_since(SystemTime::now()) {
            let wait = spelt(wait.as_secs() + 1);
            return Err(Diagnostic::error(format!("day {day} of {year} is not open yet"))
                .hint(format!("it opens on December {day} at 05:00 UTC, in {wait}")));
        }
        Ok(())
    }
}

/// A wait, in its two largest units.
pub fn spelt(seconds: u64) -> String {
    match seconds {
        0..60 => format!("{seconds} s"),
        60..HOUR => format!("{} min {} s", seconds / 60, seconds % 60),
        HOUR..DAY => format!("{} h {} min", seconds / HOUR, seconds % HOUR / 60),
        _ => format!("{} d {} h", seconds / DAY, seconds % DAY / HOUR),
    }
}

#[cfg(test)]
mod tests {
    use super::{PathBuf, Puzzle, UNIX_EPOCH};

    #[test]
    fn a_puzzle_opens_at_five_in_the_morning_utc() {
        // From `date -ud "2015-12-01 05:00" +%s` and its like.
        for (year, day, seconds) in
            [(2015, 1, 1_448_946_000), (2024, 25, 1_735_102_800), (2100, 12, 4_132_270_800)]
        {
            let opening = Puzzle { year, day, script: PathBuf::new() }.opening();
            assert_eq!(opening.duration_since(UNIX_EPOCH).unwrap().as_secs(), seconds);
        }
    }
}
