//! Passes of a loop on their way to a worker, and the worker's side of them.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flume::Receiver;

use super::belongings::Belongings;
use super::crew::{Crew, Desk};
use super::spreadable::Spreadable;
use crate::eval::loops::comprehension::Output;
use crate::eval::machine::Jump;
use crate::eval::{Eval, Frame, Machine};
use crate::library::Fold;
use crate::runtime::limits::{Recall, Shift};
use crate::value::Value;
use crate::value::parcel::{Parcel, Sources};

/// What all batches of one run of a loop share.
pub struct Job {
    pub id: u64,
    pub spreadable: usize,
    pub belongings: Belongings,
    pub fold: Option<Fold>,
}

/// Some passes: the ints of a range, or else the values of the pattern's names for each in turn.
pub enum Batch<Rows> {
    Ints(std::ops::Range<i64>),
    Rows(usize, Rows),
}

/// A batch that is with the workers. They reply with its items and the time that they took.
pub struct Sent {
    pub batch: Batch<Vec<Value>>,
    pub reply: Receiver<(Parcel, Duration)>,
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

pub fn hand_out(
    crew: &Arc<Crew>,
    job: &Arc<Job>,
    batch: Batch<Vec<Value>>,
    recall: &Recall,
    sources: &Sources,
) -> Sent {
    let (sender, reply) = flume::bounded(1);
    let packed = match &batch {
        Batch::Ints(ints) => Some(Batch::Ints(ints.clone())),
        Batch::Rows(count, values) => {
            Parcel::of(values, sources).map(|rows| Batch::Rows(*count, rows))
        }
    };
    if let Some(packed) = packed {
        let (job, heed) = (Arc::clone(job), recall.heed());
        crew.hand_out(move |desk| match heed.during(|| work(desk, &job, &packed)).flatten() {
            Some(done) => drop(sender.send(done)),
            None => desk.clear(),
        });
    }
    Sent { batch, reply }
}

/// A worker's side of a batch.
fn work(desk: &mut Desk, job: &Job, batch: &Batch<Parcel>) -> Option<(Parcel, Duration)> {
    let spreadable = Rc::clone(desk.m.spreadables.borrow().get(job.spreadable)?);
    if desk.job.as_ref().is_none_or(|(id, ..)| *id != job.id) {
        desk.clear();
        let (_, frame, _) =
            desk.job.insert((job.id, vec![Value::Unset; spreadable.frame_size], Shift::begin()));
        job.belongings.unpack(&mut desk.m, frame)?;
    }
    let batch = match batch {
        Batch::Ints(ints) => Batch::Ints(ints.clone()),
        Batch::Rows(count, rows) => Batch::Rows(*count, rows.open(&desk.m.sources)?),
    };
    let (m, (_, frame, _), started) = (&mut desk.m, desk.job.as_mut()?, Instant::now());
    let (mut items, mut state) = (Vec::new(), Value::Unset);
    let mut output = Output::Batch {
        items: &mut items,
        fold: job.fold.filter(|it| it.may_stop),
        state: &mut state,
    };
    if spreadable.run_batch(m, frame, batch, &mut output).is_err() && m.jump != Jump::StopFeeding {
        return None;
    }
    let took = started.elapsed();
    Some((Parcel::of(&items, &m.sources)?, took))
}
