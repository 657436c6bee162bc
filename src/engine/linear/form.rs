//! Arithmetic on forms, and putting values into a problem.

use smallvec::{SmallVec, smallvec};

use super::arithmetic::{common_denominator, common_divisor};
use super::problem::{Constraint, LinearForm, Problem, Relation, Unknown};
use crate::engine::number::Num;

impl LinearForm {
    pub fn of_constant(constant: Num) -> LinearForm {
        LinearForm { constant, ..LinearForm::default() }
    }

    pub fn of_unknown(index: usize) -> LinearForm {
        LinearForm { terms: smallvec![(index, Num::ONE)], constant: Num::ZERO }
    }

    /// Takes terms in any order, and adds up those of the same unknown.
    pub fn of_terms(terms: impl IntoIterator<Item = (usize, Num)>, constant: Num) -> LinearForm {
        let mut form = LinearForm { terms: terms.into_iter().collect(), constant };
        form.terms.sort_unstable_by_key(|term| term.0);
        form.terms.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 = &kept.1 + &next.1;
            }
            same
        });
        form.terms.retain(|term| !term.1.is_zero());
        form
    }

    pub fn sum(forms: impl IntoIterator<Item = LinearForm>) -> LinearForm {
        let mut constant = Num::ZERO;
        let mut terms = Vec::new();
        for form in forms {
            constant = &constant + &form.constant;
            terms.extend(form.terms);
        }
        LinearForm::of_terms(terms, constant)
    }

    pub fn plus(mut self, constant: &Num) -> LinearForm {
        self.constant = &self.constant + constant;
        self
    }

    pub fn minus(&self, other: &LinearForm) -> LinearForm {
        self.mixed(&Num::ONE, other, &Num::Small(-1))
    }

    pub fn times(mut self, factor: &Num) -> LinearForm {
        match factor {
            Num::Small(0) => self = LinearForm::default(),
            Num::Small(1) => {}
            _ => self.change_each(|a| a * factor),
        }
        self
    }

    pub fn negated(self) -> LinearForm {
        self.times(&Num::Small(-1))
    }

    /// The positive multiple whose coefficients are whole and share no factor.
    pub fn primitive(self) -> LinearForm {
        let scale = common_denominator(self.coefficients());
        let mut whole = self.times(&scale);
        let divisor = common_divisor(whole.coefficients());
        if divisor > Num::ONE {
            whole.change_each(|a| a / &divisor);
        }
        whole
    }

    /// The same without its constant, which is all that matters of an objective.
    pub fn direction(self) -> LinearForm {
        LinearForm { constant: Num::ZERO, ..self }.primitive()
    }

    /// The least positive factor that clears all the forms of fractions.
    pub fn common_denominator<'a>(forms: impl IntoIterator<Item = &'a LinearForm>) -> Num {
        let numbers = |form: &'a LinearForm| form.coefficients().chain([&form.constant]);
        common_denominator(forms.into_iter().flat_map(numbers))
    }

    pub(super) fn coefficients(&self) -> impl Iterator<Item = &Num> {
        self.terms.iter().map(|term| &term.1)
    }

    pub(super) fn coefficient_of(&self, index: usize) -> Num {
        let found = self.terms.binary_search_by_key(&index, |term| term.0);
        found.map_or(Num::ZERO, |at| self.terms[at].1.clone())
    }

    /// The least positive factor that clears the form of fractions.
    pub fn denominator(&self) -> Num {
        common_denominator(self.coefficients().chain([&self.constant]))
    }

    #[inline]
    pub fn value_at(&self, point: &[Num]) -> Num {
        let in_one_word = || {
            self.terms.iter().try_fold(self.constant.to_i64()?, |sum, (i, a)| {
                sum.checked_add(a.to_i64()?.checked_mul(point[*i].to_i64()?)?)
            })
        };
        let exactly = || {
            self.terms.iter().fold(self.constant.clone(), |sum, (i, a)| &sum + &(a * &point[*i]))
        };
        in_one_word().map_or_else(exactly, Num::Small)
    }

    /// Applies `change`, which must keep zero and non-zero apart, to every number.
    pub(super) fn change_each(&mut self, change: impl Fn(&Num) -> Num) {
        for (_, a) in &mut self.terms {
            *a = change(a);
        }
        self.constant = change(&self.constant);
    }

    fn terms_times<'a>(&'a self, factor: &'a Num) -> impl Iterator<Item = (usize, Num)> {
        self.terms.iter().map(move |(i, a)| (*i, a * factor))
    }

    /// `a * self + b * other`.
    pub(super) fn mixed(&self, a: &Num, other: &LinearForm, b: &Num) -> LinearForm {
        let constant = &(a * &self.constant) + &(b * &other.constant);
        let mut terms = SmallVec::with_capacity(self.terms.len().max(other.terms.len()));
        let mut add = |index: usize, coefficient: Num| {
            if !coefficient.is_zero() {
                terms.push((index, coefficient));
            }
        };
        let mut theirs = &other.terms[..];
        for (i, x) in &self.terms {
            let mut sum = a * x;
            while let Some((j, y)) = theirs.first().filter(|(j, _)| j <= i) {
                if j == i {
                    sum = &sum + &(b * y);
                } else {
                    add(*j, b * y);
                }
                theirs = &theirs[1..];
            }
            add(*i, sum);
        }
        theirs.iter().for_each(|(j, y)| add(*j, b * y));
        LinearForm { terms, constant }
    }

    /// The form with each unknown `i` replaced by `forms[i]`.
    pub(super) fn composed(&self, forms: &[LinearForm]) -> LinearForm {
        let constant = (self.terms.iter())
            .fold(self.constant.clone(), |sum, (i, a)| &sum + &(a * &forms[*i].constant));
        LinearForm::of_terms(
            self.terms.iter().flat_map(|(i, a)| forms[*i].terms_times(a)),
            constant,
        )
    }
}

