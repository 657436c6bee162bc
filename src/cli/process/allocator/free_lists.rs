//! A few freed small blocks, kept for the next allocation of their size.
//!
//! Scripts make and drop tuples and short lists all the time. Taking a block from here is a
//! handful of instructions, where counting it and calling mimalloc is about thirty. That is 4 to 13%
//! of a script that allocates much.

use std::alloc::Layout;
use std::cell::Cell;
use std::ptr::null_mut;

const STEP: usize = 16;
const SIZES: usize = 40;
/// Enough for a loop's temporary values; more would keep memory from other sizes.
const MOST_KEPT: usize = 32;

/// A chain of blocks, each starting with the address of the next.
struct FreeList {
    first: Cell<*mut u8>,
    len: Cell<usize>,
}

thread_local! {
    static LISTS: [FreeList; SIZES] =
        const { [const { FreeList { first: Cell::new(null_mut()), len: Cell::new(0) } }; SIZES] };
}

/// The layouts that share blocks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Size(usize);

impl Size {
    #[inline(always)]
    pub fn of(bytes: usize, align: usize) -> Option<Size> {
        let index = bytes.wrapping_sub(1) / STEP;
        (index < SIZES && align <= STEP).then_some(Size(index))
    }

    #[inline(always)]
    pub fn layout(self) -> Layout {
        // SAFETY: `STEP` is a power of two, and the size is small.
        unsafe { Layout::from_size_align_unchecked((self.0 + 1) * STEP, STEP) }
    }

    #[inline(always)]
    pub fn take(self) -> Option<*mut u8> {
        LISTS.with(|lists| {
            let FreeList { first, len } = &lists[self.0];
            let block = Some(first.get()).filter(|block| !block.is_null())?;
            // SAFETY: `keep` wrote an address there, and nothing else has had the block since.
            first.set(unsafe { block.cast::<*mut u8>().read_unaligned() });
            len.set(len.get() - 1);
            Some(block)
        })
    }

    /// Gives whether there was room.
    ///
    /// # Safety
    ///
    /// The block must have this size's layout, and no other owner.
    #[inline(always)]
    pub unsafe fn keep(self, block: *mut u8) -> bool {
        LISTS.with(|lists| {
            let FreeList { first, len } = &lists[self.0];
            if len.get() == MOST_KEPT {
                return false;
            }
            // SAFETY: every block has room for an address.
            unsafe { block.cast::<*mut u8>().write_unaligned(first.replace(block)) };
            len.set(len.get() + 1);
            true
        })
    }
}
