//! Numbers that follow from others by linear constraints and logic. Each is a derived unknown.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Claim, Lookup, Model, Operator};
use crate::engine::linear::{LinearForm, Unknown};
use crate::engine::number::Num;

/// How a number was derived, so that asking twice gives the same one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Derivation {
    Named(LinearForm),
    Stairs(Rc<[Claim]>),
    Lookup(Rc<Lookup>),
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

    pub(super) fn define_equal(&mut self, derived: &LinearForm, value: &LinearForm) {
        let equal = self.equal(derived, value);
        self.define(derived, equal);
    }

    /// An unknown that equals the form.
    pub(super) fn named(&mut self, form: &LinearForm) -> usize {
        if let ([(unknown, Num::Small(1))], true) = (&form.terms[..], form.constant.is_zero()) {
            return *unknown;
        }
        let name = self.cached(Derivation::Named(form.clone()), |model| {
            let name = model.within(vec![form.clone()]);
            model.define_equal(&name, form);
            model.names.push(name.terms[0].0);
            name
        });
        name.terms[0].0
    }

    /// Whether the unknown only stands for a form.
    pub(in crate::engine::logic) fn is_named(&self, unknown: usize) -> bool {
        self.names.binary_search(&unknown).is_ok()
    }

    /// An equal form with at most one unknown. The coefficients must be whole.
    pub fn simple(&mut self, form: LinearForm) -> LinearForm {
        if form.terms.len() < 2 {
            return form;
        }
        match self.as_lookup(&form) {
            Some(Lookup { source, first, values }) => self.lookup(source, first, values),
            None => LinearForm::of_unknown(self.named(&form)),
        }
    }

    /// The form of the case that holds. Exactly one always must.
    pub fn cases(&mut self, cases: impl IntoIterator<Item = (Claim, LinearForm)>) -> LinearForm {
        let cases: Vec<_> = cases.into_iter().filter(|(claim, _)| *claim != Claim::FALSE).collect();
        if let Some(lookup) = self.cases_as_lookup(&cases) {
            return lookup;
        }
        let (mut forms, mut claims) = (Vec::new(), Vec::<Vec<Claim>>::new());
        let mut seen = FxHashMap::default();
        for (claim, form) in cases {
            let at = *seen.entry(form.clone()).or_insert(forms.len());
            if at == forms.len() {
                forms.push(form);
                claims.push(Vec::new());
            }
            claims[at].push(claim);
        }
        match &forms[..] {
            [] | [_] => forms.pop().unwrap_or_default(),
            [a, b] if a.terms == b.terms => {
                let first = self.any(claims.swap_remove(0));
                LinearForm::sum([self.indicator(first).times(&a.minus(b).constant), b.clone()])
            }
            _ => {
                let scale = LinearForm::common_denominator(&forms);
                let claims: Vec<Claim> =
                    claims.into_iter().map(|claims| self.any(claims)).collect();
                let forms = forms.into_iter().map(|form| form.times(&scale));
                self.by_cases(claims.into_iter().zip(forms)).times(&(&Num::ONE / &scale))
            }
        }
    }

    /// A new unknown for some cases whose forms all differ, and have whole coefficients.
    pub(super) fn by_cases(
        &mut self,
        cases: impl Iterator<Item = (Claim, LinearForm)>,
    ) -> LinearForm {
        let (claims, forms): (Vec<Claim>, Vec<LinearForm>) = cases.unzip();
        let result = self.within(forms.clone());
        let are_constant = forms.iter().all(|form| form.terms.is_empty());
        if are_constant {
            let among = self.among(&result, forms.iter().map(|form| form.constant.clone()));
            self.define(&result, among);
        }
        for (form, is_taken) in forms.iter().zip(claims) {
            let equal = self.equal(&result, form);
            let definition = if are_constant {
                self.same(is_taken, equal)
            } else {
                self.any([!is_taken, equal])
            };
            self.define(&result, definition);
        }
        result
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
        self.define(&size, is_not_negative);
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
        if let Some(top) = self.greatest_stairs(&forms) {
            return top;
        }
        let scale = LinearForm::common_denominator(&forms);
        let forms: Vec<LinearForm> = forms.into_iter().map(|form| form.times(&scale)).collect();
        let top = self.cached(Derivation::Greatest(forms.clone()), |model| {
            let top = model.within(forms.clone());
            let mut reached = Vec::new();
            for form in &forms {
                let is_below = model.at_most(form, &top);
                model.define(&top, is_below);
                reached.push(model.at_most(&top, form));
            }
            let reached = model.any(reached);
            model.define(&top, reached);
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
        let (mut a, b) = (dividend.times(&scale), divisor.times(&scale));
        // Multiples of a known divisor go straight to the quotient, which leaves small factors.
        let mut whole_part = LinearForm::default();
        if b.terms.is_empty() {
            let times = |(unknown, factor): &(usize, Num)| {
                let times = (&factor.abs() / &b.constant.abs()).floor();
                (*unknown, if factor.signum() == b.constant.signum() { times } else { -&times })
            };
            whole_part = LinearForm::of_terms(a.terms.iter().map(times), Num::ZERO);
            a = a.minus(&whole_part.clone().times(&b.constant));
        }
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
            let adds_up = model.equal(&a.minus(&multiple), &rest);
            model.define(&quotient, adds_up);
            model.define(&rest, adds_up);
            quotient
        });
        (LinearForm::sum([whole_part, quotient]), rest.times(&(&Num::ONE / &scale)))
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
                self.define(&rest, definition);
            }
        }
        rest
    }
}
