//! Making claims, each in one plain form, and known where the domains decide it.

use super::{Claim, Graph, Model, Node};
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
        let mut form = form.primitive();
        if self.is_rational(&form) {
            return self.intern(Node::AtMost(form));
        }
        form.constant = form.constant.ceil();
        if form.terms[0].1.is_negative() {
            return !self.intern(Node::AtMost(form.negated().plus(&Num::ONE)));
        }
        self.intern(Node::AtMost(form))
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
        // Of two values, one claim tells which it is.
        match (span.whole && span.width().is_some_and(|width| width <= Num::ONE), span.least) {
            (true, Some(Num::Small(0))) => self.at_most_zero(form),
            (true, _) => self.at_most_zero(form.negated()),
            _ => self.intern(Node::Equal(form)),
        }
    }

    pub fn has_value(&mut self, unknown: usize, value: &Num) -> Claim {
        self.is_zero(LinearForm::of_unknown(unknown).plus(&-value))
    }

    /// That the form has one of these values.
    pub fn among(&mut self, form: &LinearForm, values: impl IntoIterator<Item = Num>) -> Claim {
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
        all.sort_unstable();
        all.dedup();
        match all[..] {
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

    /// That the nodes which are there form at most one piece.
    pub fn connected(&mut self, graph: Graph) -> Claim {
        self.intern(Node::Connected(graph))
    }

    /// That the edges which are there form one closed loop. No two may have the same ends.
    pub fn one_loop(&mut self, node_count: usize, edges: Vec<(usize, usize, Claim)>) -> Claim {
        let mut around = vec![Vec::new(); node_count];
        for &(a, b, edge) in &edges {
            around[a].push(edge);
            around[b].push(edge);
        }
        let nodes: Vec<Claim> = around.iter().map(|at| self.any(at.iter().copied())).collect();
        let mut all = vec![self.any(nodes.iter().copied())];
        for (edges, node) in around.iter().zip(&nodes) {
            let (degree, visits) = (self.count(edges), self.indicator(*node));
            all.push(self.equal(&degree, &visits.times(&Num::Small(2))));
        }
        all.push(self.connected(Graph { nodes, edges }));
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
