//! Recursion as deep as the data goes, on a stack that grows when it must.

use std::cell::Cell;

use super::limits::{self, Halt};

/// What any stretch of work between two checks may use.
const RED_ZONE: usize = 512 << 10;

/// Large, because crossing into a new segment is slow and untouched pages cost nothing.
const SEGMENT: usize = 64 << 20;

/// The addresses at which the stack is known to have `RED_ZONE` left.
#[derive(Clone, Copy)]
struct Room {
    lowest: usize,
    size: usize,
}

thread_local! {
    static ROOM: Cell<Room> = const { Cell::new(Room { lowest: 0, size: 0 }) };
}

#[inline(always)]
fn address() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    (&raw const marker).addr()
}

#[inline(always)]
pub fn has_room(bytes: usize) -> bool {
    let Room { lowest, size } = ROOM.get();
    let spare = address().wrapping_sub(lowest);
    cfg!(target_family = "wasm") || spare < size && spare + RED_ZONE >= bytes
}

/// Runs one level of a recursion whose depth a script or an input controls.
#[inline(always)]
pub fn deeper<T>(work: impl FnOnce() -> T) -> T {
    with_room(0, work)
}

/// Runs `work`, which may use up to `bytes` of stack, or `RED_ZONE`, without asking again.
#[inline(always)]
pub fn with_room<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    #[cold]
    #[inline(never)]
    fn elsewhere<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
        let (mut work, mut result) = (Some(work), None);
        find_room(bytes.max(RED_ZONE), &mut || result = work.take().map(|work| work()));
        result.expect("the work has run")
    }
    if has_room(bytes) { work() } else { elsewhere(bytes, work) }
}

fn find_room(bytes: usize, work: &mut dyn FnMut()) {
    const MARGIN: usize = 16 << 10;
    let outer = ROOM.get();
    let mut work_here = || {
        assume_room(stacker::remaining_stack().unwrap_or(0));
        work();
    };
    if stacker::remaining_stack().is_some_and(|left| left > bytes + MARGIN) {
        work_here();
    } else {
        // The stretch just filled counts against the memory limit.
        if limits::count_allocated(outer.size) > limits::memory_limit() {
            limits::raise_alarm(Halt::OutOfMemory);
        }
        stacker::grow(SEGMENT, work_here);
        limits::count_freed(outer.size);
    }
    ROOM.set(outer);
}

/// Promises that this thread has `bytes` of stack left, which is slow to ask of the system.
pub fn assume_room(bytes: usize) {
    let size = bytes.saturating_sub(RED_ZONE);
    ROOM.set(Room { lowest: address().saturating_sub(size), size: size + 1024 });
}
