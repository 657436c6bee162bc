//! Numbers that follow from others by linear constraints and logic. Each is a derived unknown.

use rustc_hash::FxHashMap;

use super::{Claim, Model, Node, Operator};
use crate::engine::linear::{LinearForm, Unknown};
use crate::engine::number::Num;

/// How a number was derived, so that asking twice gives the same one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Derivation {
    Named(LinearForm),
    Indicator(Claim),
    Greatest(Vec<LinearForm>),
    Quotient(LinearForm, LinearForm),
    Remainder(LinearForm, LinearForm),
    Operation(Operator, usize, usize),
    Bit(usize, usize),
}

impl Model {
    /// Whole bounds on a form, and whether its values are whole.
    pub fn span(&self, form: &LinearForm) -> Unknown {
        let end = |up: bool| {
            let end = form.terms.iter().try_fold(form.constant.clone(), |sum, (unknown, a)| {
                Some(&sum + &(a * self.linear.unknowns[*unknown].end(up != a.is_negative())?))
            })?;
            Some(if up { end.ceil() } else { end.floor() })
        };
        let whole = !self.is_rational(form) && form.denominator() == Num::ONE;
        Unknown { whole, least: end(false), greatest: end(true) }
    }

    /// The least range that holds every form.
    pub fn hull(&self, forms: &[LinearForm]) -> Unknown {
        let spans = forms.iter().map(|form| self.span(form));
        let hull = spans.reduce(|a, b| Unknown {
            whole: a.whole && b.whole,
            least: a.least.zip(b.least).map(|(a, b)| a.min(b)),
            greatest: a.greatest.zip(b.greatest).map(|(a, b)| a.max(b)),
        });
        hull.unwrap_or(Unknown::between(Num::ZERO, Num::ZERO))
    }

    pub(super) fn cached(
        &mut self,
        derivation: Derivation,
        make: impl FnOnce(&mut Model) -> LinearForm,
    ) -> LinearForm {
        if let Some(form) = self.derived.get(&derivation) {
            return form.clone();
        }
        let form = make(self);
        self.derived.insert(derivation, form.clone());
        form
    }

    fn within(&mut self, forms: Vec<LinearForm>) -> LinearForm {
        let unknown = self.add_unknown(self.hull(&forms));
        self.hulls.push((unknown, forms));
        LinearForm::of_unknown(unknown)
    }

    /// A new unknown that is 0 or 1.
    pub(super) fn new_bit(&mut self) -> LinearForm {
        LinearForm::of_unknown(self.add_unknown(Unknown::between(Num::ZERO, Num::ONE)))
    }

    pub(super) fn define_equal(&mut self, a: &LinearForm, b: &LinearForm) {
        let equal = self.equal(a, b);
        self.definitions.push(equal);
    }

    /// An unknown that equals the form.
    pub(super) fn named(&mut self, form: &LinearForm) -> usize {
        if let ([(unknown, Num::Small(1))], true) = (&form.terms[..], form.constant.is_zero()) {
            return *unknown;
        }
        let name = self.cached(Derivation::Named(form.clone()), |model| {
            let name = model.within(vec![form.clone()]);
            model.define_equal(&name, form);
            model.maxima.push((name.terms[0].0, vec![form.clone()]));
            name
        });
        name.terms[0].0
    }

    /// An equal form with at most one unknown. The coefficients must be whole.
    pub fn simple(&mut self, form: LinearForm) -> LinearForm {
        if form.terms.len() < 2 { form } else { LinearForm::of_unknown(self.named(&form)) }
    }

    /// 1 if the claim is true, and else 0.
    pub fn indicator(&mut self, claim: Claim) -> LinearForm {
        if let Some(form) = self.own_indicator(claim) {
            return form;
        }
        let node = claim.is(claim.is_positive());
        let bit = self.cached(Derivation::Indicator(node), |model| {
            let bit = model.new_bit();
            model.indicators.push((bit.terms[0].0, node));
            let is_off = model.at_most_zero(bit.clone());
            let definition = model.same(!is_off, node);
            model.definitions.push(definition);
            bit
        });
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
        LinearForm::sum(claims.iter().map(|claim| self.indicator(*claim)))
    }

    /// The form of the case that holds. Exactly one always must.
    pub fn cases(&mut self, cases: impl IntoIterator<Item = (Claim, LinearForm)>) -> LinearForm {
        let (mut forms, mut claims) = (Vec::new(), Vec::<Vec<Claim>>::new());
        let mut seen = FxHashMap::default();
        for (claim, form) in cases.into_iter().filter(|(claim, _)| *claim != Claim::FALSE) {
            let at = *seen.entry(form.clone()).or_insert(forms.len());
            if at == forms.len() {
                forms.push(form);
                claims.push(Vec::new());
            }
            claims[at].push(claim);
        }
        match &forms[..] {
            [] | [_] => return forms.pop().unwrap_or_default(),
            [a, b] if a.terms == b.terms => {
                let first = self.any(claims.swap_remove(0));
                return LinearForm::sum([
                    self.indicator(first).times(&a.minus(b).constant),
                    b.clone(),
                ]);
            }
            _ => {}
        }
        let scale = LinearForm::common_denominator(&forms);
        let forms: Vec<LinearForm> = forms.into_iter().map(|form| form.times(&scale)).collect();
        let result = self.within(forms.clone());
        let is_lookup = forms.iter().all(|form| form.terms.is_empty());
        if is_lookup {
            let among = self.among(&result, forms.iter().map(|form| form.constant.clone()));
            self.definitions.push(among);
            self.note_lookup(result.terms[0].0, &forms, &claims);
        }
        for (form, claims) in forms.iter().zip(claims) {
            let (is_taken, equal) = (self.any(claims), self.equal(&result, form));
            let definition =
                if is_lookup { self.same(is_taken, equal) } else { self.any([!is_taken, equal]) };
            self.definitions.push(definition);
        }
        result.times(&(&Num::ONE / &scale))
    }

