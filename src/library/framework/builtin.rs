//! The one declaration of a library function, which checking, calling and the docs all read.

use super::call::{Call, Callable, IntoValue, ParameterType, Role, arity};
use super::kinds::{
    ANY, BOOL, INT, Kinds, LIST, NONE, SEQUENCE, TEXT, TUPLE, kind_named, kinds_in_words,
};
use super::signature::Signature;
use super::stream::Fold;
use crate::diagnostic::Cause;
use crate::value::{Fault, Result, Value};

/// Declares a library function: its signature as the reference shows it, and the Rust function
/// whose types say the rest. A signature without brackets declares a constant.
macro_rules! builtin {
    ($signature:expr, $function:expr $(,)?) => {
        $crate::library::Builtin::of($signature, &$function, |call| {
            $crate::library::framework::Callable::invoke($function, call)
        })
    };
}
pub(in crate::library) use builtin;

/// A fast path for the common case of a much-used function, called with exactly that many
/// positional arguments, which it borrows. `None` leaves the call to the general path, which must
/// agree wherever the fast one does answer. Only one overload of a name may have one for a given
/// number of arguments.
#[derive(Clone, Copy)]
pub enum Quick {
    One(fn(&Value) -> Option<Value>),
    Two(fn(&Value, &Value) -> Option<Value>),
    Three(fn(&Value, &Value, &Value) -> Option<Value>),
}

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
    Last,
    Keys,
    Values,
    Enumerate,
    /// It shows its argument and gives it back.
    Debug,
    Pop,
    Push,
    /// Of unknowns, it gives a constraint.
    Rule,
}

/// One overload of a function. A name may have several, in any topics.
pub struct Builtin {
    pub name: &'static str,
    /// As the reference shows it; see `Signature` for the notation.
    pub signature: &'static str,
    /// One for each parameter, but only one for all of `a, b, …`.
    pub types: &'static [ParameterType],
    pub gives: Kinds,
    /// Whether it can give its items one by one, to whatever goes straight over them.
    pub produces: bool,
    pub run: fn(Call) -> Result<Value>,
    /// A sentence or two of Markdown.
    pub doc: &'static str,
    /// A script, whose last line is an expression.
    pub example: &'static str,
    /// What the example prints; for one that fails, `error: ` and the message.
    pub result: &'static str,
    pub quick: [Option<Quick>; 3],
    pub intrinsic: Option<Intrinsic>,
    /// Stands in for a call whose one argument is a comprehension.
    pub fold: Option<Fold>,
    /// Required parameters that may be named all the same.
    pub nameable: &'static [&'static str],
    /// Whether it is called for what it does rather than for what it gives.
    pub has_effect: bool,
    /// Whether the `if` of a comprehension that is its first argument may be unknown.
    pub takes_guarded_items: bool,
    /// What to write instead, if it is given an unknown that it cannot take.
    hint_for_unknowns: Option<&'static str>,
    /// Whether it may have its result before it has taken every item.
    pub stops_early: bool,
    /// Whether it prints or reads a file.
    pub reaches_out: bool,
}

impl Builtin {
    /// For `builtin!`.
    pub const fn of<F: Callable<Shape>, Shape>(
        signature: &'static str,
        _: &F,
        run: fn(Call) -> Result<Value>,
    ) -> Builtin {
        let mut end = 0;
        while end < signature.len() && signature.as_bytes()[end] != b'(' {
            end += 1;
        }
        Builtin {
            name: signature.split_at(end).0,
            signature,
            types: F::TYPES.split_at(arity(F::TYPES)).0,
            gives: F::Gives::KINDS,
            produces: F::Gives::PRODUCES,
            run,
            doc: "",
            example: "",
            result: "",
            quick: [None; 3],
            intrinsic: None,
            fold: None,
            nameable: &[],
            has_effect: matches!(F::TYPES, [ParameterType { role: Role::Changed, .. }, ..]),
            takes_guarded_items: false,
            hint_for_unknowns: None,
            stops_early: false,
            reaches_out: false,
        }
    }

    pub const fn doc(self, doc: &'static str) -> Builtin {
        Builtin { doc, ..self }
    }

    pub const fn example(self, example: &'static str, result: &'static str) -> Builtin {
        Builtin { example, result, ..self }
    }

    pub const fn quick(mut self, fast_path: Quick) -> Builtin {
        self.quick[match fast_path {
            Quick::One(_) => 0,
            Quick::Two(_) => 1,
            Quick::Three(_) => 2,
        }] = Some(fast_path);
        self
    }

    pub const fn intrinsic(self, intrinsic: Intrinsic) -> Builtin {
        Builtin { intrinsic: Some(intrinsic), ..self }
    }

