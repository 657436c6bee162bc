//! Calling a Rust function with a script's arguments, as its parameters' types direct.

use super::kinds::Kinds;
use crate::value::{Items, Result, Runtime, Value};

/// One call of a library function.
pub struct Call<'a> {
    /// One for each parameter; one left out holds `Unset`.
    pub slots: &'a mut [Value],
    pub runtime: Option<&'a mut dyn Runtime>,
    /// What a changing function changes, in place of its first slot.
    pub target: Option<&'a mut Value>,
    /// If the caller goes straight over the result: where to put `Produced::Items`. The call then
    /// gives `Unset`.
    pub items: Option<&'a mut Items>,
}

impl<'a> Call<'a> {
    #[inline(always)]
    pub fn new(slots: &'a mut [Value], runtime: &'a mut dyn Runtime) -> Call<'a> {
        Call { slots, runtime: Some(runtime), target: None, items: None }
    }

    #[inline(always)]
    pub fn changing(target: &'a mut Value, slots: &'a mut [Value]) -> Call<'a> {
        Call { slots, runtime: None, target: Some(target), items: None }
    }
}

/// What a function does with a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Value,
    /// It calls the functions that this is or holds, and hands none of them on.
    Called,
    /// It takes the items one by one, so a bare comprehension need not be collected first.
    Streamed,
    /// It changes this in place.
    Changed,
    /// This is no argument, but something about the call. It comes after the others.
    Context,
}

/// What a parameter's Rust type says of it.
#[derive(Clone, Copy)]
pub struct ParameterType {
    /// Of known values. In a `solve` block, some functions take and give unknowns too.
    pub kinds: Kinds,
    pub role: Role,
    #[cfg_attr(not(test), expect(dead_code, reason = "a test holds the signature to it"))]
    pub is_optional: bool,
}

impl ParameterType {
    pub const fn of(kinds: Kinds) -> ParameterType {
        ParameterType::with(kinds, Role::Value)
    }

    pub const fn with(kinds: Kinds, role: Role) -> ParameterType {
        ParameterType { kinds, role, is_optional: false }
    }

    pub const fn optional(self) -> ParameterType {
        ParameterType { is_optional: true, ..self }
    }
}

/// How many of these stand for arguments.
pub const fn arity(mut types: &[ParameterType]) -> usize {
    while let [rest @ .., ParameterType { role: Role::Context, .. }] = types {
        types = rest;
    }
    types.len()
}

/// The arguments of a call that are still to be read.
pub struct Arguments<'a> {
    pub(super) call: Call<'a>,
    /// The number of the next slot.
    pub(super) slot: usize,
    /// How many slots a `Variadic` takes.
    pub(super) variadic: usize,
}

impl<'a> Arguments<'a> {
    /// The next argument, and its slot.
    #[inline(always)]
    pub fn advance(&mut self) -> (&'a mut Value, usize) {
        let value = self.call.slots.split_off_first_mut().expect("each parameter has a slot");
        self.slot += 1;
        (value, self.slot - 1)
    }
}

/// The type of a library function's parameter. It checks its argument, and blames it.
pub trait FromArgument {
    /// This type, borrowing from the call.
    type Read<'a>;
    const TYPE: ParameterType;

    fn read<'a>(arguments: &mut Arguments<'a>) -> Result<Self::Read<'a>>;
}

/// The type of a library function's result.
pub trait IntoValue {
    const KINDS: Kinds;
    /// Whether it may give its items one by one; see `Call::items`.
    const PRODUCES: bool = false;

    fn into_value(self, items: Option<&mut Items>) -> Result<Value>;
}

/// A Rust function that scripts can call. `Shape` only tells the numbers of parameters apart.
#[diagnostic::on_unimplemented(
    note = "each parameter must be `FromArgument`, and the result `IntoValue`"
)]
pub trait Callable<Shape> {
    type Gives: IntoValue;
    const TYPES: &'static [ParameterType];

    fn invoke(self, call: Call) -> Result<Value>;
}

macro_rules! callable {
    ($($parameter:ident $argument:ident)*) => {
        impl<Body, R: IntoValue, $($parameter: FromArgument),*> Callable<fn($($parameter),*) -> R>
            for Body
        where
            // The first bound lets the types be inferred, and the second lets them borrow.
            Body: Fn($($parameter),*) -> R + for<'a> Fn($($parameter::Read<'a>),*) -> R,
        {
            type Gives = R;
            const TYPES: &'static [ParameterType] = &[$($parameter::TYPE),*];

            #[inline(always)]
            #[allow(unused_mut, reason = "some have no parameters")]
            fn invoke(self, call: Call) -> Result<Value> {
                #[inline(always)]
                fn apply<R, $($parameter),*>(
                    body: impl Fn($($parameter),*) -> R,
                    ($($argument,)*): ($($parameter,)*),
                ) -> R {
                    body($($argument),*)
                }
                let variadic = (call.slots.len() + 1).saturating_sub(const { arity(Self::TYPES) });
                let mut arguments = Arguments { call, slot: 0, variadic };
                let result = apply(self, ($($parameter::read(&mut arguments)?,)*));
                result.into_value(arguments.call.items)
            }
        }
    };
}

callable!();
callable!(A a);
callable!(A a B b);
callable!(A a B b C c);
callable!(A a B b C c D d);
callable!(A a B b C c D d E e);
callable!(A a B b C c D d E e F f);
callable!(A a B b C c D d E e F f G g);
