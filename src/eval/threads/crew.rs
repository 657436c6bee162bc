//! The worker threads, which start when there first is work for them.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use flume::{Receiver, RecvTimeoutError, Sender};

use super::costs::Costs;
use crate::eval::{Machine, Threads};
use crate::runtime::limits::{Halt, Shift, poll};
use crate::runtime::stack::deeper;
use crate::value::Value;
use crate::value::parcel::Ledger;

/// Compiles the script on the thread that calls it.
pub type Hire = dyn Fn() -> Option<Machine> + Send + Sync;

/// A worker's machine, with what it keeps from one task to the next.
pub struct Desk {
    pub m: Machine,
    pub holdings: Option<Holdings>,
}

/// What a worker holds for one job, besides the globals.
pub struct Holdings {
    pub job: u64,
    pub frame: Vec<Value>,
    pub ledger: Ledger,
    _shift: Shift,
}

impl Holdings {
    pub fn new(job: u64, frame_size: usize) -> Holdings {
        let (frame, ledger) = (vec![Value::Unset; frame_size], Ledger::default());
        Holdings { job, frame, ledger, _shift: Shift::begin() }
    }
}

impl Desk {
    pub fn clear(&mut self) {
        // The shift ends only once the memory is free.
        let holdings = self.holdings.take();
        self.m.reset();
        drop(self.m.take_error());
        drop(holdings);
    }
}

type Task = Box<dyn FnOnce(&mut Desk) + Send>;

pub struct Crew {
    size: OnceLock<usize>,
    pub patience: Duration,
    pub since: Instant,
    hire: Box<Hire>,
    /// `None` if no thread could be started.
    tasks: OnceLock<Option<Sender<Task>>>,
}

impl Crew {
    pub fn new(Threads { count, patience }: Threads, hire: Box<Hire>) -> Arc<Crew> {
        let size = count.map_or_else(OnceLock::new, OnceLock::from);
        Arc::new(Crew { size, patience, since: Instant::now(), hire, tasks: OnceLock::new() })
    }

    /// The cores are counted late, as that reads files, which a short run need not.
    pub fn size(&self) -> usize {
        *self.size.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    pub fn costs(&self) -> Costs {
        Costs { patience: self.patience, batches: 8 * self.size() }
    }

    /// Whether the run has gone on for long enough to start threads.
    pub fn is_due(&self) -> bool {
        self.since.elapsed() >= 10 * self.patience
    }

    /// Runs `work` on a new thread with a machine of its own. Gives whether that could be started.
    pub fn start(self: &Arc<Crew>, work: impl FnOnce(Desk) + Send + 'static) -> bool {
        let crew = Arc::downgrade(self);
        let run = move || {
            let hired = crew.upgrade().and_then(|crew| (crew.hire)());
            hired.map(|m| work(Desk { m, holdings: None }))
        };
        std::thread::Builder::new().spawn(move || deeper(run)).is_ok()
    }

    /// Hands a task to the next free worker. A task that is dropped is one that failed.
    pub fn hand_out(self: &Arc<Crew>, task: impl FnOnce(&mut Desk) + Send + 'static) {
        let tasks = self.tasks.get_or_init(|| {
            let (sender, tasks) = flume::unbounded();
            let start = |_: &usize| {
                let tasks = Receiver::clone(&tasks);
                self.start(move |desk| serve(desk, &tasks))
            };
            ((0..self.size()).filter(start).count() > 0).then_some(sender)
        });
        let _ = tasks.as_ref().map(|tasks| tasks.send(Box::new(task)));
    }
}

/// How long a thread waits before it looks up.
const GLANCE: Duration = Duration::from_millis(5);

fn serve(mut desk: Desk, tasks: &Receiver<Task>) {
    // A worker that is left idle lets go of its copies, as they count against the memory limit.
    while let Ok(task) = tasks.recv_timeout(GLANCE).or_else(|_| {
        desk.clear();
        tasks.recv()
    }) {
        task(&mut desk);
    }
}

/// What a worker sends, or `None` if it has failed.
pub fn wait_for<T>(reply: &Receiver<T>) -> Result<Option<T>, Halt> {
    loop {
        poll()?;
        match reply.recv_timeout(GLANCE) {
            Err(RecvTimeoutError::Timeout) => {}
            reply => return Ok(reply.ok()),
        }
    }
}
