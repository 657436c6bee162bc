//! Making claims, each in one plain form, and known where the domains decide it.

use rustc_hash::FxHashSet;

use super::{Claim, Model, Node};
use crate::engine::linear::{Constraint, LinearForm, Relation};
use crate::engine::number::Num;

/// An `all` inside another is spliced in up to this size, which keeps a long chain linear.
const MOST_SPLICED: usize = 16;

impl Model {
    pub fn holds(&mut self, Constraint { form, relation }: Constraint) -> Claim {
        match relation {
            Relation::Equal => self.is_zero(form),
            Relation::AtMost => self.at_most_zero(form),
            Relation::Below => !self.at_most_zero(form.negated()),
        }
    }

    /// The claim as a linear constraint that is not strict, if it is one.
    pub(in crate::engine::logic) fn as_constraint(&self, claim: Claim) -> Option<Constraint> {
        let (form, relation) = match (self.node(claim)?, claim.is_positive()) {
            (Node::Equal(form), true) => (form.clone(), Relation::Equal),
            (Node::AtMost(form), true) => (form.clone(), Relation::AtMost),
            (Node::AtMost(form), false) if !self.is_rational(form) => {
                (form.clone().negated().plus(&Num::ONE), Relation::AtMost)
            }
            _ => return None,
        };
        Some(Constraint { form, relation })
    }

    /// Whether the claim is that one of some yes-or-no unknowns has the right value.
    pub(in crate::engine::logic) fn is_clause_of_switches(&self, claim: Claim) -> bool {
        matches!(self.node(claim), Some(Node::All(claims))
            if !claim.is_positive() && claims.iter().all(|it| self.own_indicator(*it).is_some()))
    }

    pub fn at_most(&mut self, a: &LinearForm, b: &LinearForm) -> Claim {
        self.at_most_zero(a.minus(b))
    }

    pub fn equal(&mut self, a: &LinearForm, b: &LinearForm) -> Claim {
        self.is_zero(a.minus(b))
    }

    pub fn at_most_zero(&mut self, form: LinearForm) -> Claim {
        let span = self.span(&form);
        if form.terms.is_empty() || span.greatest.is_some_and(|most| most <= Num::ZERO) {
            return Claim::known(!form.terms.is_empty() || form.constant <= Num::ZERO);
        }
        if span.least.is_some_and(|least| least > Num::ZERO) {
            return Claim::FALSE;
        }
        if let Some(claim) = self.by_source(&form, |value| value.signum() <= 0) {
            return claim;
        }
        let mut form = form.primitive();
        if self.is_rational(&form) {
            return self.intern(Node::AtMost(form));
        }
        form.constant = form.constant.ceil();
        let is_upright = !form.terms[0].1.is_negative();
        let form = if is_upright { form } else { form.negated().plus(&Num::ONE) };
        let claim = self.is_above(&form, 0).map(|is_above| !is_above);
        claim.unwrap_or_else(|| self.intern(Node::AtMost(form))).is(is_upright)
    }

    pub fn is_zero(&mut self, form: LinearForm) -> Claim {
        if form.terms.is_empty() {
            return Claim::known(form.constant.is_zero());
        }
        let form = if form.terms[0].1.is_negative() { form.negated() } else { form }.primitive();
        let span = self.span(&form);
        if !(span.allows(&Num::ZERO) && (form.constant.is_whole() || self.is_rational(&form))) {
            return Claim::FALSE;
        }
        if let Some(claim) = self.by_source(&form, Num::is_zero) {
            return claim;
        }
        if let (Some(is_reached), Some(is_passed)) =
            (self.is_above(&form, -1), self.is_above(&form, 0))
        {
            return self.all([is_reached, !is_passed]);
        }
        // At the end of its range, one bound says it. A number with more values has a literal for each.
        let has_few_values = span.width().is_some_and(|width| width <= Num::ONE);
        match (span.least, span.greatest) {
            _ if !span.whole || !(has_few_values || self.is_count(&form)) => {
                self.intern(Node::Equal(form))
            }
            (Some(Num::Small(0)), _) => self.at_most_zero(form),
            (_, Some(Num::Small(0))) => self.at_most_zero(form.negated()),
            _ => self.intern(Node::Equal(form)),
        }
    }

    /// Whether each of its unknowns has two values.
    fn is_count(&self, form: &LinearForm) -> bool {
        form.terms.iter().all(|term| self.linear.unknowns[term.0].width() == Some(Num::ONE))
    }

    pub fn has_value(&mut self, unknown: usize, value: &Num) -> Claim {
        self.is_zero(LinearForm::of_unknown(unknown).plus(&-value))
    }

