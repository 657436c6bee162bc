//! What ends a run from outside: Ctrl-C, `SIGTERM`, the clock and the memory limit.
//!
//! Each raises the interpreter's alarm, so that the run ends with an error at its place. One
//! operation on huge numbers cannot hear the alarm, so each also has a way to end the process.

use std::fmt::Display;
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::cli::process::exit::{self, FAILED, INTERRUPTED};
use crate::cli::process::system;
use crate::cli::terminal::console;
use crate::runtime::limits::{self, Halt};

/// How long a run has to hear that its time is up.
const GRACE: Duration = Duration::from_millis(500);

static IS_RUNNING: AtomicBool = AtomicBool::new(false);

static REPL_STARTED: OnceLock<Instant> = OnceLock::new();
static HAS_PROMPT: AtomicBool = AtomicBool::new(false);
static LAST_INTERRUPT_MS: AtomicU64 = AtomicU64::new(0);
/// Whether a signal has told the REPL to keep its work and end.
static IS_LEAVING: AtomicBool = AtomicBool::new(false);
static HAS_WARNED: AtomicBool = AtomicBool::new(false);

pub fn install() {
    system::on_signal(SIGINT, || on_signal(SIGINT));
    system::on_signal(SIGTERM, || on_signal(SIGTERM));
    // A write past `ulimit -f` then fails like any other.
    #[cfg(unix)]
    system::on_signal(libc::SIGXFSZ, || {});
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // A new stretch of stack does not come from the allocator.
        if panic.payload_as_str().is_some_and(|text| text.contains("allocate stack")) {
            out_of_memory();
        }
        console::rescue_output();
        usual_hook(panic);
    }));
}

fn on_signal(signal: i32) {
    let (earlier, is_running) = (exit::signal(), IS_RUNNING.load(Relaxed));
    if earlier.is_none_or(|earlier| earlier == SIGINT) {
        exit::set_signal(Some(signal));
    }
    limits::raise_alarm(Halt::Interrupted);
    match REPL_STARTED.get() {
        Some(started) if signal == SIGINT && is_running => {
            on_interrupt_in_repl(earlier.is_some(), started.elapsed().as_millis() as u64);
        }
        Some(_) if signal == SIGINT && HAS_PROMPT.load(Relaxed) => {}
        #[cfg(unix)]
        Some(_) => {
            IS_LEAVING.store(true, Relaxed);
            system::end_stdin();
            system::soon(give_up);
        }
        _ if !is_running => console::abandon(b"", INTERRUPTED),
        _ if earlier.is_some() => give_up(),
        _ => system::soon(give_up),
    }
}

fn give_up() {
    abandon("interrupted", limits::cure_for_alarm(), INTERRUPTED);
}

/// Ends the process with an error, without allocating.
fn abandon(problem: impl Display, help: Option<&str>, status: i32) -> ! {
    let mut message = std::io::Cursor::new([0; 240]);
    let _ = writeln!(message, "  × {problem}");
    if let Some(help) = help {
        let _ = writeln!(message, "  help: {help}");
    }
    console::abandon(&message.get_ref()[..message.position() as usize], status)
}

/// Leaving would lose the REPL's names, so it takes a warning first, and a held key is not enough.
fn on_interrupt_in_repl(is_repeat: bool, now: u64) {
    let is_deliberate = now >= LAST_INTERRUPT_MS.swap(now, Relaxed) + GRACE.as_millis() as u64;
    if !is_repeat {
        HAS_WARNED.store(false, Relaxed);
    } else if is_deliberate && HAS_WARNED.swap(true, Relaxed) {
        console::abandon(b"\n", INTERRUPTED);
    } else if is_deliberate {
        system::write_unbuffered(b"\nthis operation cannot be stopped; wait, or Ctrl-C to quit\n");
    }
}

/// From now on Ctrl-C and the time limit end an entry, not the process. With a prompt, neither
/// does a Ctrl-C between entries. Any other signal ends the entries, so that work can be kept.
pub fn enter_repl(has_prompt: bool) {
    REPL_STARTED.get_or_init(Instant::now);
    HAS_PROMPT.store(has_prompt, Relaxed);
    #[cfg(unix)]
    if !system::is_ignored(libc::SIGHUP) {
        system::on_signal(libc::SIGHUP, || on_signal(libc::SIGHUP));
    }
}

pub fn is_leaving() -> bool {
    IS_LEAVING.load(Relaxed)
}

/// Makes ready for another run, unless the process has been asked to end.
pub fn clear() {
    if !is_leaving() {
        if exit::signal() == Some(SIGTERM) {
            console::exit(INTERRUPTED);
        }
        exit::set_signal(None);
    }
    limits::clear_alarm();
}

pub fn was_interrupted() -> bool {
    exit::signal().is_some()
}

/// Runs a script's code. At any other time, Ctrl-C ends the process at once.
pub fn interruptible<T>(work: impl FnOnce() -> T) -> T {
    let was_running = IS_RUNNING.swap(true, Relaxed);
    let outcome = work();
    IS_RUNNING.store(was_running, Relaxed);
    outcome
}

/// Lets brief work, such as writing a file, finish before a signal ends the process.
pub fn undisturbed<T>(work: impl FnOnce() -> T) -> T {
    let outcome = interruptible(work);
    if was_interrupted() && !IS_RUNNING.load(Relaxed) && REPL_STARTED.get().is_none() {
        console::exit(INTERRUPTED);
    }
    outcome
}

/// `None` stands for half of the memory that there is.
pub fn limit_memory(bytes: Option<u64>) {
    if let Some(bytes) = bytes.or_else(|| Some(system::memory()? / 2)) {
        limits::set_memory_limit(bytes.try_into().unwrap_or(usize::MAX));
    }
}

/// Ends the process without allocating.
#[cold]
pub fn out_of_memory() -> ! {
    let limit = limits::memory_limit() >> 20;
    abandon(
        format_args!("this needs more memory than there is, or than the limit of {limit} MiB"),
        Some("--max-memory sets the limit"),
        FAILED,
    )
}

/// The clock of `--timeout`. Dropping it stops it.
pub struct Deadline {
    _stop: Option<Sender<()>>,
}

impl Deadline {
    pub fn after(timeout: Option<Duration>) -> Deadline {
        let start = |timeout| {
            let (stop, stopped) = mpsc::channel();
            std::thread::spawn(move || {
                let passes = |time| stopped.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
                if passes(timeout) {
                    limits::raise_alarm(Halt::OutOfTime);
                    if REPL_STARTED.get().is_none() && passes(GRACE) {
                        let help = limits::cure_for_alarm()
                            .or(Some("a larger --timeout gives the script longer"));
                        abandon("the time limit was reached", help, FAILED);
                    }
                }
            });
            stop
        };
        Deadline { _stop: timeout.map(start) }
    }
}
