//! Encoding linear comparisons: as a literal, as clauses, as a sum, or for the linear engine.

use super::Encoder;
use crate::engine::linear::{Constraint, LinearForm, Relation};
use crate::engine::logic::model::{Claim, Node};
use crate::engine::logic::presolve::{MACHINE_LIMIT, machine_bounds};
use crate::engine::logic::sat::{FALSE, Lit, TRUE, Unequal, View};
use crate::engine::number::Num;

/// A sum of up to so many literals is stated by a clause for each way to go wrong.
const MOST_COUNTED: usize = 6;

type Pair = ([(usize, i64); 2], i64);

/// A form in machine integers, without the unknowns that are settled.
pub(super) struct Small {
    pub terms: Vec<(usize, i64)>,
    pub constant: i64,
    /// The least and the greatest that the terms add up to.
    pub low: i64,
    pub high: i64,
}

impl Encoder {
    /// `None` for a wide unknown.
    pub(super) fn bounds(&self, unknown: usize) -> Option<(i64, i64)> {
        machine_bounds(&self.model.linear.unknowns[unknown])
            .filter(|_| !self.numbers[unknown].is_wide())
    }

    /// `None` if it has a wide unknown, or if its terms can add up to `limit` in size.
    pub(super) fn small(&self, form: &LinearForm, limit: i64) -> Option<Small> {
        let mut small =
            Small { terms: Vec::new(), constant: form.constant.to_i64()?, low: 0, high: 0 };
        let mut size = small.constant.checked_abs()?;
        for (unknown, factor) in &form.terms {
            let (least, greatest) = self.bounds(*unknown)?;
            let factor = factor.to_i64()?;
            size = size
                .checked_add(factor.checked_abs()?.checked_mul(least.abs().max(greatest.abs()))?)?;
            if least == greatest {
                small.constant += factor * least;
            } else {
                small.terms.push((*unknown, factor));
                small.low += (factor * least).min(factor * greatest);
                small.high += (factor * least).max(factor * greatest);
            }
        }
        (size < limit).then_some(small)
    }

    /// The literal of a comparison with at most one unknown.
    pub(super) fn direct(&mut self, claim: Claim) -> Option<Lit> {
        let (form, is_equation) = match self.model.node(claim)? {
            Node::AtMost(form) => (form, false),
            Node::Equal(form) => (form, true),
            _ => return None,
        };
        let Small { terms, constant, .. } = self.small(form, MACHINE_LIMIT)?;
        let lit = match terms[..] {
            [] => TRUE.is(if is_equation { constant == 0 } else { constant <= 0 }),
            [(unknown, factor)] if is_equation => self.term_equals(unknown, factor, -constant),
            [(unknown, factor)] if factor > 0 => {
                !self.at_least(unknown, (-constant).div_euclid(factor) + 1)
            }
            [(unknown, factor)] => self.at_least(unknown, -(-constant).div_euclid(-factor)),
            _ => return None,
        };
        Some(lit.is(claim.is_positive()))
    }

    fn term_equals(&mut self, unknown: usize, factor: i64, value: i64) -> Lit {
        if value % factor == 0 { self.equals(unknown, value / factor) } else { FALSE }
    }

    fn add_exact(&mut self, condition: Lit, form: LinearForm, relation: Relation) {
        self.make_exact(&form);
        self.exact.add(condition, Constraint { form, relation });
    }

    /// Lets the linear engine know of the form's unknowns.
    pub fn make_exact(&mut self, form: &LinearForm) {
        for &(unknown, _) in &form.terms {
            let view = (!self.numbers[unknown].is_wide()).then(|| self.view(unknown));
            self.exact.add_unknown(&self.model, unknown, view);
        }
    }

    pub(super) fn enforce_at_most(&mut self, condition: Lit, form: &LinearForm, truth: bool) {
        if !truth && self.model.is_rational(form) {
            return self.add_exact(condition, form.clone().negated(), Relation::Below);
        }
        let form = if truth { form.clone() } else { form.clone().negated().plus(&Num::ONE) };
        match self.small(&form, MACHINE_LIMIT) {
            Some(sum) => self.add_sum(condition, &sum),
            None => self.add_exact(condition, form, Relation::AtMost),
        }
    }

