//! Passes of a loop on their way to a worker, and the worker's side of them.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flume::Receiver;

use super::captures::Captures;
use super::costs::Costs;
use super::parallel_loop::ParallelLoop;
use super::pool::{JobState, Pool, Worker, wait_for};
use crate::eval::loops::output::Output;
use crate::eval::machine::Jump;
use crate::eval::{Eval, Frame, Machine};
use crate::ir::FnId;
use crate::library::Fold;
use crate::runtime::limits::{CancelOnDrop, Halt};
use crate::value::Value;
use crate::value::parcel::{BackRefs, Parcel, Sources};

/// What all batches of one run of a loop share.
pub struct Job {
    pub id: u64,
    /// Its `ParallelLoop::address`.
    pub address: (FnId, usize),
    pub captures: Captures,
    pub fold: Option<Fold>,
    pub costs: Costs,
}

/// Some passes: the ints of a range, or else the values of the pattern's names for each in turn.
pub enum Batch<Rows> {
    Ints(std::ops::Range<i64>),
    Rows(usize, Rows),
}

/// A batch that is with the workers. They reply with its items and the time that they took.
pub struct Sent {
    pub batch: Batch<Vec<Value>>,
    /// What it added to the back-references, and its reply may name.
    copied: Vec<Value>,
    reply: Receiver<(Parcel, Duration)>,
}

impl Batch<Vec<Value>> {
    pub fn len(&self) -> usize {
        match self {
            Batch::Ints(ints) => ints.end.abs_diff(ints.start) as usize,
            Batch::Rows(count, _) => *count,
        }
    }
}

impl ParallelLoop {
    pub fn run_batch(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        batch: Batch<Vec<Value>>,
        output: &mut Output,
    ) -> Eval<()> {
        let (count, (mut ints, mut values)) = match batch {
            Batch::Ints(ref ints) => (batch.len(), (ints.clone(), Vec::new().into_iter())),
            Batch::Rows(count, values) => (count, (0..0, values.into_iter())),
        };
        for _ in 0..count {
            m.poll(&self.level.each.span)?;
            for &slot in &self.bound {
                f[slot]
                    .set(ints.next().map(Value::Int).or_else(|| values.next()).unwrap_or_default());
            }
            self.pass(m, f, output)?;
        }
        Ok(())
    }
}

/// This thread's side of a job.
pub struct Dispatcher {
    pub pool: Arc<Pool>,
    pub job: Arc<Job>,
    pub sources: Rc<Sources>,
    /// They hold the job's captures, and only for a moment those of a batch.
    pub refs: BackRefs,
    pub cancel: CancelOnDrop,
}

impl Dispatcher {
    /// A batch that costs more to copy than its `work` is worth gets no reply.
    pub fn hand_out(&mut self, batch: Batch<Vec<Value>>, work: Duration) -> Sent {
        let ((sender, reply), lasting) = (flume::bounded(1), self.refs.len());
        let packed = match &batch {
            Batch::Ints(ints) => Some(Batch::Ints(ints.clone())),
            Batch::Rows(count, values) => {
                Parcel::of(values, &self.sources, &mut self.refs, self.job.costs.batch_budget(work))
                    .map(|rows| Batch::Rows(*count, rows))
            }
        };
        if let Some(packed) = packed {
            let (job, token) = (Arc::clone(&self.job), self.cancel.token());
            self.pool.hand_out(move |worker| match token.run(|| job.work(worker, &packed)) {
                Some(done) => drop(sender.send(done)),
                None => worker.clear(),
            });
        }
        Sent { batch, copied: self.refs.split_off(lasting), reply }
    }

    /// Waits for a batch's items and the time that they took; `None` if the worker has failed.
    pub fn receive(&mut self, sent: &mut Sent) -> Result<Option<(Vec<Value>, Duration)>, Halt> {
        let (Some((items, took)), lasting) = (wait_for(&sent.reply)?, self.refs.len()) else {
            return Ok(None);
        };
        self.refs.put_back(std::mem::take(&mut sent.copied));
        let items = items.open(&self.sources, &mut self.refs);
        self.refs.split_off(lasting);
        Ok(items.map(|items| (items, took)))
    }
}

impl Job {
    /// A worker's side of a batch.
    fn work(&self, worker: &mut Worker, batch: &Batch<Parcel>) -> Option<(Parcel, Duration)> {
        let (function, number) = self.address;
        let code = Rc::clone(worker.m.functions.get(function.0)?);
        let parallel = Rc::clone(code.parallel_loops.borrow().get(number)?);
        if worker.job.as_ref().is_none_or(|job| job.id != self.id) {
            worker.clear();
            let job = worker.job.insert(JobState::new(self.id, code.frame_size));
            job.refs = self.captures.unpack(&mut worker.m, &mut job.frame, &worker.sources)?;
        }
        let Worker { m, sources, job: Some(JobState { frame, refs, .. }) } = worker else {
            return None;
        };
        let lasting = refs.len();
        let batch = match batch {
            Batch::Ints(ints) => Batch::Ints(ints.clone()),
            Batch::Rows(count, rows) => Batch::Rows(*count, rows.open(sources, refs)?),
        };
        let (mut items, mut state, started) = (Vec::new(), Value::Unset, Instant::now());
        let mut output = Output::Batch {
            items: &mut items,
            fold: self.fold.filter(|it| it.may_stop),
            state: &mut state,
        };
        if parallel.run_batch(m, frame, batch, &mut output).is_err() && m.jump != Jump::StopFeeding
        {
            return None;
        }
        let took = started.elapsed();
        let items = Parcel::of(&items, sources, refs, self.costs.batch_budget(took))?;
        refs.split_off(lasting);
        Some((items, took))
    }
}
