//! A sequence runs at any later time, on a machine of its own that is sealed off from the
//! script's `var`s. So going over one needs nothing of whoever asks for its items.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::code::Code;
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
    /// How many sealed machines there have been.
    pub seals: Cell<u64>,
    pub epoch: Rc<Cell<u64>>,
    pub host: Rc<dyn Host>,
}

/// Makes sealed machines. It does not keep the script's values alive, as it is among them.
#[derive(Clone)]
pub struct Sealer(pub Weak<Fixtures>);

impl Sealer {
    pub fn machine(&self) -> Result<Machine> {
        let over = || Fault::new("this sequence belongs to a run that is over");
        let fixtures = self.0.upgrade().ok_or_else(over)?;
        fixtures.seals.set(fixtures.seals.get() + 1);
        let mut m =
            Machine::empty(Rc::clone(&fixtures.host), Rc::clone(&fixtures.epoch), self.clone());
        m.seal = fixtures.seals.get();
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
        // In the REPL, a global may have come to hold a function that is newer than this machine.
        let globals = fixtures.globals.borrow();
        self.functions = Rc::clone(&fixtures.functions.borrow());
        self.globals.resize_with(globals.len().max(self.globals.len()), Value::default);
        self.globals[slot] = globals.get(slot).cloned().unwrap_or_default();
        fixtures.vars.borrow().contains(&slot)
    }
}

#[cold]
pub fn uses_var(name: &str) -> Fault {
    Fault::new(format!("a function that a sequence keeps cannot use `{name}`, which is a `var`"))
        .hint(format!(
            "the sequence may run after `{name}` has changed: copy it into a `let` first"
        ))
}
