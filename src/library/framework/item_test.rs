//! The `what` of `count`, `points`, `find` and their like: which items are meant.

use super::callbacks::Callback;
use super::kinds::ANY;
use super::parameters::{Blamed, parameter};
use crate::value::unknown::{Leniency, contains, if_there, same};
use crate::value::{
    Borrowed, Result, Runtime, Value, access, equal, glyphs, look_alike, strictly_equal,
};

#[derive(Clone, Copy)]
pub struct ItemTest<'a> {
    pub wanted: &'a Value,
    pub slot: usize,
    test: Test,
    /// Whether an item of another kind is no error.
    is_lenient: bool,
}

#[derive(Clone, Copy)]
enum Test {
    Accepts,
    AmongSet,
    InRange,
    AmongCharacters,
    Equals,
}

parameter!(ItemTest<'a>: ANY, Role::Called, |wanted, slot| {
    let test = match wanted {
        Value::Function(_) => Test::Accepts,
        Value::Set(_) => Test::AmongSet,
        Value::Range(_) => Test::InRange,
        _ => Test::Equals,
    };
    Ok(ItemTest { wanted, slot, test, is_lenient: false })
});

impl ItemTest<'_> {
    /// For the cells of a grid: if they are characters, a text matches any of its own.
    pub fn among<'c>(self, mut cells: impl Iterator<Item = Borrowed<'c>>) -> Self {
        let is_character = |cell: Borrowed| cell.is_always(|it| it.as_glyph().is_some());
        // One ASCII character only matches an equal cell, so the cells need no look.
        if self.wanted.as_str().is_some_and(|text| text.len() != 1) && cells.all(is_character) {
            return ItemTest { test: Test::AmongCharacters, ..self };
        }
        self
    }

    /// For a search's goal: a state of another kind is no error.
    pub fn lenient(self) -> Self {
        ItemTest { is_lenient: true, ..self }
    }

    /// Like `matches`, but with unknowns about it may give an unknown bool. See `Callback::verdict`.
    #[inline]
    pub fn verdict(
        &self,
        runtime: &mut dyn Runtime,
        item: &Value,
        is_in_doubt: bool,
    ) -> Result<Value> {
        if let Test::Accepts = self.test {
            let function = Callback { function: self.wanted, slot: self.slot };
            return function.verdict(runtime, item.clone(), is_in_doubt);
        }
        if item.is_guarded() {
            return if_there(item, |item| self.verdict(runtime, item, false));
        }
        self.matches(runtime, item).map(Value::from).or_else(|fault| {
            let Some(owner) = item.owner().or_else(|| self.wanted.owner()) else {
                return Err(fault);
            };
            match self.test {
                Test::AmongSet | Test::InRange => contains(owner, self.wanted, item, true),
                Test::AmongCharacters => {
                    let cells = glyphs(self.wanted.as_str().unwrap_or_default()).map(Value::from);
                    contains(owner, &cells.collect(), item, true)
                }
                _ => same(owner, item, self.wanted, Leniency::Strict),
            }
        })
    }

    #[inline]
    pub fn matches(&self, runtime: &mut dyn Runtime, item: &Value) -> Result<bool> {
        match (self.test, self.wanted) {
            (Test::Accepts, function) => runtime.test(function, item.clone()),
            (Test::AmongSet, Value::Set(set)) => {
                Ok(set.contains(item)?
                    || matches!(item, Value::Set(_)) && equal(item, self.wanted)?)
            }
            (Test::InRange, range) if item.is_scalar() => access::contains(range, item),
            // The digits of a grid are texts, which no int equals.
            (Test::InRange, Value::Range(range)) if item.is_text() && !self.is_lenient => {
                strictly_equal(item, &range.start.clone().into())
            }
            (Test::Equals, wanted) if !self.is_lenient => strictly_equal(item, wanted),
            (Test::AmongCharacters, wanted)
                if let Some((all, cell)) = wanted.as_str().zip(item.as_str()) =>
            {
                Ok(glyphs(all).any(|one| look_alike(one, cell)))
            }
            (_, wanted) => equal(item, wanted),
        }
        .blame(self.slot)
    }
}
