//! The state of a run, and how errors and jumps leave the closures.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::code::Code;
use super::sealed::{Fixtures, Sealer};
use super::solve::Statement;
use super::threads::spreadable::Spreadable;
use super::threads::{Crew, PartsAhead};
use super::{Eval, Host, Site};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::FnId;
use crate::library::Form;
use crate::runtime::limits::poll;
use crate::value::parcel::Sources;
use crate::value::{Blame, Fault, SharedVar, Value};

/// Says that evaluation is leaving early. `Machine::jump` says why.
pub struct Unwind(());

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Jump {
    /// With `Machine::error`.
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
    /// A shortcut is not for these values.
    Decline,
}

/// What a `Kind::Shortcut` is to do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shortcuts {
    Taken,
    /// Taken, and one is under way.
    InOne,
    /// One has failed, and its work is being done again in the plain way.
    Avoided,
}

pub struct Machine {
    pub(super) globals: Vec<Value>,
    pub(super) functions: Rc<[Rc<Code>]>,
    pub(super) host: Rc<dyn Host>,
    pub(super) jump: Jump,
    pub(super) returned: Value,
    error: Option<Diagnostic>,
    /// Whether that error is a limit of the run, rather than a fault of the script.
    pub(super) is_at_limit: bool,
    /// The variable that it found without a value, if that is the error.
    pub(super) missing: Option<Span>,
    pub(super) is_plain: bool,
    pub(super) shortcuts: Shortcuts,
    /// An empty buffer with some room, so that building a short text allocates nothing.
    pub(super) spare_text: String,
    /// 0 while every `var` is in reach. A sequence or a `memo fn` runs under a number of its own.
    pub(super) seal: u64,
    /// The name of the `memo fn` whose seal that is.
    pub(super) sealed_memo: Option<Rc<str>>,
    pub(super) sealer: Sealer,
    /// Only the main machine has these.
    pub(super) fixtures: Option<Rc<Fixtures>>,
    pub crew: Option<Arc<Crew>>,
    pub(super) spreadables: RefCell<Vec<Rc<Spreadable>>>,
    pub(super) sources: Sources,
    pub(super) ahead: Box<PartsAhead>,
    /// How many passes and calls may go by before `look_ahead`.
    pub(super) fuel: u32,
    /// Whether a loop is running, so that the next one is not the outermost.
    pub(super) in_loop: bool,
    /// The `solve` blocks being stated, innermost last.
    pub(super) solving: Vec<Statement>,
    /// The forms of library functions used as values, by name and number of arguments.
    pub(super) library_forms: FxHashMap<(*const u8, usize), Rc<[Form]>>,
    pub(super) counters: Rc<Counters>,
    /// For each open checkpoint, the values that shared `var`s have lost since, oldest first.
    pub(super) undo: Vec<Vec<(Rc<SharedVar>, Value)>>,
}

/// What a script's main machine and its sealed ones count together.
#[derive(Default)]
pub(super) struct Counters {
    /// A `memo` cache filled in an earlier epoch is empty.
    pub epoch: Cell<u64>,
    pub checkpoints: Cell<u64>,
    pub seals: Cell<u64>,
    pub prints: Cell<u64>,
}

/// Adds one, and gives the new count.
pub(super) fn count(counter: &Cell<u64>) -> u64 {
    counter.update(|count| count + 1);
    counter.get()
}

impl Machine {
    pub fn new(host: Rc<dyn Host>) -> Machine {
        let counters = Rc::<Counters>::default();
        let fixtures = Rc::new(Fixtures {
            globals: RefCell::default(),
            functions: RefCell::default(),
            vars: RefCell::default(),
            is_current: Cell::new(false),
            counters: Rc::clone(&counters),
            host: Rc::clone(&host),
        });
        let sealer = Sealer(Rc::downgrade(&fixtures));
        Machine {
            fixtures: Some(fixtures),
            in_loop: false,
            ..Machine::empty(host, counters, sealer)
        }
    }

    pub(super) fn empty(host: Rc<dyn Host>, counters: Rc<Counters>, sealer: Sealer) -> Machine {
        Machine {
            globals: Vec::new(),
            functions: Rc::default(),
            is_plain: host.is_plain(),
            host,
            jump: Jump::Error,
            returned: Value::Unset,
            error: None,
            is_at_limit: false,
            missing: None,
            shortcuts: Shortcuts::Taken,
            spare_text: String::new(),
            seal: 0,
            sealed_memo: None,
            sealer,
            fixtures: None,
            crew: None,
            spreadables: RefCell::default(),
            sources: Sources::default(),
            ahead: Box::default(),
            fuel: u32::MAX,
            in_loop: true,
            solving: Vec::new(),
            library_forms: FxHashMap::default(),
            counters,
            undo: Vec::new(),
        }
    }

    fn make_room_for_globals(&mut self, count: usize) {
        self.globals.resize_with(count.max(self.globals.len()), Value::default);
    }

    /// `vars` are the slots of those that may change.
    pub(super) fn declare_globals(&mut self, count: usize, vars: impl Iterator<Item = usize>) {
        self.make_room_for_globals(count);
        if let Some(fixtures) = &self.fixtures {
            fixtures.vars.replace(vars.collect());
        }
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

    pub(super) fn begin_step(&self) {
        if let Some(fixtures) = &self.fixtures {
            fixtures.is_current.set(false);
            // Any other holder is a sequence, which may run in this step.
            if Rc::weak_count(fixtures) > 1 {
                self.publish();
            }
        }
    }

    /// Makes it a worker's: it shows no progress, and hands out no work.
    pub fn into_worker(self) -> Machine {
        Machine { crew: None, in_loop: true, ..self }
    }

    pub(super) fn empty_caches(&mut self) {
        count(&self.counters.epoch);
        self.functions.iter().for_each(|code| code.empty_cache());
    }

    #[inline(always)]
    pub(super) fn burn_fuel(&mut self) {
        self.fuel -= 1;
        if self.fuel == 0 {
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
        self.error = Some(error);
        self.leave(Jump::Error)
    }

    /// Raises a fault, placing it at `span` unless it has a place.
    #[cold]
    #[inline(never)]
    pub(super) fn fail(&mut self, fault: Fault, span: &Span) -> Unwind {
        self.is_at_limit |= fault.blame() == Blame::Limit;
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
        self.error.as_mut()
    }

    pub(super) fn take_error(&mut self) -> Diagnostic {
        (self.is_at_limit, self.missing) = (false, None);
        self.held_error()
    }

    fn held_error(&mut self) -> Diagnostic {
        self.error
            .take()
            .unwrap_or_else(|| Diagnostic::error("the script left a function it was not in"))
    }

    /// Wraps whatever is leaving, so that it can pass through a library function.
    #[cold]
    pub(super) fn suspend(&mut self) -> Fault {
        let blame = if self.jump == Jump::Error { Blame::Placed } else { Blame::Jump };
        Fault::of(self.held_error(), blame)
    }
}
