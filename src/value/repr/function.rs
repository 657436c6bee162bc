//! Functions as values, and how the library reaches back into a running script.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::diagnostic::{Source, Span};
use crate::value::unknown::Owner;
use crate::value::{Fault, Items, Result, Value, discard_all, free_all};

/// Which code a function runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// An index into the evaluator's functions.
    Script(usize),
    /// The name of a library function.
    Library(&'static str),
}

pub struct Function {
    /// `None` for a lambda.
    pub name: Option<Rc<str>>,
    pub target: Target,
    pub captures: Vec<Value>,
}

impl Drop for Function {
    fn drop(&mut self) {
        free_all(&mut self.captures);
    }
}

/// A local `var` that outlives its frame, because a function captures it.
pub struct SharedVar {
    pub value: RefCell<Value>,
    /// The last checkpoint before it was declared.
    pub born: u64,
    /// The last checkpoint for which its old value was saved.
    pub saved_for: Cell<u64>,
    /// The seal that it was declared under. Sealed code reaches only its own.
    pub seal: u64,
}

/// What a call did besides giving a value.
#[derive(Clone, Copy, Default)]
pub struct SideEffects {
    pub changed_var: bool,
    pub printed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Continue,
    Stop,
}

/// Takes items one by one.
pub type Sink<'a> = dyn FnMut(&mut dyn Runtime, Value) -> Result<Flow> + 'a;

/// Gives a runtime for one pass of a sequence.
pub type Sealed = Box<dyn Fn() -> Result<Box<dyn Runtime>>>;

/// The running script, as a library function sees it.
pub trait Runtime {
    /// Calls a function, moving the arguments out. One tuple or list is taken apart for a
    /// function that requires several arguments.
    fn call(&mut self, function: &Value, args: &mut [Value]) -> Result<Value>;

    /// Gives the sink the items of this call's first argument, where that is a bare comprehension.
    /// Unless it `may_stop`, endless ones are an error.
    fn feed(&mut self, may_stop: bool, sink: &mut Sink) -> Result<()>;

    /// The items of this call's first argument, where a library function gave them without a list.
    fn produced(&mut self) -> Option<&mut Items> {
        None
    }

    /// What a sequence needs to call `function` after this call is over.
    fn sealed(&mut self, function: &Value) -> Result<Sealed>;

    /// Whether nothing but its result could show when `function` is called.
    fn is_pure(&self, function: &Value) -> bool;

    /// For a caller that would skip or repeat calls, if nothing could show it.
    fn apply_watched(&mut self, function: &Value, argument: Value) -> Result<(Value, SideEffects)>;

    /// Gives a fault its place in this call.
    fn placed(&self, fault: Fault) -> Fault;

    /// Where this call's first argument is written.
    fn first_argument(&self) -> Option<&Span>;

    /// The innermost `solve` block that is running.
    fn solving(&self) -> Option<Owner> {
        None
    }

    /// Like `apply`, where an unknown decides whether the call is made at all.
    fn apply_under_guard(&mut self, function: &Value, argument: Value) -> Result<Value> {
        self.call(function, &mut [argument])
    }

    /// Writes a line to the script's output.
    fn print(&mut self, line: &str) -> Result<()>;

    /// Writes a line beside the output, where errors go.
    fn note(&mut self, line: &str);

    /// A file's cleaned text. The path is relative to the script.
    fn read(&mut self, path: &str) -> Result<Rc<Source>>;
}

impl dyn Runtime + '_ {
    #[inline]
    pub fn apply(&mut self, function: &Value, argument: Value) -> Result<Value> {
        self.call_with(function, [argument])
    }

    #[inline(always)]
    pub fn call_with<const N: usize>(
        &mut self,
        function: &Value,
        mut args: [Value; N],
    ) -> Result<Value> {
        let result = self.call(function, &mut args);
        discard_all(args);
        result
    }

    /// Applies a function that must give a bool.
    #[inline]
    pub fn test(&mut self, function: &Value, argument: Value) -> Result<bool> {
        let verdict = self.apply(function, argument)?;
        let not_bool = || Fault::expected("this function to give a bool", &verdict);
        let truth = verdict.as_bool().ok_or_else(not_bool)?;
        std::mem::forget(verdict);
        Ok(truth)
    }
}
