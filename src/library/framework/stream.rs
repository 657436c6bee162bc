//! A first argument whose items are taken one by one, and folds over those.

use super::call::{Arguments, FromArgument, ParameterType, Role};
use super::kinds::{ITEMS, Kinds};
use super::parameters::{Blamed, OneOf};
use crate::value::{Flow, Items, Result, Runtime, Value, unknown};

/// Only a first argument can be streamed.
const ITEMS_SLOT: usize = 0;

/// Its value is `Unset` if the items are not stored, and come from `Runtime::feed`. What goes wrong
/// with an item is blamed on it.
pub struct Stream<'a, const KINDS: Kinds = ITEMS> {
    pub source: OneOf<'a, KINDS>,
    pub runtime: &'a mut dyn Runtime,
}

impl<const KINDS: Kinds> FromArgument for Stream<'_, KINDS> {
    type Read<'a> = Stream<'a, KINDS>;
    const TYPE: ParameterType = ParameterType::with(KINDS, Role::Streamed);

    #[inline(always)]
    fn read<'a>(arguments: &mut Arguments<'a>) -> Result<Stream<'a, KINDS>> {
        let source = <OneOf<KINDS> as FromArgument>::read(arguments)?;
        Ok(Stream { source, runtime: <&mut dyn Runtime>::read(arguments)? })
    }
}

impl<'a, const KINDS: Kinds> std::ops::Deref for Stream<'a, KINDS> {
    type Target = OneOf<'a, KINDS>;

    fn deref(&self) -> &Self::Target {
        &self.source
    }
}

impl<const KINDS: Kinds> std::ops::DerefMut for Stream<'_, KINDS> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.source
    }
}

impl<const KINDS: Kinds> Stream<'_, KINDS> {
    /// Visits every item.
    #[inline(always)]
    pub fn each(
        &mut self,
        mut visit: impl FnMut(&mut dyn Runtime, Value) -> Result<()>,
    ) -> Result<()> {
        self.visit(false, |runtime, item| visit(runtime, item).map(|()| Flow::Continue))
    }

    /// Like `each`, but may stop early, so the items may be endless.
    #[inline(always)]
    pub fn each_until(
        &mut self,
        visit: impl FnMut(&mut dyn Runtime, Value) -> Result<Flow>,
    ) -> Result<()> {
        self.visit(true, visit)
    }

    #[inline(always)]
    pub fn fold(&mut self, fold: Fold) -> Result<Value> {
        self.fold_with(fold, |_, state, item| (fold.step)(state, item))
    }

    /// A fold whose `step` first does something with each item.
    #[inline(always)]
    pub fn fold_with(
        &mut self,
        fold: Fold,
        mut step: impl FnMut(&mut dyn Runtime, &mut Value, Value) -> Result<Flow>,
    ) -> Result<Value> {
        let mut state = Value::Unset;
        match self.visit(fold.may_stop, |runtime, item| step(runtime, &mut state, item)) {
            Ok(()) => fold.finish(state),
            Err(fault) => unknown::recover(state, fault),
        }
    }

    #[inline(always)]
    fn visit(
        &mut self,
        may_stop: bool,
        mut visit: impl FnMut(&mut dyn Runtime, Value) -> Result<Flow>,
    ) -> Result<()> {
        let mut visit = |runtime: &mut dyn Runtime, item| visit(runtime, item).blame(ITEMS_SLOT);
        if self.value.is_unset() {
            return self.runtime.feed(may_stop, &mut visit);
        }
        visit_items(self.source.items()?, self.runtime, may_stop, visit).blame(ITEMS_SLOT)
    }
}

/// Unless the visitor `may_stop`, endless items are an error.
#[inline(always)]
pub fn visit_items(
    mut items: Items,
    runtime: &mut dyn Runtime,
    may_stop: bool,
    mut visit: impl FnMut(&mut dyn Runtime, Value) -> Result<Flow>,
) -> Result<()> {
    if !may_stop {
        items.must_end()?;
    }
    while let Some(item) = items.pull()? {
        if visit(runtime, item)? == Flow::Stop {
            break;
        }
    }
    Ok(())
}

/// A function of items as one step for each, on a state that starts as `Unset`. The same steps
/// serve a stream, a stored list, a comprehension's loop and a worker's batch.
#[derive(Clone, Copy)]
pub struct Fold {
    pub step: fn(&mut Value, Value) -> Result<Flow>,
    /// The result, if the state is still `Unset` at the end.
    pub otherwise: fn() -> Result<Value>,
    pub may_stop: bool,
    /// Whether its step on two ints adds them, which a loop can do without calling it.
    pub adds_ints: bool,
}

impl Fold {
    pub const fn new(
        step: fn(&mut Value, Value) -> Result<Flow>,
        otherwise: fn() -> Result<Value>,
    ) -> Fold {
        Fold { step, otherwise, may_stop: false, adds_ints: false }
    }

    #[inline(always)]
    pub fn finish(self, state: Value) -> Result<Value> {
        match state {
            Value::Unset => (self.otherwise)().blame(ITEMS_SLOT),
            Value::Unknown(_) => unknown::finish(state),
            _ => Ok(state),
        }
    }

    /// For `Quick`, of a fold that starts from its first int: the result for a list or tuple of
    /// ints, if every state is one too.
    #[inline(always)]
    pub fn of_ints(self, items: &Value) -> Option<Value> {
        let int = |value: &Value| if let Value::Int(n) = *value { Some(n) } else { None };
        let items = items.as_seq()?;
        let (first, rest) = items.split_first()?;
        let step = |so_far, item| {
            let mut state = Value::Int(so_far);
            (self.step)(&mut state, Value::Int(int(item)?)).ok()?;
            int(&state).inspect(|_| std::mem::forget(state))
        };
        rest.iter().try_fold(int(first)?, step).map(Value::Int)
    }
}
