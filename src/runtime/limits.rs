//! The fixed limits, and the alarm that ends a run from outside.
//!
//! The alarm is one flag for the whole process, so that a signal handler or the allocator can
//! raise it and a hot loop can test it with a single load.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicU32, AtomicUsize};
use std::time::Duration;

pub const MAX_CALL_DEPTH: usize = 200_000;
pub const MAX_NESTING: usize = 200;
pub const MAX_CHAIN: usize = 10_000;
pub const MAX_NUMBER_BITS: usize = 1 << 26;
pub const MAX_PICTURE_CELLS: u64 = 100_000_000;

/// Why a run must end before its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Interrupted = 1,
    OutOfTime,
    OutOfMemory,
    #[cfg(target_family = "wasm")]
    OutOfStack,
}

/// Its low byte is a `Halt`, and the rest counts the recalls that workers have yet to heed.
static ALARM: AtomicU32 = AtomicU32::new(0);
const ONE_RECALL: u32 = 1 << 8;

static MEMORY_LIMIT: AtomicUsize = AtomicUsize::new(1 << 31);
static MEMORY_USED: AtomicIsize = AtomicIsize::new(0);

/// How many workers hold values, and whether one has met the memory limit.
static SHIFTS: AtomicUsize = AtomicUsize::new(0);
static HAS_CROWDED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// What this thread has allocated since it last added that to `MEMORY_USED`.
    static UNCOUNTED: Cell<isize> = const { Cell::new(0) };
    /// On a worker, what can recall its task, and whether it has given that up itself.
    static TASK: RefCell<Option<(Arc<Flag>, bool)>> = const { RefCell::new(None) };
}

/// Every loop whose length a script controls calls this once a pass.
#[inline(always)]
pub fn poll() -> Result<(), Halt> {
    if ALARM.load(Relaxed) == 0 { Ok(()) } else { heed_alarm() }
}

#[cold]
#[inline(never)]
fn heed_alarm() -> Result<(), Halt> {
    let is_recalled = TASK.with_borrow(|task| task.as_ref().map(|(flag, _)| flag.0.load(Relaxed)));
    match (ALARM.load(Relaxed) % ONE_RECALL, is_recalled) {
        (0, None | Some(false)) => Ok(()),
        (0 | 1, _) => Err(Halt::Interrupted),
        (2, _) => Err(Halt::OutOfTime),
        #[cfg(target_family = "wasm")]
        (4, _) => Err(Halt::OutOfStack),
        (_, None) if workers_make_room() => Ok(()),
        _ => Err(Halt::OutOfMemory),
    }
}

/// Makes `poll` fail until `clear_alarm`. Safe to call from a signal handler.
pub fn raise_alarm(halt: Halt) {
    // The memory's alarm may be called off, so it must not take the place of another.
    let is_kept = |alarm: u32| halt == Halt::OutOfMemory && !alarm.is_multiple_of(ONE_RECALL);
    let raised = |alarm| (!is_kept(alarm)).then_some(alarm / ONE_RECALL * ONE_RECALL + halt as u32);
    let _ = ALARM.fetch_update(Relaxed, Relaxed, raised);
}

pub fn clear_alarm() {
    ALARM.fetch_and(!(ONE_RECALL - 1), Relaxed);
}

/// Work that is done ahead must not use up the memory. The workers hear the alarm too and drop
/// all they have; if that leaves enough, the alarm is off.
fn workers_make_room() -> bool {
    const MOST_MILLISECONDS: usize = 5_000;
    for _ in (0..MOST_MILLISECONDS).take_while(|_| SHIFTS.load(SeqCst) > 0) {
        std::thread::sleep(Duration::from_millis(1));
    }
    let is_ours = |alarm: &u32| alarm % ONE_RECALL == Halt::OutOfMemory as u32;
    let called_off =
        |alarm| Some(alarm).filter(is_ours).map(|alarm| alarm / ONE_RECALL * ONE_RECALL);
    HAS_CROWDED.swap(false, SeqCst)
        && memory_used() <= memory_limit()
        && ALARM.fetch_update(Relaxed, Relaxed, called_off).is_ok()
}

/// Lasts while a worker holds values.
pub struct Shift(());

impl Shift {
    pub fn begin() -> Shift {
        SHIFTS.fetch_add(1, SeqCst);
        Shift(())
    }
}

impl Drop for Shift {
    fn drop(&mut self) {
        MEMORY_USED.fetch_add(UNCOUNTED.take(), Relaxed);
        if ALARM.load(Relaxed) % ONE_RECALL == Halt::OutOfMemory as u32 {
            HAS_CROWDED.store(true, SeqCst);
        }
        SHIFTS.fetch_sub(1, SeqCst);
    }
}

/// Counted in the alarm from when it is set until no task holds it.
#[derive(Default)]
struct Flag(AtomicBool);

impl Drop for Flag {
    fn drop(&mut self) {
        if *self.0.get_mut() {
            ALARM.fetch_sub(ONE_RECALL, Relaxed);
        }
    }
}

/// Dropping it stops the tasks that heed it.
#[derive(Default)]
pub struct Recall(Arc<Flag>);

impl Recall {
    pub fn heed(&self) -> Heed {
        Heed(Arc::clone(&self.0))
    }
}

impl Drop for Recall {
    fn drop(&mut self) {
        ALARM.fetch_add(ONE_RECALL, Relaxed);
        self.0.0.store(true, Relaxed);
    }
}

pub struct Heed(Arc<Flag>);

impl Heed {
    /// Runs a worker's task, in which `poll` fails once it is recalled. `None` if it was given up.
    pub fn during<T>(self, task: impl FnOnce() -> T) -> Option<T> {
        TASK.set(Some((self.0, false)));
        let outcome = poll().ok().map(|()| task());
        let is_given_up = TASK.take().is_some_and(|(_, is_given_up)| is_given_up);
        outcome.filter(|_| !is_given_up)
    }
}

pub fn give_up_task() {
    TASK.with_borrow_mut(|task| task.iter_mut().for_each(|(_, is_given_up)| *is_given_up = true));
}

/// Asked before allocating room for `count` things of type `T`, when a script chooses `count`.
#[inline]
pub fn afford<T>(count: usize) -> Result<(), Halt> {
    #[cold]
    fn without_workers(fits: &dyn Fn() -> bool) -> Result<(), Halt> {
        if SHIFTS.load(SeqCst) > 0 && TASK.with_borrow(Option::is_none) {
            HAS_CROWDED.store(true, SeqCst);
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
