//! A binary heap that gives its least item first. It is our own because comparing can fail.

use std::num::NonZero;

use crate::value::order::{less, sort};
use crate::value::{Result, Value, free_all};

#[derive(Clone, Default)]
pub struct Heap {
    items: Vec<Value>,
    /// The rank of each item, so that most comparisons need not fetch the items from memory.
    ranks: Vec<Rank>,
}

/// The first two ints of a tuple, each as far as it is there. Unequal ranks settle the order.
type Rank = [Option<NonZero<u32>>; 2];

fn rank(item: &Value) -> Rank {
    let rank = |at: usize| match item.item_at(at)? {
        Value::Int(n) => NonZero::new(i32::try_from(n).ok()?.cast_unsigned() ^ 1 << 31),
        _ => None,
    };
    [rank(0), rank(1)]
}

impl Heap {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// The items, the least first and the others in no order.
    pub fn items(&self) -> &[Value] {
        &self.items
    }

    pub fn sorted(&self) -> Result<Vec<Value>> {
        let mut items = self.items.clone();
        sort(&mut items)?;
        Ok(items)
    }

    #[inline(always)]
    fn is_less(&self, a: usize, b: usize) -> Result<bool> {
        match (self.ranks[a], self.ranks[b]) {
            ([Some(a), _], [Some(b), _]) | ([Some(_), Some(a)], [Some(_), Some(b)]) if a != b => {
                Ok(a < b)
            }
            _ => less(&self.items[a], &self.items[b]),
        }
    }

    #[inline(always)]
    fn swap(&mut self, a: usize, b: usize) {
        self.items.swap(a, b);
        self.ranks.swap(a, b);
    }

    pub fn push(&mut self, item: Value) -> Result<()> {
        self.ranks.push(rank(&item));
        self.items.push(item);
        self.lift(self.len() - 1)
    }

    pub fn pop(&mut self) -> Result<Option<Value>> {
        if self.items.is_empty() {
            return Ok(None);
        }
        self.ranks.swap_remove(0);
        let least = self.items.swap_remove(0);
        // Sinking to the bottom and lifting again takes half the comparisons of stopping early.
        let mut at = 0;
        while 2 * at + 1 < self.len() {
            let mut child = 2 * at + 1;
            if child + 1 < self.len() {
                child += usize::from(self.is_less(child + 1, child)?);
            }
            self.swap(at, child);
            at = child;
        }
        self.lift(at)?;
        Ok(Some(least))
    }

    fn lift(&mut self, mut at: usize) -> Result<()> {
        while at > 0 && self.is_less(at, (at - 1) / 2)? {
            self.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
        Ok(())
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        free_all(&mut self.items);
    }
}
