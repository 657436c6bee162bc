//! The exit statuses, and ending the process with the right one.

use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::Relaxed;

/// An error in a script or its input, a failed example, or a limit reached.
pub const FAILED: i32 = 1;
/// Wrong usage, or a file that cannot be opened.
pub const MISUSED: i32 = 2;
pub const INTERRUPTED: i32 = 130;

static SIGNAL: AtomicI32 = AtomicI32::new(0);

/// The signal that has asked the run to end, if any.
pub fn signal() -> Option<i32> {
    Some(SIGNAL.load(Relaxed)).filter(|&signal| signal != 0)
}

pub fn set_signal(signal: Option<i32>) {
    SIGNAL.store(signal.unwrap_or(0), Relaxed);
}

/// Safe in a signal handler. A process that a signal stopped dies of that signal, as only then does
/// a shell stop the loop around it.
pub fn now(status: i32) -> ! {
    if let Some(signal) = signal().filter(|_| cfg!(unix)) {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    signal_hook::low_level::exit(status)
}