impl Unknown {
    /// The whole numbers from one to another.
    pub fn between(least: Num, greatest: Num) -> Unknown {
        Unknown { whole: true, least: Some(least), greatest: Some(greatest) }
    }

    pub fn unbounded(whole: bool) -> Unknown {
        Unknown { whole, least: None, greatest: None }
    }

    #[inline]
    pub fn allows(&self, value: &Num) -> bool {
        (!self.whole || value.is_whole())
            && self.least.as_ref().is_none_or(|least| least <= value)
            && self.greatest.as_ref().is_none_or(|greatest| value <= greatest)
    }

    pub fn is_empty(&self) -> bool {
        matches!((&self.least, &self.greatest), (Some(least), Some(greatest)) if least > greatest)
    }

    /// The value, if only one is allowed.
    pub fn only(&self) -> Option<&Num> {
        self.least.as_ref().filter(|_| self.least == self.greatest)
    }

    pub fn width(&self) -> Option<Num> {
        Some(self.greatest.as_ref()? - self.least.as_ref()?)
    }

    /// The bound that is met by going up, or down.
    #[inline]
    pub fn end(&self, up: bool) -> Option<&Num> {
        if up { self.greatest.as_ref() } else { self.least.as_ref() }
    }

    /// Moves that bound in to `bound`, and gives whether this narrowed anything.
    pub fn narrow(&mut self, up: bool, bound: Num) -> bool {
        let end = if up { &mut self.greatest } else { &mut self.least };
        let narrower = end.as_ref().is_none_or(|old| if up { bound < *old } else { bound > *old });
        if narrower {
            *end = Some(bound);
        }
        narrower
    }
}

impl Constraint {
    #[inline]
    pub fn is_met_by(&self, point: &[Num]) -> bool {
        let sign = self.form.value_at(point).signum();
        match self.relation {
            Relation::Equal => sign == 0,
            Relation::AtMost => sign <= 0,
            Relation::Below => sign < 0,
        }
    }

    /// The greatest value that the form may take.
    pub(super) fn ceiling(&self) -> Num {
        match self.relation {
            Relation::Equal | Relation::AtMost => Num::ZERO,
            // Whole unknowns move the form in steps of at least this size.
            Relation::Below => &Num::Small(-1) / &self.form.denominator(),
        }
    }
}

impl Problem {
    pub fn is_solved_by(&self, point: &[Num]) -> bool {
        self.unknowns.iter().zip(point).all(|(unknown, value)| unknown.allows(value))
            && self.constraints.iter().all(|constraint| constraint.is_met_by(point))
    }

    pub(super) fn equations(&self) -> impl Iterator<Item = &LinearForm> {
        self.constraints.iter().filter(|c| c.relation == Relation::Equal).map(|c| &c.form)
    }
}

/// The value of each form.
pub fn values_at(forms: &[LinearForm], point: &[Num]) -> Vec<Num> {
    forms.iter().map(|form| form.value_at(point)).collect()
}

/// `point + times * step`.
pub fn moved(point: &[Num], times: &Num, step: &[Num]) -> Vec<Num> {
    point.iter().zip(step).map(|(x, dx)| x + &(times * dx)).collect()
}
