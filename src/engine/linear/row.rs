//! A dense row of whole numbers, and the one operation that elimination and simplex are made of.

use std::rc::Rc;

use dashu_base::Gcd;

use super::arithmetic::{common_divisor, mix, quotient, roughly};
use super::problem::LinearForm;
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
    pub fn of_form(form: &LinearForm, width: usize, last: Num) -> Row {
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

    /// What a `combine` of this row takes, in steps of one small entry.
    pub fn effort(&self) -> u64 {
        8 + self.len() as u64 * if matches!(self, Row::Small(_)) { 1 } else { 40 }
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
        let divisor = divide_out(&mut entries);
        *self = Row::new(&entries);
        divisor
    }
}

/// Divides whole numbers by their gcd, and gives it.
fn divide_out(entries: &mut [Num]) -> Num {
    // The gcd of a few is nearly always the gcd of all, so each entry is divided just once.
    let mut divisor = common_divisor(entries.iter().rev().filter(|n| !n.is_zero()).take(3));
    if divisor <= Num::ONE {
        return Num::ONE;
    }
    for index in 0..entries.len() {
        let (mut share, rest) = entries[index].div_mod(&divisor);
        if !rest.is_zero() {
            let smaller = divisor.gcd(&rest);
            let excess = quotient(&divisor, &smaller);
            for earlier in &mut entries[..index] {
                *earlier = &*earlier * &excess;
            }
            share = quotient(&entries[index], &smaller);
            divisor = smaller;
        }
        entries[index] = share;
    }
    divisor
}

fn combine_small(a: i64, xs: &[i64], b: i64, ys: &[i64]) -> Option<(Rc<[i64]>, i64)> {
    let mut overflowed = false;
    let mut entries: Rc<[i64]> = (xs.iter().zip(ys))
        .map(|(x, y)| {
            let (left, over_left) = a.overflowing_mul(*x);
            let (right, over_right) = b.overflowing_mul(*y);
            let (sum, over_sum) = left.overflowing_add(right);
            overflowed |= over_left || over_right || over_sum || sum == i64::MIN;
            sum
        })
        .collect();
    if overflowed {
        return None;
    }
    let mut nonzero = entries.iter().rev().map(|entry| entry.unsigned_abs()).filter(|n| *n != 0);
    let mut divisor = nonzero.next().unwrap_or(1);
    while divisor > 1
        && let Some(rest) = nonzero.by_ref().map(|n| n % divisor).find(|rest| *rest != 0)
    {
        divisor = divisor.gcd(rest);
    }
    let divisor = divisor as i64;
    if divisor > 1 {
        for entry in Rc::make_mut(&mut entries).iter_mut().filter(|entry| **entry != 0) {
            *entry /= divisor;
        }
    }
    Some((entries, divisor))
}