    /// The terms and the constant of a form in two listed numbers.
    fn as_pair(&self, form: &LinearForm) -> Option<Pair> {
        let Small { terms, constant, .. } = self.small(form, MACHINE_LIMIT)?;
        let terms: [(usize, i64); 2] = terms.try_into().ok()?;
        terms
            .iter()
            .all(|term| self.numbers[term.0].values().is_some())
            .then_some((terms, constant))
    }

    /// If `condition`, one of the claims is false. Where some of them say that one number differs
    /// from others, this goes value by value: each of its values needs a partner.
    pub(super) fn enforce_any(&mut self, condition: Lit, denied: &[Claim]) {
        // Between two inequalities, as for tasks that must not overlap, one literal can choose.
        let is_inequality = |claim| matches!(self.model.node(claim), Some(Node::AtMost(form)) if form.terms.len() > 1);
        if let [a, b] = *denied
            && condition == TRUE
            && is_inequality(a)
            && is_inequality(b)
        {
            let choice = self.solver.new_lit();
            self.add_privately(choice, !a);
            return self.add_privately(!choice, !b);
        }
        let pair = |claim: &Claim| match self.model.node(*claim)? {
            Node::Equal(form) if !claim.is_positive() => self.as_pair(form),
            _ => None,
        };
        let pairs: Vec<Pair> = denied.iter().filter_map(pair).collect();
        let is_in_all = |unknown: &usize| {
            pairs.len() > 1 && pairs.iter().all(|([a, b], _)| a.0 == *unknown || b.0 == *unknown)
        };
        let Some(hub) =
            pairs.first().and_then(|([a, b], _)| [a.0, b.0].into_iter().find(is_in_all))
        else {
            return self.add_any(condition, denied.iter().map(|claim| !*claim));
        };
        let others: Vec<Claim> = denied.iter().copied().filter(|it| pair(it).is_none()).collect();
        let mut clause: Vec<Lit> = others.into_iter().map(|claim| self.implying(!claim)).collect();
        clause.push(!condition);
        for (value, lit) in self.options(hub).collect::<Vec<_>>() {
            let partners = pairs.iter().map(|&([a, b], constant)| {
                let (own, other) = if a.0 == hub { (a, b) } else { (b, a) };
                self.term_equals(other.0, other.1, -constant - own.1 * value)
            });
            let partners: Vec<Lit> = partners.collect();
            self.solver.add_clause(clause.iter().copied().chain(partners).chain([!lit]));
        }
    }

    pub(super) fn enforce_equal(&mut self, condition: Lit, form: &LinearForm, truth: bool) {
        if let Some(([a, b], constant)) = self.as_pair(form) {
            // Value by value, so that a hole in one domain makes one in the other.
            for (one, other) in [(a, b), (b, a)].into_iter().take(1 + usize::from(truth)) {
                for (value, lit) in self.options(one.0).collect::<Vec<_>>() {
                    let partner = self.term_equals(other.0, other.1, -constant - one.1 * value);
                    self.solver.add_clause([!condition, !lit, partner.is(truth)]);
                }
            }
        } else if !truth
            && let Some(Small { terms, constant, .. }) = self.small(form, MACHINE_LIMIT)
            && let [a @ (_, 1 | -1), b @ (_, 1 | -1)] = terms[..]
        {
            let terms = [a, b].map(|term| self.as_rising(term).1);
            self.solver.add_propagator(Unequal { condition, terms, sum: -constant });
        } else if !truth {
            let sides =
                [form.clone(), form.clone().negated()].map(|form| !self.model.at_most_zero(form));
            self.add_any(condition, sides);
        } else if self.small(form, MACHINE_LIMIT).is_some() {
            self.enforce_at_most(condition, form, true);
            self.enforce_at_most(condition, &form.clone().negated(), true);
        } else {
            self.add_exact(condition, form.clone(), Relation::Equal);
        }
    }

