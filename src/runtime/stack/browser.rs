//! The stack in a browser, where it has two halves.
//!
//! The half in the module's memory is large, and holds whatever has an address. The browser's own
//! half is small and cannot be seen from here, but the two fill at a like rate. So after each
//! stretch of ours, `playground/page/stacks.js` is asked for more of the browser's.

#![expect(unsafe_code, reason = "work passes through the page as a pointer")]

use super::{RED_ZONE, ROOM, Room, address};
use crate::runtime::limits::{self, Halt};

type Work<'a> = &'a mut dyn FnMut();

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Calls `go_on` once with `work`, and returns when that has.
    safe fn find_stack(work: *mut ());
}

pub(super) fn find_room(_bytes: usize, mut work: Work) {
    find_stack((&raw mut work).cast());
}

/// Runs `work` with a `stretch` of so many bytes, which is 0 if the browser has no more to give.
///
/// # Safety
///
/// `work` is what a call of `find_stack` that has not yet returned was given.
#[unsafe(no_mangle)]
unsafe extern "C" fn go_on(work: *mut (), stretch: usize) {
    // Our half ends at address 0.
    let here = address();
    let is_last = stretch == 0 || here < stretch + 2 * RED_ZONE;
    if is_last {
        limits::raise_alarm(Halt::OutOfStack);
    }
    let size = if is_last { here } else { stretch };
    let outer = ROOM.replace(Room { lowest: here - size, size: size + 1024 });
    // SAFETY: `find_room` is waiting for this call, and so still holds the work.
    let work = unsafe { &mut *work.cast::<Work>() };
    work();
    ROOM.set(outer);
}
