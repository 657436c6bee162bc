//! Where each variable lives, and reading and writing it there.

use super::{Builder, Eval, Frame, Machine};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Home, INPUT, Place, VarId};
use crate::value::{Fault, Value};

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

    /// Changes what it holds, which may be `Unset`; `None` if this machine may not.
    /// `change` must run no code of the script.
    #[inline(always)]
    pub fn reach<T>(
        self,
        m: &mut Machine,
        f: &mut Frame,
        change: impl FnOnce(&mut Value) -> T,
    ) -> Option<T> {
        let mut borrowed;
        Some(change(match self {
            Slot::Local(slot) => &mut f[slot],
            Slot::Global(slot) => &mut m.globals[slot],
            Slot::Shared(slot) => {
                let shared = m.seal.cell(&f[slot])?;
                m.undo.save(shared, m.context.checkpoints.get());
                borrowed = shared.value.borrow_mut();
                &mut borrowed
            }
        }))
    }
}

#[inline(never)]
fn new_shared(m: &Machine, value: Value) -> Value {
    Value::shared(value, m.context.checkpoints.get(), m.seal.number)
}

/// One mention of a variable.
#[derive(Clone)]
pub struct Variable {
    pub slot: Slot,
    pub is_last_use: bool,
    is_input: bool,
    pub span: Span,
}

impl Variable {
    /// Its value, moved out if this is the last use.
    #[inline(never)]
    pub fn fetch(&self, m: &mut Machine, f: &mut Frame) -> Eval<Value> {
        let value = if self.is_last_use {
            self.change(m, f, Value::moved)
        } else {
            self.look(m, f, Value::clone)
        }?;
        if value.is_released() { Err(m.fail(Fault::released(), &self.span)) } else { Ok(value) }
    }

    /// Looks at its value where it is. `look` may run sequences, as those reach no `var`.
    #[inline(always)]
    pub fn look<T>(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        look: impl FnOnce(&Value) -> T,
    ) -> Eval<T> {
        self.check(m, f)?;
        let borrowed;
        Ok(look(match self.slot {
            Slot::Global(slot) => &m.globals[slot],
            Slot::Shared(slot) if let Value::Shared(shared) = &f[slot] => {
                borrowed = shared.value.borrow();
                &borrowed
            }
            Slot::Local(slot) | Slot::Shared(slot) => &f[slot],
        }))
    }

    #[inline(always)]
    pub fn change<T>(
        &self,
        m: &mut Machine,
        f: &mut Frame,
        change: impl FnOnce(&mut Value) -> T,
    ) -> Eval<T> {
        self.check(m, f)?;
        Ok(self.slot.reach(m, f, change).expect("it has just been checked"))
    }

    /// Makes sure that it has a value that this machine may use.
    #[inline(always)]
    fn check(&self, m: &mut Machine, f: &Frame) -> Eval<()> {
        let has_value = match self.slot {
            Slot::Local(_) => true,
            Slot::Global(slot) => !m.globals[slot].is_unset(),
            Slot::Shared(slot) => {
                m.seal.cell(&f[slot]).is_some_and(|it| !it.value.borrow().is_unset())
            }
        };
        if has_value { Ok(()) } else { self.find(m, f) }
    }

    #[cold]
    #[inline(never)]
    fn find(&self, m: &mut Machine, f: &Frame) -> Eval<()> {
        let is_refused = match self.slot {
            Slot::Global(slot) => m.refuses_global(slot),
            Slot::Local(slot) | Slot::Shared(slot) => {
                !f[slot].is_unset() && m.seal.cell(&f[slot]).is_none()
            }
        };
        let error = match self.slot {
            _ if is_refused => m.seal.out_of_reach(self.span.text()).into_diagnostic(),
            Slot::Global(slot) if !m.globals[slot].is_unset() => return Ok(()),
            _ if self.is_input => Diagnostic::error("there is no input")
                .hint("an example gives it with `input = \"…\"`; the REPL takes `:input FILE` or `:paste`"),
            _ => Diagnostic::error(format!("`{}` has no value yet", self.span.text()))
                .hint("its declaration must run before this does"),
        };
        m.failure.missing = Some(self.span.clone());
        Err(m.raise(error.at(&self.span)))
    }
}

impl Builder<'_> {
    pub fn slot(&self, var: VarId) -> Slot {
        let facts = &self.tables[self.function];
        let slot = match self.tables[var].home {
            Home::Global(slot) => return Slot::Global(slot),
            Home::Local { owner, slot } if owner == self.function => slot,
            Home::Local { owner, slot } => {
                match facts.guests.iter().find(|(guest, _)| *guest == owner) {
                    Some((_, start)) => start + slot,
                    None => {
                        facts.locals + facts.captures.iter().take_while(|&&it| it != var).count()
                    }
                }
            }
        };
        if self.tables[var].is_shared { Slot::Shared(slot) } else { Slot::Local(slot) }
    }

    /// The place in the frame of a variable that is not global.
    pub fn frame_index(&self, var: VarId) -> usize {
        let (Slot::Local(slot) | Slot::Shared(slot) | Slot::Global(slot)) = self.slot(var);
        slot
    }

    pub fn variable(&self, place: &Place) -> Variable {
        let Place { var, is_last_use, .. } = *place;
        Variable {
            slot: self.slot(var),
            is_last_use,
            is_input: var == INPUT,
            span: place.var_span.clone(),
        }
    }
}
