//! Functions that give a sequence of a sequence, and a list of anything else.

use super::callbacks::{Callback, Kept};
use super::kinds::{Kinds, LIST, SEQUENCE};
use super::parameters::OneOf;
use super::results::Produced;
use super::stream::Stream;
use crate::value::{Items, Result, Value};

pub const LIST_OR_LAZY: Kinds = LIST | SEQUENCE;

impl<const KINDS: Kinds> OneOf<'_, KINDS> {
    /// The sequence of what `adapt` makes of these items, anew for each pass.
    pub fn sequence(&mut self, adapt: impl Fn(Items) -> Items + 'static) -> Value {
        let source = self.value.take();
        Value::sequence(move || source.items().map(&adapt))
    }

    /// What `adapt` makes of these items, as a sequence if they are lazy.
    pub fn adapted<const GIVES: Kinds>(
        &mut self,
        adapt: impl Fn(Items) -> Items + 'static,
    ) -> Result<Produced<GIVES>> {
        Ok(if self.value.is_lazy() {
            Produced::Value(self.sequence(adapt))
        } else {
            Produced::Items(adapt(self.items()?))
        })
    }
}

impl<const KINDS: Kinds> Stream<'_, KINDS> {
    /// Like `sequence`, for one that keeps a function.
    pub fn sequence_with(
        &mut self,
        f: Callback,
        adapt: impl Fn(Items, Kept) -> Items + 'static,
    ) -> Result<Value> {
        let source = self.value.take();
        f.sequence(self.runtime, move |f| Ok(adapt(source.items()?, f)))
    }
}
