//! What is left of a problem once its equations are gone: bounds on parameters and on their sums.

use super::arithmetic::{
    ceil_quotient, common_denominator, common_divisor, floor_quotient, quotient,
};
use super::problem::{LinearForm, Unknown};
use crate::engine::number::Num;

/// The *variables* of a region are its parameters, then its sums.
#[derive(Clone, Debug)]
pub struct Region {
    /// The range of each variable.
    pub ranges: Vec<Unknown>,
    /// Forms in the parameters, with whole coefficients and no constant.
    pub sums: Vec<LinearForm>,
    /// Yes-or-no parameters that decide the others, so that the search should settle them first.
    pub switches: Vec<usize>,
    /// Set when some bound can plainly not be met.
    pub is_empty: bool,
}

impl Region {
    /// All values of parameters that are whole or not.
    pub fn new(whole: impl Iterator<Item = bool>) -> Region {
        let ranges = whole.map(Unknown::unbounded).collect();
        Region { ranges, sums: Vec::new(), switches: Vec::new(), is_empty: false }
    }

    pub fn parameters(&self) -> &[Unknown] {
        &self.ranges[..self.ranges.len() - self.sums.len()]
    }

    /// Each variable as a form in the parameters.
    pub fn forms(&self) -> impl Iterator<Item = LinearForm> {
        (0..self.parameters().len()).map(LinearForm::of_unknown).chain(self.sums.iter().cloned())
    }

    /// Whether the form has whole unknowns only.
    pub fn is_whole(&self, form: &LinearForm) -> bool {
        form.terms.iter().all(|(i, _)| self.ranges[*i].whole)
    }

    /// Keeps the points where `least <= form <= greatest`.
    pub fn require(&mut self, mut form: LinearForm, least: Option<&Num>, greatest: Option<&Num>) {
        let constant = std::mem::take(&mut form.constant);
        let mut ends = [least, greatest].map(|end| end.map(|end| end - &constant));
        if ends == [None, None] {
            return;
        }
        let Some((_, first)) = form.terms.first() else {
            let [least, greatest] = ends;
            self.is_empty |= !Unknown { whole: false, least, greatest }.allows(&Num::ZERO);
            return;
        };

        let mut scale = common_denominator(form.coefficients().chain(ends.iter().flatten()));
        if first.is_negative() {
            scale = -&scale;
            ends.reverse();
        }
        form.change_each(|a| a * &scale);
        let ends = ends.map(|end| end.map(|end| &end * &scale));

        // A sum of whole parameters is a multiple of its coefficients' gcd, so its ends round inwards.
        let whole = self.is_whole(&form);
        let unrounded = ends.iter().flatten().filter(|_| !whole);
        let divisor = common_divisor(form.coefficients().chain(unrounded));
        form.change_each(|a| quotient(a, &divisor));

        let variable = if let [(parameter, Num::Small(1))] = form.terms[..] {
            parameter
        } else {
            self.sums.push(form);
            self.ranges.push(Unknown::unbounded(whole));
            self.ranges.len() - 1
        };
        let range = &mut self.ranges[variable];
        if let Some(least) = &ends[0] {
            range.narrow(false, ceil_quotient(least, &divisor));
        }
        if let Some(greatest) = &ends[1] {
            range.narrow(true, floor_quotient(greatest, &divisor));
        }
        self.is_empty |= range.is_empty();
    }
}
