//! The one declaration of a library function, which checking, calling and the docs all read.

use crate::library::{Args, Signature};
use crate::value::{Flow, Items, Result, Runtime, Value, unknown};

#[derive(Clone, Copy)]
pub enum Run {
    Constant(fn() -> Value),
    /// Depends on its arguments alone.
    Plain(fn(&mut Args) -> Result<Value>),
    /// Calls functions, takes a bare comprehension item by item, or prints.
    Calling(fn(&mut Args, &mut dyn Runtime) -> Result<Value>),
    /// Changes its first argument in place; that slot of `Args` is empty.
    Changing(fn(&mut Value, &mut Args) -> Result<Value>),
}

/// A shortcut for the common case of a much-used function, called with exactly that many
/// positional arguments, which it borrows. `None` leaves the call to the general path, which must
/// agree with the shortcut wherever it does answer. Only one form of a name may have one for a
/// given number of arguments.
#[derive(Clone, Copy)]
pub enum Quick {
    One(fn(&Value) -> Option<Value>),
    Two(fn(&Value, &Value) -> Option<Value>),
    Three(fn(&Value, &Value, &Value) -> Option<Value>),
}

/// `None`, with the arguments untouched, leaves the call to be made as usual.
pub type OneByOne = fn(&mut Args, &mut dyn Runtime) -> Result<Option<Items>>;

/// What the stages before a run know a function by. None of them goes by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intrinsic {
    Map,
    Filter,
    FlatMap,
    TakeWhile,
    Reduce,
    /// `g(items, f)` is `g(f(x) for x in items)`.
    OfResults,
    /// The same, and it stops at the first result that settles it.
    Quantifier,
    First,
    Count,
    Len,
    IsEmpty,
    Keys,
    Enumerate,
    /// It shows its argument and gives it back.
    Debug,
    Push,
    Pop,
    /// Like `Push`, it adds an item and gives nothing.
    Insert,
    /// It gives a sequence, whatever it is given.
    StartsSequence,
    /// Of unknowns, it gives a constraint.
    Rule,
}

/// A function of items as one step for each, on a state that starts as `Unset`.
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
            Value::Unset => (self.otherwise)(),
            Value::Unknown(_) => unknown::finish(state),
            _ => Ok(state),
        }
    }
}

/// One form of a function. A name may have several, in any topics.
pub struct Builtin {
    pub name: &'static str,
    /// As the reference shows it; see `Signature` for the notation.
    pub signature: &'static str,
    pub run: Run,
    /// A sentence or two of Markdown.
    pub doc: &'static str,
    /// A script, whose last line is an expression.
    pub example: &'static str,
    /// What the example prints; for one that fails, `error: ` and the message.
    pub result: &'static str,
    /// Decides between forms that take the same number of arguments. It sees them as written,
    /// with a bare comprehension as `Unset`. Forms that have one are tried first.
    pub when: Option<fn(&[Value]) -> bool>,
    pub quick: [Option<Quick>; 3],
    pub intrinsic: Option<Intrinsic>,
    /// Gives the items of the list that it would give, to whatever goes straight over them.
    pub one_by_one: Option<OneByOne>,
    /// Stands in for a call whose one argument is a comprehension.
    pub fold: Option<Fold>,
    /// Required parameters that may be named all the same.
    pub nameable: &'static [&'static str],
    /// Whether it reads its first argument only through `Args::each` and its like, so that a
    /// bare comprehension need not be collected first.
    pub streams: bool,
    /// Whether it is one of those, and gives a sequence of a sequence, or streams one on.
    pub keeps_laziness: bool,
    /// Whether it is called for what it does rather than for what it gives.
    pub has_effect: bool,
    /// Whether the `if` of a comprehension that is its only argument may be unknown.
    pub takes_guarded_items: bool,
    /// Whether it prints or reads a file.
    pub reaches_out: bool,
}

