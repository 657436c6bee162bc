//! What every library function is made with: its declaration, the types of its parameters and of
//! its result, and shared helpers.

mod builtin;
mod cached;
mod call;
mod callbacks;
mod gather;
mod item_test;
mod kinds;
mod lazy;
mod overloads;
mod parameters;
mod results;
mod signature;
mod stream;

pub(super) use builtin::builtin;
pub use builtin::{Builtin, Intrinsic, Quick};
pub use cached::Cached;
pub use call::{Arguments, Call, Callable, FromArgument, IntoValue, ParameterType, Role};
pub use callbacks::{Callback, Kept, Key};
pub use gather::{gather, listed, room_for};
pub use item_test::ItemTest;
pub use kinds::*;
pub use lazy::LIST_OR_LAZY;
pub use overloads::{Overload, fitting_overloads};
pub(super) use parameters::parameter;
pub use parameters::{
    Arg, AtLeast, Blamed, Changed, Iterable, Iterated, Natural, OneOf, Positive, Text, Variadic,
    Whole, wrong,
};
pub(super) use results::results;
pub use results::{Gives, Produced};
pub use signature::{Mismatch, Parameter, Signature, mismatch_message};
pub use stream::{Fold, Stream};
