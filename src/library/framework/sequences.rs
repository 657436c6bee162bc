//! How a library function gives a sequence, and keeps a function for it.

use crate::library::Args;
use crate::library::framework::gather::listed;
use crate::value::{Extent, Items, Result, Runtime, Value};

/// The sequence of what `produce` makes of the arguments, anew for each pass.
pub fn sequence_of(
    args: &mut Args,
    produce: impl Fn(&mut Args) -> Result<Items> + 'static,
) -> Result<Value> {
    let kept: Vec<Value> = args.0.iter_mut().map(Value::take).collect();
    // A trial on no items shows a bad argument now, where the call is written.
    let nothing = || Value::sequence(|| Ok(Items::made(Extent::Unknown, || Ok(None))));
    let emptied = kept.iter().map(|arg| if arg.is_lazy() { nothing() } else { arg.clone() });
    produce(&mut Args(&mut emptied.collect::<Vec<_>>()))?;
    Ok(Value::sequence(move || produce(&mut Args(&mut kept.clone()))))
}

/// A sequence if the first argument is lazy, and otherwise a list.
pub fn listed_or_lazy(args: &mut Args, produce: fn(&mut Args) -> Result<Items>) -> Result<Value> {
    if args[0].is_lazy() { sequence_of(args, produce) } else { listed(produce(args)?) }
}

/// For `Builtin::one_by_one`: the items, where `listed_or_lazy` would give a list.
pub fn unless_lazy(
    args: &mut Args,
    produce: fn(&mut Args) -> Result<Items>,
) -> Result<Option<Items>> {
    if args[0].is_lazy() { Ok(None) } else { produce(args).map(Some) }
}

/// A function that a sequence keeps. It runs sealed off from the script's `var`s.
pub struct Kept {
    runtime: Box<dyn Runtime>,
    function: Value,
    /// The argument that it was given as.
    index: usize,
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
        result.map_err(|fault| self.runtime.placed(fault.argument(self.index)))
    }
}

/// `sequence_of` for one that keeps the function at `index`.
pub fn sequence_keeping(
    args: &mut Args,
    runtime: &mut dyn Runtime,
    index: usize,
    produce: fn(&mut Args, Kept) -> Result<Items>,
) -> Result<Value> {
    let function = args.function(index)?;
    let sealed = runtime.sealed(&function).map_err(|fault| fault.argument(index))?;
    sequence_of(args, move |args| {
        produce(args, Kept { runtime: sealed()?, function: function.clone(), index })
    })
}
