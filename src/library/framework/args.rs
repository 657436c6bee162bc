//! A library function's arguments, read with errors that blame the right one.

use std::rc::Rc;

use crate::engine::number::Num;
use crate::library::Fold;
use crate::value::{Fault, Flow, Grid, Items, Opaque, Range, Result, Runtime, Value, unknown};

/// One slot for each parameter of the form being called; one left out holds `Unset`.
pub struct Args<'a>(pub &'a mut [Value]);

/// Blames a failure on one argument.
pub trait Blamed<T> {
    fn blame(self, index: usize) -> Result<T>;
}

impl<T, E: Into<Fault>> Blamed<T> for std::result::Result<T, E> {
    #[inline(always)]
    fn blame(self, index: usize) -> Result<T> {
        self.map_err(|fault| fault.into().argument(index))
    }
}

impl std::ops::Index<usize> for Args<'_> {
    type Output = Value;

    #[inline(always)]
    fn index(&self, index: usize) -> &Value {
        &self.0[index]
    }
}

impl Args<'_> {
    /// Moves an argument out, so that it can be changed in place if nothing else holds it.
    #[inline(always)]
    pub fn take(&mut self, index: usize) -> Value {
        self.0[index].take()
    }

    #[inline(always)]
    pub fn has(&self, index: usize) -> bool {
        !self[index].is_unset()
    }

    /// Reads an argument that may be left out: `args.optional(1, Args::text)?.unwrap_or("")`.
    #[inline(always)]
    pub fn optional<'s, T>(
        &'s self,
        index: usize,
        read: impl FnOnce(&'s Self, usize) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.has(index) { read(self, index).map(Some) } else { Ok(None) }
    }

    /// The error for an argument that is not what is `wanted`, such as "a text".
    #[cold]
    pub fn wrong(&self, index: usize, wanted: &str) -> Fault {
        Fault::expected(wanted, &self[index]).argument(index)
    }

    #[inline(always)]
    fn read<'s, T>(
        &'s self,
        index: usize,
        wanted: &str,
        view: impl FnOnce(&'s Value) -> Option<T>,
    ) -> Result<T> {
        view(&self[index]).ok_or_else(|| self.wrong(index, wanted))
    }

    #[inline]
    pub fn bool(&self, index: usize) -> Result<bool> {
        self.read(index, "a bool", Value::as_bool)
    }

    /// A bool that is false when left out.
    #[inline]
    pub fn flag(&self, index: usize) -> Result<bool> {
        Ok(self.has(index) && self.bool(index)?)
    }

    #[inline]
    pub fn number(&self, index: usize) -> Result<Num> {
        self.read(index, "a number", Value::as_number)
    }

    /// An int of any size.
    #[inline]
    pub fn whole(&self, index: usize) -> Result<Num> {
        self.read(index, "an int", Value::as_whole)
    }

    /// An int that is not negative. One past `usize` reads as `usize::MAX`.
    #[inline]
    pub fn count(&self, index: usize) -> Result<usize> {
        let count =
            self.read(index, "an int of 0 or more", |n| n.as_whole().filter(|n| !n.is_negative()))?;
        Ok(count.to_i64().and_then(|n| usize::try_from(n).ok()).unwrap_or(usize::MAX))
    }

    #[inline]
    pub fn text(&self, index: usize) -> Result<&str> {
        self.read(index, "a text", Value::as_str)
    }

    #[inline]
    pub fn char(&self, index: usize) -> Result<char> {
        self.read(index, "one character", Value::as_char)
    }

    #[inline]
    pub fn range(&self, index: usize) -> Result<&Range> {
        self.read(index, "a range", |value| {
            if let Value::Range(range) = value { Some(&**range) } else { None }
        })
    }

    #[inline]
    pub fn grid(&self, index: usize) -> Result<&Rc<Grid>> {
        self.read(
            index,
            "a grid",
            |value| if let Value::Grid(grid) = value { Some(grid) } else { None },
        )
    }

    #[inline]
    pub fn object<T: Opaque>(&self, index: usize, wanted: &str) -> Result<&T> {
        self.read(index, wanted, Value::as_object)
    }

    #[inline]
    pub fn function(&self, index: usize) -> Result<Value> {
        self.read(index, "a function", |value| value.is_function().then(|| value.clone()))
    }

    /// Moves an argument out as its items, which may be endless.
    #[inline]
    pub fn items(&mut self, index: usize) -> Result<Items> {
        self.take(index).into_items().blame(index)
    }

    /// Moves an argument out as all its items.
    #[inline]
    pub fn vec(&mut self, index: usize) -> Result<Vec<Value>> {
        self.take(index).into_vec().blame(index)
    }

    /// Visits every item of the first argument, which may be a bare comprehension.
    #[inline(always)]
    pub fn each(
        &mut self,
        runtime: &mut dyn Runtime,
        mut visit: impl FnMut(&mut dyn Runtime, Value) -> Result<()>,
    ) -> Result<()> {
        self.visit(runtime, false, |runtime, item| visit(runtime, item).map(|()| Flow::Continue))
    }

    /// Like `each`, but may stop early, so the items may be endless.
    #[inline(always)]
    pub fn each_until(
        &mut self,
        runtime: &mut dyn Runtime,
        visit: impl FnMut(&mut dyn Runtime, Value) -> Result<Flow>,
    ) -> Result<()> {
        self.visit(runtime, true, visit)
    }

    /// Runs a fold over the first argument.
    #[inline(always)]
    pub fn fold(&mut self, runtime: &mut dyn Runtime, fold: Fold) -> Result<Value> {
        let mut state = Value::Unset;
        match self.visit(runtime, fold.may_stop, |_, item| (fold.step)(&mut state, item).blame(0)) {
            Ok(()) => fold.finish(state),
            Err(fault) => unknown::recover(state, fault),
        }
    }

    #[inline(always)]
    fn visit(
        &mut self,
        runtime: &mut dyn Runtime,
        may_stop: bool,
        mut visit: impl FnMut(&mut dyn Runtime, Value) -> Result<Flow>,
    ) -> Result<()> {
        if !self.has(0) {
            return runtime.feed(may_stop, &mut visit);
        }
        visit_items(self.items(0)?, runtime, may_stop, visit)
    }
}

/// Unless the visitor `may_stop`, endless items are an error. They are argument 0.
#[inline(always)]
pub fn visit_items(
    mut items: Items,
    runtime: &mut dyn Runtime,
    may_stop: bool,
    mut visit: impl FnMut(&mut dyn Runtime, Value) -> Result<Flow>,
) -> Result<()> {
    if !may_stop {
        items.must_end().blame(0)?;
    }
    while let Some(item) = items.pull().blame(0)? {
        if visit(runtime, item)? == Flow::Stop {
            break;
        }
    }
    Ok(())
}
