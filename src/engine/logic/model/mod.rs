//! A problem as it is stated: unknown numbers, and claims about them.

mod check;
mod claims;
mod faces;
mod graphs;
mod lookups;
mod numbers;
mod operations;
mod reach;
mod stairs;

use std::ops::Not;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(super) use graphs::Regions;
pub use graphs::{Edge, Graph, Shape};
pub(super) use lookups::Lookup;
pub use operations::{Operation, Operator};
pub(super) use reach::Reach;

use crate::engine::linear::{Goal, LinearForm, Problem, Unknown};
use crate::engine::number::Num;

/// Something that is true or false once the unknowns have values: a node, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Claim(usize);

impl Claim {
    pub const TRUE: Claim = Claim(0);
    pub const FALSE: Claim = Claim(1);

    pub fn known(truth: bool) -> Claim {
        Claim(usize::from(!truth))
    }

    /// The claim itself if `truth`, and else its opposite.
    pub fn is(self, truth: bool) -> Claim {
        if truth { self } else { !self }
    }

    pub(super) fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// Which node it is about; `None` for `TRUE` and `FALSE`.
    pub(super) fn node(self) -> Option<usize> {
        (self.0 / 2).checked_sub(1)
    }
}

impl Not for Claim {
    type Output = Claim;

    fn not(self) -> Claim {
        Claim(self.0 ^ 1)
    }
}

/// A node refers only to earlier ones. Its forms have whole coefficients.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// The form is at most zero.
    AtMost(LinearForm),
    /// The form is zero.
    Equal(LinearForm),
    /// A whole unknown has one of these ascending values.
    Among(usize, Vec<Num>),
    All(Vec<Claim>),
    Same(Claim, Claim),
    /// No two forms are equal. Each has at most one unknown.
    Distinct(Vec<LinearForm>),
    /// In some row, of this many claims, all hold. It is only claimed along with one of the
    /// claims in each column, which are the same or exclusive.
    Table(Vec<Claim>, usize),
    Shape(Shape, Rc<Graph>),
    /// The runs of true claims have these lengths, none of them zero.
    Runs(Vec<Claim>, Vec<usize>),
}

#[derive(Clone, Default)]
pub struct Model {
    /// All the unknowns, the goal, and the linear constraints that simply hold.
    pub linear: Problem,
    /// The first so many unknowns make up a solution. The others are helpers, or are derived.
    pub shown: usize,
    /// What must hold besides.
    pub rules: Vec<Claim>,
    /// What ties each derived unknown to those before it. These rule no solution out.
    pub(super) definitions: Vec<(usize, Claim)>,
    pub(super) operations: Vec<Operation>,
    /// Derived unknowns, each with forms between the least and the greatest of which it lies.
    pub(super) hulls: Vec<(usize, Vec<LinearForm>)>,
    /// In order, the derived unknowns that only stand for a form.
    names: Vec<usize>,
    /// Derived unknowns in order, each with the claims that it is at least 1, at least 2, ….
    pub(super) stairs: Vec<(usize, Rc<[Claim]>)>,
    pub(super) lookups: FxHashMap<usize, Rc<Lookup>>,
    pub(super) regions: Vec<Rc<Regions>>,
    /// For each unknown, once those that nothing reads have been dropped.
    is_kept: Vec<bool>,
    /// How often a number has been derived from a claim that is open.
    open_conditions: usize,
    pub(super) nodes: Vec<Rc<Node>>,
    /// For each node, whether it and its opposite call for a `<` between rationals.
    is_open: Vec<[bool; 2]>,
    claims: FxHashMap<Rc<Node>, Claim>,
    derived: FxHashMap<numbers::Derivation, LinearForm>,
}

impl Model {
    pub fn new(goal: Goal) -> Model {
        let linear = Problem { unknowns: Vec::new(), constraints: Vec::with_capacity(4), goal };
        Model { linear, ..Model::default() }
    }

    /// Whether `linear` says all there is to say.
    pub fn is_linear(&self) -> bool {
        self.nodes.is_empty() && self.rules.is_empty() && self.linear.unknowns.len() == self.shown
    }

    pub fn is_plainly_impossible(&self) -> bool {
        self.rules.contains(&Claim::FALSE)
    }

    pub fn operation_count(&self) -> usize {
        self.operations.len()
    }

    /// It rises when a number is derived that needs a `<` between rationals.
    pub fn open_conditions(&self) -> usize {
        self.open_conditions
    }

    /// For a claim on whose truth a derived number depends.
    fn note_condition(&mut self, claim: Claim) {
        self.open_conditions += usize::from(self.is_open(claim) || self.is_open(!claim));
    }

    fn define(&mut self, derived: &LinearForm, claim: Claim) {
        self.open_conditions += usize::from(self.is_open(claim));
        if claim != Claim::TRUE {
            self.definitions.extend(derived.terms.iter().map(|term| (term.0, claim)));
        }
    }

    pub fn add_unknown(&mut self, range: Unknown) -> usize {
        self.linear.unknowns.push(range);
        self.linear.unknowns.len() - 1
    }

    /// Whether the claim calls for a `<` between rationals, under which no solution may be best.
    pub fn is_open(&self, claim: Claim) -> bool {
        claim.node().is_some_and(|node| self.is_open[node][claim.0 & 1])
    }

    /// Whether the form has a rational unknown.
    pub fn is_rational(&self, form: &LinearForm) -> bool {
        form.terms.iter().any(|(unknown, _)| !self.linear.unknowns[*unknown].whole)
    }

    pub(super) fn node(&self, claim: Claim) -> Option<&Node> {
        Some(&self.nodes[claim.node()?])
    }

    /// The claim that a node holds. Equal nodes are stored once.
    fn intern(&mut self, node: Node) -> Claim {
        if let Some(claim) = self.claims.get(&node) {
            return *claim;
        }
        let either_way = |claim: &Claim| self.is_open(*claim) || self.is_open(!*claim);
        let is_open = match &node {
            Node::AtMost(form) | Node::Equal(form) => [false, self.is_rational(form)],
            Node::Among(..) => [false; 2],
            Node::All(all) => {
                [true, false].map(|truth| all.iter().any(|c| self.is_open(c.is(truth))))
            }
            Node::Same(a, b) => [either_way(a) || either_way(b); 2],
            Node::Distinct(forms) => [forms.iter().any(|form| self.is_rational(form)), false],
            Node::Shape(_, graph) => [graph.claims().any(|claim| either_way(&claim)); 2],
            Node::Runs(claims, _) | Node::Table(claims, _) => [claims.iter().any(either_way); 2],
        };
        let node = Rc::new(node);
        self.nodes.push(Rc::clone(&node));
        self.is_open.push(is_open);
        let claim = Claim(2 * self.nodes.len());
        self.claims.insert(node, claim);
        claim
    }
}
