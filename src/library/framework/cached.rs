//! An answer that is slow to build, and that a script may ask for inside a loop.

use std::cell::{Cell, OnceCell};

use super::kinds::Kinds;
use super::results::Gives;
use crate::value::{Result, Value};

/// Keeps the answer only from the second request on: the first caller, usually the only one,
/// gets a value that nothing else holds and can change it without a copy.
#[derive(Default)]
pub struct Cached {
    asked: Cell<bool>,
    answer: OnceCell<Value>,
}

impl Cached {
    pub fn get<const KINDS: Kinds>(
        &self,
        build: impl FnOnce() -> Result<Value>,
    ) -> Result<Gives<KINDS>> {
        if let Some(answer) = self.answer.get() {
            return Ok(Gives(answer.clone()));
        }
        let (answer, was_asked) = (build()?, self.asked.replace(true));
        Ok(Gives(if was_asked { self.answer.get_or_init(|| answer).clone() } else { answer }))
    }
}
