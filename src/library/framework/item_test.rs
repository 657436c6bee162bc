//! The `what` of `count`, `points`, `find` and their like: which items are meant.

use crate::library::Args;
use crate::library::framework::args::Blamed;
use crate::value::unknown::{Leniency, contains, same};
use crate::value::{Grid, Result, Runtime, Value, equal, strictly_equal};

pub struct ItemTest {
    wanted: Value,
    test: Test,
    /// The argument to blame.
    index: usize,
}

#[derive(Clone, Copy)]
enum Test {
    Accepts,
    AmongSet,
    AmongCharacters,
    Equals,
    LooselyEquals,
}

impl ItemTest {
    pub fn new(args: &Args, index: usize) -> ItemTest {
        let wanted = args[index].clone();
        let test = match wanted {
            Value::Function(_) => Test::Accepts,
            Value::Set(_) => Test::AmongSet,
            _ => Test::Equals,
        };
        ItemTest { wanted, test, index }
    }

    /// For the cells of a grid: if they are characters, a text matches any of its own.
    pub fn in_grid(args: &Args, index: usize, grid: &Grid) -> ItemTest {
        ItemTest::of_cells(args, index, grid.cells().iter())
    }

    pub fn of_cells<'a>(
        args: &Args,
        index: usize,
        mut cells: impl Iterator<Item = &'a Value>,
    ) -> ItemTest {
        let what = ItemTest::new(args, index);
        let several = what.wanted.char_count().is_some_and(|count| count != 1);
        if several && cells.all(|cell| cell.as_char().is_some()) {
            return ItemTest { test: Test::AmongCharacters, ..what };
        }
        what
    }

    /// For a search's goal: a state of another kind is no error.
    pub fn lenient(args: &Args, index: usize) -> ItemTest {
        match ItemTest::new(args, index) {
            what @ ItemTest { test: Test::Equals, .. } => {
                ItemTest { test: Test::LooselyEquals, ..what }
            }
            what => what,
        }
    }

    /// Like `matches`, but with unknowns about it may give an unknown bool.
    #[inline]
    pub fn verdict(&self, runtime: &mut dyn Runtime, item: &Value) -> Result<Value> {
        if let Test::Accepts = self.test {
            return runtime.verdict(&self.wanted, item.clone()).blame(self.index);
        }
        self.matches(runtime, item).map(Value::from).or_else(|fault| {
            let Some(owner) = item.owner().or_else(|| self.wanted.owner()) else {
                return Err(fault);
            };
            match self.test {
                Test::AmongSet => contains(owner, &self.wanted, item, true),
                _ => same(owner, item, &self.wanted, Leniency::Strict),
            }
        })
    }

    #[inline]
    pub fn matches(&self, runtime: &mut dyn Runtime, item: &Value) -> Result<bool> {
        match (self.test, &self.wanted) {
            (Test::Equals, wanted) => strictly_equal(item, wanted),
            (Test::Accepts, function) => runtime.test(function, item.clone()),
            (Test::AmongSet, Value::Set(set)) => {
                Ok(set.contains(item)?
                    || matches!(item, Value::Set(_)) && equal(item, &self.wanted)?)
            }
            (Test::AmongCharacters, wanted) => Ok(wanted
                .as_str()
                .zip(item.as_char())
                .is_some_and(|(all, c)| all.chars().any(|one| one == c))),
            (_, wanted) => equal(item, wanted),
        }
        .blame(self.index)
    }
}
