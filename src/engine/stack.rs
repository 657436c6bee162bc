//! Recursion as deep as the data goes, on a stack that grows when it must.

/// What any stretch of work between two checks may use.
pub const RED_ZONE: usize = 512 << 10;

/// Large, because crossing into a new segment is slow and untouched pages cost nothing.
pub const SEGMENT: usize = 64 << 20;

/// Runs one level of a recursion whose depth a script or an input controls.
#[inline]
pub fn deeper<T>(work: impl FnOnce() -> T) -> T {
    if cfg!(target_family = "wasm") { work() } else { stacker::maybe_grow(RED_ZONE, SEGMENT, work) }
}

/// Runs `work`, which may use up to `bytes` of stack without asking again.
pub fn with_room<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    if cfg!(target_family = "wasm") { work() } else { stacker::maybe_grow(bytes, SEGMENT, work) }
}
