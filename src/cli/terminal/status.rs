//! The line that says, on a terminal, what a long run is doing.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::cli::terminal::columns::fitted;
use crate::cli::terminal::console::{self, Stream, Style};
use crate::runtime::progress::outermost_loop;

const QUIET_START: Duration = Duration::from_secs(1);
const TICK: Duration = Duration::from_millis(100);
const BAR_WIDTH: usize = 24;

/// Dropping it takes the line away.
pub struct Status(Option<(Sender<String>, JoinHandle<()>)>);

impl Status {
    pub fn start() -> Status {
        if !Stream::Err.can_redraw() {
            return Status(None);
        }
        let (sender, labels) = mpsc::channel();
        let painter = std::thread::Builder::new().spawn(move || {
            let started = Instant::now();
            let (mut label, mut since) = ("running".to_owned(), started);
            loop {
                match labels.recv_timeout(TICK) {
                    Ok(next) => (label, since) = (next, Instant::now()),
                    Err(RecvTimeoutError::Disconnected) => return console::erase_status(),
                    Err(RecvTimeoutError::Timeout) if started.elapsed() < QUIET_START => {}
                    Err(RecvTimeoutError::Timeout) => {
                        let line = line(&label, since.elapsed(), outermost_loop());
                        let line = fitted(&line, Stream::Err.width() - 1);
                        console::show_status(&Stream::Err.styled(Style::Dim, &line));
                    }
                }
            }
        });
        Status(painter.ok().map(|painter| (sender, painter)))
    }

    /// Says what runs from now on.
    pub fn label(&self, label: std::fmt::Arguments) {
        if let Some((sender, _)) = &self.0 {
            let _ = sender.send(label.to_string());
        }
    }
}

impl Drop for Status {
    fn drop(&mut self) {
        if let Some((sender, painter)) = self.0.take() {
            drop(sender);
            let _ = painter.join();
        }
    }
}

fn line(label: &str, elapsed: Duration, progress: Option<(usize, usize)>) -> String {
    let line = format!("{label}  {:.1} s", elapsed.as_secs_f64());
    let Some((done, total)) = progress else { return line };
    let share = |whole: usize| (done as u128 * whole as u128 / total as u128) as usize;
    let (full, empty) = ("█".repeat(share(BAR_WIDTH)), "░".repeat(BAR_WIDTH - share(BAR_WIDTH)));
    format!("{line}  {full}{empty} {}%  {done}/{total}", share(100))
}

/// A time to three figures, in the unit that suits it.
pub fn duration(time: Duration) -> String {
    let seconds = time.as_secs_f64();
    let (amount, unit) = if seconds < 1.0 { (seconds * 1e3, "ms") } else { (seconds, "s") };
    let decimals = [100.0, 10.0, 1.0].into_iter().take_while(|&least| amount < least).count();
    format!("{amount:.decimals$} {unit}")
}

#[cfg(test)]
mod tests {
    use super::{Duration, duration, line};

    #[test]
    fn the_bar_fills_with_the_loop() {
        let time = Duration::from_millis(2500);
        assert_eq!(line("part 1", time, None), "part 1  2.5 s");
        assert_eq!(
            line("part 1", time, Some((1, 4))),
            "part 1  2.5 s  ██████░░░░░░░░░░░░░░░░░░ 25%  1/4"
        );
        assert!(line("", time, Some((usize::MAX, usize::MAX))).contains("█ 100%"));
    }

    #[test]
    fn a_time_has_three_figures() {
        let shown = [42, 1_234, 56_780, 999_000, 61_000_000].map(Duration::from_micros);
        assert_eq!(shown.map(duration), ["0.042 ms", "1.23 ms", "56.8 ms", "999 ms", "61.0 s"]);
    }
}
