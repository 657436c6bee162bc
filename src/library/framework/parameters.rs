//! The usual types of parameters. A topic declares its own with `parameter!`.

use std::ops::Deref;
use std::rc::Rc;

use smallvec::SmallVec;

use super::call::{Arguments, FromArgument, ParameterType, Role};
use super::kinds::{ANY, BOOL, GRID, INT, ITEMS, Kinds, NUMBER, RANGE, TEXT};
use super::results::Produced;
use crate::engine::number::Num;
use crate::value::access::stored_len;
use crate::value::{Fault, Grid, Items, Range, Result, Runtime, Value};

/// Blames a failure on the argument in a slot.
pub trait Blamed<T> {
    fn blame(self, slot: usize) -> Result<T>;
}

impl<T, E: Into<Fault>> Blamed<T> for std::result::Result<T, E> {
    #[inline(always)]
    fn blame(self, slot: usize) -> Result<T> {
        self.map_err(|fault| fault.into().argument(slot))
    }
}

/// The error for an argument that is not what is `wanted`, such as "a text".
#[cold]
#[inline(never)]
pub fn wrong(value: &Value, slot: usize, wanted: &str) -> Fault {
    Fault::expected(wanted, value).argument(slot)
}

/// Makes a type a parameter's: its kinds, and how to read it from a `&'a Value`. After what is
/// wanted, the reading gives an `Option`, and otherwise a `Result`. With a role, it also gets the slot.
macro_rules! parameter {
    ($type:ty: $kinds:expr, $wanted:literal, $read:expr) => {
        parameter!($type: $kinds, Role::Value, |value, slot| {
            Some(value).and_then($read).ok_or_else(|| framework::wrong(value, slot, $wanted))
        });
    };
    ($type:ty: $kinds:expr, $read:expr) => {
        parameter!($type: $kinds, Role::Value, |value, slot| {
            framework::Blamed::blame(Result::Ok(value).and_then($read), slot)
        });
    };
    ($type:ty: $kinds:expr, $role:expr, |$value:ident, $slot:ident| $read:expr) => {
        const _: () = {
            use $crate::library::framework::{self, ParameterType, Role};
            use $crate::value::Result;
            type Borrowing<'a> = $type;
            impl framework::FromArgument for Borrowing<'_> {
                type Read<'a> = Borrowing<'a>;
                const TYPE: ParameterType = ParameterType::with($kinds, $role);

                #[inline(always)]
                fn read<'a>(arguments: &mut framework::Arguments<'a>) -> Result<Borrowing<'a>> {
                    let (value, $slot) = arguments.advance();
                    let $value = &*value;
                    $read
                }
            }
        };
    };
}
pub(in crate::library) use parameter;

/// An int of any size.
pub struct Whole(pub Num);

/// A text, and the value that holds it, whose pieces keep their place in the input.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub text: &'a str,
    pub value: &'a Value,
}

parameter!(&'a Value: ANY, Ok);
parameter!(bool: BOOL, "a bool", Value::as_bool);
parameter!(Num: NUMBER, "a number", Value::as_number);
parameter!(Whole: INT, "an int", |value| value.as_whole().map(Whole));
parameter!(char: TEXT, "one character", Value::as_char);
parameter!(&'a str: TEXT, "a text", Value::as_str);
parameter!(Text<'a>: TEXT, "a text", |value| Some(Text { text: value.as_str()?, value }));
parameter!(&'a Range: RANGE, "a range", |value| match value {
    Value::Range(range) => Some(&**range),
    _ => None,
});
parameter!(&'a Rc<Grid>: GRID, "a grid", |value| match value {
    Value::Grid(grid) => Some(grid),
    _ => None,
});

/// Moved out of its slot, so that it can be changed in place if nothing else holds it.
impl FromArgument for Value {
    type Read<'a> = Value;
    const TYPE: ParameterType = ParameterType::of(ANY);

    #[inline(always)]
    fn read(arguments: &mut Arguments) -> Result<Value> {
        Ok(arguments.advance().0.take())
    }
}

/// An int of any size that is `LEAST` or more.
pub struct AtLeast<const LEAST: i64>(pub Num);

pub type Natural = AtLeast<0>;
pub type Positive = AtLeast<1>;

impl<const LEAST: i64> AtLeast<LEAST> {
    #[inline]
    pub fn of(value: &Value) -> Result<Self> {
        #[cold]
        fn too_small(value: &Value, least: i64) -> Fault {
            Fault::expected(&format!("an int of {least} or more"), value)
        }
        match value.as_whole() {
            Some(n) if n.saturated() >= LEAST => Ok(AtLeast(n)),
            _ => Err(too_small(value, LEAST)),
        }
    }

    /// One past `usize` reads as `usize::MAX`.
    #[inline]
    pub fn count(&self) -> usize {
        self.0.to_i64().and_then(|n| usize::try_from(n).ok()).unwrap_or(usize::MAX)
    }
}

impl<const LEAST: i64> FromArgument for AtLeast<LEAST> {
    type Read<'a> = Self;
    const TYPE: ParameterType = ParameterType::of(INT);

    #[inline(always)]
    fn read(arguments: &mut Arguments) -> Result<Self> {
        let (value, slot) = arguments.advance();
        AtLeast::of(value).blame(slot)
    }
}

/// An argument that may be left out.
impl<T: FromArgument> FromArgument for Option<T> {
    type Read<'a> = Option<T::Read<'a>>;
    const TYPE: ParameterType = T::TYPE.optional();

    #[inline(always)]
    fn read<'a>(arguments: &mut Arguments<'a>) -> Result<Self::Read<'a>> {
        if arguments.call.slots[0].is_unset() {
            arguments.advance();
            return Ok(None);
        }
        T::read(arguments).map(Some)
    }
}

