//! The binary's allocator: mimalloc, counting what is in use against the memory limit.

#![expect(unsafe_code, reason = "an allocator is an unsafe trait")]

mod free_lists;

use std::alloc::{GlobalAlloc, Layout};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use mimalloc::MiMalloc;

use crate::cli::process::interrupts;
use crate::runtime::limits::{self, Halt};
use free_lists::Size;

pub struct Allocator;

/// What may be taken past twice the limit. A list that doubles, and the error about it, must fit.
const SLACK: usize = 64 << 20;

const SMALL_RUN: usize = 3 << 20;

/// The use of memory at which huge pages are next switched: off at the start, then on.
static MILESTONE: AtomicUsize = AtomicUsize::new(0);

#[inline(always)]
fn count(bytes: usize) {
    let used = limits::count_allocated(bytes);
    if used >= MILESTONE.load(Relaxed).min(limits::memory_limit()) {
        past_a_milestone(used);
    }
}

#[cold]
#[inline(never)]
fn past_a_milestone(used: usize) {
    if used >= MILESTONE.load(Relaxed) {
        let is_large = used >= SMALL_RUN;
        MILESTONE.store(if is_large { usize::MAX } else { SMALL_RUN }, Relaxed);
        allow_huge_pages(is_large);
    }
    if used > limits::memory_limit() {
        past_the_limit(used);
    }
}

/// Huge pages speed up a large run, but would make a small one take 4 to 6 MB more, half again.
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
        interrupts::out_of_memory();
    }
    limits::raise_alarm(Halt::OutOfMemory);
}

#[inline(always)]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        interrupts::out_of_memory();
    }
    block
}

/// What is asked of mimalloc: a small block is made to fit every layout of its `Size`.
#[inline(always)]
fn widened(layout: Layout) -> Layout {
    Size::of(layout.size(), layout.align()).map_or(layout, Size::layout)
}

#[inline(never)]
unsafe fn fresh(layout: Layout) -> *mut u8 {
    let layout = widened(layout);
    count(layout.size());
    granted(unsafe { MiMalloc.alloc(layout) })
}

#[inline(never)]
unsafe fn give_back(block: *mut u8, layout: Layout) {
    let layout = widened(layout);
    limits::count_freed(layout.size());
    unsafe { MiMalloc.dealloc(block, layout) }
}

// SAFETY: every block comes from mimalloc and goes back to it with its `widened` layout.
unsafe impl GlobalAlloc for Allocator {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let spare = Size::of(layout.size(), layout.align()).and_then(Size::take);
        spare.unwrap_or_else(|| unsafe { fresh(layout) })
    }

    #[inline(always)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if Size::of(layout.size(), layout.align()).is_some() {
            let block = unsafe { self.alloc(layout) };
            unsafe { block.write_bytes(0, layout.size()) };
            return block;
        }
        count(layout.size());
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline(always)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let size = Size::of(layout.size(), layout.align());
        if !size.is_some_and(|size| unsafe { size.keep(block) }) {
            unsafe { give_back(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        match (Size::of(layout.size(), layout.align()), Size::of(new_size, layout.align())) {
            (None, None) => {
                limits::count_freed(layout.size());
                count(new_size);
                granted(unsafe { MiMalloc.realloc(block, layout, new_size) })
            }
            (old, new) if old == new => block,
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
                moved.copy_from_nonoverlapping(block, layout.size().min(new_size));
                self.dealloc(block, layout);
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::proptest;

    use super::{Allocator, GlobalAlloc, Layout};
    use crate::engine::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn blocks_keep_their_bytes(steps in vec((0..4, 0..64usize, 1..900usize, 0..7u32), 0..300)) {
            let mut live: Vec<(*mut u8, Layout, u8)> = Vec::new();
            for (mark, (action, which, size, align)) in (1..=255).cycle().zip(steps) {
                let mut layout = Layout::from_size_align(size, 1 << align).unwrap();
                let holds = |block, len, byte| unsafe { std::slice::from_raw_parts(block, len) } == vec![byte; len];
                let block = if action < 2 && !live.is_empty() {
                    let (block, old, byte) = live.swap_remove(which % live.len());
                    assert!(holds(block, old.size(), byte));
                    if action == 0 {
                        unsafe { Allocator.dealloc(block, old) };
                        continue;
                    }
                    layout = Layout::from_size_align(size, old.align()).unwrap();
                    let block = unsafe { Allocator.realloc(block, old, size) };
                    assert!(holds(block, size.min(old.size()), byte));
                    block
                } else {
                    let block = unsafe { Allocator.alloc_zeroed(layout) };
                    assert!(holds(block, size, 0));
                    block
                };
                assert_eq!(block.addr() % layout.align(), 0);
                unsafe { block.write_bytes(mark, size) };
                live.push((block, layout, mark));
            }
            live.into_iter().for_each(|(block, layout, _)| unsafe { Allocator.dealloc(block, layout) });
        }
    }
}
