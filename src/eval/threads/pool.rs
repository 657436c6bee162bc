//! The worker threads, which start when there first is work for them.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use flume::{Receiver, RecvTimeoutError, Sender};

use super::costs::Costs;
use crate::eval::{Machine, Threads};
use crate::runtime::limits::{Halt, WorkerMemory, poll};
use crate::runtime::stack::deeper;
use crate::value::Value;
use crate::value::parcel::{BackRefs, Sources};

/// Compiles the script on the thread that calls it.
pub type MakeMachine = dyn Fn() -> Option<Machine> + Send + Sync;

pub struct Worker {
    pub m: Machine,
    pub sources: Rc<Sources>,
    pub job: Option<JobState>,
}

/// What a worker keeps from one batch of a job to the next, besides the globals.
pub struct JobState {
    pub id: u64,
    pub frame: Vec<Value>,
    pub refs: BackRefs,
    _memory: WorkerMemory,
}

impl JobState {
    pub fn new(id: u64, frame_size: usize) -> JobState {
        let (frame, refs) = (vec![Value::Unset; frame_size], BackRefs::default());
        JobState { id, frame, refs, _memory: WorkerMemory::hold() }
    }
}

impl Worker {
    /// It shows no progress, and hands out no work.
    fn new(m: Machine) -> Worker {
        let m = Machine { scheduler: None, in_loop: true, ..m };
        Worker { m, sources: Rc::default(), job: None }
    }

    pub fn clear(&mut self) {
        self.m.reset();
        drop(self.m.take_error());
        // Last, as its end says that the memory is free.
        self.job = None;
    }
}

type Task = Box<dyn FnOnce(&mut Worker) + Send>;

pub struct Pool {
    pub size: usize,
    pub patience: Duration,
    pub since: Instant,
    make_machine: Box<MakeMachine>,
    /// `None` if no thread could be started.
    tasks: OnceLock<Option<Sender<Task>>>,
}

impl Pool {
    pub fn new(Threads { count, patience }: Threads, make_machine: Box<MakeMachine>) -> Arc<Pool> {
        let size = count.or_else(|| Some(available_parallelism().ok()?.get())).unwrap_or(1);
        Arc::new(Pool {
            size,
            patience,
            since: Instant::now(),
            make_machine,
            tasks: OnceLock::new(),
        })
    }

    pub fn costs(&self) -> Costs {
        Costs { patience: self.patience, batches: 8 * self.size }
    }

    /// Whether the run has gone on for long enough to start threads.
    pub fn is_due(&self) -> bool {
        self.since.elapsed() >= 10 * self.patience
    }

    /// Runs `work` on a new thread with a machine of its own. Gives whether that could be started.
    pub fn start(self: &Arc<Pool>, work: impl FnOnce(Worker) + Send + 'static) -> bool {
        let pool = Arc::downgrade(self);
        let run = move || (pool.upgrade()?.make_machine)().map(Worker::new).map(work);
        std::thread::Builder::new().spawn(move || deeper(run)).is_ok()
    }

    /// Hands a task to the next free worker. A task that is dropped is one that failed.
    pub fn hand_out(self: &Arc<Pool>, task: impl FnOnce(&mut Worker) + Send + 'static) {
        let tasks = self.tasks.get_or_init(|| {
            let (sender, tasks) = flume::unbounded();
            let start = |_: &usize| {
                let tasks = Receiver::clone(&tasks);
                self.start(move |worker| serve(worker, &tasks))
            };
            ((0..self.size).filter(start).count() > 0).then_some(sender)
        });
        let _ = tasks.as_ref().map(|tasks| tasks.send(Box::new(task)));
    }
}

const POLL_INTERVAL: Duration = Duration::from_millis(5);

fn serve(mut worker: Worker, tasks: &Receiver<Task>) {
    // A worker that is left idle lets go of its copies, as they count against the memory limit.
    while let Ok(task) = tasks.recv_timeout(POLL_INTERVAL).or_else(|_| {
        worker.clear();
        tasks.recv()
    }) {
        task(&mut worker);
    }
}

/// What a worker sends, or `None` if it has failed.
pub fn wait_for<T>(reply: &Receiver<T>) -> Result<Option<T>, Halt> {
    loop {
        poll()?;
        match reply.recv_timeout(POLL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => {}
            reply => return Ok(reply.ok()),
        }
    }
}