/// Hands the function the complaint, to add a hint or to raise another first.
impl<T: FromArgument> FromArgument for Result<T> {
    type Read<'a> = Result<T::Read<'a>>;
    const TYPE: ParameterType = T::TYPE;

    #[inline(always)]
    fn read<'a>(arguments: &mut Arguments<'a>) -> Result<Self::Read<'a>> {
        Ok(T::read(arguments))
    }
}

/// An argument that the function may yet find fault with.
#[derive(Clone, Copy)]
pub struct Arg<T> {
    pub value: T,
    pub slot: usize,
}

impl<T> Arg<T> {
    #[cold]
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(message).argument(self.slot)
    }
}

impl<T> Deref for Arg<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: FromArgument> FromArgument for Arg<T> {
    type Read<'a> = Arg<T::Read<'a>>;
    const TYPE: ParameterType = T::TYPE;

    #[inline(always)]
    fn read<'a>(arguments: &mut Arguments<'a>) -> Result<Self::Read<'a>> {
        Ok(Arg { slot: arguments.slot, value: T::read(arguments)? })
    }
}

/// The `a, b, …` at the start of a signature.
pub struct Variadic<T>(pub SmallVec<[T; 3]>);

impl<T: FromArgument> FromArgument for Variadic<T> {
    type Read<'a> = Variadic<T::Read<'a>>;
    const TYPE: ParameterType = T::TYPE;

    #[inline(always)]
    fn read<'a>(arguments: &mut Arguments<'a>) -> Result<Self::Read<'a>> {
        let mut all = SmallVec::new();
        for _ in 0..arguments.variadic {
            all.push(T::read(arguments)?);
        }
        Ok(Variadic(all))
    }
}

/// An argument of several kinds. The function tells them apart, and refuses any other with
/// `wrong`, or by asking for its items.
pub struct OneOf<'a, const KINDS: Kinds> {
    pub value: &'a mut Value,
    pub slot: usize,
}

pub type Iterable<'a> = OneOf<'a, ITEMS>;

impl<const KINDS: Kinds> OneOf<'_, KINDS> {
    #[inline(always)]
    pub fn wrong(&self, wanted: &str) -> Fault {
        wrong(self.value, self.slot, wanted)
    }

    #[cold]
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault::new(message).argument(self.slot)
    }

    /// What `read` makes of it, with any failure blamed on it.
    #[inline(always)]
    pub fn read<T>(&self, read: impl FnOnce(&Value) -> Result<T>) -> Result<T> {
        read(self.value).blame(self.slot)
    }

    /// Moves it out as its items, which may be endless.
    #[inline(always)]
    pub fn items(&mut self) -> Result<Items> {
        self.value.take().into_items().blame(self.slot)
    }

    /// Moves it out as all its items.
    #[inline(always)]
    pub fn vec(&mut self) -> Result<Vec<Value>> {
        self.value.take().into_vec().blame(self.slot)
    }

    /// How many items it has; 0 if only going over them would tell.
    #[inline]
    pub fn known_len(&self) -> Result<usize> {
        self.read(|value| match value {
            Value::Range(_) => value.items()?.must_end(),
            other => Ok(stored_len(other).unwrap_or(0)),
        })
    }
}

impl<const KINDS: Kinds> FromArgument for OneOf<'_, KINDS> {
    type Read<'a> = OneOf<'a, KINDS>;
    const TYPE: ParameterType = ParameterType::of(KINDS);

    #[inline(always)]
    fn read<'a>(arguments: &mut Arguments<'a>) -> Result<OneOf<'a, KINDS>> {
        let (value, slot) = arguments.advance();
        Ok(OneOf { value, slot })
    }
}

/// A first argument that is changed where it lies, in a `var`. If one overload of a name has
/// this, all must.
pub struct Changed<'a, const KINDS: Kinds>(pub OneOf<'a, KINDS>);

impl<const KINDS: Kinds> FromArgument for Changed<'_, KINDS> {
    type Read<'a> = Changed<'a, KINDS>;
    const TYPE: ParameterType = ParameterType::with(KINDS, Role::Changed);

    #[inline(always)]
    fn read<'a>(arguments: &mut Arguments<'a>) -> Result<Changed<'a, KINDS>> {
        let (_, slot) = arguments.advance();
        let value = arguments.call.target.take();
        Ok(Changed(OneOf { value: value.ok_or_else(|| lacking("a `var` to change"))?, slot }))
    }
}

/// The running script.
impl FromArgument for &mut (dyn Runtime + '_) {
    type Read<'a> = &'a mut dyn Runtime;
    const TYPE: ParameterType = ParameterType::with(0, Role::Context);

    #[inline(always)]
    fn read<'a>(arguments: &mut Arguments<'a>) -> Result<&'a mut dyn Runtime> {
        arguments.call.runtime.take().ok_or_else(|| lacking("the running script"))
    }
}

#[cold]
fn lacking(what: &str) -> Fault {
    Fault::internal(format!("internal error: this call lacks {what}"))
}

/// Whether the caller goes straight over the result, so that `Produced::Items` builds no list.
pub struct Iterated(pub bool);

impl Iterated {
    /// For items that share their contents with an argument, so that only the list takes room.
    pub fn shared<const KINDS: Kinds>(self, items: Items) -> Result<Produced<KINDS>> {
        Ok(if self.0 { Produced::Items(items) } else { Produced::Value(items.into_vec()?.into()) })
    }
}

impl FromArgument for Iterated {
    type Read<'a> = Iterated;
    const TYPE: ParameterType = ParameterType::with(0, Role::Context);

    #[inline(always)]
    fn read(arguments: &mut Arguments) -> Result<Iterated> {
        Ok(Iterated(arguments.call.items.is_some()))
    }
}
