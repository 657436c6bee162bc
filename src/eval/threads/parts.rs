//! While one part of a script takes long, the parts after it start on other threads.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use flume::Receiver;

use super::Scheduler;
use super::captures::Captures;
use super::pool::{JobState, wait_for};
use crate::eval::Machine;
use crate::eval::code::Code;
use crate::ir::FnId;
use crate::runtime::limits::{CancelOnDrop, Halt};
use crate::value::Value;
use crate::value::parcel::{BackRefs, Parcel, Unsent};

/// How many passes and calls go by between two looks at the clock.
const LOOK_EVERY: u32 = 256;

#[derive(Default)]
pub struct PartsAhead {
    /// Those that may yet be started, last first, and the globals that every part starts from.
    waiting: Vec<FnId>,
    globals: Vec<Value>,
    /// When to try next.
    due: Option<Instant>,
    started: Vec<(FnId, Receiver<Parcel>, CancelOnDrop)>,
}

impl Machine {
    /// Says which parts will run after the next step, from the values that the globals have now.
    pub fn expect_parts(&mut self, next: &[FnId]) {
        let Some(Scheduler { pool, parts, .. }) = self.scheduler.as_deref_mut() else { return };
        let parts = parts.get_mut();
        let is_started = |part: &FnId| parts.started.iter().any(|(other, ..)| other == part);
        let may_start = |part: &FnId| !is_started(part) && !self.functions[part.0].reaches_out;
        parts.waiting = next.iter().copied().rev().filter(may_start).collect();
        parts.globals = if parts.waiting.is_empty() { Vec::new() } else { self.globals.clone() };
        parts.due = Some(Instant::now() + 10 * pool.patience);
        self.fuel.set(1);
    }

    /// Stops every part that has been started ahead.
    pub fn forget_parts(&mut self) {
        self.scheduler.iter().for_each(|it| drop(it.parts.take()));
    }

    /// Called when the fuel runs out.
    #[cold]
    #[inline(never)]
    pub(in crate::eval) fn look_ahead(&self) {
        self.fuel.set(u32::MAX);
        if let Some(scheduler) = &self.scheduler
            && !scheduler.parts.borrow().waiting.is_empty()
        {
            self.fuel.set(LOOK_EVERY);
            scheduler.start_if_due(&self.functions);
        }
    }

    /// The answer of a part that was started ahead, unless that has failed.
    pub(in crate::eval) fn answer_ahead(&mut self, part: FnId) -> Result<Option<Value>, Halt> {
        let Some(scheduler) = &mut self.scheduler else { return Ok(None) };
        let parts = scheduler.parts.get_mut();
        let started = parts.started.extract_if(.., |(other, ..)| *other == part).next();
        let Some((_, reply, _cancel)) = started else { return Ok(None) };
        // This thread only waits now, so there is room for one more.
        parts.due = Some(Instant::now());
        scheduler.start_if_due(&self.functions);
        let open =
            |answer: Parcel| answer.open(&scheduler.sources, &mut BackRefs::default())?.pop();
        Ok(wait_for(&reply)?.and_then(open))
    }
}

impl Scheduler {
    fn start_if_due(&self, functions: &[Rc<Code>]) {
        let parts = &mut *self.parts.borrow_mut();
        if parts.due.is_some_and(|due| Instant::now() >= due)
            && parts.started.len() + 1 < self.pool.size
            && let Some(part) = parts.waiting.pop()
            && self.start(parts, part, functions) == Err(Unsent::TooLarge)
        {
            parts.waiting.push(part);
            parts.due = Some(Instant::now() + 3 * self.pool.since.elapsed());
        }
    }

    fn start(
        &self,
        parts: &mut PartsAhead,
        part: FnId,
        functions: &[Rc<Code>],
    ) -> Result<(), Unsent> {
        let budget = self.pool.costs().budget(self.pool.since.elapsed());
        let (script, needs) = ((functions, &*parts.globals), functions[part.0].needs.clone());
        let (captures, _) = Captures::pack(script, needs, (vec![], vec![]), &self.sources, budget)?;
        let (cancel, (sender, reply)) = (CancelOnDrop::default(), flume::bounded(1));
        let (token, pool) = (cancel.token(), Arc::clone(&self.pool));
        self.pool.start(move |mut worker| {
            let (m, sources) = (&mut worker.m, &worker.sources);
            worker.job = Some(JobState::new(0, 0));
            m.scheduler = Some(Scheduler::new(pool, Rc::clone(sources)).into());
            let answer = token.run(|| {
                captures.unpack(m, &mut [], sources)?;
                let answer = Rc::clone(&m.functions[part.0]).run_step(m).ok()?;
                Parcel::of(&[answer], sources, &mut BackRefs::default(), usize::MAX)
            });
            worker.clear();
            let _ = answer.map(|answer| sender.send(answer));
        });
        parts.started.push((part, reply, cancel));
        Ok(())
    }
}
