//! Passes of a loop on their way to a worker, and the worker's side of them.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flume::Receiver;

use super::belongings::Belongings;
use super::costs::Costs;
use super::crew::{Crew, Desk, Holdings, wait_for};
use super::spreadable::Spreadable;
use crate::eval::loops::comprehension::Output;
use crate::eval::machine::Jump;
use crate::eval::{Eval, Frame, Machine};
use crate::library::Fold;
use crate::runtime::limits::{Halt, Recall};
use crate::value::Value;
use crate::value::parcel::{Ledger, Parcel, Sources};

/// What all batches of one run of a loop share.
pub struct Job {
    pub id: u64,
    pub spreadable: usize,
    pub belongings: Belongings,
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
    /// What it added to the ledger, and its reply may name.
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

impl Spreadable {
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
    pub crew: Arc<Crew>,
    pub job: Arc<Job>,
    /// It holds the job's belongings, and only for a moment those of a batch.
    pub ledger: Ledger,
    pub recall: Recall,
}

impl Dispatcher {
    /// A batch that costs more to copy than its `work` is worth gets no reply.
    pub fn hand_out(
        &mut self,
        batch: Batch<Vec<Value>>,
        work: Duration,
        sources: &Sources,
    ) -> Sent {
        let ((sender, reply), lasting) = (flume::bounded(1), self.ledger.len());
        let packed = match &batch {
            Batch::Ints(ints) => Some(Batch::Ints(ints.clone())),
            Batch::Rows(count, values) => {
                Parcel::of(values, sources, &mut self.ledger, self.job.costs.batch_budget(work))
                    .map(|rows| Batch::Rows(*count, rows))
            }
        };
        if let Some(packed) = packed {
            let (job, heed) = (Arc::clone(&self.job), self.recall.heed());
            self.crew.hand_out(move |desk| {
                match heed.during(|| job.work(desk, &packed)).flatten() {
                    Some(done) => drop(sender.send(done)),
                    None => desk.clear(),
                }
            });
        }
        Sent { batch, copied: self.ledger.split_off(lasting), reply }
    }

    /// Waits for a batch's items and the time that they took; `None` if the worker has failed.
    pub fn receive(
        &mut self,
        sent: &mut Sent,
        sources: &Sources,
    ) -> Result<Option<(Vec<Value>, Duration)>, Halt> {
        let (Some((items, took)), lasting) = (wait_for(&sent.reply)?, self.ledger.len()) else {
            return Ok(None);
        };
        self.ledger.put_back(std::mem::take(&mut sent.copied));
        let items = items.open(sources, &mut self.ledger);
        self.ledger.split_off(lasting);
        Ok(items.map(|items| (items, took)))
    }
}

impl Job {
    /// A worker's side of a batch.
    fn work(&self, desk: &mut Desk, batch: &Batch<Parcel>) -> Option<(Parcel, Duration)> {
        let spreadable = Rc::clone(desk.m.spreadables.borrow().get(self.spreadable)?);
        if desk.holdings.as_ref().is_none_or(|held| held.job != self.id) {
            desk.clear();
            let held = desk.holdings.insert(Holdings::new(self.id, spreadable.frame_size));
            held.ledger = self.belongings.unpack(&mut desk.m, &mut held.frame)?;
        }
        let (m, Holdings { frame, ledger, .. }) = (&mut desk.m, desk.holdings.as_mut()?);
        let lasting = ledger.len();
        let batch = match batch {
            Batch::Ints(ints) => Batch::Ints(ints.clone()),
            Batch::Rows(count, rows) => Batch::Rows(*count, rows.open(&m.sources, ledger)?),
        };
        let (mut items, mut state, started) = (Vec::new(), Value::Unset, Instant::now());
        let mut output = Output::Batch {
            items: &mut items,
            fold: self.fold.filter(|it| it.may_stop),
            state: &mut state,
        };
        if spreadable.run_batch(m, frame, batch, &mut output).is_err()
            && m.jump != Jump::StopFeeding
        {
            return None;
        }
        let took = started.elapsed();
        let items = Parcel::of(&items, &m.sources, ledger, self.costs.batch_budget(took))?;
        ledger.split_off(lasting);
        Some((items, took))
    }
}