    fn note_lookup(&mut self, unknown: usize, values: &[LinearForm], claims: &[Vec<Claim>]) {
        let cases = values.iter().zip(claims).flat_map(|(value, claims)| {
            let value = value.constant.to_i64().and_then(|value| i32::try_from(value).ok());
            claims.iter().map(move |claim| Some((*claim, value?)))
        });
        self.lookups.extend(cases.collect::<Option<_>>().map(|cases| (unknown, cases)));
    }

    /// An unknown that can only be 0.
    pub fn zero(&mut self) -> LinearForm {
        LinearForm::of_unknown(self.named(&LinearForm::default()))
    }

    /// Whether the form can be 0 or 1, and nothing else.
    pub fn is_switch(&self, form: &LinearForm) -> bool {
        self.span(form) == Unknown::between(Num::ZERO, Num::ONE)
    }

    pub fn absolute(&mut self, form: LinearForm) -> LinearForm {
        let size = self.greatest(vec![form.clone(), form.negated()]);
        let is_not_negative = self.at_most(&LinearForm::default(), &size);
        self.definitions.push(is_not_negative);
        size
    }

    /// The greatest of one or more forms.
    pub fn greatest(&mut self, mut forms: Vec<LinearForm>) -> LinearForm {
        let spans: Vec<Unknown> = forms.iter().map(|form| self.span(form)).collect();
        let floor = spans.iter().filter_map(|span| span.least.clone()).max();
        let mut may_win =
            spans.iter().map(|span| span.greatest.is_none() || span.greatest >= floor);
        forms.retain(|_| may_win.next().unwrap_or(true));
        if forms.len() < 2 {
            return forms.pop().unwrap_or_default();
        }
        let scale = LinearForm::common_denominator(&forms);
        let forms: Vec<LinearForm> = forms.into_iter().map(|form| form.times(&scale)).collect();
        let top = self.cached(Derivation::Greatest(forms.clone()), |model| {
            let top = model.within(forms.clone());
            model.maxima.push((top.terms[0].0, forms.clone()));
            let mut reached = Vec::new();
            for form in &forms {
                let is_below = model.at_most(form, &top);
                model.definitions.push(is_below);
                reached.push(model.at_most(&top, form));
            }
            let reached = model.any(reached);
            model.definitions.push(reached);
            if let Some(floor) = floor {
                model.linear.unknowns[top.terms[0].0].narrow(false, &floor * &scale);
            }
            top
        });
        top.times(&(&Num::ONE / &scale))
    }

    /// The quotient rounded down, and the remainder. The unknowns must be whole, and the divisor
    /// never zero.
    pub fn divided(
        &mut self,
        dividend: LinearForm,
        divisor: LinearForm,
    ) -> (LinearForm, LinearForm) {
        let scale = LinearForm::common_denominator([&dividend, &divisor]);
        let (a, b) = (dividend.times(&scale), divisor.times(&scale));
        let rest =
            self.cached(Derivation::Remainder(a.clone(), b.clone()), |model| model.below(&b));
        let quotient = self.cached(Derivation::Quotient(a.clone(), b.clone()), |model| {
            let quotient = if b.terms.is_empty() {
                let mut range = model.span(&a);
                if b.constant.is_negative() {
                    std::mem::swap(&mut range.least, &mut range.greatest);
                }
                for end in [&mut range.least, &mut range.greatest].into_iter().flatten() {
                    *end = end.div_mod(&b.constant).0;
                }
                LinearForm::of_unknown(model.add_unknown(range))
            } else {
                model.within(vec![a.clone(), a.clone().negated()])
            };
            let multiple = model.product(quotient.clone(), b.clone());
            model.define_equal(&a.minus(&multiple), &rest);
            quotient
        });
        (quotient, rest.times(&(&Num::ONE / &scale)))
    }

    /// A number from 0 towards `limit`, which it does not reach.
    fn below(&mut self, limit: &LinearForm) -> LinearForm {
        let zero = LinearForm::default();
        if limit.terms.is_empty() {
            let last = &limit.constant - &Num::Small(limit.constant.signum());
            return self.within(vec![zero, LinearForm::of_constant(last)]);
        }
        let rest = self.within(vec![zero.clone(), limit.clone()]);
        let rising = [self.at_most(&zero, &rest), !self.at_most(limit, &rest)];
        let falling = [self.at_most(&rest, &zero), !self.at_most(&rest, limit)];
        let is_falling = self.at_most(limit, &zero);
        for (is_excused, bounds) in [(is_falling, rising), (!is_falling, falling)] {
            for bound in bounds {
                let definition = self.any([is_excused, bound]);
                self.definitions.push(definition);
            }
        }
        rest
    }
}
