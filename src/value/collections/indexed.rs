//! Using a few of some items without making the others. Each of these is for a pass that has not
//! begun.

use crate::runtime::limits::poll;
use crate::runtime::stack::deeper;
use crate::value::{Extent, Items, Result, Set, Value, equal};

/// Gives the item at an index.
pub struct Lookup(Box<dyn Fn(usize) -> Result<Option<Value>>>);

impl Lookup {
    /// Lookups may be stacked on each other to any depth.
    #[inline(always)]
    pub(super) fn at(&self, index: usize) -> Result<Option<Value>> {
        deeper(|| self.0(index))
    }
}

impl Drop for Lookup {
    fn drop(&mut self) {
        deeper(|| self.0 = Box::new(|_| Ok(None)));
    }
}

impl Items {
    /// What `at` gives for 0, 1, 2 and so on, until that is `None`.
    pub fn indexed(extent: Extent, at: impl Fn(usize) -> Result<Option<Value>> + 'static) -> Items {
        Items::Indexed(Lookup(Box::new(at)), 0, extent)
    }

    /// Exactly `count` items that cannot fail.
    pub fn counted(count: usize, at: impl Fn(usize) -> Value + 'static) -> Items {
        Items::indexed(Extent::Exactly(count), move |index| Ok((index < count).then(|| at(index))))
    }

    /// How many items there are, if that is known and nothing could show which of them are made.
    #[inline]
    pub fn settled_len(&self) -> Option<usize> {
        self.total()
            .filter(|&count| count < isize::MAX as usize && !matches!(self, Items::Made(..)))
    }

    /// Whether `at` can find them.
    pub fn is_indexed(&self) -> bool {
        match self {
            Items::Ints(_)
            | Items::Steps(..)
            | Items::List(..)
            | Items::Tuple(..)
            | Items::Text(..)
            | Items::Points(..)
            | Items::Indexed(..) => true,
            Items::Zipped(sides, _) => sides.iter().all(Items::is_indexed),
            _ => false,
        }
    }

    /// One of items that are indexed, in constant time.
    #[inline]
    pub fn at(&self, index: usize) -> Result<Option<Value>> {
        Ok(match self {
            Items::List(list, _) => list.item(index).as_deref().cloned(),
            Items::Ints(ints) => ints.clone().nth(index).map(Value::Int),
            Items::Steps(ints, _) => ints.clone().nth(index).map(Value::Int),
            Items::Tuple(tuple, _) => tuple.item_at(index),
            Items::Text(text, _) => text.ascii_at(index).or_else(|| text.char_at(index)),
            &Items::Points([width, height], _) => (index < width * height)
                .then(|| Value::point((index % width) as i64, (index / width) as i64)),
            Items::Indexed(lookup, ..) => lookup.at(index)?,
            Items::Zipped(sides, _) => {
                sides[0].at(index)?.zip(sides[1].at(index)?).map(|(a, b)| Value::pair(a, b))
            }
            _ => None,
        })
    }

    /// The item at `index` of `len` settled ones.
    pub fn pick(&mut self, index: usize, len: usize) -> Result<Option<Value>> {
        fn from_nearer_end<'a>(
            mut items: impl DoubleEndedIterator<Item = &'a Value>,
            (before, after): (usize, usize),
        ) -> Result<Option<Value>> {
            Ok(if before <= after { items.nth(before) } else { items.nth_back(after) }.cloned())
        }
        let around = (index, len - index - 1);
        match self {
            Items::Keys(dict, _) => from_nearer_end(dict.keys(), around),
            Items::Values(dict, _) => from_nearer_end(dict.values(), around),
            _ if self.is_indexed() => self.at(index),
            _ => self.pull_after(index),
        }
    }

    /// What `item in` their collection gives.
    pub fn has(self, item: &Value) -> Result<bool> {
        match &self {
            // What can be no key is still compared with each.
            Items::Keys(dict, _) if let Ok(found) = dict.contains(item) => return Ok(found),
            &Items::Points([width, height], _) => {
                let is_inside = |(x, y)| (x as u64) < width as u64 && (y as u64) < height as u64;
                return item
                    .as_xy()
                    .map(is_inside)
                    .map_or_else(|| Set::default().contains(item), Ok);
            }
            Items::Values(dict, _) => {
                poll()?;
                return dict
                    .values()
                    .map(|it| equal(it, item))
                    .find(is_decisive)
                    .unwrap_or(Ok(false));
            }
            _ => {}
        }
        self.map(|candidate| equal(&candidate?, item)).find(is_decisive).unwrap_or(Ok(false))
    }
}

fn is_decisive(verdict: &Result<bool>) -> bool {
    !matches!(verdict, Ok(false))
}
