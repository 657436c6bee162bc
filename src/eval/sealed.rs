//! A sequence runs at any later time, on a machine of its own that is sealed off from the
//! script's `var`s. So going over one needs nothing of whoever asks for its items.
//!
//! A `memo fn` must not depend on a `var` either, and is sealed off on the machine that calls it.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::code::Code;
use super::machine::{Counters, count};
use super::{Host, Machine};
use crate::value::{Fault, Result, Value};

/// What a script's main machine lets its sealed ones see.
pub struct Fixtures {
    /// The globals as the running step began, with `Unset` for each `var`.
    pub globals: RefCell<Vec<Value>>,
    pub functions: RefCell<Rc<[Rc<Code>]>>,
    /// The slots of the globals that are `var`s.
    pub vars: RefCell<Vec<usize>>,
    pub is_current: Cell<bool>,
    pub(super) counters: Rc<Counters>,
    pub host: Rc<dyn Host>,
}

/// Makes sealed machines. It does not keep the script's values alive, as it is among them.
#[derive(Clone)]
pub struct Sealer(pub Weak<Fixtures>);

impl Sealer {
    pub fn machine(&self) -> Result<Machine> {
        let over = || Fault::new("this sequence belongs to a run that is over");
        let fixtures = self.0.upgrade().ok_or_else(over)?;
        let mut m =
            Machine::empty(Rc::clone(&fixtures.host), Rc::clone(&fixtures.counters), self.clone());
        m.seal = count(&m.counters.seals);
        m.functions = Rc::clone(&fixtures.functions.borrow());
        m.globals.resize_with(fixtures.globals.borrow().len(), Value::default);
        Ok(m)
    }
}

impl Machine {
    pub(super) fn sealer(&self) -> Sealer {
        self.publish();
        self.sealer.clone()
    }

    /// Brings what sealed machines see up to date, if this is the main one.
    pub(super) fn publish(&self) {
        if let Some(fixtures) = self.fixtures.as_ref().filter(|it| !it.is_current.replace(true)) {
            let mut globals = self.globals.clone();
            fixtures.vars.borrow().iter().for_each(|&slot| globals[slot] = Value::Unset);
            drop(fixtures.globals.replace(globals));
            fixtures.functions.replace(Rc::clone(&self.functions));
        }
    }

    /// A sealed machine takes a global at its first use. Gives whether it is one that it may not.
    #[cold]
    pub(super) fn refuses_global(&mut self, slot: usize) -> bool {
        let Some(fixtures) = self.sealer.0.upgrade().filter(|_| self.seal != 0) else {
            return false;
        };
        if self.fixtures.is_none() {
            // In the REPL, a global may now hold a function that is newer than this machine.
            let globals = fixtures.globals.borrow();
            self.functions = Rc::clone(&fixtures.functions.borrow());
            self.globals.resize_with(globals.len().max(self.globals.len()), Value::default);
            self.globals[slot] = globals.get(slot).cloned().unwrap_or_default();
        }
        fixtures.vars.borrow().contains(&slot)
    }

    /// Runs the body of a `memo fn` with every `var` that there is so far out of its reach.
    pub(super) fn sealed_off<T>(
        &mut self,
        memo: &Rc<str>,
        run: impl FnOnce(&mut Machine) -> T,
    ) -> T {
        let mut hidden = Vec::new();
        if let Some(fixtures) = self.fixtures.as_ref().filter(|_| self.seal == 0) {
            let vars = fixtures.vars.borrow();
            hidden.extend(vars.iter().map(|&slot| (slot, self.globals[slot].take())));
        }
        let seal = std::mem::replace(&mut self.seal, count(&self.counters.seals));
        let outer = self.sealed_memo.replace(Rc::clone(memo));
        let outcome = run(self);
        (self.seal, self.sealed_memo) = (seal, outer);
        hidden.into_iter().for_each(|(slot, value)| self.globals[slot] = value);
        outcome
    }

    /// The error for a `var` that the seal keeps out.
    #[cold]
    pub(super) fn out_of_reach(&self, name: &str) -> Fault {
        let Some(memo) = &self.sealed_memo else { return uses_var(name) };
        Fault::new(format!(
            "`memo fn {memo}` calls a function that uses `{name}`, which is a `var`"
        ))
        .hint(format!(
            "`{name}` may change, and the remembered results would not: make it a `let`, copy \
             it into one, or pass it as an argument"
        ))
    }
}

#[cold]
pub fn uses_var(name: &str) -> Fault {
    Fault::new(format!("a function that a sequence keeps cannot use `{name}`, which is a `var`"))
        .hint(format!(
            "the sequence may run after `{name}` has changed: copy it into a `let` first"
        ))
}
