//! Turns a model into clauses and propagators.
//!
//! A claim gets a literal that *implies* it. The other direction is encoded only if the opposite
//! claim is needed too, with the opposite literal.

mod comparisons;
mod effort;
mod graphs;
mod intervals;
mod numbers;
mod patterns;
mod relaxing;
mod wide;

use std::rc::Rc;

pub use numbers::Number;
pub use wide::Widen;

use self::effort::Turn;
use self::relaxing::Detail;
use super::Result;
use super::exact::Exact;
use super::model::{Claim, Model, Node};
use super::presolve::Presolved;
use super::sat::{Cover, FALSE, Lit, Product, Solver, TRUE};
use crate::runtime::limits::poll;

#[derive(Clone, Copy)]
struct Gate {
    lit: Lit,
    /// Whether the literal's opposite, and the literal, imply what they stand for.
    is_encoded: [bool; 2],
}

pub struct Encoder {
    pub model: Model,
    pub solver: Solver,
    pub numbers: Vec<Number>,
    pub exact: Exact,
    /// Claims that all hold.
    roots: Vec<Claim>,
    gates: Vec<Option<Gate>>,
    turn: Turn,
    /// Implications that are still to be encoded.
    pending: Vec<(Lit, Claim)>,
}

impl Encoder {
    pub fn new(mut presolved: Presolved, widen: Widen) -> Result<Encoder> {
        let numbers = wide::numbers(&mut presolved, widen);
        let Presolved { model, roots, products, .. } = presolved;
        let mut encoder = Encoder {
            model,
            solver: Solver::default(),
            numbers,
            exact: Exact::default(),
            roots,
            gates: Vec::new(),
            turn: Turn::default(),
            pending: Vec::new(),
        };
        for unknown in 0..encoder.numbers.len() {
            if encoder.numbers[unknown].is_wide() {
                encoder.exact.add_unknown(&encoder.model, unknown, None);
            }
        }
        for (unknown, steps) in encoder.model.stairs.clone() {
            poll()?;
            encoder.share_lits(unknown, &steps);
        }
        for product in products {
            let factors = product.operands.map(|operand| encoder.view(operand));
            let result = encoder.view(product.result);
            encoder.solver.add_propagator(Product { factors, result });
        }
        for at in 0..encoder.roots.len() {
            encoder.require(encoder.roots[at]);
            encoder.flush()?;
        }
        for regions in encoder.model.regions.clone() {
            encoder.add_regions(&regions)?;
        }
        encoder.flush()?;
        for unknown in 0..encoder.model.shown {
            poll()?;
            encoder.make_readable(unknown);
        }
        encoder.relax(Detail::ByNumber);
        Ok(encoder)
    }

    /// The problem as choices that exclude each other, if it is mostly that, and each way to choose
    /// is another solution.
    pub fn cover(&mut self) -> Result<Option<Cover>> {
        let own = self.numbers[..self.model.shown].iter().map(Number::var_count).sum();
        if self.exact.is_empty() { self.solver.cover(own) } else { Ok(None) }
    }

    /// Makes a claim hold from now on, once `flush` is called.
    pub fn require(&mut self, claim: Claim) {
        match claim.node() {
            Some(node) if self.gate(node).is_none() && self.direct(claim).is_none() => {
                self.gates[node] =
                    Some(Gate { lit: TRUE.is(claim.is_positive()), is_encoded: [true; 2] });
                self.pending.push((TRUE, claim));
            }
            _ => {
                let lit = self.implying(claim);
                self.solver.add_clause([lit]);
            }
        }
    }

    fn gate(&mut self, node: usize) -> Option<Gate> {
        self.gates.resize(self.model.nodes.len(), None);
        self.gates[node]
    }

    /// A literal that implies the claim, once `flush` is called.
    pub fn implying(&mut self, claim: Claim) -> Lit {
        let Some(node) = claim.node() else { return TRUE.is(claim.is_positive()) };
        let side = claim.is_positive();
        let mut gate = self.gate(node).unwrap_or_else(|| {
            if let Some(lit) = self.direct(claim.is(side)) {
                return Gate { lit, is_encoded: [true; 2] };
            }
            // The search first tries to do without the claim.
            Gate { lit: self.solver.new_lit().is(side), is_encoded: [false; 2] }
        });
        if !std::mem::replace(&mut gate.is_encoded[usize::from(side)], true) {
            self.pending.push((gate.lit.is(side), claim));
        }
        self.gates[node] = Some(gate);
        gate.lit.is(side)
    }

    /// A literal that is true just when the claim is.
    pub fn equivalent(&mut self, claim: Claim) -> Lit {
        self.implying(claim);
        !self.implying(!claim)
    }

    /// A new literal that implies the claims, and is false unless it is assumed.
    pub fn switch_for(&mut self, claims: &[Claim]) -> Lit {
        let switch = self.solver.new_lit();
        self.solver.insist_on(!switch);
        claims.iter().for_each(|claim| self.add_privately(switch, *claim));
        switch
    }

    /// If `condition`, the claim holds. It gets no literal of its own for that.
    fn add_privately(&mut self, condition: Lit, claim: Claim) {
        if claim.node().is_none() || self.direct(claim).is_some() {
            return self.add_any(condition, [claim]);
        }
        self.pending.push((condition, claim));
    }

    pub fn flush(&mut self) -> Result<()> {
        while let Some((condition, claim)) = self.pending.pop() {
            poll()?;
            if let (Some(node), true) = (claim.node(), condition != FALSE) {
                self.enforce(condition, &Rc::clone(&self.model.nodes[node]), claim.is_positive())?;
            }
        }
        Ok(())
    }

    /// If `condition`, one of the claims holds.
    fn add_any(&mut self, condition: Lit, claims: impl IntoIterator<Item = Claim>) {
        let lits: smallvec::SmallVec<[Lit; 8]> =
            claims.into_iter().map(|claim| self.implying(claim)).collect();
        self.solver.add_clause(lits.into_iter().chain([!condition]));
    }

    /// If `condition`, each of the claims holds.
    fn add_all(&mut self, condition: Lit, claims: impl IntoIterator<Item = Claim>) {
        for claim in claims {
            if condition == TRUE { self.require(claim) } else { self.add_any(condition, [claim]) }
        }
    }

    /// If `condition`, the node has this `truth`.
    fn enforce(&mut self, condition: Lit, node: &Node, truth: bool) -> Result<()> {
        match node {
            Node::All(claims) if truth => self.add_all(condition, claims.iter().copied()),
            Node::All(claims) => self.enforce_any(condition, claims),
            Node::Same(a, b) => {
                self.add_any(condition, [!*a, b.is(truth)]);
                self.add_any(condition, [*a, !b.is(truth)]);
            }
            Node::AtMost(form) => self.enforce_at_most(condition, form, truth),
            Node::Equal(form) => self.enforce_equal(condition, form, truth),
            Node::Among(unknown, values) => self.enforce_among(condition, *unknown, values, truth),
            Node::Distinct(forms) => self.enforce_distinct(condition, forms, truth)?,
            Node::Table(cells, width) => self.enforce_table(condition, cells, *width, truth)?,
            Node::Shape(shape, graph) => self.enforce_shape(condition, (*shape, graph), truth),
            Node::Runs(items, lengths) => self.enforce_runs(condition, items, lengths, truth)?,
        }
        Ok(())
    }
}
