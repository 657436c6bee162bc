//! The state of a run, and how errors and jumps leave the closures.

use std::cell::Cell;
use std::rc::Rc;

use super::checkpoints::UndoLog;
use super::code::Code;
use super::context::Context;
use super::failure::Failure;
use super::sealed::Seal;
use super::threads::Scheduler;
use super::{Eval, Host, Site};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::FnId;
use crate::runtime::limits::poll;
use crate::solve::Problem;
use crate::value::{Blame, Fault, Value};

/// Says that evaluation is leaving early. `Machine::jump` says why.
pub struct Unwind(());

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    /// With `Machine::failure`.
    Error,
    /// With `Machine::returned`.
    Return,
    Break,
    Continue,
    /// A `?.` met `none`.
    SkipChain,
    /// A library function has all it wants of a bare comprehension.
    StopFeeding,
    /// A test is on unknowns. With its value in `Machine::returned`.
    Undecided,
    /// A fused loop is not for these values.
    Decline,
}

/// Which side a `Kind::Fused` is to run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fusion {
    On,
    /// On, and a fused loop is running.
    Running,
    /// One has failed, and its work is being done again in the plain way.
    Off,
}

/// One for a script, one for each worker thread, and one for each pass over a sequence.
pub struct Machine {
    pub(super) context: Rc<Context>,
    pub(super) globals: Vec<Value>,
    pub(super) functions: Rc<[Rc<Code>]>,

    pub(super) jump: Jump,
    pub(super) returned: Value,
    pub(super) failure: Failure,

    pub(super) seal: Seal,
    pub(super) undo: UndoLog,
    /// The `solve` blocks being stated, innermost last.
    pub(super) solving: Vec<Problem>,
    pub(super) scheduler: Option<Box<Scheduler>>,
    /// How many passes and calls may go by before `look_ahead`.
    pub(super) fuel: Cell<u32>,
    pub(super) fusion: Fusion,
    /// Whether a loop is running, so that the next one is not the outermost.
    pub(super) in_loop: bool,
    /// An empty buffer with some room, so that building a short text allocates nothing.
    pub(super) spare_text: String,
}

impl Machine {
    pub fn new(host: Rc<dyn Host>) -> Machine {
        let context = Context::new(host);
        let seal = Seal::of_main(&context);
        Machine { in_loop: false, ..Machine::with(context, Rc::default(), seal) }
    }

    pub(super) fn with(context: Rc<Context>, functions: Rc<[Rc<Code>]>, seal: Seal) -> Machine {
        Machine {
            context,
            globals: Vec::new(),
            functions,
            jump: Jump::Error,
            returned: Value::Unset,
            failure: Failure::default(),
            seal,
            undo: UndoLog::default(),
            solving: Vec::new(),
            scheduler: None,
            fuel: Cell::new(u32::MAX),
            fusion: Fusion::On,
            in_loop: true,
            spare_text: String::new(),
        }
    }

    pub(super) fn make_room_for_globals(&mut self, count: usize) {
        self.globals.resize_with(count.max(self.globals.len()), Value::default);
    }

    /// `Unset` if it has no value.
    pub fn global(&self, slot: usize) -> Value {
        self.globals.get(slot).cloned().unwrap_or_default()
    }

    pub fn set_global(&mut self, slot: usize, value: Value) {
        self.make_room_for_globals(slot + 1);
        self.globals[slot] = value;
    }

    /// Forgets every value, to run the script afresh.
    pub fn reset(&mut self) {
        self.globals.fill(Value::Unset);
        self.empty_caches();
    }

    /// Runs one step of the top level.
    pub fn run(&mut self, step: FnId, span: &Span) -> Result<Value, Diagnostic> {
        let code = Rc::clone(&self.functions[step.0]);
        self.begin_step();
        let outcome = match self.answer_ahead(step) {
            Ok(answer) => answer.map_or_else(|| code.run_step(self), Ok),
            Err(halt) => Err(self.fail(halt.into(), span)),
        };
        // The alarm may have been raised by the step's last allocation.
        let outcome = outcome.and_then(|value| self.poll(span).map(|()| value));
        outcome.map_err(|_| self.take_error())
    }

    pub(super) fn empty_caches(&mut self) {
        self.context.epoch.increment();
        self.functions.iter().for_each(|code| code.empty_cache());
    }

    #[inline(always)]
    pub(super) fn burn_fuel(&self) {
        self.fuel.update(|fuel| fuel - 1);
        if self.fuel.get() == 0 {
            self.look_ahead();
        }
    }

    #[inline(always)]
    pub(super) fn poll(&mut self, span: &Span) -> Eval<()> {
        self.burn_fuel();
        poll().map_err(|halt| self.fail(halt.into(), span))
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, jump: Jump) -> Unwind {
        self.jump = jump;
        Unwind(())
    }

    #[cold]
    pub(super) fn raise(&mut self, error: Diagnostic) -> Unwind {
        self.failure.error = Some(error.into());
        self.leave(Jump::Error)
    }

    /// Raises a fault, placing it at `span` unless it has a place.
    #[cold]
    #[inline(never)]
    pub(super) fn fail(&mut self, fault: Fault, span: &Span) -> Unwind {
        self.failure.is_limit |= fault.blame() == Blame::Limit;
        match fault.blame() {
            Blame::Jump => Unwind(()),
            Blame::Placed => self.raise(fault.into_diagnostic()),
            _ => self.raise(fault.into_diagnostic().at(span)),
        }
    }

    /// Raises a fault at the operand that it blames.
    #[cold]
    #[inline(never)]
    pub(super) fn fail_at(&mut self, fault: Fault, site: &Site) -> Unwind {
        let span = site.blamed(fault.blame());
        self.fail(fault, span)
    }

    #[inline(always)]
    pub(super) fn check<T>(&mut self, result: Result<T, Fault>, site: &Site) -> Eval<T> {
        result.map_err(|fault| self.fail_at(fault, site))
    }

    /// The error on its way out, if that is why evaluation is leaving.
    pub(super) fn error_mut(&mut self) -> Option<&mut Diagnostic> {
        self.failure.error.as_deref_mut()
    }

    pub(super) fn take_error(&mut self) -> Diagnostic {
        std::mem::take(&mut self.failure).take_error()
    }

    /// Wraps whatever is leaving, so that it can pass through a library function.
    #[cold]
    pub(super) fn suspend(&mut self) -> Fault {
        let blame = if self.jump == Jump::Error { Blame::Placed } else { Blame::Jump };
        Fault::of(self.failure.take_error(), blame)
    }
}
