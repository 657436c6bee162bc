//! One run of a `solve` block: what it has stated, and the unknown conditions that it is under.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use super::{Sort, Unknown};
use crate::engine::linear::Goal;
use crate::engine::logic::{Claim, Model};
use crate::value::{Fault, Result, Set, Value};

/// Every unknown holds its block's.
#[derive(Clone)]
pub struct Owner(Rc<Shared>);

struct Shared {
    model: RefCell<Model>,
    guards: RefCell<Vec<Guard>>,
    /// An unknown item is compared by its value's position here.
    codes: RefCell<Set>,
}

/// The code that is running is reached only if the condition has this truth.
struct Guard {
    condition: Value,
    truth: bool,
    /// That this guard and those before it are passed. Most are never asked.
    is_passed: Option<Claim>,
}

impl Owner {
    pub fn new(goal: Goal) -> Owner {
        let model = RefCell::new(Model::new(goal));
        Owner(Rc::new(Shared { model, guards: RefCell::default(), codes: RefCell::default() }))
    }

    /// No script code may run while this is held.
    pub fn model(&self) -> RefMut<'_, Model> {
        self.0.model.borrow_mut()
    }

    pub fn is(&self, other: &Owner) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn check(&self, other: &Owner) -> Result<()> {
        if self.is(other) {
            return Ok(());
        }
        Err(Fault::new("this mixes the unknowns of two `solve` blocks")
            .hint("declare them all in one block"))
    }

    /// Whether any of the block's unknowns is still held.
    pub fn has_unknowns_alive(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }

    pub(super) fn unknown(&self, sort: Sort) -> Value {
        Value::Unknown(Rc::new(Unknown { sort, owner: self.clone() }))
    }

    pub(super) fn code(&self, item: &Value) -> Result<usize> {
        let mut codes = self.0.codes.borrow_mut();
        let known = codes.position(item)?;
        known.map_or_else(|| codes.add(item.clone()).map(|_| codes.len() - 1), Ok)
    }

    pub fn guard_depth(&self) -> usize {
        self.0.guards.borrow().len()
    }

    /// Until `drop_guards`, what is stated holds only if the condition has this truth.
    pub fn push_guard(&self, condition: &Value, truth: bool) {
        let guard = Guard { condition: condition.clone(), truth, is_passed: None };
        self.0.guards.borrow_mut().push(guard);
    }

    pub fn drop_guards(&self, depth: usize) {
        self.0.guards.borrow_mut().truncate(depth);
    }

    /// That the running code is reached.
    pub fn is_reached(&self) -> Result<Claim> {
        let mut guards = self.0.guards.borrow_mut();
        let asked = guards.iter().rposition(|guard| guard.is_passed.is_some());
        let mut is_passed = asked.and_then(|at| guards[at].is_passed).unwrap_or(Claim::TRUE);
        for guard in &mut guards[asked.map_or(0, |at| at + 1)..] {
            let claim = self.claim(&guard.condition)?.is(guard.truth);
            is_passed = self.model().all([is_passed, claim]);
            guard.is_passed = Some(is_passed);
        }
        Ok(is_passed)
    }

    /// States that the claim holds if the running code is reached.
    pub fn demand(&self, claim: Claim) -> Result<()> {
        if claim == Claim::TRUE {
            return Ok(());
        }
        let is_reached = self.is_reached()?;
        let mut model = self.model();
        let rule = model.any([!is_reached, claim]);
        if model.is_open(rule) {
            return Err(open_ended());
        }
        model.rules.push(rule);
        Ok(())
    }

    /// Does `work` under a guard. If it has no value, as with a bad index, the guard is ruled out.
    pub fn under<T>(
        &self,
        condition: &Value,
        truth: bool,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        let depth = self.guard_depth();
        self.push_guard(condition, truth);
        let outcome = match work() {
            Err(fault) if fault.is_undefined() => {
                self.drop_guards(depth + 1);
                self.demand(Claim::FALSE).map(|()| None)
            }
            outcome => outcome.map(Some),
        };
        self.drop_guards(depth);
        outcome
    }
}

#[cold]
pub(super) fn open_ended() -> Fault {
    Fault::new("a comparison with a `rat` unknown cannot be strict, negated or a condition")
        .hint("use `==`, `<=` or `>=`, joined by `and` and `or`")
}
