//! A sequence runs at any later time, on a machine of its own that is sealed off from the
//! script's `var`s. So going over one needs nothing of whoever asks for its items.
//!
//! A `memo fn` must not depend on a `var` either, and is sealed off on the machine that calls it.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::Machine;
use super::code::Code;
use super::context::Context;
use crate::value::{Fault, Result, SharedVar, Value};

/// What a script's main machine lets its sequences see.
struct Snapshot {
    context: Rc<Context>,
    /// The globals as the running step began, with `Unset` for each `var`.
    globals: RefCell<Vec<Value>>,
    functions: RefCell<Rc<[Rc<Code>]>>,
    /// The slots of the globals that are `var`s.
    vars: RefCell<Vec<usize>>,
    is_current: Cell<bool>,
}

/// Which `var`s a machine may reach.
pub struct Seal {
    /// 0 while every `var` is in reach. A sequence or a `memo fn` runs under a number of its own.
    pub number: u64,
    /// The name of the `memo fn` whose number that is.
    memo: Option<Rc<str>>,
    sealer: Sealer,
    /// Only the main machine keeps it alive.
    snapshot: Option<Rc<Snapshot>>,
}

impl Seal {
    pub fn of_main(context: &Rc<Context>) -> Seal {
        let (globals, functions, vars, is_current) = Default::default();
        let context = Rc::clone(context);
        let snapshot = Rc::new(Snapshot { context, globals, functions, vars, is_current });
        let sealer = Sealer(Rc::downgrade(&snapshot));
        Seal { number: 0, memo: None, sealer, snapshot: Some(snapshot) }
    }

    pub fn set_vars(&self, slots: Vec<usize>) {
        self.snapshot.as_ref().map(|snapshot| snapshot.vars.replace(slots));
    }

    /// Whether this is the main machine's, and the global is no `var`.
    pub fn is_fixed(&self, slot: usize) -> bool {
        self.snapshot.as_ref().is_some_and(|snapshot| !snapshot.vars.borrow().contains(&slot))
    }

    /// The cell in a shared variable's slot, if it is in reach.
    #[inline(always)]
    pub fn cell<'v>(&self, slot: &'v Value) -> Option<&'v Rc<SharedVar>> {
        match slot {
            Value::Shared(shared) if self.number == 0 || self.number == shared.seal => Some(shared),
            _ => None,
        }
    }

    /// The error for a `var` that it keeps out.
    #[cold]
    pub fn out_of_reach(&self, name: &str) -> Fault {
        let Some(memo) = &self.memo else { return uses_var(name) };
        Fault::new(format!(
            "`memo fn {memo}` calls a function that uses `{name}`, which is a `var`"
        ))
        .hint(format!(
            "`{name}` may change, and the remembered results would not: make it a `let`, copy \
             it into one, or pass it as an argument"
        ))
    }
}

/// Makes sealed machines. It does not keep the script's values alive, as it is among them.
#[derive(Clone)]
pub struct Sealer(Weak<Snapshot>);

impl Sealer {
    pub fn machine(&self) -> Result<Machine> {
        let over = || Fault::new("this sequence belongs to a run that is over");
        let Snapshot { context, globals, functions, .. } = &*self.0.upgrade().ok_or_else(over)?;
        let number = context.seals.increment();
        let seal = Seal { number, memo: None, sealer: self.clone(), snapshot: None };
        let mut m = Machine::with(Rc::clone(context), Rc::clone(&functions.borrow()), seal);
        m.make_room_for_globals(globals.borrow().len());
        Ok(m)
    }
}

impl Machine {
    pub(super) fn sealer(&self) -> Sealer {
        self.update_snapshot();
        self.seal.sealer.clone()
    }

    pub(super) fn begin_step(&self) {
        if let Some(snapshot) = &self.seal.snapshot {
            snapshot.is_current.set(false);
            // Any other holder is a sequence, which may run in this step.
            if Rc::weak_count(snapshot) > 1 {
                self.update_snapshot();
            }
        }
    }

    fn update_snapshot(&self) {
        if let Some(snapshot) =
            self.seal.snapshot.as_ref().filter(|it| !it.is_current.replace(true))
        {
            let mut globals = self.globals.clone();
            snapshot.vars.borrow().iter().for_each(|&slot| globals[slot] = Value::Unset);
            drop(snapshot.globals.replace(globals));
            snapshot.functions.replace(Rc::clone(&self.functions));
        }
    }

    /// A sealed machine takes a global at its first use. Gives whether it is one that it may not.
    #[cold]
    pub(super) fn refuses_global(&mut self, slot: usize) -> bool {
        let Some(snapshot) = self.seal.sealer.0.upgrade().filter(|_| self.seal.number != 0) else {
            return false;
        };
        if self.seal.snapshot.is_none() {
            // In the REPL, a global may now hold a function that is newer than this machine.
            let globals = snapshot.globals.borrow();
            self.functions = Rc::clone(&snapshot.functions.borrow());
            self.make_room_for_globals(globals.len());
            self.globals[slot] = globals.get(slot).cloned().unwrap_or_default();
        }
        snapshot.vars.borrow().contains(&slot)
    }

    /// Runs the body of a `memo fn` with every `var` that there is so far out of its reach.
    pub(super) fn sealed_off<T>(
        &mut self,
        memo: &Rc<str>,
        run: impl FnOnce(&mut Machine) -> T,
    ) -> T {
        let mut hidden = Vec::new();
        if let Some(snapshot) = self.seal.snapshot.as_ref().filter(|_| self.seal.number == 0) {
            let vars = snapshot.vars.borrow();
            hidden.extend(vars.iter().map(|&slot| (slot, self.globals[slot].take())));
        }
        let number = std::mem::replace(&mut self.seal.number, self.context.seals.increment());
        let outer = self.seal.memo.replace(Rc::clone(memo));
        let outcome = run(self);
        (self.seal.number, self.seal.memo) = (number, outer);
        hidden.into_iter().for_each(|(slot, value)| self.globals[slot] = value);
        outcome
    }
}

#[cold]
pub fn uses_var(name: &str) -> Fault {
    Fault::new(format!("a function that a sequence keeps cannot use `{name}`, which is a `var`"))
        .hint(format!(
            "the sequence may run after `{name}` has changed: copy it into a `let` first"
        ))
}
