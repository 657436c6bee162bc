//! Limits for the fuzz targets, which have no command line to set them.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::api::transcript;
use crate::diagnostic::decode_script;
use crate::runtime::limits::{self, Halt};
use crate::{Error, Output};

/// Runs a script for at most a tenth of a second, refusing allocations of over 16 MiB.
pub fn run_briefly(script: &str, input: &str) -> Result<Output, Error> {
    briefly(|| crate::run(script, input))
}

/// What a script shows in both modes; `None` if either met a limit, where they may differ.
///
/// # Panics
///
/// If the modes disagree.
pub fn run_both_ways(script: &str) -> Option<String> {
    let run = |is_plain| {
        let (shown, is_in_time) =
            briefly(|| (transcript(script, is_plain), limits::poll().is_ok()));
        (is_in_time && !shown.contains("limit")).then_some(shown)
    };
    let (optimised, plain) = (run(false)?, run(true)?);
    assert_eq!(optimised, plain, "the modes disagree on\n{script}");
    Some(plain)
}

fn briefly<T>(work: impl FnOnce() -> T) -> T {
    limits::set_memory_limit(16 << 20);
    limits::clear_alarm();
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                limits::raise_alarm(Halt::OutOfTime);
            }
        });
        let outcome = work();
        drop(running);
        outcome
    })
}

/// The script in the one style, unless it is refused.
pub fn format(script: &[u8]) -> Option<String> {
    crate::tooling::format::format(&decode_script("script", script.to_vec()).ok()?).ok()
}
