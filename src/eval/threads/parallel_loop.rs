//! A loop that any thread can make passes of.

use std::cell::Cell;
use std::rc::Rc;

use crate::diagnostic::Span;
use crate::eval::code::Needs;
use crate::eval::loops::level::{Level, Tail};
use crate::eval::loops::output::Output;
use crate::eval::{Eval, Frame, Machine};
use crate::ir::FnId;

/// After this many short runs a loop is timed only now and then, as reading the clock is not free.
const SHORT_RUNS: u32 = 32;

/// A loop whose passes have no effects, so that any thread can make them.
pub struct ParallelLoop {
    /// Its function and its number there, which are the same on every thread.
    pub address: (FnId, usize),
    pub level: Rc<Level>,
    pub tail: Rc<Tail>,
    pub item_span: Span,
    /// The slots that its pattern fills, and those of the frame that the passes read.
    pub bound: Vec<usize>,
    pub read: Vec<usize>,
    pub needs: Needs,
    pub reads_var: bool,
    pub short_runs: Cell<u32>,
    /// The last budget that what it needs did not fit. Only twice that is worth another try.
    pub short_budget: Cell<usize>,
    pub is_not_worth_it: Cell<bool>,
}

impl ParallelLoop {
    #[inline(always)]
    pub fn pass(&self, m: &mut Machine, f: &mut Frame, output: &mut Output) -> Eval<()> {
        self.level.pass(m, f, &self.tail, output)
    }

    /// Whether to time this run of it.
    #[inline(always)]
    pub fn is_timed(&self, m: &Machine, output: &Output) -> bool {
        let runs = self.short_runs.replace(self.short_runs.get().wrapping_add(1));
        (runs < SHORT_RUNS || runs.is_multiple_of(2 * SHORT_RUNS))
            && !self.is_not_worth_it.get()
            && m.scheduler.is_some()
            && m.solving.is_empty()
            && match output {
                // A function that takes the items might stop at any, or change a `var` between two.
                Output::Library { may_stop, .. } => !may_stop && !self.reads_var,
                _ => true,
            }
    }
}
