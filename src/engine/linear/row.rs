//! A dense row of whole numbers, and the one operation that elimination and simplex are made of.

use std::rc::Rc;

use dashu_base::Gcd;

use super::arithmetic::{common_divisor, mix, quotient, roughly};
use super::problem::Form;
use crate::engine::number::Num;

/// Copies share their entries, so a snapshot of a tableau is cheap.
#[derive(Clone, Debug)]
pub enum Row {
    /// No entry is `i64::MIN`, so each can be negated.
    Small(Rc<[i64]>),
    Big(Rc<[Num]>),
}

fn as_small(n: &Num) -> Option<i64> {
    n.to_i64().filter(|n| *n != i64::MIN)
}

impl Row {
    pub fn new(entries: &[Num]) -> Row {
        if entries.iter().all(|n| as_small(n).is_some()) {
            Row::Small(entries.iter().map(|n| as_small(n).unwrap_or(0)).collect())
        } else {
            Row::Big(entries.into())
        }
    }

    /// The `width` whole coefficients of `form`, then `last`.
    pub fn of_form(form: &Form, width: usize, last: Num) -> Row {
        let mut entries = vec![Num::ZERO; width + 1];
        for (i, a) in &form.terms {
            entries[*i] = a.clone();
        }
        entries[width] = last;
        Row::new(&entries)
    }

    pub fn len(&self) -> usize {
        match self {
            Row::Small(entries) => entries.len(),
            Row::Big(entries) => entries.len(),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Num {
        match self {
            Row::Small(entries) => Num::Small(entries[index]),
            Row::Big(entries) => entries[index].clone(),
        }
    }

    #[inline]
    pub fn last(&self) -> Num {
        self.get(self.len() - 1)
    }

    /// The non-zero entries before the last one.
    #[inline]
    pub fn terms(&self) -> impl Iterator<Item = (usize, Num)> {
        (0..self.len() - 1).map(|i| (i, self.get(i))).filter(|(_, a)| !a.is_zero())
    }

    /// The sum of the entries' squares, roughly.
    pub fn weight(&self) -> f64 {
        match self {
            Row::Small(entries) => entries.iter().map(|a| *a as f64).map(|a| a * a).sum(),
            Row::Big(entries) => entries.iter().map(roughly).map(|a| a * a).sum(),
        }
    }

    pub fn set(&mut self, index: usize, value: Num) {
        match (&mut *self, as_small(&value)) {
            (Row::Small(entries), Some(small)) => Rc::make_mut(entries)[index] = small,
            (Row::Big(entries), _) => Rc::make_mut(entries)[index] = value,
            (Row::Small(entries), None) => {
                *self = Row::Big(entries.iter().copied().map(Num::Small).collect());
                self.set(index, value);
            }
        }
    }

    pub fn negated(&self) -> Row {
        match self {
            Row::Small(entries) => Row::Small(entries.iter().map(|a| -a).collect()),
            Row::Big(entries) => Row::Big(entries.iter().map(|a| -a).collect()),
        }
    }

    /// Becomes `(a * self + b * other) / g` and gives `g`, the positive number that leaves the
    /// entries without a common factor. That keeps them no larger than the matrix's minors.
    pub fn combine(&mut self, a: &Num, other: &Row, b: &Num) -> Num {
        if let (Row::Small(xs), Row::Small(ys), Num::Small(a), Num::Small(b)) =
            (&*self, other, a, b)
            && let Some((entries, divisor)) = combine_small(*a, xs, *b, ys)
        {
            *self = Row::Small(entries);
            return Num::Small(divisor);
        }
        let mut entries: Vec<Num> =
            (0..self.len()).map(|i| mix(a, &self.get(i), b, &other.get(i))).collect();
        let divisor = common_divisor(entries.iter().rev()).max(Num::ONE);
        for entry in &mut entries {
            *entry = quotient(entry, &divisor);
        }
        *self = Row::new(&entries);
        divisor
    }
}

fn combine_small(a: i64, xs: &[i64], b: i64, ys: &[i64]) -> Option<(Rc<[i64]>, i64)> {
    let mut overflowed = false;
    let mut entries: Rc<[i64]> = (xs.iter().zip(ys))
        .map(|(x, y)| {
            let (left, over_left) = a.overflowing_mul(*x);
            let (right, over_right) = b.overflowing_mul(*y);
            let (sum, over_sum) = left.overflowing_add(right);
            overflowed |= over_left | over_right | over_sum | (sum == i64::MIN);
            sum
        })
        .collect();
    if overflowed {
        return None;
    }
    let mut divisor = 0;
    for entry in entries.iter().rev().filter(|entry| **entry != 0) {
        divisor = entry.unsigned_abs().gcd(divisor);
        if divisor == 1 {
            break;
        }
    }
    let divisor = divisor.max(1) as i64;
    if divisor > 1 {
        for entry in Rc::make_mut(&mut entries) {
            *entry /= divisor;
        }
    }
    Some((entries, divisor))
}
