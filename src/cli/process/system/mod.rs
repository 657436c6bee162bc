//! What the standard library does not offer of the operating system.

#![expect(unsafe_code, reason = "these are calls of the system's libraries")]

#[cfg(target_os = "linux")]
mod container;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as this;
#[cfg(windows)]
use windows as this;

pub use this::{
    enable_escape_codes, is_pasting, memory, soon, stdin_has_data, stdin_is_ready, terminal_size,
    write_unbuffered,
};
#[cfg(unix)]
pub use this::{end_stdin, is_ignored};

/// `handler` must neither allocate nor wait for a lock.
pub fn on_signal(signal: i32, handler: fn()) {
    // SAFETY: the handlers keep to atomics, the clock and plain writes.
    // Should this fail, the signal ends the process, as it does by default.
    let _ = unsafe { signal_hook::low_level::register(signal, handler) };
}
