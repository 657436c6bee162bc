//! What a running script needs from the world outside.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use super::post_mortem::PostMortem;
use crate::diagnostic::{Diagnostic, Source};

#[derive(Clone, Copy)]
pub struct Threads {
    /// `None` for as many as there are cores.
    pub count: Option<usize>,
    /// How long work must take to be worth handing out. Threads start after ten times this.
    pub patience: Duration,
}

impl Threads {
    pub const ALL_CORES: Threads = Threads { count: None, patience: Duration::from_millis(1) };
}

pub trait Host {
    /// `None` keeps the script on the thread that runs it.
    fn threads(&self) -> Option<Threads> {
        None
    }

    /// Whether to run in the plain mode, which leaves out every optimisation. It is slow, and is
    /// what the other is checked against.
    fn is_plain(&self) -> bool {
        false
    }

    /// Whether to `note` the ir of each function, as it will run.
    fn wants_ir(&self) -> bool {
        false
    }

    /// Whether a function whose moves fail the verifier is an error, rather than run without them.
    fn wants_verified_moves(&self) -> bool {
        cfg!(any(test, fuzzing))
    }

    /// Whether the run is to say which line it is on; see `runtime::profile`.
    fn is_profiled(&self) -> bool {
        false
    }

    /// A number above 0 for the line that this byte is on. Only a profiled run asks.
    fn line_number(&self, _source: &Rc<Source>, _byte: usize) -> usize {
        0
    }

    /// Where to leave the names around an error. They are all there only in the plain mode.
    fn post_mortem(&self) -> Option<&RefCell<PostMortem>> {
        None
    }

    /// Writes a line of the script's output. An error ends the run.
    fn print(&self, line: &str) -> Result<(), Diagnostic>;

    /// Writes a line where errors go. It may hold any character.
    fn note(&self, line: &str);

    /// Shows a warning that only running the script brings to light.
    fn warn(&self, warning: &Diagnostic) {
        self.note(&format!("warning: {}", warning.message));
    }

    /// Whether a `solve` with no solution should work out why. This keeps the script on one thread.
    fn wants_explanations(&self) -> bool {
        false
    }

    /// Shows why: a warning with a label at each constraint that is to blame.
    fn explain(&self, _explanation: &Diagnostic) {}

    /// The name and the bytes of the file at `path`, which is relative to the script `from`.
    /// However its path is spelt, one file must get one name.
    fn open(&self, path: &str, from: &Rc<Source>) -> Result<(String, Vec<u8>), Diagnostic>;
}
