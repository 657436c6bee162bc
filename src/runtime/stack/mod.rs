//! Recursion as deep as the data goes, on a stack that grows when it must.

#[cfg(target_family = "wasm")]
mod browser;

use std::cell::Cell;

#[cfg(target_family = "wasm")]
use browser::find_room;

/// What any stretch of work between two checks may use.
const RED_ZONE: usize = 512 << 10;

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
    spare < size && spare + RED_ZONE >= bytes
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

/// Runs `work` on a new segment. The size of a thread's own stack is slow to ask of the system,
/// so that counts as having no room.
#[cfg(not(target_family = "wasm"))]
fn find_room(bytes: usize, work: &mut dyn FnMut()) {
    use corosensei::stack::DefaultStack;

    use super::limits::{self, Halt};

    const FIRST_SEGMENT: usize = 8 << 20;
    const LATER_SEGMENT: usize = 64 << 20;
    thread_local! {
        /// The segment last left, with its size. A loop that sits on the edge of one would
        /// otherwise map a new one at each call.
        static SPARE: Cell<Option<(DefaultStack, usize)>> = const { Cell::new(None) };
    }

    let outer = ROOM.get();
    let wanted = if outer.size == 0 { FIRST_SEGMENT } else { LATER_SEGMENT }.max(2 * bytes);
    let spare = SPARE.try_with(Cell::take).ok().flatten().filter(|(_, size)| *size >= wanted);
    let (mut segment, size) = spare
        .unwrap_or_else(|| (DefaultStack::new(wanted).expect("failed to allocate stack"), wanted));
    // The stretch just filled counts against the memory limit.
    if limits::count_allocated(outer.size) > limits::memory_limit() {
        limits::raise_alarm(Halt::OutOfMemory);
    }
    corosensei::on_stack(&mut segment, || {
        let size = size - RED_ZONE;
        ROOM.set(Room { lowest: address() - size, size: size + 1024 });
        work();
    });
    ROOM.set(outer);
    limits::count_freed(outer.size);
    // A thread that is ending has no use for it.
    let _ = SPARE.try_with(|spare| spare.set(Some((segment, size))));
}

#[cfg(test)]
mod tests {
    use super::{address, deeper, has_room};

    /// Goes down to the edge of the segment, and gives where two calls across it ran.
    fn across_the_edge() -> [usize; 2] {
        let ballast = std::hint::black_box([0_u8; 4096]);
        if has_room(0) {
            let places = across_the_edge();
            std::hint::black_box(&ballast);
            return places;
        }
        let first = deeper(address);
        // Takes the addresses of a segment that was given back.
        let _squatter = corosensei::stack::DefaultStack::new(64 << 20);
        [first, deeper(address)]
    }

    #[test]
    fn calls_across_the_edge_of_a_segment_share_the_next_one() {
        let [first, second] = deeper(across_the_edge);
        assert_eq!(first, second);
    }
}
