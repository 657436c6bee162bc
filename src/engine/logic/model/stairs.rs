//! Numbers that count the true claims in a list where each implies the one before.
//!
//! The claims are the number's bounds. So a comparison of it with a constant is a claim that is
//! already there, and the number itself is not needed.

use std::rc::Rc;

use super::numbers::Derivation;
use super::{Claim, Model, Node};
use crate::engine::linear::{LinearForm, Unknown};
use crate::engine::number::Num;

impl Model {
    /// 1 if the claim is true, and else 0.
    pub fn indicator(&mut self, claim: Claim) -> LinearForm {
        if let Some(form) = self.own_indicator(claim) {
            return form;
        }
        let bit = self.stairs_of(vec![claim.is(claim.is_positive())]);
        if claim.is_positive() { bit } else { bit.negated().plus(&Num::ONE) }
    }

    /// The indicator of a claim that needs no new unknown for it.
    pub(super) fn own_indicator(&self, claim: Claim) -> Option<LinearForm> {
        let if_false = match self.node(claim) {
            None => LinearForm::default(),
            Some(Node::AtMost(form)) if self.is_switch(form) => form.clone(),
            Some(_) => return None,
        };
        Some(if claim.is_positive() { if_false.negated().plus(&Num::ONE) } else { if_false })
    }

    /// How many of the claims are true.
    pub fn count(&mut self, claims: &[Claim]) -> LinearForm {
        let open: Vec<Claim> = claims.iter().copied().filter(|it| it.node().is_some()).collect();
        let builds_on = |pair: &[Claim]| {
            pair[0] == pair[1]
                || matches!(self.node(pair[1]), Some(Node::All(all))
                    if pair[1].is_positive() && all.contains(&pair[0]))
        };
        if open.len() < 2 || !open.windows(2).all(builds_on) {
            return LinearForm::sum(claims.iter().map(|claim| self.indicator(*claim)));
        }
        let certain = claims.iter().filter(|claim| **claim == Claim::TRUE).count();
        self.stairs_of(open).plus(&Num::Small(certain as i64))
    }

    fn stairs_of(&mut self, steps: Vec<Claim>) -> LinearForm {
        steps.iter().for_each(|step| self.note_condition(*step));
        let steps: Rc<[Claim]> = steps.into();
        self.cached(Derivation::Stairs(Rc::clone(&steps)), |model| {
            let unknown =
                model.add_unknown(Unknown::between(Num::ZERO, (steps.len() as i64).into()));
            model.stairs.push((unknown, steps));
            LinearForm::of_unknown(unknown)
        })
    }

    pub(super) fn steps(&self, unknown: usize) -> Option<&Rc<[Claim]>> {
        let at = self.stairs.binary_search_by_key(&unknown, |stairs| stairs.0).ok()?;
        Some(&self.stairs[at].1)
    }

    /// If the form is such a number less a constant: that the form is above `excess`.
    pub(super) fn is_above(&self, form: &LinearForm, excess: i64) -> Option<Claim> {
        let [(unknown, Num::Small(1))] = form.terms[..] else { return None };
        let (steps, at) = (self.steps(unknown)?, excess.checked_sub(form.constant.to_i64()?)?);
        let step = |at: usize| steps.get(at).copied().unwrap_or(Claim::FALSE);
        Some(usize::try_from(at).map_or(Claim::TRUE, step))
    }

    /// The greatest of some such numbers, or of their negatives.
    pub(super) fn greatest_stairs(&mut self, forms: &[LinearForm]) -> Option<LinearForm> {
        let sign = forms.first()?.terms.first()?.1.clone();
        let steps = |form: &LinearForm| match &form.terms[..] {
            [(unknown, factor)] if *factor == sign && form.constant.is_zero() => {
                self.steps(*unknown).cloned()
            }
            _ => None,
        };
        let all: Vec<Rc<[Claim]>> = forms.iter().map(steps).collect::<Option<_>>()?;
        let most = all.iter().map(|steps| steps.len()).max()?;
        let step = |at: usize| {
            let claims = all.iter().map(|steps| steps.get(at).copied().unwrap_or(Claim::FALSE));
            if sign.is_negative() { self.all(claims) } else { self.any(claims) }
        };
        let steps = (0..most).map(step).take_while(|step| *step != Claim::FALSE).collect();
        Some(self.stairs_of(steps).times(&sign))
    }

    /// The first value whose claim is true, or else the last. There must be one.
    pub fn first_of(&mut self, options: &[(Claim, Num)]) -> LinearForm {
        let mut is_passed = Claim::TRUE;
        let steps = options[..options.len() - 1].iter().map(|(claim, _)| {
            is_passed = self.both(is_passed, !*claim);
            is_passed
        });
        let steps = steps.collect();
        let source = self.stairs_of(steps).terms[0].0;
        self.lookup(source, 0, options.iter().map(|option| option.1.clone()).collect())
    }
}
