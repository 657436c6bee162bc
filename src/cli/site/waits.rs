//! The waits that the site asks for between answers, and sleeping through one.

use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::client::Client;
use super::puzzle::Puzzle;
use super::records::{self, fingerprint};
use crate::cli::failure::Outcome;
use crate::cli::terminal::columns::fitted;
use crate::cli::terminal::console::{self, Stream, Style};

pub const HOUR: u64 = 3600;
pub const DAY: u64 = 24 * HOUR;

/// The site's clock is not quite ours, and it rounds its waits down.
const MARGIN: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(200);

/// That of one login for one puzzle. Its file has its end, in milliseconds since 1970.
pub struct Wait(PathBuf);

impl Wait {
    pub fn open(client: &Client, Puzzle { year, day }: Puzzle) -> Wait {
        let asker = fingerprint(&format!("{}\n{}", client.address(), client.login()));
        Wait(client.folder.join("waits").join(format!("{year}-{day:02}-{asker}")))
    }

    /// When it ends, unless it is over.
    pub fn end(&self) -> Outcome<Option<SystemTime>> {
        let millis = records::read(&self.0)?.trim().parse().unwrap_or(0);
        let end = UNIX_EPOCH.checked_add(Duration::from_millis(millis));
        Ok(end.filter(|&end| time_until(end).is_some()))
    }

    pub fn start(&self, seconds: u64) -> Outcome {
        let end = UNIX_EPOCH.elapsed().unwrap_or_default() + Duration::from_secs(seconds);
        records::write(&self.0, &end.as_millis().to_string())
    }
}

/// In words, unless that time has come.
pub fn time_until(time: SystemTime) -> Option<String> {
    Some(spelt(time.duration_since(SystemTime::now()).ok()?.as_secs() + 1))
}

/// Counts down on a terminal. It goes by the clock, which runs on while the computer sleeps.
pub fn sleep_until(time: SystemTime, event: &str) {
    if let Some(left) = time_until(time).filter(|_| !Stream::Err.can_redraw()) {
        console::notice(&format!("waiting: {event} in {left}"));
    }
    while let Some(left) = time_until(time + MARGIN) {
        if Stream::Err.can_redraw() {
            let line = fitted(&format!("waiting: {event} in {left}"), Stream::Err.width() - 1);
            console::show_status(&Stream::Err.styled(Style::Dim, &line));
        }
        std::thread::sleep(TICK);
    }
    console::erase_status();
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