    pub const fn taking_guarded_items(self) -> Builtin {
        Builtin { takes_guarded_items: true, ..self }
    }

    pub const fn on_unknowns(self, hint: &'static str) -> Builtin {
        Builtin { hint_for_unknowns: Some(hint), ..self }
    }

    pub const fn stopping_early(self) -> Builtin {
        Builtin { stops_early: true, ..self }
    }

    pub const fn reaching_out(self) -> Builtin {
        Builtin { reaches_out: true, ..self }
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

    /// Its fault, with its own hint if that is about an unknown.
    #[cold]
    pub fn hinted(&self, fault: Fault) -> Fault {
        match self.hint_for_unknowns {
            Some(hint) if fault.cause() == Cause::NotKnownYet => fault.hint(hint),
            _ => fault,
        }
    }

    pub fn parameters(&self) -> Signature<'static> {
        Signature::parse(self.signature, self.nameable)
    }

    /// What the reference says of its kinds, in Markdown.
    pub fn kinds_in_words(&self) -> String {
        let mut takes: Vec<String> = self.types.iter().map(|it| kinds_in_words(it.kinds)).collect();
        if self.parameters().variadic {
            takes[0].push('…');
        }
        let gives = kinds_in_words(self.gives);
        let mut words = if self.is_constant() {
            format!("`{gives}`")
        } else {
            format!("`({}) → {gives}`", takes.join(", "))
        };
        words.extend(self.is_lazy().then_some(", lazy"));
        words.extend(self.produces.then_some(", streams its result"));
        words.extend(self.changes_first().then_some(", changes its first argument"));
        words
    }

    /// That of a slot, in a call that has `width` of them. Any extra ones are the first parameter's.
    pub(super) fn type_of(&self, slot: usize, width: usize) -> ParameterType {
        self.types[(slot + self.types.len()).saturating_sub(width)]
    }

    pub(super) fn fast_path(&self, arguments: usize) -> Option<Quick> {
        *self.quick.get(arguments.checked_sub(1)?)?
    }

    pub fn is_constant(&self) -> bool {
        self.name.len() == self.signature.len()
    }

    /// The value of a constant.
    pub fn constant(&self) -> Option<Value> {
        let call = Call { slots: &mut [], runtime: None, target: None, items: None };
        self.is_constant().then(|| (self.run)(call).ok())?
    }

    /// Whether a value of the kind with this name can stand before a dot and this function.
    pub fn takes_first(&self, kind: &str) -> bool {
        self.types.first().is_some_and(|first| first.kinds & kind_named(kind) != 0)
            && self.parameters().parameters.first().is_none_or(|first| first.by_position)
    }

    fn has_role(&self, role: Role) -> bool {
        self.types.iter().any(|parameter| parameter.role == role)
    }

    pub fn changes_first(&self) -> bool {
        self.has_role(Role::Changed)
    }

    pub fn streams(&self) -> bool {
        self.has_role(Role::Streamed)
    }

    pub fn calls_back(&self) -> bool {
        self.has_role(Role::Called)
    }

    /// Whether it runs none of the script's code, and does nothing but give its result.
    pub fn is_pure(&self) -> bool {
        !(self.calls_back() || self.streams() || self.reaches_out || self.has_effect)
    }

    /// Whether its result may be a value that owns nothing.
    pub fn may_give_inline(&self) -> bool {
        self.gives & (NONE | BOOL | INT | TEXT | TUPLE) != 0
    }

    /// Whether its result is never its first argument, nor holds that.
    pub fn only_looks(&self) -> bool {
        self.streams() || self.produces || self.gives & !(NONE | BOOL | INT | TEXT) == 0
    }

    pub fn gives_nothing(&self) -> bool {
        self.gives == NONE
    }

    /// Whether it may need only a few of its items.
    pub fn uses_few(&self) -> bool {
        self.stops_early || matches!(self.intrinsic, Some(Intrinsic::Len | Intrinsic::Last))
    }

    pub fn may_give_list(&self) -> bool {
        self.gives & LIST != 0
    }

    /// Whether it gives a sequence, whatever it is given.
    pub fn starts_sequence(&self) -> bool {
        self.gives == SEQUENCE
    }

    /// Whether it gives a sequence if it is given one, and otherwise does not.
    pub fn is_lazy(&self) -> bool {
        self.gives & SEQUENCE != 0 && self.gives != ANY && !self.starts_sequence()
    }

    /// Whether it makes the same of a list, of a sequence and of a comprehension of some items.
    pub fn takes_all_alike(&self) -> bool {
        self.streams() && !self.is_lazy() && !self.produces
    }
}
