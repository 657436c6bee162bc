//! Parameters that are functions to call.

use super::call::{Arguments, FromArgument, ParameterType};
use super::kinds::FUNCTION;
use super::parameters::{Blamed, parameter, wrong};
use crate::value::{Items, Result, Runtime, SideEffects, Value, unknown};

/// A function, which is blamed for what goes wrong in calling it.
#[derive(Clone, Copy)]
pub struct Callback<'a> {
    pub function: &'a Value,
    pub slot: usize,
}

parameter!(Callback<'a>: FUNCTION, Role::Called, |function, slot| match function {
    Value::Function(_) => Ok(Callback { function, slot }),
    other => Err(wrong(other, slot, "a function")),
});

/// A `key` function, which may be left out or `none`.
pub struct Key<'a>(pub Option<Callback<'a>>);

impl FromArgument for Key<'_> {
    type Read<'a> = Key<'a>;
    const TYPE: ParameterType = Callback::TYPE.optional();

    #[inline(always)]
    fn read<'a>(arguments: &mut Arguments<'a>) -> Result<Key<'a>> {
        if let none @ Value::None = &mut arguments.call.slots[0] {
            *none = Value::Unset;
        }
        Option::<Callback>::read(arguments).map(Key)
    }
}

impl Callback<'_> {
    #[inline(always)]
    pub fn call<const N: usize>(
        self,
        runtime: &mut dyn Runtime,
        args: [Value; N],
    ) -> Result<Value> {
        runtime.call_with(self.function, args).blame(self.slot)
    }

    /// What it makes of an item. That of a guarded item is guarded too.
    #[inline(always)]
    pub fn apply(self, runtime: &mut dyn Runtime, item: Value) -> Result<Value> {
        if item.is_guarded() {
            self.under_guard(runtime, &item)
        } else {
            self.call(runtime, [item])
        }
    }

    #[cold]
    fn under_guard(self, runtime: &mut dyn Runtime, item: &Value) -> Result<Value> {
        let mut apply = |item: &Value| runtime.apply_under_guard(self.function, item.clone());
        if item.is_guarded() { unknown::if_there(item, apply) } else { apply(item) }
            .blame(self.slot)
    }

    /// Like `apply`, for one that must give a bool, known or not. If `is_in_doubt`, an unknown
    /// decides whether the call is made at all.
    #[inline(always)]
    pub fn verdict(
        self,
        runtime: &mut dyn Runtime,
        item: Value,
        is_in_doubt: bool,
    ) -> Result<Value> {
        match if is_in_doubt {
            self.under_guard(runtime, &item)
        } else {
            self.apply(runtime, item)
        }? {
            verdict @ (Value::True | Value::False) => Ok(verdict),
            verdict if verdict.is_absent() || verdict.unguarded().1.may_be_bool() => Ok(verdict),
            other => Err(wrong(other.unguarded().1, self.slot, "this function to give a bool")),
        }
    }

    /// For one that must give a known bool.
    #[inline(always)]
    pub fn test(self, runtime: &mut dyn Runtime, item: Value) -> Result<bool> {
        runtime.test(self.function, item).blame(self.slot)
    }

    /// See `Runtime::apply_watched`.
    #[inline(always)]
    pub fn watch(self, runtime: &mut dyn Runtime, item: Value) -> Result<(Value, SideEffects)> {
        runtime.apply_watched(self.function, item).blame(self.slot)
    }

    /// The sequence of what `produce` makes with this function, anew for each pass.
    pub fn sequence(
        self,
        runtime: &mut dyn Runtime,
        produce: impl Fn(Kept) -> Result<Items> + 'static,
    ) -> Result<Value> {
        let (function, slot) = (self.function.clone(), self.slot);
        let sealed = runtime.sealed(&function).blame(slot)?;
        Ok(Value::sequence(move || {
            produce(Kept { runtime: sealed()?, function: function.clone(), slot })
        }))
    }
}

/// A function that a sequence keeps. It runs sealed off from the script's `var`s.
pub struct Kept {
    runtime: Box<dyn Runtime>,
    function: Value,
    slot: usize,
}

impl Kept {
    #[inline(always)]
    pub fn call<const N: usize>(&mut self, args: [Value; N]) -> Result<Value> {
        let result = self.runtime.call_with(&self.function, args);
        self.placed(result)
    }

    #[inline(always)]
    pub fn test(&mut self, item: Value) -> Result<bool> {
        let result = self.runtime.test(&self.function, item);
        self.placed(result)
    }

    /// Blames the function where it was given, which is far from where the item was asked for.
    #[inline(always)]
    pub fn placed<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|fault| self.runtime.placed(fault.argument(self.slot)))
    }
}
