//! The whole points that satisfy conditions of divisibility, as a lattice in Hermite form.

use super::arithmetic::{floor_quotient, quotient};
use super::problem::LinearForm;
use crate::engine::modular::bezout;
use crate::engine::number::Num;
use crate::runtime::limits::{Halt, poll};

/// The points `origin + Σ z[j] * steps[j]` for whole `z`. Each vector is the terms of a form.
///
/// `steps[j]` ends at coordinate `j`, with a positive entry. Every other vector's entry there is
/// below it and not negative, so no number outgrows the product of the divisors.
pub struct Lattice {
    origin: LinearForm,
    steps: Vec<LinearForm>,
}

impl Lattice {
    pub fn everything(dimensions: usize) -> Lattice {
        Lattice {
            origin: LinearForm::default(),
            steps: (0..dimensions).map(LinearForm::of_unknown).collect(),
        }
    }

    /// Keeps the points at which `form` is a multiple of `divisor`, and gives whether any is left.
    pub fn keep_multiples(&mut self, form: &LinearForm, divisor: &Num) -> Result<bool, Halt> {
        if *divisor == Num::ONE {
            return Ok(true);
        }
        let change_along = |vector: &LinearForm| {
            (vector.terms.iter())
                .fold(Num::ZERO, |sum, (i, x)| &sum + &(x * &form.coefficient_of(*i)))
        };
        // Moving by `carrier` changes the form by `least`: the least change, modulo the divisor,
        // that the steps so far can make.
        let mut carrier = LinearForm::default();
        let mut least = divisor.clone();
        for j in 0..self.steps.len() {
            poll()?;
            let mut step = std::mem::take(&mut self.steps[j]);
            let change = change_along(&step).div_mod(divisor).1;
            if !change.is_zero() {
                let (common, s, t) = bezout(&least, &change)?;
                let kept =
                    step.mixed(&quotient(&least, &common), &carrier, &-&quotient(&change, &common));
                if common != least {
                    carrier = self.shortened(carrier.mixed(&s, &step, &t), j)?;
                    least = common;
                }
                step = kept;
            }
            self.steps[j] = self.shortened(step, j)?;
        }
        let (times, rest) = (&change_along(&self.origin) + &form.constant).div_mod(&least);
        let origin = self.origin.mixed(&Num::ONE, &carrier, &-&times);
        self.origin = self.shortened(origin, self.steps.len())?;
        Ok(rest.is_zero())
    }

    /// Takes steps off `vector` until its coordinates before `end` are as small as they can be.
    fn shortened(&self, mut vector: LinearForm, mut end: usize) -> Result<LinearForm, Halt> {
        while let Some((i, x)) = vector.terms.iter().rev().find(|(i, _)| *i < end) {
            poll()?;
            end = *i;
            let times = floor_quotient(x, &self.steps[end].coefficient_of(end));
            if !times.is_zero() {
                vector = vector.mixed(&Num::ONE, &self.steps[end], &-&times);
            }
        }
        Ok(vector)
    }

    /// Each coordinate as a form in `z`.
    pub fn coordinates(self) -> Vec<LinearForm> {
        let mut forms = vec![LinearForm::default(); self.steps.len()];
        for (i, x) in self.origin.terms {
            forms[i].constant = x;
        }
        for (j, step) in self.steps.into_iter().enumerate() {
            for (i, x) in step.terms {
                forms[i].terms.push((j, x));
            }
        }
        forms
    }
}
