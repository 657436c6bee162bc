//! How far the outermost running loop has got, for another thread to show.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

static BEGUN: AtomicUsize = AtomicUsize::new(0);
static TOTAL: AtomicUsize = AtomicUsize::new(0);

/// The passes made and the passes in all, if the loop's length is known.
pub fn outermost_loop() -> Option<(usize, usize)> {
    let total = TOTAL.load(Relaxed);
    (total > 0).then(|| (BEGUN.load(Relaxed).saturating_sub(1).min(total), total))
}

/// A `total` of 0 stands for an unknown length, or for no loop.
pub fn start(total: usize) {
    BEGUN.store(0, Relaxed);
    TOTAL.store(total, Relaxed);
}

#[inline(always)]
pub fn advance(passes: usize) {
    BEGUN.store(BEGUN.load(Relaxed).wrapping_add(passes), Relaxed);
}
