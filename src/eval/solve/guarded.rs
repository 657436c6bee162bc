//! Code that an unknown condition may or may not reach. It runs all the same, so it must leave no
//! trace but its value and what it states.

use std::rc::Rc;

use crate::analyse::{Variables, effects_of};
use crate::diagnostic::{Cause, Span};
use crate::eval::machine::Jump;
use crate::eval::{Builder, Eval, Frame, Machine, Unwind};
use crate::ir::Node;
use crate::value::unknown::Owner;
use crate::value::{Blame, Fault, Result, Value};

pub type Run<'a, T> = dyn Fn(&mut Machine, &mut Frame) -> Eval<T> + 'a;

/// A block, a condition on its unknowns, and the truth that it must have.
pub type Guard<'a> = (&'a Owner, &'a Value, bool);

/// What is known of such code before it runs.
#[derive(Clone)]
pub struct Guarded {
    /// The condition.
    pub span: Span,
    changes: Changes,
}

/// What it does to the `var`s outside it.
#[derive(Clone)]
enum Changes {
    None,
    /// A function that it calls might change one, so it has to be watched.
    Perhaps,
    /// It changes one itself, or returns.
    Refused(Rc<(fn() -> Fault, Span)>),
}

/// What the variables hold, for a second branch to read what the first has moved out.
pub struct SavedVariables {
    frame: Vec<Value>,
    shared: Vec<Value>,
    globals: Vec<Value>,
}

#[cold]
pub fn refused(what: &str) -> Fault {
    Fault::new(format!("{what} under an unknown condition"))
        .hint("such code runs whether or not the condition holds, so it can only give a value: `let n = if c { 1 } else { 0 }`")
}

fn leaving() -> Fault {
    refused("`return`, `break` and `continue` cannot be")
}

fn changing() -> Fault {
    refused("a `var` cannot be changed")
}

impl Builder<'_> {
    pub fn guarded<'n>(
        &self,
        condition: &Span,
        nodes: impl IntoIterator<Item = &'n Node> + Clone,
    ) -> Guarded {
        let (tables, span) = (self.tables, condition.clone());
        if !(tables.has_solve || tables.is_open_ended) {
            return Guarded { span, changes: Changes::None };
        }
        let is_inside = |[whole, value]: &&[Span; 2]| {
            let mut ranges = nodes.clone().into_iter().map(|node| node.span.range());
            ranges.any(|range| {
                range == value.range()
                    || range.start <= whole.range().start && whole.range().end <= range.end
            })
        };
        if let Some([whole, _]) = tables[self.function].returns.iter().find(is_inside) {
            return Guarded { span, changes: Changes::Refused(Rc::new((leaving, whole.clone()))) };
        }
        if effects_of(tables, nodes.clone()).writes.is_empty() {
            return Guarded { span, changes: Changes::None };
        }
        let nodes: Vec<&Node> = nodes.into_iter().collect();
        let (declared, mut changers) = (Variables::of(tables, &[], &nodes).declared, Vec::new());
        for node in nodes {
            node.each(|node| changers.extend(node.changed_places().map(|place| (place.var, node))));
        }
        let changes = match changers.iter().find(|(var, _)| !declared.contains(var)) {
            Some((_, node)) => Changes::Refused(Rc::new((changing, node.span.clone()))),
            None => Changes::Perhaps,
        };
        Guarded { span, changes }
    }
}

impl Guarded {
    /// Takes in the code that a later condition guards.
    pub fn include(&mut self, later: &Guarded) {
        if later.may_change_vars() && !matches!(self.changes, Changes::Refused(_)) {
            self.changes = later.changes.clone();
        }
    }

    pub fn may_change_vars(&self) -> bool {
        !matches!(self.changes, Changes::None)
    }

    /// Refuses it unseen, if it may change a `var`.
    pub fn refuse_changes(&self, m: &mut Machine) -> Eval<()> {
        match &self.changes {
            Changes::None => Ok(()),
            Changes::Perhaps => Err(m.fail(changing(), &self.span)),
            Changes::Refused(why) => Err(m.fail(why.0(), &why.1)),
        }
    }
}

impl Machine {
    pub(in crate::eval) fn is_under_guard(&self) -> bool {
        self.solving.iter().any(|problem| problem.owner.guard_depth() > 0)
    }

    /// Runs code that is reached only if the condition has this truth. `None` if it divides by
    /// zero, which rules that out.
    pub(in crate::eval) fn under<T>(
        &mut self,
        f: &mut Frame,
        (owner, condition, truth): Guard,
        guarded: &Guarded,
        run: &Run<T>,
    ) -> Eval<Option<T>> {
        if let Changes::Refused(_) = guarded.changes {
            guarded.refuse_changes(self)?;
        }
        let mut run = |m: &mut Machine| run(m, f).map_err(|_| m.suspend());
        let outcome = owner.under(condition, truth, || {
            if guarded.may_change_vars() { self.unless_vars_change(run) } else { run(self) }
        });
        outcome.map_err(|fault| {
            let is_leaving = fault.blame() == Blame::Jump && self.jump != Jump::Error;
            self.returned.set(Value::Unset);
            self.fail(if is_leaving { leaving() } else { fault }, &guarded.span)
        })
    }

    pub(in crate::eval) fn unless_vars_change<T>(
        &mut self,
        run: impl FnOnce(&mut Machine) -> Result<T>,
    ) -> Result<T> {
        let (outcome, has_changed) = self.watching(run);
        if has_changed { Err(changing()) } else { outcome }
    }

    /// Takes a division by zero under a guard as the guard's being false.
    pub(super) fn rule_out(&mut self, unwind: Unwind) -> Eval<()> {
        let is_guarded = self.solving.last().is_some_and(|it| it.owner.guard_depth() > 0);
        if is_guarded
            && self.jump == Jump::Error
            && self.error_mut().is_some_and(|error| error.cause == Cause::Undefined)
        {
            self.take_error();
            return Ok(());
        }
        Err(unwind)
    }

    pub(super) fn variables(&self, f: &Frame) -> SavedVariables {
        let shared = f.iter().filter_map(|slot| {
            if let Value::Shared(var) = slot { Some(var.value.borrow().clone()) } else { None }
        });
        SavedVariables {
            frame: f.to_vec(),
            shared: shared.collect(),
            globals: self.globals.clone(),
        }
    }

    pub(super) fn restore(
        &mut self,
        f: &mut Frame,
        SavedVariables { frame, shared, globals }: SavedVariables,
    ) {
        let mut shared = shared.into_iter();
        for (slot, value) in f.iter_mut().zip(frame).chain(self.globals.iter_mut().zip(globals)) {
            if let Value::Shared(var) = &value
                && let Some(held) = shared.next()
            {
                var.value.replace(held);
            }
            slot.set(value);
        }
    }
}
