//! The module's allocator, counting what is in use against the memory limit.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};

use super::boundary::out_of_memory;
use crate::runtime::limits::{self, Halt};

/// A quarter of what a module can address, as a list that doubles is briefly there three times.
pub(super) const LIMIT: usize = 1 << 30;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Past the limit, the alarm ends the run with an error at its place, unless that comes too late.
#[inline(always)]
fn counted(bytes: usize, block: *mut u8) -> *mut u8 {
    if block.is_null() {
        out_of_memory();
    }
    if limits::count_allocated(bytes) > LIMIT {
        limits::raise_alarm(Halt::OutOfMemory);
    }
    block
}

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        counted(layout.size(), unsafe { System.alloc(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        limits::count_freed(layout.size());
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        limits::count_freed(layout.size());
        counted(new_size, unsafe { System.realloc(block, layout, new_size) })
    }
}