    /// That the form has one of these values.
    pub fn among(&mut self, form: &LinearForm, values: impl IntoIterator<Item = Num>) -> Claim {
        let values: Vec<Num> = values.into_iter().collect();
        if self.as_lookup(form).is_some() {
            let values: FxHashSet<&Num> = values.iter().collect();
            return self.by_source(form, |value| values.contains(value)).unwrap_or(Claim::FALSE);
        }
        let ([(unknown, factor)], false) = (&form.terms[..], self.is_rational(form)) else {
            let values = values.into_iter().map(|value| self.is_zero(form.clone().plus(&-&value)));
            let options: Vec<Claim> = values.collect();
            return self.any(options);
        };
        let range = &self.linear.unknowns[*unknown];
        let values = values.into_iter().map(|value| &(&value - &form.constant) / factor);
        let mut values: Vec<Num> = values.filter(|value| range.allows(value)).collect();
        values.sort_unstable();
        values.dedup();
        match &values[..] {
            [] => Claim::FALSE,
            [only] => self.has_value(*unknown, only),
            _ if range.width() == Some(Num::Small(values.len() as i64 - 1)) => Claim::TRUE,
            _ => self.intern(Node::Among(*unknown, values)),
        }
    }

    pub fn all(&mut self, claims: impl IntoIterator<Item = Claim>) -> Claim {
        let mut all = Vec::new();
        for claim in claims {
            match self.node(claim) {
                None if claim == Claim::FALSE => return claim,
                None => {}
                Some(Node::All(inner)) if claim.is_positive() && inner.len() <= MOST_SPLICED => {
                    all.extend(inner);
                }
                Some(_) => all.push(claim),
            }
        }
        if all.len() > 1 {
            self.intersect(&mut all);
        }
        self.all_as_given(all)
    }

    /// Like `all`, but that the parts stay whole, so that a chain of these is seen as one.
    pub fn both(&mut self, a: Claim, b: Claim) -> Claim {
        self.all_as_given(vec![a, b])
    }

    fn all_as_given(&mut self, mut all: Vec<Claim>) -> Claim {
        all.retain(|claim| *claim != Claim::TRUE);
        all.sort_unstable();
        all.dedup();
        match all[..] {
            [Claim::FALSE, ..] => Claim::FALSE,
            [] => Claim::TRUE,
            [only] => only,
            _ if all.windows(2).any(|pair| pair[0] == !pair[1]) => Claim::FALSE,
            _ => self.intern(Node::All(all)),
        }
    }

    pub fn any(&mut self, claims: impl IntoIterator<Item = Claim>) -> Claim {
        !self.all(claims.into_iter().map(|claim| !claim))
    }

    pub fn same(&mut self, a: Claim, b: Claim) -> Claim {
        let is_alike = a.is_positive() == b.is_positive();
        let (a, b) = (a.is(a.is_positive()), b.is(b.is_positive()));
        let same = match (a.min(b), a.max(b)) {
            _ if a == b => Claim::TRUE,
            (Claim::TRUE, other) => other,
            (a, b) => self.intern(Node::Same(a, b)),
        };
        same.is(is_alike)
    }

    pub fn distinct(&mut self, forms: &[LinearForm]) -> Claim {
        match forms {
            [] | [_] => Claim::TRUE,
            [a, b] => !self.equal(a, b),
            _ => {
                let scale = LinearForm::common_denominator(forms);
                let forms =
                    forms.iter().map(|form| self.simple(form.clone().times(&scale))).collect();
                self.intern(Node::Distinct(forms))
            }
        }
    }

    /// That all claims hold in one of the rows, which are `width` long. Two claims in a column are
    /// the same, or cannot both hold.
    pub fn table(&mut self, cells: &[Claim], width: usize) -> Claim {
        let rows = cells.chunks(width).filter(|row| !row.contains(&Claim::FALSE));
        let cells: Vec<Claim> = rows.flatten().copied().collect();
        let mut all = Vec::new();
        for column in 0..width {
            let mut claims: Vec<Claim> =
                cells.iter().skip(column).step_by(width).copied().collect();
            claims.sort_unstable();
            claims.dedup();
            all.push(self.any_value(&claims));
        }
        all.push(self.intern(Node::Table(cells, width)));
        self.all(all)
    }

    /// No length may be zero.
    pub fn has_runs(&mut self, items: Vec<Claim>, lengths: Vec<usize>) -> Claim {
        let room = lengths.iter().fold(0_usize, |sum, n| sum.saturating_add(*n).saturating_add(1));
        if room > items.len() + 1 {
            return Claim::FALSE;
        }
        self.intern(Node::Runs(items, lengths))
    }
}
