//! Where each variable lives, and reading and writing it there.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::machine::Unwind;
use super::operand::NOWHERE;
use super::{Builder, Eval, Frame, Machine};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Place, VarId};
use crate::resolve::{Home, INPUT};
use crate::value::{SharedVar, Value};

#[derive(Clone, Copy)]
pub enum Slot {
    Local(usize),
    Global(usize),
    /// A local slot that holds a `Value::Shared`.
    Shared(usize),
}

impl Slot {
    /// Starts a new life of the variable, which earlier closures do not see.
    #[inline(always)]
    pub fn declare(self, m: &mut Machine, f: &mut Frame, value: Value) {
        match self {
            Slot::Local(slot) => f[slot].set(value),
            Slot::Global(slot) => m.globals[slot].set(value),
            Slot::Shared(slot) => f[slot].set(new_shared(m, value)),
        }
    }
}

#[inline(never)]
fn new_shared(m: &Machine, value: Value) -> Value {
    Value::Shared(Rc::new(SharedVar { value: RefCell::new(value), saved_for: Cell::new(m.epoch) }))
}

/// One mention of a variable.
#[derive(Clone)]
pub struct Variable {
    pub slot: Slot,
    pub is_last_use: bool,
    is_input: bool,
    span: Span,
}

impl Variable {
    /// Its value, moved out if this is the last use.
    #[inline(never)]
    pub fn fetch(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        // An `Unset` left behind would make the assignment that follows look too early.
        let take = |value: &mut Value| std::mem::replace(value, Value::None);
        if self.is_last_use { self.change(m, f, take) } else { self.look(m, f, Value::clone) }
    }

    /// Its index in the frame and among the globals; one of them is `NOWHERE`.
    pub fn places(&self) -> (usize, usize) {
        match self.slot {
            Slot::Local(slot) | Slot::Shared(slot) => (slot, NOWHERE),
            Slot::Global(slot) => (NOWHERE, slot),
        }
    }

    /// Looks at its value where it is.
    #[inline(always)]
    pub fn look<T>(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        look: impl FnOnce(&Value) -> T,
    ) -> Eval<T> {
        let value = match self.slot {
            Slot::Local(slot) | Slot::Shared(slot) => &mut f[slot],
            Slot::Global(slot) => &mut m.globals[slot],
        };
        let borrowed;
        let seen = match &*value {
            Value::Unset => return Err(self.not_set(m)),
            Value::Shared(shared) => {
                borrowed = shared.value.borrow();
                &*borrowed
            }
            plain => plain,
        };
        Ok(look(seen))
    }

    /// Lets go of the value if this is its last use, so that others can change it in place.
    #[inline(always)]
    pub fn release(&self, f: &mut Frame) {
        if let (true, Slot::Local(slot)) = (self.is_last_use, self.slot) {
            f[slot].set(Value::Unset);
        }
    }

    /// `change` must run no code of the script.
    #[inline(always)]
    pub fn change<T>(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        change: impl FnOnce(&mut Value) -> T,
    ) -> Eval<T> {
        let mut borrowed;
        let value = match self.slot {
            Slot::Local(slot) => &mut f[slot],
            Slot::Global(slot) if !m.globals[slot].is_unset() => &mut m.globals[slot],
            Slot::Shared(slot) if let Value::Shared(shared) = &f[slot] => {
                m.before_change(shared);
                borrowed = shared.value.borrow_mut();
                &mut *borrowed
            }
            _ => return Err(self.not_set(m)),
        };
        Ok(change(value))
    }

    #[cold]
    #[inline(never)]
    fn not_set(&self, m: &mut Machine) -> Unwind {
        let error = if self.is_input {
            Diagnostic::error("there is no input")
                .hint("an example gives it with `input = \"…\"`; the REPL takes `:input FILE` or `:paste`")
        } else {
            Diagnostic::error(format!("`{}` has no value yet", self.span.text()))
                .hint("its declaration must run before this does")
        };
        m.raise(error.at(&self.span))
    }
}

impl Builder<'_> {
    pub(super) fn slot(&self, var: VarId) -> Slot {
        let facts = &self.tables[self.function];
        let slot = match self.tables[var].home {
            Home::Global(slot) => return Slot::Global(slot),
            Home::Local { owner, slot } if owner == self.function => slot,
            Home::Local { .. } => {
                facts.locals + facts.captures.iter().take_while(|&&other| other != var).count()
            }
        };
        if self.tables[var].is_shared() { Slot::Shared(slot) } else { Slot::Local(slot) }
    }

    /// The place in the frame of a variable that is not global.
    pub(super) fn frame_index(&self, var: VarId) -> usize {
        let (Slot::Local(slot) | Slot::Shared(slot) | Slot::Global(slot)) = self.slot(var);
        slot
    }

    pub(super) fn variable(&self, place: &Place) -> Variable {
        let Place { var, is_last_use, .. } = *place;
        Variable {
            slot: self.slot(var),
            is_last_use,
            is_input: var == INPUT,
            span: place.var_span.clone(),
        }
    }
}
