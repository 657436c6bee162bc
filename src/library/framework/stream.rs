//! A first argument whose items are taken one by one, and folds over those.

use super::call::{Arguments, FromArgument, ParameterType, Role};
use super::kinds::{ITEMS, Kinds};
use super::parameters::{Blamed, OneOf};
use crate::value::{Flow, Items, Result, Runtime, Value, unknown};

/// Only a first argument can be streamed.
const ITEMS_SLOT: usize = 0;

/// Its value is `Unset` if the items are not stored, and come from the runtime. What goes wrong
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
    /// Items that a library function gave without their list, and how many, if any may be skipped.
    pub fn settled(&mut self) -> Option<(&mut Items, usize)> {
        let items = self.source.value.is_unset().then(|| self.runtime.produced())??;
        items.settled_len().map(|len| (items, len))
    }

    /// For a function that takes guarded items: a list of unknown length gives it those.
    #[inline(always)]
    pub fn admit_guarded(&mut self) {
        if let Some(items) = self.source.value.guarded_items() {
            *self.source.value = items.to_vec().into();
        }
    }

    /// How many items there are; 0 if only going over them would tell.
    pub fn known_len(&mut self) -> Result<usize> {
        match self.settled() {
            Some((_, len)) => Ok(len),
            None => self.source.known_len(),
        }
    }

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
        let mut items = match self.value.is_unset().then(|| self.runtime.produced()) {
            None => self.source.items()?,
            Some(Some(produced)) => std::mem::replace(produced, Items::NONE),
            Some(None) => return self.runtime.feed(may_stop, &mut visit),
        };
        if !may_stop {
            items.must_end().blame(ITEMS_SLOT)?;
        }
        while let Some(item) = items.pull().blame(ITEMS_SLOT)? {
            if visit(self.runtime, item)? == Flow::Stop {
                break;
            }
        }
        Ok(())
    }
}

/// A function of items as one step for each, on a state that starts as `Unset`. The same steps
/// serve a stream, a stored list, a comprehension's loop and a worker's batch.
#[derive(Clone, Copy)]
pub struct Fold {
    pub step: fn(&mut Value, Value) -> Result<Flow>,
    /// The result, if the state is still `Unset` at the end.
    pub otherwise: fn() -> Result<Value>,
    /// The result, if the state is an object at the end.
    pub settle: fn(Value) -> Result<Value>,
    pub may_stop: bool,
    /// Whether its step on two ints adds them, which a loop can do without calling it.
    pub adds_ints: bool,
    /// A bool for which its step does nothing, and so need not be called either.
    pub passes_over: Option<bool>,
}

impl Fold {
    pub const fn new(
        step: fn(&mut Value, Value) -> Result<Flow>,
        otherwise: fn() -> Result<Value>,
    ) -> Fold {
        Fold { step, otherwise, settle: Ok, may_stop: false, adds_ints: false, passes_over: None }
    }

    #[inline(always)]
    pub fn finish(self, state: Value) -> Result<Value> {
        match state {
            Value::Unset => (self.otherwise)().blame(ITEMS_SLOT),
            Value::Unknown(_) => unknown::finish(state),
            Value::Object(_) => (self.settle)(state),
            _ => Ok(state),
        }
    }

    /// For `Quick`, of a fold that starts from its first int: the result for a list or tuple of
    /// ints, if every state is one too.
    #[inline(always)]
    pub fn of_ints(items: &Value, step: impl Fn(i64, i64) -> Option<i64>) -> Option<Value> {
        let int = |value: &Value| if let Value::Int(n) = *value { Some(n) } else { None };
        items.with_slice(|items| {
            let step = |so_far, item: &Value| int(item).and_then(|n| step(so_far, n)).ok_or(());
            let first = int(&*items.get(0)?)?;
            items.part(1..items.len()).try_fold(first, step).ok().map(Value::Int)
        })?
    }
}
