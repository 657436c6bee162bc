//! Stopping a worker's task that is no longer wanted.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::alarm::{ALARM, ONE_CANCEL, poll};

thread_local! {
    /// On a worker, the token of its task, and whether it has given that up itself.
    static TASK: RefCell<Option<(CancelToken, bool)>> = const { RefCell::new(None) };
}

/// Counted in the alarm from when it is set until no task holds it.
#[derive(Default)]
struct Flag(AtomicBool);

impl Drop for Flag {
    fn drop(&mut self) {
        if *self.0.get_mut() {
            ALARM.fetch_sub(ONE_CANCEL, Relaxed);
        }
    }
}

#[derive(Default)]
pub struct CancelOnDrop(Arc<Flag>);

impl CancelOnDrop {
    pub fn token(&self) -> CancelToken {
        CancelToken(Arc::clone(&self.0))
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        ALARM.fetch_add(ONE_CANCEL, Relaxed);
        self.0.0.store(true, Relaxed);
    }
}

pub struct CancelToken(Arc<Flag>);

impl CancelToken {
    /// Runs a worker's task, in which `poll` fails once it is cancelled. `None` if it was given up.
    pub fn run<T>(self, task: impl FnOnce() -> Option<T>) -> Option<T> {
        TASK.set(Some((self, false)));
        let outcome = poll().ok().and_then(|()| task());
        let is_given_up = TASK.take().is_some_and(|(_, is_given_up)| is_given_up);
        outcome.filter(|_| !is_given_up)
    }
}

/// `None` unless this thread is in a worker's task.
pub(super) fn is_cancelled() -> Option<bool> {
    TASK.with_borrow(|task| task.as_ref().map(|(token, _)| token.0.0.load(Relaxed)))
}

pub fn give_up_task() {
    TASK.with_borrow_mut(|task| task.iter_mut().for_each(|(_, is_given_up)| *is_given_up = true));
}
