//! Using every core, with the answers and the errors of one.
//!
//! Each worker thread compiles the script for itself and is sent copies of the values it needs, so
//! nothing is shared and nothing is locked. A worker only ever reports results. Where it fails, or
//! would print, the main thread does that work again, and so words the error as it always does.

#![expect(clippy::disallowed_methods, reason = "the clock decides what is worth a thread")]

mod batches;
mod captures;
mod costs;
mod loop_run;
pub mod parallel_loop;
mod parts;
mod pool;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::{Machine, Threads};
use crate::value::parcel::Sources;
use pool::{MakeMachine, Pool};

/// What a machine needs to hand out work.
pub struct Scheduler {
    pool: Arc<Pool>,
    sources: Rc<Sources>,
    parts: RefCell<parts::PartsAhead>,
}

impl Scheduler {
    fn new(pool: Arc<Pool>, sources: Rc<Sources>) -> Scheduler {
        Scheduler { pool, sources, parts: RefCell::default() }
    }
}

impl Machine {
    pub fn use_threads(&mut self, threads: Threads, make_machine: Box<MakeMachine>) {
        self.scheduler =
            Some(Scheduler::new(Pool::new(threads, make_machine), Rc::default()).into());
    }
}
