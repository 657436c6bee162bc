//! The sum or the product of many numbers.

use crate::engine::number::Num;
use crate::value::Result;
use crate::value::arithmetic::{limited, product};

/// Combines numbers of like size, which for long ones is far quicker than one by one.
pub struct Balanced {
    /// Each is over twice as long as the next.
    parts: Vec<Num>,
    combine: fn(&Num, &Num) -> Result<Num>,
}

impl Balanced {
    pub fn sum(first: Num) -> Balanced {
        Balanced { parts: vec![first], combine: |a, b| limited(a + b) }
    }

    pub fn push(&mut self, mut top: Num) -> Result<()> {
        while let Some(below) = self.parts.pop_if(|below| below.bits() <= 2 * top.bits()) {
            top = (self.combine)(&below, &top)?;
        }
        self.parts.push(top);
        Ok(())
    }

    /// Combines `last` with all that was pushed, and leaves nothing.
    pub fn take(&mut self, last: Num) -> Result<Num> {
        self.parts.drain(..).rev().try_fold(last, |so_far, part| (self.combine)(&part, &so_far))
    }
}

/// A product that multiplies small factors in a machine word first.
pub struct BalancedProduct {
    large: Balanced,
    small: i64,
}

impl BalancedProduct {
    pub const fn new() -> BalancedProduct {
        BalancedProduct { large: Balanced { parts: Vec::new(), combine: product }, small: 1 }
    }

    pub fn of(factors: impl IntoIterator<Item = Num>) -> Result<Num> {
        let mut all = BalancedProduct::new();
        factors.into_iter().try_for_each(|factor| all.times(&factor))?;
        all.take()
    }

    #[inline(always)]
    pub fn times(&mut self, factor: &Num) -> Result<()> {
        match *factor {
            Num::Small(n) if let Some(more) = self.small.checked_mul(n) => self.small = more,
            _ => self.carry(factor)?,
        }
        Ok(())
    }

    fn carry(&mut self, factor: &Num) -> Result<()> {
        let top = product(&Num::Small(std::mem::replace(&mut self.small, 1)), factor)?;
        if top.is_zero() {
            *self = BalancedProduct { small: 0, ..BalancedProduct::new() };
            return Ok(());
        }
        self.large.push(top)
    }

    /// The product so far. It then starts again from 1.
    pub fn take(&mut self) -> Result<Num> {
        self.large.take(Num::Small(std::mem::replace(&mut self.small, 1)))
    }
}
