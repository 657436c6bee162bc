//! Ranges of ints, never stored item by item.

use crate::engine::number::Num;
use crate::value::{Fault, Result};

#[derive(Clone, Debug)]
pub struct Range {
    pub start: Num,
    /// Not included. `None` for an endless range.
    pub end: Option<Num>,
    /// At least 1.
    pub step: Num,
}

impl Range {
    pub fn new(start: Num, end: Option<Num>) -> Range {
        Range { start, end, step: Num::ONE }
    }

    pub fn is_empty(&self) -> bool {
        self.end.as_ref().is_some_and(|end| *end <= self.start)
    }

    /// `None` for an endless range.
    pub fn len(&self) -> Option<Num> {
        let span = self.end.as_ref()? - &self.start;
        Some(if span.is_negative() { Num::ZERO } else { -&(-&span).div_mod(&self.step).0 })
    }

    pub fn contains(&self, n: &Num) -> bool {
        n.is_whole()
            && self.start <= *n
            && self.end.as_ref().is_none_or(|end| n < end)
            && (self.step == Num::ONE || (n - &self.start).div_mod(&self.step).1.is_zero())
    }

    /// The item at an index that is not negative.
    pub fn nth(&self, index: &Num) -> Option<Num> {
        let item = &self.start + &(index * &self.step);
        (!index.is_negative() && self.end.as_ref().is_none_or(|end| item < *end)).then_some(item)
    }

    /// For what only makes sense on a range that skips no int.
    pub fn unbroken(&self) -> Result<&Range> {
        if self.step == Num::ONE {
            return Ok(self);
        }
        Err(Fault::new("this needs a range without a step").hint("`set(range)` gives its items"))
    }

    pub fn intersection(&self, other: &Range) -> Result<Range> {
        let start = (&self.unbroken()?.start).max(&other.unbroken()?.start).clone();
        let end = self.end.iter().chain(&other.end).min().map(|end| end.max(&start).clone());
        Ok(Range::new(start, end))
    }

    pub(in crate::value) fn shifted(&self, by: &Num) -> Range {
        let end = self.end.as_ref().map(|end| end + by);
        Range { start: &self.start + by, end, step: self.step.clone() }
    }

    /// What decides which items it has: the first, how many, and the step between them.
    pub(in crate::value) fn identity(&self) -> (Num, Option<Num>, Num) {
        match self.len() {
            Some(Num::Small(0)) => (Num::ZERO, Some(Num::ZERO), Num::ONE),
            Some(Num::Small(1)) => (self.start.clone(), Some(Num::ONE), Num::ONE),
            len => (self.start.clone(), len, self.step.clone()),
        }
    }

    pub fn endless() -> Fault {
        Fault::new("this range never ends, so its items cannot all be taken").hint(
            "give it an end, or stop at the item you want: `first(n for n in 0.. if …)`, `take(…)`",
        )
    }
}