impl Builtin {
    const fn new(signature: &'static str, run: Run) -> Builtin {
        let mut end = 0;
        while end < signature.len() && signature.as_bytes()[end] != b'(' {
            end += 1;
        }
        Builtin {
            name: signature.split_at(end).0,
            signature,
            run,
            doc: "",
            example: "",
            result: "",
            when: None,
            quick: [None; 3],
            intrinsic: None,
            one_by_one: None,
            fold: None,
            nameable: &[],
            streams: false,
            keeps_laziness: false,
            takes_guarded_items: false,
            reaches_out: false,
            has_effect: matches!(run, Run::Changing(_)),
        }
    }

    pub const fn constant(name: &'static str, value: fn() -> Value) -> Builtin {
        Builtin::new(name, Run::Constant(value))
    }

    pub const fn plain(signature: &'static str, run: fn(&mut Args) -> Result<Value>) -> Builtin {
        Builtin::new(signature, Run::Plain(run))
    }

    pub const fn calling(
        signature: &'static str,
        run: fn(&mut Args, &mut dyn Runtime) -> Result<Value>,
    ) -> Builtin {
        Builtin::new(signature, Run::Calling(run))
    }

    /// A `calling` function that takes the items of its first argument one by one.
    pub const fn streaming(
        signature: &'static str,
        run: fn(&mut Args, &mut dyn Runtime) -> Result<Value>,
    ) -> Builtin {
        Builtin { streams: true, ..Builtin::calling(signature, run) }
    }

    /// A `streaming` function that stays lazy on a sequence.
    pub const fn adapting(
        signature: &'static str,
        run: fn(&mut Args, &mut dyn Runtime) -> Result<Value>,
    ) -> Builtin {
        Builtin { keeps_laziness: true, ..Builtin::streaming(signature, run) }
    }

    /// If one form of a name changes its first argument, all must.
    pub const fn changing(
        signature: &'static str,
        run: fn(&mut Value, &mut Args) -> Result<Value>,
    ) -> Builtin {
        Builtin::new(signature, Run::Changing(run))
    }

    pub const fn doc(self, doc: &'static str) -> Builtin {
        Builtin { doc, ..self }
    }

    pub const fn example(self, example: &'static str, result: &'static str) -> Builtin {
        Builtin { example, result, ..self }
    }

    pub const fn when(self, applies: fn(&[Value]) -> bool) -> Builtin {
        Builtin { when: Some(applies), ..self }
    }

    pub const fn quick(mut self, shortcut: Quick) -> Builtin {
        self.quick[match shortcut {
            Quick::One(_) => 0,
            Quick::Two(_) => 1,
            Quick::Three(_) => 2,
        }] = Some(shortcut);
        self
    }

    pub const fn intrinsic(self, intrinsic: Intrinsic) -> Builtin {
        Builtin { intrinsic: Some(intrinsic), ..self }
    }

    pub const fn taking_guarded_items(self) -> Builtin {
        Builtin { takes_guarded_items: true, ..self }
    }

    pub const fn reaching_out(self) -> Builtin {
        Builtin { reaches_out: true, ..self }
    }

    pub const fn one_by_one(self, items: OneByOne) -> Builtin {
        Builtin { one_by_one: Some(items), ..self }
    }

    pub const fn fold(self, fold: Fold) -> Builtin {
        Builtin { fold: Some(fold), ..self }
    }

    pub const fn nameable(self, nameable: &'static [&'static str]) -> Builtin {
        Builtin { nameable, ..self }
    }

    pub const fn with_effect(self) -> Builtin {
        Builtin { has_effect: true, ..self }
    }

    pub fn parameters(&self) -> Signature<'static> {
        Signature::parse(self.signature, self.nameable)
    }

    pub fn shortcut(&self, arguments: usize) -> Option<Quick> {
        *self.quick.get(arguments.checked_sub(1)?)?
    }

    /// Whether it makes the same of a list, of a sequence and of a comprehension of some items.
    pub fn takes_all_alike(&self) -> bool {
        self.streams && !self.keeps_laziness
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.run, Run::Constant(_))
    }

    pub fn changes_first(&self) -> bool {
        matches!(self.run, Run::Changing(_))
    }
}
