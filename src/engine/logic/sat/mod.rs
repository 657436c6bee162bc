//! A clause-learning solver with ints and propagators: lazy clause generation.
//!
//! An int is known to the solver by literals that say "at least so much". A propagator draws
//! conclusions from the bounds, and gives its reasons when a conflict is analysed, so that the
//! solver learns from it as from any clause.

mod assignment;
mod bounds;
mod clauses;
mod cover;
mod disjoint;
mod graphs;
mod learning;
mod order;
mod product;
mod relaxation;
mod search;
mod simplex;
mod sums;
#[cfg(test)]
mod tests;
mod theory;
mod unequal;

use std::ops::{Neg, Not};

pub use assignment::Assignment;
pub use bounds::MOST_RUNGS;
pub use cover::Cover;
pub use disjoint::{Disjoint, Interval};
pub use graphs::{Connected, Loops, Network, Regions, Settled};
pub use product::Product;
pub use relaxation::{Relaxation, Row};
pub use unequal::Unequal;

use self::assignment::{Reason, Wake};
use self::bounds::Growth;
use self::clauses::Clauses;
use self::learning::Learning;
use self::order::Order;
use self::search::Schedule;
use self::theory::{Propagator, Theory};

/// A variable of the solver, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

pub const TRUE: Lit = Lit(0);
pub const FALSE: Lit = Lit(1);

impl Lit {
    fn of_var(var: usize) -> Lit {
        Lit(2 * var as u32)
    }

    fn var(self) -> usize {
        self.0 as usize / 2
    }

    fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// The literal itself if `truth`, and else its opposite.
    pub fn is(self, truth: bool) -> Lit {
        if truth { self } else { !self }
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

/// An int, or its negative. An upper bound is a lower bound on the negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View(u32);

impl View {
    fn index(self) -> usize {
        self.0 as usize
    }

    fn is_negative(self) -> bool {
        self.0 & 1 == 1
    }
}

impl Neg for View {
    type Output = View;

    fn neg(self) -> View {
        View(self.0 ^ 1)
    }
}

/// A search leaves its assignment in place. Adding a constraint takes back all decisions.
#[derive(Default)]
pub struct Solver {
    now: Assignment,
    clauses: Clauses,
    theory: Theory,
    order: Order,
    learning: Learning,
    schedule: Schedule,
    /// The first decisions, one to a level.
    assumptions: Vec<Lit>,
    is_impossible: bool,
    scratch: Vec<Lit>,
}

/// At most one of up to so many literals is stated pair by pair.
const MOST_PAIRED: usize = 16;

impl Solver {
    pub fn now(&self) -> &Assignment {
        &self.now
    }

    /// Whether it is known to be true whatever is decided.
    pub fn is_fact(&self, lit: Lit) -> bool {
        self.now.is_true(lit) && self.now.level_of(lit) == 0
    }

    /// The search first tries it as false.
    pub fn new_lit(&mut self) -> Lit {
        self.now.new_lit()
    }

    /// For a value of a number. The search always tries it as true, from which far more follows.
    pub fn new_value_lit(&mut self) -> Lit {
        let lit = self.new_lit();
        self.insist_on(lit);
        lit
    }

    /// Whenever the search decides on this variable, it makes this literal true.
    pub fn insist_on(&mut self, lit: Lit) {
        self.grow();
        self.order.insist_on(lit);
    }

    /// Makes room for the variables that have been made since.
    fn grow(&mut self) {
        let count = self.now.var_count();
        if self.order.var_count() < count {
            self.order.grow(count);
            self.clauses.grow(count);
        }
    }

    pub fn add_clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.backtrack(0);
        self.grow();
        self.scratch.clear();
        for lit in lits {
            if self.now.is_true(lit) {
                return;
            }
            self.scratch.extend(self.now.is_open(lit).then_some(lit));
        }
        self.scratch.sort_unstable();
        self.scratch.dedup();
        match self.scratch[..] {
            [] => self.is_impossible = true,
            [only] => self.now.assign(only, Reason::Decision),
            ref lits if lits.windows(2).any(|pair| pair[0] == !pair[1]) => {}
            ref lits => drop(self.clauses.add(lits, 0)),
        }
    }

    pub fn add_at_most_one(&mut self, condition: Lit, lits: &[Lit]) {
        if lits.len() <= MOST_PAIRED || condition != TRUE {
            for (at, a) in lits.iter().enumerate() {
                lits[..at].iter().for_each(|b| self.add_clause([!condition, !*a, !*b]));
            }
            return;
        }
        self.backtrack(0);
        let group = self.theory.groups.len() as u32;
        self.theory.groups.push(lits.into());
        for (at, lit) in lits.iter().enumerate() {
            self.now.watch(*lit, Wake::OnlyOne { group, at: at as u32 });
        }
    }

    /// An int with these ascending values, each with the literal for being at least that.
    /// Clauses must keep the literals in order.
    pub fn add_listed_int(&mut self, rungs: Vec<(i64, Lit)>) -> View {
        self.add_int((rungs[0].0, rungs[rungs.len() - 1].0), rungs, Growth::None)
    }

    /// An int whose literals are made as they are needed. If `may_give_up`, needing too many
    /// ends the search with `Failure::Creeping`.
    pub fn add_lazy_int(&mut self, least: i64, greatest: i64, may_give_up: bool) -> View {
        let growth = if may_give_up { Growth::Limited } else { Growth::Unlimited };
        self.add_int((least, greatest), Vec::new(), growth)
    }

    fn add_int(&mut self, bounds: (i64, i64), rungs: Vec<(i64, Lit)>, growth: Growth) -> View {
        self.backtrack(0);
        self.theory.add_int();
        self.now.add_int(bounds, rungs, growth)
    }

    pub fn at_least(&mut self, view: View, value: i64) -> Lit {
        self.backtrack(0);
        self.now.at_least(view, value)
    }

    /// If `condition`, the sum of the terms, with positive factors, is at most `limit`.
    pub fn add_sum(&mut self, condition: Lit, terms: &[(i64, View)], limit: i64) {
        self.backtrack(0);
        self.theory.sums.add(&mut self.now, condition, terms, limit);
    }

    /// Stops the work on the sums with this condition, which no longer say anything new.
    pub fn forget_sums(&mut self, condition: Lit) {
        self.backtrack(0);
        self.theory.sums.forget(condition);
    }

    pub fn add_propagator(&mut self, propagator: impl Propagator + 'static) {
        self.backtrack(0);
        self.theory.add(&mut self.now, Box::new(propagator));
    }

    pub fn add_relaxation(&mut self, relaxation: Relaxation) {
        self.theory.relaxations.push(relaxation);
    }

    pub fn has_relaxation_of_size(&self, rows: usize, columns: usize) -> bool {
        self.theory.relaxations.iter().any(|it| it.size() == (rows, columns))
    }

    /// Tells the relaxations that the objective is at most `limit` if `condition`.
    pub fn limit_relaxations(&mut self, condition: Lit, limit: i64) {
        self.theory.limit = Some((condition, limit));
        self.theory.relaxations.iter_mut().for_each(Relaxation::wake);
    }

    /// Has the search try this literal as true next time, and before those of a lower `rank`,
    /// which is below 1.
    pub fn suggest(&mut self, lit: Lit, rank: f64) {
        self.grow();
        self.order.suggest(lit, rank);
    }

    /// Makes the literals that give the ints their present bounds fit to be kept.
    pub fn keep_bounds(&mut self) {
        self.now.keep_bounds();
    }
}
