//! The product of many ints.

use crate::engine::number::Num;
use crate::value::Result;
use crate::value::arithmetic::product;

/// Multiplies factors of like size, which for big numbers is far quicker than one by one.
pub struct BalancedProduct {
    /// Each is over twice as long as the next.
    large: Vec<Num>,
    small: i64,
}

impl BalancedProduct {
    pub const fn new() -> BalancedProduct {
        BalancedProduct { large: Vec::new(), small: 1 }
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
        let mut top = product(&Num::Small(std::mem::replace(&mut self.small, 1)), factor)?;
        if top.is_zero() {
            *self = BalancedProduct { large: Vec::new(), small: 0 };
            return Ok(());
        }
        while let Some(below) = self.large.pop_if(|below| below.bits() <= 2 * top.bits()) {
            top = product(&below, &top)?;
        }
        self.large.push(top);
        Ok(())
    }

    /// The product so far. It then starts again from 1.
    pub fn take(&mut self) -> Result<Num> {
        let small = Num::Small(std::mem::replace(&mut self.small, 1));
        self.large.drain(..).rev().try_fold(small, |so_far, factor| product(&factor, &so_far))
    }
}
