//! The fixed limits, and the alarm that ends a run from outside.
//!
//! The alarm is one flag for the whole process, so that a signal handler or the allocator can
//! raise it and a hot loop can test it with a single load.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicUsize};

pub const MAX_CALL_DEPTH: usize = if cfg!(target_family = "wasm") { 2_000 } else { 200_000 };
pub const MAX_NESTING: usize = 200;
pub const MAX_CHAIN: usize = 10_000;
pub const MAX_SCRIPT_BYTES: usize = 16 << 20;
pub const MAX_INPUT_BYTES: usize = 1 << 30;
pub const MAX_NUMBER_BITS: usize = 1 << 26;
pub const MAX_PICTURE_CELLS: u64 = 100_000_000;

/// Why a run must end before its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Interrupted = 1,
    OutOfTime,
    OutOfMemory,
}

static ALARM: AtomicU8 = AtomicU8::new(0);
static MEMORY_LIMIT: AtomicUsize = AtomicUsize::new(1 << 31);
static MEMORY_USED: AtomicUsize = AtomicUsize::new(0);

/// Every loop whose length a script controls calls this once a pass.
#[inline(always)]
pub fn poll() -> Result<(), Halt> {
    match ALARM.load(Relaxed) {
        0 => Ok(()),
        raised => Err(reason(raised)),
    }
}

#[cold]
fn reason(raised: u8) -> Halt {
    match raised {
        1 => Halt::Interrupted,
        2 => Halt::OutOfTime,
        _ => Halt::OutOfMemory,
    }
}

/// Makes `poll` fail until `clear_alarm`. Safe to call from a signal handler.
pub fn raise_alarm(halt: Halt) {
    ALARM.store(halt as u8, Relaxed);
}

pub fn clear_alarm() {
    ALARM.store(0, Relaxed);
}

/// Asked before allocating room for `count` things of type `T`, when a script chooses `count`.
pub fn afford<T>(count: usize) -> Result<(), Halt> {
    let wanted = count.saturating_mul(size_of::<T>()).saturating_add(MEMORY_USED.load(Relaxed));
    if wanted > memory_limit().min(isize::MAX as usize) { Err(Halt::OutOfMemory) } else { Ok(()) }
}

pub fn memory_limit() -> usize {
    MEMORY_LIMIT.load(Relaxed)
}

pub fn set_memory_limit(bytes: usize) {
    MEMORY_LIMIT.store(bytes, Relaxed);
}

/// Records an allocation and gives the bytes now in use.
///
/// A load and a store, not an atomic add: one thread does nearly all the allocating.
#[inline(always)]
pub fn count_allocated(bytes: usize) -> usize {
    let used = MEMORY_USED.load(Relaxed).wrapping_add(bytes);
    MEMORY_USED.store(used, Relaxed);
    used
}

#[inline(always)]
pub fn count_freed(bytes: usize) {
    MEMORY_USED.store(MEMORY_USED.load(Relaxed).saturating_sub(bytes), Relaxed);
}
