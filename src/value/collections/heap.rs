//! A binary heap that gives its least item first. It is our own because comparing can fail.

use crate::value::order::{less, sort};
use crate::value::{Result, Value, free_all};

#[derive(Clone, Default)]
pub struct Heap(Vec<Value>);

impl Heap {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The items, the least first and the others in no order.
    pub fn items(&self) -> &[Value] {
        &self.0
    }

    pub fn sorted(&self) -> Result<Vec<Value>> {
        let mut items = self.0.clone();
        sort(&mut items)?;
        Ok(items)
    }

    pub fn push(&mut self, item: Value) -> Result<()> {
        self.0.push(item);
        self.lift(self.0.len() - 1)
    }

    pub fn pop(&mut self) -> Result<Option<Value>> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let least = self.0.swap_remove(0);
        // Sinking to the bottom and lifting again takes half the comparisons of stopping early.
        let mut at = 0;
        while 2 * at + 1 < self.0.len() {
            let mut child = 2 * at + 1;
            if child + 1 < self.0.len() {
                child += usize::from(less(&self.0[child + 1], &self.0[child])?);
            }
            self.0.swap(at, child);
            at = child;
        }
        self.lift(at)?;
        Ok(Some(least))
    }

    fn lift(&mut self, mut at: usize) -> Result<()> {
        while at > 0 && less(&self.0[at], &self.0[(at - 1) / 2])? {
            self.0.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
        Ok(())
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        free_all(&mut self.0);
    }
}
