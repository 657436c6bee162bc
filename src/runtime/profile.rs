//! Which line is running, for another thread to sample, and where collections are copied.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

/// Copying fewer items than this is not worth a mention.
const LARGE: usize = 200;

/// 0 unless the run is profiled.
static LINE: AtomicUsize = AtomicUsize::new(0);
static COPIES: Mutex<BTreeMap<usize, Copies>> = Mutex::new(BTreeMap::new());

#[derive(Default)]
pub struct Copies {
    pub count: u64,
    /// Of all the copies together.
    pub items: u64,
}

/// Gives the line that was running before.
#[inline(always)]
pub fn enter(line: usize) -> usize {
    let before = LINE.load(Relaxed);
    LINE.store(line, Relaxed);
    before
}

pub fn running_line() -> usize {
    LINE.load(Relaxed)
}

/// To be told when a collection is copied only because something else holds it too.
#[inline]
pub fn note_copy(items: usize) {
    if items >= LARGE && running_line() != 0 {
        let mut all = COPIES.lock().unwrap_or_else(PoisonError::into_inner);
        let copies = all.entry(running_line()).or_default();
        (copies.count, copies.items) = (copies.count + 1, copies.items + items as u64);
    }
}

/// By line.
pub fn take_copies() -> BTreeMap<usize, Copies> {
    std::mem::take(&mut COPIES.lock().unwrap_or_else(PoisonError::into_inner))
}
