//! The alarm that ends a run from outside.
//!
//! It is one flag for the whole process, so that a signal handler or the allocator can raise it
//! and a hot loop can test it with a single load.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use super::{cancel, memory};

/// Why a run must end before its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Interrupted = 1,
    OutOfTime,
    OutOfMemory,
    #[cfg(target_family = "wasm")]
    OutOfStack,
}

/// Its low byte is a `Halt`, and the rest counts the cancelled tokens that tasks still hold.
pub(super) static ALARM: AtomicU32 = AtomicU32::new(0);
pub(super) const ONE_CANCEL: u32 = 1 << 8;

/// How many threads are in an operation on a long fraction, and whether any was at the alarm.
static ON_LONG_FRACTIONS: AtomicU32 = AtomicU32::new(0);
static WAS_ON_LONG_FRACTION: AtomicBool = AtomicBool::new(false);

/// Lets an alarm that comes during `work` tell what took the time.
pub fn on_long_fraction<T>(work: impl FnOnce() -> T) -> T {
    ON_LONG_FRACTIONS.fetch_add(1, Relaxed);
    let result = work();
    ON_LONG_FRACTIONS.fetch_sub(1, Relaxed);
    result
}

/// The cure for what the run was doing when the alarm came, if that is known.
pub fn cure_for_alarm() -> Option<&'static str> {
    WAS_ON_LONG_FRACTION.load(Relaxed).then_some(
        "it was working on a fraction of thousands of digits; \
         `round(x, 20)` at each step keeps one short",
    )
}

/// Every loop whose length a script controls calls this once a pass.
#[inline(always)]
pub fn poll() -> Result<(), Halt> {
    if ALARM.load(Relaxed) == 0 { Ok(()) } else { read_alarm() }
}

#[cold]
#[inline(never)]
fn read_alarm() -> Result<(), Halt> {
    match (ALARM.load(Relaxed) % ONE_CANCEL, cancel::is_cancelled()) {
        (0, None | Some(false)) => Ok(()),
        (0 | 1, _) => Err(Halt::Interrupted),
        (2, _) => Err(Halt::OutOfTime),
        #[cfg(target_family = "wasm")]
        (4, _) => Err(Halt::OutOfStack),
        (_, None) if memory::workers_make_room() && call_off_for_memory() => Ok(()),
        _ => Err(Halt::OutOfMemory),
    }
}

/// Makes `poll` fail until `clear_alarm`. Safe to call from a signal handler.
pub fn raise_alarm(halt: Halt) {
    WAS_ON_LONG_FRACTION.store(ON_LONG_FRACTIONS.load(Relaxed) > 0, Relaxed);
    // The memory's alarm may be called off, so it must not take the place of another.
    let is_kept = |alarm: u32| halt == Halt::OutOfMemory && !alarm.is_multiple_of(ONE_CANCEL);
    let raised = |alarm| (!is_kept(alarm)).then_some(alarm / ONE_CANCEL * ONE_CANCEL + halt as u32);
    let _ = ALARM.fetch_update(Relaxed, Relaxed, raised);
}

pub fn clear_alarm() {
    WAS_ON_LONG_FRACTION.store(false, Relaxed);
    ALARM.fetch_and(!(ONE_CANCEL - 1), Relaxed);
}

pub(super) fn is_raised_for_memory() -> bool {
    ALARM.load(Relaxed) % ONE_CANCEL == Halt::OutOfMemory as u32
}

/// Gives whether that was the alarm, rather than another that came since.
fn call_off_for_memory() -> bool {
    let memory = Halt::OutOfMemory as u32;
    let called_off = |alarm| (alarm % ONE_CANCEL == memory).then(|| alarm - memory);
    ALARM.fetch_update(Relaxed, Relaxed, called_off).is_ok()
}
