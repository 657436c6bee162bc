//! The binary's allocator: mimalloc, counting what is in use against the memory limit.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout};

use mimalloc::MiMalloc;

use crate::engine::limits::{self, Halt};

pub struct Allocator;

/// Passing the limit raises the alarm, so that the run ends with an error at its place.
#[inline(always)]
fn count(bytes: usize) {
    if limits::count_allocated(bytes) > limits::memory_limit() {
        limits::raise_alarm(Halt::OutOfMemory);
    }
}

// SAFETY: every call is passed on to mimalloc unchanged.
unsafe impl GlobalAlloc for Allocator {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size());
        unsafe { MiMalloc.alloc(layout) }
    }

    #[inline(always)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size());
        unsafe { MiMalloc.alloc_zeroed(layout) }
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
        unsafe { MiMalloc.realloc(block, layout, new_size) }
    }
}
