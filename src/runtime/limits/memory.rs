//! Counting the memory in use against its limit.

use std::cell::Cell;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};
use std::time::Duration;

use super::alarm::{Halt, is_raised_for_memory, poll, raise_alarm};
use super::cancel::is_cancelled;

static MEMORY_LIMIT: AtomicUsize = AtomicUsize::new(1 << 31);
static MEMORY_USED: AtomicIsize = AtomicIsize::new(0);

/// How many workers hold values, and whether the limit was met while one did.
static BUSY_WORKERS: AtomicUsize = AtomicUsize::new(0);
static WORKERS_MET_LIMIT: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// What this thread has allocated since it last added that to `MEMORY_USED`.
    static UNCOUNTED: Cell<isize> = const { Cell::new(0) };
}

/// Work that is done ahead must not use up the memory. The workers hear the alarm too and drop
/// all they have. Gives whether that has left enough.
pub(super) fn workers_make_room() -> bool {
    const MOST_MILLISECONDS: usize = 5_000;
    for _ in (0..MOST_MILLISECONDS).take_while(|_| BUSY_WORKERS.load(SeqCst) > 0) {
        std::thread::sleep(Duration::from_millis(1));
    }
    WORKERS_MET_LIMIT.swap(false, SeqCst) && memory_used() <= memory_limit()
}

/// A guard that lasts while a worker holds values.
pub struct WorkerMemory(());

impl WorkerMemory {
    pub fn hold() -> WorkerMemory {
        BUSY_WORKERS.fetch_add(1, SeqCst);
        WorkerMemory(())
    }
}

impl Drop for WorkerMemory {
    fn drop(&mut self) {
        MEMORY_USED.fetch_add(UNCOUNTED.take(), Relaxed);
        WORKERS_MET_LIMIT.fetch_or(is_raised_for_memory(), SeqCst);
        BUSY_WORKERS.fetch_sub(1, SeqCst);
    }
}

/// Asked before allocating room for `count` things of type `T`, when a script chooses `count`.
#[inline]
pub fn afford<T>(count: usize) -> Result<(), Halt> {
    #[cold]
    fn without_workers(fits: &dyn Fn() -> bool) -> Result<(), Halt> {
        if BUSY_WORKERS.load(SeqCst) > 0 && is_cancelled().is_none() {
            WORKERS_MET_LIMIT.store(true, SeqCst);
            raise_alarm(Halt::OutOfMemory);
            poll()?;
        }
        if fits() { Ok(()) } else { Err(Halt::OutOfMemory) }
    }
    let bytes = count.saturating_mul(size_of::<T>());
    let fits = || bytes.saturating_add(memory_used()) <= memory_limit().min(isize::MAX as usize);
    if fits() { Ok(()) } else { without_workers(&fits) }
}

#[inline(always)]
pub fn memory_used() -> usize {
    MEMORY_USED.load(Relaxed).max(0) as usize
}

pub fn memory_limit() -> usize {
    MEMORY_LIMIT.load(Relaxed)
}

pub fn set_memory_limit(bytes: usize) {
    MEMORY_LIMIT.store(bytes, Relaxed);
}

/// Records an allocation and gives about the bytes now in use.
#[inline(always)]
pub fn count_allocated(bytes: usize) -> usize {
    count(bytes as isize);
    memory_used()
}

#[inline(always)]
pub fn count_freed(bytes: usize) {
    count(-(bytes as isize));
}

/// Each thread adds to the total only now and then, as that is slow.
#[inline(always)]
fn count(bytes: isize) {
    const MOST_UNCOUNTED: usize = 64 << 10;
    let uncounted = UNCOUNTED.get().wrapping_add(bytes);
    if uncounted.unsigned_abs() < MOST_UNCOUNTED {
        return UNCOUNTED.set(uncounted);
    }
    UNCOUNTED.set(0);
    MEMORY_USED.fetch_add(uncounted, Relaxed);
}
