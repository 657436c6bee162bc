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
use crate::value::{Blame, Fault, SharedVar, Value, equal};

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
    /// 0 for a script's main machine, and a number of its own for a sealed one.
    pub(super) seal: u64,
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
    /// Counts checkpoints and rollbacks. A `memo` cache filled in an earlier epoch is empty.
    pub(super) epoch: Rc<Cell<u64>>,
    /// For each open checkpoint, the values that shared `var`s have lost since, oldest first.
    undo: Vec<Vec<(Rc<SharedVar>, Value)>>,
}

/// The globals as they were, to go back to.
pub struct Checkpoint(Vec<Value>);

impl Machine {
    pub fn new(host: Rc<dyn Host>) -> Machine {
        let epoch = Rc::new(Cell::new(1));
        let fixtures = Rc::new(Fixtures {
            globals: RefCell::default(),
            functions: RefCell::default(),
            vars: RefCell::default(),
            is_current: Cell::new(false),
            seals: Cell::new(0),
            epoch: Rc::clone(&epoch),
            host: Rc::clone(&host),
        });
        let sealer = Sealer(Rc::downgrade(&fixtures));
        Machine {
            fixtures: Some(fixtures),
            in_loop: false,
            ..Machine::empty(host, epoch, sealer)
        }
    }

    pub(super) fn empty(host: Rc<dyn Host>, epoch: Rc<Cell<u64>>, sealer: Sealer) -> Machine {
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
            epoch,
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

    /// Starts recording changes. It must be followed by `roll_back` or `commit`.
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.undo.push(Vec::new());
        self.epoch.update(|epoch| epoch + 1);
        Checkpoint(self.globals.clone())
    }

    /// Gives every `var` the value that it had at the checkpoint.
    pub fn roll_back(&mut self, Checkpoint(mut globals): Checkpoint) {
        globals.resize_with(self.globals.len(), Value::default);
        self.globals = globals;
        for (shared, value) in self.undo.pop().into_iter().flatten().rev() {
            shared.value.replace(value);
        }
        self.empty_caches();
    }

    /// Whether a `var` that is still there has another value than at the last checkpoint.
    pub(super) fn has_changed_since(&self, Checkpoint(globals): &Checkpoint) -> bool {
        let differs = |old: &Value, new: &Value| {
            !old.is_vacant() && !new.is_vacant() && !equal(old, new).unwrap_or(true)
        };
        let mut shared = self.undo.last().into_iter().flatten();
        shared.any(|(var, _)| Rc::strong_count(var) > 1)
            || globals.iter().zip(&self.globals).any(|(old, new)| differs(old, new))
    }

    pub fn commit(&mut self, checkpoint: Checkpoint) {
        drop(checkpoint);
        let lost = self.undo.pop().unwrap_or_default();
        if let Some(outer) = self.undo.last_mut() {
            outer.extend(lost);
        }
        self.empty_caches();
    }

    fn empty_caches(&mut self) {
        self.epoch.update(|epoch| epoch + 1);
        self.functions.iter().for_each(|code| code.empty_cache());
    }

    /// To be called before a shared `var` is changed.
    #[inline(always)]
    pub(super) fn before_change(&mut self, shared: &Rc<SharedVar>) {
        if shared.saved_for.replace(self.epoch.get()) != self.epoch.get()
            && let Some(undo) = self.undo.last_mut()
        {
            undo.push((Rc::clone(shared), shared.value.borrow().clone()));
        }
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
