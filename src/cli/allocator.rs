//! The binary's allocator: mimalloc, counting what is in use against the memory limit.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use mimalloc::MiMalloc;

use super::alarms;
use crate::engine::limits::{self, Halt};

pub struct Allocator;

/// What may be taken past twice the limit. A list that doubles, and the error about it, must fit.
const SLACK: usize = 64 << 20;

const SMALL_RUN: usize = 3 << 20;

/// The use of memory past which huge pages are next switched: off at the start, then on.
static MILESTONE: AtomicUsize = AtomicUsize::new(0);

#[inline(always)]
fn count(bytes: usize) {
    let used = limits::count_allocated(bytes);
    if used > MILESTONE.load(Relaxed).min(limits::memory_limit()) {
        past_a_milestone(used);
    }
}

#[cold]
#[inline(never)]
fn past_a_milestone(used: usize) {
    if used > MILESTONE.load(Relaxed) {
        let is_large = used > SMALL_RUN;
        MILESTONE.store(if is_large { usize::MAX } else { SMALL_RUN }, Relaxed);
        allow_huge_pages(is_large);
    }
    if used > limits::memory_limit() {
        past_the_limit(used);
    }
}

/// Huge pages speed up a large run, but would make a small one take 4 MB more.
fn allow_huge_pages(is_allowed: bool) {
    #[cfg(target_os = "linux")]
    // SAFETY: this sets a flag of the process, and touches no memory.
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, libc::c_ulong::from(!is_allowed), 0, 0, 0);
    }
    #[cfg(not(target_os = "linux"))]
    let _ = is_allowed;
}

/// Raises the alarm, so that the run ends with an error at its place, unless that is too late.
fn past_the_limit(used: usize) {
    if used.saturating_sub(SLACK) / 2 > limits::memory_limit() {
        alarms::out_of_memory();
    }
    limits::raise_alarm(Halt::OutOfMemory);
}

#[inline(always)]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        alarms::out_of_memory();
    }
    block
}

// SAFETY: every call is passed on to mimalloc unchanged.
unsafe impl GlobalAlloc for Allocator {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size());
        granted(unsafe { MiMalloc.alloc(layout) })
    }

    #[inline(always)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size());
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline(always)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        limits::count_freed(layout.size());
        unsafe { MiMalloc.dealloc(block, layout) }
    }

    #[inline(always)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        limits::count_freed(layout.size());
        count(new_size);
        granted(unsafe { MiMalloc.realloc(block, layout, new_size) })
    }
}
