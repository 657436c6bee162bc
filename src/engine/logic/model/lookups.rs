//! Numbers that one unknown picks from a list, as the coordinates of an unknown point are.
//!
//! Whatever is asked of such numbers alone is a question of which value that unknown has.

use std::rc::Rc;

use super::numbers::Derivation;
use super::{Claim, Model, Node};
use crate::engine::linear::LinearForm;
use crate::engine::number::Num;

/// A product with a lookup of up to so many values goes case by case.
const MOST_CASES: usize = 32;

/// A value for each value of `source`, from `first` on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::engine::logic) struct Lookup {
    pub source: usize,
    pub first: i64,
    pub values: Vec<Num>,
}

impl Model {
    pub(super) fn lookup(&mut self, source: usize, first: i64, values: Vec<Num>) -> LinearForm {
        let step = values.get(1).map_or(Num::ZERO, |second| second - &values[0]);
        if values.windows(2).all(|pair| &pair[1] - &pair[0] == step) {
            return LinearForm::of_unknown(source)
                .plus(&(-first).into())
                .times(&step)
                .plus(&values[0]);
        }
        let forms: Vec<LinearForm> = values.into_iter().map(LinearForm::of_constant).collect();
        let scale = LinearForm::common_denominator(&forms);
        let values = forms.iter().map(|form| &form.constant * &scale).collect();
        let lookup = Rc::new(Lookup { source, first, values });
        let result = self.cached(Derivation::Lookup(Rc::clone(&lookup)), |model| {
            let cases = model.cases_of(&lookup).into_iter();
            let result =
                model.by_cases(cases.map(|(claim, n)| (claim, LinearForm::of_constant(n))));
            model.lookups.insert(result.terms[0].0, lookup);
            result
        });
        result.times(&(&Num::ONE / &scale))
    }

    /// Each of its values once, with the claim that it has that one.
    fn cases_of(&mut self, lookup: &Lookup) -> Vec<(Claim, Num)> {
        let mut pairs: Vec<(&Num, i64)> = lookup.values.iter().zip(lookup.first..).collect();
        pairs.sort_unstable();
        let source = LinearForm::of_unknown(lookup.source);
        let case = |same: &[(&Num, i64)]| {
            (self.among(&source, same.iter().map(|pair| pair.1.into())), same[0].0.clone())
        };
        pairs.chunk_by(|a, b| a.0 == b.0).map(case).collect()
    }

    /// The form as a lookup, if it has one and depends on nothing but that one's source.
    pub(super) fn as_lookup(&self, form: &LinearForm) -> Option<Lookup> {
        if self.lookups.is_empty() {
            return None;
        }
        let like = self.lookups.get(&form.terms.last()?.0)?;
        let fits = |(unknown, _): &(usize, Num)| {
            let is_alike = |it: &Rc<Lookup>| {
                (it.source, it.first, it.values.len())
                    == (like.source, like.first, like.values.len())
            };
            *unknown == like.source || self.lookups.get(unknown).is_some_and(is_alike)
        };
        if !form.terms.iter().all(fits) {
            return None;
        }
        let mut values = vec![form.constant.clone(); like.values.len()];
        for (unknown, factor) in &form.terms {
            let own = self.lookups.get(unknown).filter(|_| *unknown != like.source);
            for (at, sum) in values.iter_mut().enumerate() {
                let value = own.map_or((like.first + at as i64).into(), |it| it.values[at].clone());
                *sum = &*sum + &(factor * &value);
            }
        }
        Some(Lookup { source: like.source, first: like.first, values })
    }

    /// That the form's value passes the test, if the form is a lookup.
    pub(super) fn by_source(
        &mut self,
        form: &LinearForm,
        test: impl Fn(&Num) -> bool,
    ) -> Option<Claim> {
        let Lookup { source, first, values } = self.as_lookup(form)?;
        let passing = (first..).zip(&values).filter(|(_, value)| test(value));
        let passing: Vec<Num> = passing.map(|(at, _)| at.into()).collect();
        Some(self.among(&LinearForm::of_unknown(source), passing))
    }

    /// `a * b`, if `a` is a short lookup.
    pub(super) fn lookup_product(&mut self, a: &LinearForm, b: &LinearForm) -> Option<LinearForm> {
        let a = self.as_lookup(a)?;
        match self.as_lookup(b) {
            Some(b)
                if (a.source, a.first, a.values.len()) == (b.source, b.first, b.values.len()) =>
            {
                let values = a.values.iter().zip(&b.values).map(|(a, b)| a * b);
                let values: Vec<Num> = values.collect();
                let is_modest =
                    values.iter().all(|value| value.bits() < super::operations::MOST_BITS);
                is_modest.then(|| self.lookup(a.source, a.first, values))
            }
            _ if a.values.len() <= MOST_CASES => {
                let cases = self.cases_of(&a).into_iter();
                Some(self.cases(cases.map(|(claim, value)| (claim, b.clone().times(&value)))))
            }
            _ => None,
        }
    }

