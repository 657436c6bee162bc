//! Recording what code does to the `var`s, to take it back or only to know of it.

use std::rc::Rc;

use super::Machine;
use crate::value::{SharedVar, Value, equal};

/// For each open checkpoint, the values that shared `var`s have lost since, oldest first.
#[derive(Default)]
pub struct UndoLog(Vec<Vec<(Rc<SharedVar>, Value)>>);

impl UndoLog {
    /// To be called before a shared `var` is changed.
    #[inline(always)]
    pub fn save(&mut self, shared: &Rc<SharedVar>, latest_checkpoint: u64) {
        if shared.saved_for.replace(latest_checkpoint) != latest_checkpoint
            && let Some(lost) = self.0.last_mut()
        {
            lost.push((Rc::clone(shared), shared.value.borrow().clone()));
        }
    }

    fn undo(&mut self) {
        for (shared, value) in self.0.pop().into_iter().flatten().rev() {
            shared.value.replace(value);
        }
    }

    /// Leaves the latest changes to the checkpoint around them.
    fn keep(&mut self) {
        let lost = self.0.pop().unwrap_or_default();
        if let Some(outer) = self.0.last_mut() {
            outer.extend(lost);
        }
    }
}

/// The globals as they were, to go back to.
pub struct Checkpoint {
    globals: Vec<Value>,
    number: u64,
}

impl Machine {
    /// Starts recording changes. It must be followed by `roll_back` or `commit`.
    pub fn checkpoint(&mut self) -> Checkpoint {
        self.context.epoch.increment();
        self.record_changes()
    }

    fn record_changes(&mut self) -> Checkpoint {
        self.undo.0.push(Vec::new());
        Checkpoint { globals: self.globals.clone(), number: self.context.checkpoints.increment() }
    }

    /// Gives every `var` the value that it had at the checkpoint.
    pub fn roll_back(&mut self, Checkpoint { mut globals, .. }: Checkpoint) {
        globals.resize_with(self.globals.len(), Value::default);
        self.globals = globals;
        self.undo.undo();
        self.context.checkpoints.increment();
        self.empty_caches();
    }

    pub fn commit(&mut self, checkpoint: Checkpoint) {
        drop(checkpoint);
        self.undo.keep();
        self.empty_caches();
    }

    /// Also gives whether a `var` from before the run has another value after it.
    pub(super) fn watching<T>(&mut self, run: impl FnOnce(&mut Machine) -> T) -> (T, bool) {
        let before = self.record_changes();
        let outcome = run(self);
        let mut shared = self.undo.0.last().into_iter().flatten();
        let has_changed =
            before.globals.iter().zip(&self.globals).any(|(old, new)| differs(old, new))
                || shared.any(|(var, old)| {
                    var.born < before.number && differs(old, &var.value.borrow())
                });
        self.undo.keep();
        (outcome, has_changed)
    }
}

fn differs(old: &Value, new: &Value) -> bool {
    !(old.is_vacant()
        || new.is_vacant()
        || old.is_same_allocation(new)
        || equal(old, new).unwrap_or(false) && old.exact_hash().ok() == new.exact_hash().ok())
}
