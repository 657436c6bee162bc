//! Recording what code does to the `var`s, to take it back or only to know of it.

use std::rc::Rc;

use super::Machine;
use super::machine::count;
use crate::value::{SharedVar, Value, equal};

/// The globals as they were, to go back to.
pub struct Checkpoint {
    globals: Vec<Value>,
    number: u64,
}

impl Machine {
    /// Starts recording changes. It must be followed by `roll_back` or `commit`.
    pub fn checkpoint(&mut self) -> Checkpoint {
        count(&self.counters.epoch);
        self.record_changes()
    }

    fn record_changes(&mut self) -> Checkpoint {
        self.undo.push(Vec::new());
        Checkpoint { globals: self.globals.clone(), number: count(&self.counters.checkpoints) }
    }

    /// Gives every `var` the value that it had at the checkpoint.
    pub fn roll_back(&mut self, Checkpoint { mut globals, .. }: Checkpoint) {
        globals.resize_with(self.globals.len(), Value::default);
        self.globals = globals;
        for (shared, value) in self.undo.pop().into_iter().flatten().rev() {
            shared.value.replace(value);
        }
        count(&self.counters.checkpoints);
        self.empty_caches();
    }

    pub fn commit(&mut self, checkpoint: Checkpoint) {
        self.keep_changes(checkpoint);
        self.empty_caches();
    }

    fn keep_changes(&mut self, checkpoint: Checkpoint) {
        drop(checkpoint);
        let lost = self.undo.pop().unwrap_or_default();
        if let Some(outer) = self.undo.last_mut() {
            outer.extend(lost);
        }
    }

    /// Also gives whether a `var` from before the run has another value after it.
    pub(super) fn watching<T>(&mut self, run: impl FnOnce(&mut Machine) -> T) -> (T, bool) {
        let before = self.record_changes();
        let outcome = run(self);
        let mut shared = self.undo.last().into_iter().flatten();
        let has_changed =
            before.globals.iter().zip(&self.globals).any(|(old, new)| differs(old, new))
                || shared.any(|(var, old)| {
                    var.born < before.number && differs(old, &var.value.borrow())
                });
        self.keep_changes(before);
        (outcome, has_changed)
    }

    /// To be called before a shared `var` is changed.
    #[inline(always)]
    pub(super) fn before_change(&mut self, shared: &Rc<SharedVar>) {
        let latest = self.counters.checkpoints.get();
        if shared.saved_for.replace(latest) != latest
            && let Some(undo) = self.undo.last_mut()
        {
            undo.push((Rc::clone(shared), shared.value.borrow().clone()));
        }
    }
}

fn differs(old: &Value, new: &Value) -> bool {
    !(old.is_vacant()
        || new.is_vacant()
        || old.is_same_allocation(new)
        || equal(old, new).unwrap_or(false) && old.fine_print().ok() == new.fine_print().ok())
}