    pub(super) fn enforce_among(
        &mut self,
        condition: Lit,
        unknown: usize,
        values: &[Num],
        truth: bool,
    ) {
        if self.numbers[unknown].values().is_some() {
            let is_allowed = |value: i64| values.binary_search(&value.into()).is_ok() == truth;
            let (allowed, barred): (Vec<_>, Vec<_>) =
                self.options(unknown).partition(|option| is_allowed(option.0));
            self.solver.add_clause(allowed.into_iter().map(|option| option.1).chain([!condition]));
            barred.into_iter().for_each(|(_, lit)| self.solver.add_clause([!condition, !lit]));
            return;
        }
        let options = values.iter().map(|value| self.model.has_value(unknown, value));
        let options: Vec<Claim> = options.collect();
        let any = self.model.any(options);
        self.add_all(condition, [any.is(truth)]);
    }

    /// Whether the propagators can take limits on the objective.
    pub fn can_limit(&self, objective: &LinearForm) -> bool {
        self.small(objective, MACHINE_LIMIT / 2).is_some()
    }

    /// A new literal that implies `objective <= limit`, where the limit is in the objective's span.
    pub fn limit(&mut self, objective: &LinearForm, limit: i64) -> Lit {
        let condition = self.solver.new_lit();
        self.enforce_at_most(condition, &objective.clone().plus(&Num::Small(-limit)), true);
        self.solver.limit_relaxations(condition, limit);
        condition
    }

    /// If `condition`, the sum is at most zero.
    fn add_sum(&mut self, condition: Lit, sum: &Small) {
        let slack = -sum.constant - sum.low;
        if sum.high + sum.constant <= 0 {
            return;
        }
        if slack < 0 {
            return self.solver.add_clause([!condition]);
        }
        if let Some(mut weighted) = self.as_weighted(sum) {
            weighted.sort_by_key(|(weight, _)| -weight);
            let (heaviest, lightest) = (weighted[0].0, weighted[weighted.len() - 1].0);
            let is_plain = lightest > slack || sum.high + sum.constant <= lightest;
            if is_plain || weighted.len() <= MOST_COUNTED {
                return self.forbid_excess(&mut vec![!condition], &weighted, slack);
            }
            if condition == TRUE && heaviest <= slack && slack < 2 * lightest {
                let lits: Vec<Lit> = weighted.iter().map(|it| it.1).collect();
                return self.solver.add_at_most_one(TRUE, &lits);
            }
        }
        let terms: Vec<_> = sum.terms.iter().map(|term| self.as_rising(*term)).collect();
        self.solver.add_sum(condition, &terms, -sum.constant);
    }

    /// A term with a positive factor.
    pub(super) fn as_rising(&mut self, (unknown, factor): (usize, i64)) -> (i64, View) {
        let view = self.view(unknown);
        if factor < 0 { (-factor, -view) } else { (factor, view) }
    }

    /// If each term has two values: how far apart they are, and the literal for the higher.
    pub(super) fn as_weighted(&mut self, sum: &Small) -> Option<Vec<(i64, Lit)>> {
        let ends = |term: &(usize, i64)| self.numbers[term.0].values()?.try_into().ok();
        let ends: Vec<[i64; 2]> = sum.terms.iter().map(ends).collect::<Option<_>>()?;
        let weighted = sum.terms.iter().zip(ends).map(|(&(unknown, factor), [low, high])| {
            (factor.abs() * (high - low), self.at_least(unknown, high).is(factor > 0))
        });
        Some(weighted.collect())
    }

    /// Adds `clause` with the opposites of each least choice of literals that weighs more than
    /// `slack`. The heaviest come first.
    fn forbid_excess(&mut self, clause: &mut Vec<Lit>, weighted: &[(i64, Lit)], slack: i64) {
        let mut rest: i64 = weighted.iter().map(|it| it.0).sum();
        if slack < 0
            || weighted.last().is_some_and(|lightest| slack < rest && rest - lightest.0 <= slack)
        {
            let all = weighted.iter().filter(|_| slack >= 0).map(|it| !it.1);
            return self.solver.add_clause(clause.iter().copied().chain(all));
        }
        for (at, &(weight, lit)) in weighted.iter().enumerate() {
            if rest <= slack {
                break;
            }
            clause.push(!lit);
            let others = if weight > slack { &[] } else { &weighted[at + 1..] };
            self.forbid_excess(clause, others, slack - weight);
            clause.pop();
            rest -= weight;
        }
    }
}
