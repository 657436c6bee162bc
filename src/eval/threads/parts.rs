//! While one part of a script takes long, the parts after it start on other threads.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use flume::Receiver;

use super::belongings::Belongings;
use super::crew::{Crew, Holdings, wait_for};
use crate::eval::Machine;
use crate::ir::FnId;
use crate::runtime::limits::{Halt, Recall};
use crate::value::Value;
use crate::value::parcel::{Ledger, Parcel, Unsent};

/// How many passes and calls go by between two looks at the clock.
const LOOK_EVERY: u32 = 256;

#[derive(Default)]
pub struct PartsAhead {
    /// Those that may yet be started, last first, and the globals that every part starts from.
    waiting: Vec<FnId>,
    globals: Vec<Value>,
    /// When to try next.
    due: Option<Instant>,
    started: Vec<(FnId, Receiver<Parcel>, Recall)>,
}

impl Machine {
    /// Says which parts will run after the next step, from the values that the globals have now.
    pub fn expect_parts(&mut self, parts: &[FnId]) {
        let Some(crew) = &self.crew else { return };
        let ahead = &mut self.ahead;
        let is_started = |part: &FnId| ahead.started.iter().any(|(other, ..)| other == part);
        ahead.waiting = parts
            .iter()
            .copied()
            .rev()
            .filter(|part| !is_started(part) && !self.functions[part.0].reaches_out)
            .collect();
        ahead.globals = if ahead.waiting.is_empty() { Vec::new() } else { self.globals.clone() };
        ahead.due = Some(Instant::now() + 10 * crew.patience);
        self.fuel = 1;
    }

    /// Stops every part that has been started ahead.
    pub fn forget_parts(&mut self) {
        *self.ahead = PartsAhead::default();
    }

    /// Called when the fuel runs out.
    #[cold]
    #[inline(never)]
    pub(in crate::eval) fn look_ahead(&mut self) {
        let is_idle = self.ahead.waiting.is_empty();
        self.fuel = if is_idle { u32::MAX } else { LOOK_EVERY };
        if let Some(crew) = self.crew.clone().filter(|_| !is_idle)
            && self.ahead.due.is_some_and(|due| Instant::now() >= due)
            && self.ahead.started.len() + 1 < crew.size()
            && let Some(part) = self.ahead.waiting.pop()
            && self.start_part(&crew, part) == Err(Unsent::TooLarge)
        {
            self.ahead.waiting.push(part);
            self.ahead.due = Some(Instant::now() + 3 * crew.since.elapsed());
        }
    }

    fn start_part(&mut self, crew: &Arc<Crew>, part: FnId) -> Result<(), Unsent> {
        let budget = crew.costs().budget(crew.since.elapsed());
        let needs = (&self.functions[part.0].needs, &[][..]);
        let packed = Belongings::pack(self, (&self.ahead.globals, &[]), needs, budget);
        let (belongings, recall, (sender, reply)) =
            (packed?.0, Recall::default(), flume::bounded(1));
        let (heed, shared_crew) = (recall.heed(), Arc::clone(crew));
        crew.start(move |mut desk| {
            desk.holdings = Some(Holdings::new(0, 0));
            desk.m.crew = Some(shared_crew);
            let answer = heed.during(|| {
                belongings.unpack(&mut desk.m, &mut [])?;
                let answer = Rc::clone(&desk.m.functions[part.0]).run_step(&mut desk.m).ok()?;
                Parcel::of(&[answer], &desk.m.sources, &mut Ledger::default(), usize::MAX)
            });
            desk.clear();
            let _ = answer.flatten().map(|answer| sender.send(answer));
        });
        self.ahead.started.push((part, reply, recall));
        Ok(())
    }

    /// The answer of a part that was started ahead, unless that has failed.
    pub(in crate::eval) fn answer_ahead(&mut self, part: FnId) -> Result<Option<Value>, Halt> {
        let Some(at) = self.ahead.started.iter().position(|(other, ..)| *other == part) else {
            return Ok(None);
        };
        let (_, reply, _recall) = self.ahead.started.remove(at);
        // This thread only waits now, so there is room for one more.
        self.ahead.due = Some(Instant::now());
        self.look_ahead();
        Ok(wait_for(&reply)?
            .and_then(|answer| answer.open(&self.sources, &mut Ledger::default())?.pop()))
    }
}