    /// The lookup that some cases amount to, if they are constants that one unknown decides among.
    pub(super) fn cases_as_lookup(&mut self, cases: &[(Claim, LinearForm)]) -> Option<LinearForm> {
        if cases.len() < 3 || cases.iter().any(|(_, form)| !form.terms.is_empty()) {
            return None;
        }
        let source = self.subject(cases[1].0)?;
        let range = &self.linear.unknowns[source];
        let first =
            range.least.as_ref()?.to_i64().filter(|first| first.unsigned_abs() < 1 << 60)?;
        let width = range.width()?.to_i64().filter(|width| *width < 4 * cases.len() as i64)?;
        let mut values = vec![None; usize::try_from(width).ok()? + 1];
        for (claim, form) in cases {
            let listed =
                self.listed_values(*claim).filter(|_| self.subject(*claim) == Some(source));
            let trials =
                listed.unwrap_or_else(|| (first..=first + width).map(Num::Small).collect());
            for trial in trials {
                if self.truth_at(*claim, source, &trial, 4)? {
                    *values.get_mut((trial.to_i64()? - first) as usize)? =
                        Some(form.constant.clone());
                }
            }
        }
        Some(self.lookup(source, first, values.into_iter().collect::<Option<_>>()?))
    }

    /// The one whole unknown that a comparison is about.
    pub(super) fn subject(&self, claim: Claim) -> Option<usize> {
        match self.node(claim)? {
            Node::AtMost(form) | Node::Equal(form) if form.terms.len() == 1 => {
                Some(form.terms[0].0)
            }
            Node::Among(unknown, _) => Some(*unknown),
            _ => None,
        }
        .filter(|unknown| self.linear.unknowns[*unknown].whole)
    }

    /// The values that a claim with a `subject` allows, if it lists them.
    pub(super) fn listed_values(&self, claim: Claim) -> Option<Vec<Num>> {
        match self.node(claim).filter(|_| claim.is_positive())? {
            Node::Equal(form) => Some(vec![-&form.constant]),
            Node::Among(_, values) => Some(values.clone()),
            _ => None,
        }
    }

    /// The truth of a claim, at most `depth` deep, that is only about the unknown with this value.
    pub(super) fn truth_at(
        &self,
        claim: Claim,
        unknown: usize,
        value: &Num,
        depth: u8,
    ) -> Option<bool> {
        let truth = match self.node(claim) {
            None => true,
            Some(Node::All(claims)) => {
                let depth = depth.checked_sub(1)?;
                claims.iter().try_fold(true, |all, it| {
                    Some(self.truth_at(*it, unknown, value, depth)? && all)
                })?
            }
            _ if self.subject(claim) != Some(unknown) => return None,
            Some(Node::Among(_, values)) => values.binary_search(value).is_ok(),
            Some(Node::Equal(form)) => (value + &form.constant).is_zero(),
            Some(Node::AtMost(form)) => (value + &form.constant).signum() <= 0,
            Some(_) => return None,
        };
        Some(truth == claim.is_positive())
    }

    /// Makes one claim of those that are about one unknown, where one of them lists its values.
    pub(super) fn intersect(&mut self, claims: &mut Vec<Claim>) {
        let about = claims.iter().filter_map(|claim| Some((self.subject(*claim)?, *claim)));
        let mut about: smallvec::SmallVec<[(usize, Claim); 8]> = about.collect();
        about.sort_unstable();
        for same in about.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() > 1) {
            let Some(mut values) = same.iter().find_map(|it| self.listed_values(it.1)) else {
                continue;
            };
            values.retain(|value| {
                same.iter().all(|it| self.truth_at(it.1, it.0, value, 0) == Some(true))
            });
            claims.retain(|claim| self.subject(*claim) != Some(same[0].0));
            claims.push(self.among(&LinearForm::of_unknown(same[0].0), values));
        }
    }

    /// That one of the claims holds, as a list of values if they are of one unknown.
    pub(super) fn any_value(&mut self, claims: &[Claim]) -> Claim {
        let subject = claims.first().and_then(|claim| self.subject(*claim));
        let listed =
            |claim: &Claim| self.listed_values(*claim).filter(|_| self.subject(*claim) == subject);
        match subject.zip(claims.iter().map(listed).collect::<Option<Vec<_>>>()) {
            Some((unknown, lists)) => self.among(&LinearForm::of_unknown(unknown), lists.concat()),
            None => self.any(claims.iter().copied()),
        }
    }
}
