//! A clause-learning solver, with ints and propagators as its theory.
//!
//! An int is known to the solver by literals that say "at least so much". A propagator draws
//! conclusions from the bounds, and gives its reasons when a conflict is analysed, so that the
//! solver learns from it as from any clause.

mod connected;
mod cover;
mod guide;
mod product;
mod relaxation;
mod simplex;
mod state;
mod sums;
mod theory;
mod turns;

use std::ops::{Neg, Not};

use batsat::{SolverInterface, SolverOpts, Var, lbool};

pub use connected::Connected;
pub use guide::Guide;
pub use product::Product;
pub use relaxation::{Relaxation, Row};
pub use state::{Assignment, MOST_RUNGS};

use self::cover::{Cover, Visit};
use self::state::{Ladder, Wake};
use self::theory::{Propagator, Session, Theory};
use self::turns::Turns;
use super::Result;
use crate::runtime::limits::poll;

/// A variable of the solver, or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(u32);

pub const TRUE: Lit = Lit(0);
pub const FALSE: Lit = Lit(1);

/// Always true, like `TRUE`. The solver mistakes a conflict of one literal for a new fact, so each
/// is padded with these two.
const ALSO_TRUE: Lit = Lit(2);

/// Two literals that a clause keeps apart. See `Session::report`.
const TRIPWIRES: [Lit; 2] = [Lit(4), Lit(6)];

/// The variables before this one are those above.
const FIRST_VAR: usize = 4;

impl Lit {
    fn var(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    fn native(self) -> batsat::Lit {
        batsat::Lit::new(Var::unsafe_from_idx(self.0 / 2), self.is_positive())
    }

    fn of(native: batsat::Lit) -> Lit {
        Lit(native.idx())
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

/// What to do with an assignment that satisfies every clause and propagator.
pub enum Verdict {
    Accept,
    /// Go on, and never again make all of these true.
    Forbid(Vec<Lit>),
}

pub struct Solver {
    sat: batsat::Solver<Turns>,
    /// What is assumed in a guided turn.
    levers: Vec<Lit>,
    theory: Theory,
    clause: Vec<batsat::Lit>,
    /// Kept if every solution is wanted, for as long as it says all.
    cover: Option<Cover>,
}

/// At most one of up to so many literals is stated pair by pair.
const MOST_PAIRED: usize = 16;

impl Solver {
    pub fn new(wants_all: bool) -> Solver {
        let options =
            SolverOpts { min_learnts_lim: 2000, learntsize_factor: 0.02, ..SolverOpts::default() };
        let sat = batsat::Solver::new(options, Turns::default());
        let mut solver = Solver {
            sat,
            levers: Vec::new(),
            theory: Theory::default(),
            clause: Vec::new(),
            cover: None,
        };
        for _ in 0..FIRST_VAR {
            solver.new_var(lbool::UNDEF, false);
        }
        solver.sat.add_clause_reuse(&mut vec![TRUE.native()]);
        solver.add_clause([ALSO_TRUE]);
        solver.add_clause(TRIPWIRES.map(|lit| !lit));
        Solver { cover: wants_all.then(Cover::default), ..solver }
    }

    /// The search first tries it as false.
    pub fn new_lit(&mut self) -> Lit {
        self.new_var(lbool::UNDEF, true)
    }

    /// For a value of a number. The search always tries it as true, from which far more follows.
    pub fn new_value_lit(&mut self) -> Lit {
        self.new_var(lbool::TRUE, true)
    }

    fn new_var(&mut self, phase: lbool, is_decided_on: bool) -> Lit {
        self.theory.state.add_var();
        Lit(2 * self.sat.new_var(phase, is_decided_on).idx())
    }

    pub fn add_clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        for lit in lits {
            match lit {
                TRUE => return,
                FALSE => {}
                _ => self.clause.push(lit.native()),
            }
        }
        if let Some(cover) = &mut self.cover {
            let lits: Vec<Lit> = self.clause.iter().copied().map(Lit::of).collect();
            match lits[..] {
                [a, b] if a != b && a.0 & b.0 & 1 == 1 => cover.rivals.push(vec![!a, !b]),
                _ => cover.needs.push(lits),
            }
        }
        self.sat.add_clause_reuse(&mut self.clause);
    }

    pub fn add_at_most_one(&mut self, lits: &[Lit]) {
        let Some(cover) = self.cover.take() else { return self.keep_apart(lits) };
        self.keep_apart(lits);
        let mut rivals = lits.to_vec();
        rivals.sort_unstable();
        // A literal that is its own rival is more than a cover can say.
        if rivals.windows(2).all(|pair| pair[0] != pair[1]) {
            self.cover.insert(cover).rivals.push(rivals);
        }
    }

    fn keep_apart(&mut self, lits: &[Lit]) {
        if lits.len() <= MOST_PAIRED {
            for (at, a) in lits.iter().enumerate() {
                lits[..at].iter().for_each(|b| self.add_clause([!*a, !*b]));
            }
            return;
        }
        let group = self.theory.groups.len() as u32;
        self.theory.groups.push(lits.into());
        for (at, lit) in lits.iter().enumerate() {
            self.theory.state.watch(*lit, Wake::OnlyOne { group, at: at as u32 });
        }
    }

    /// An int with these ascending values, each with the literal for being at least that.
    /// Clauses must keep the literals in order.
    pub fn add_listed_int(&mut self, steps: Vec<(i64, Lit)>) -> View {
        self.theory.add_int(steps[0].0, steps[steps.len() - 1].0, Ladder::Listed(steps))
    }

    /// An int whose literals are made as they are needed. If `may_give_up`, needing too many
    /// ends the search with `Failure::Creeping`.
    pub fn add_lazy_int(&mut self, least: i64, greatest: i64, may_give_up: bool) -> View {
        self.theory.add_int(least, greatest, Ladder::lazy(may_give_up))
    }

    pub fn at_least(&mut self, view: View, value: i64) -> Lit {
        let sat = &mut self.sat;
        self.theory.state.at_least(view, value, || Lit(2 * sat.new_var(lbool::FALSE, true).idx()))
    }

    /// If `condition`, the sum of the terms, with positive factors, is at most `limit`.
    pub fn add_sum(&mut self, condition: Lit, terms: &[(i64, View)], limit: i64) {
        self.theory.sums.add(&mut self.theory.state, condition, terms, limit);
    }

    /// Stops the work on the sums with this condition, which no longer say anything new.
    pub fn forget_sums(&mut self, condition: Lit) {
        self.theory.sums.forget(condition);
    }

    pub fn add_propagator(&mut self, propagator: impl Propagator + 'static) {
        self.theory.add(Box::new(propagator));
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

    /// Lets the guide make the decisions of every other turn.
    pub fn follow(&mut self, guide: Guide) {
        for _ in 0..guide::LEVER_COUNT.min(guide.needs.len() + guide.wishes.len()) {
            let lever = self.new_var(lbool::UNDEF, false);
            self.theory.state.watch(lever, Wake::Lever);
            self.levers.push(lever);
        }
        self.sat.cb_mut().is_guide_weak = guide.needs.is_empty();
        self.theory.guide = guide;
    }

    pub fn turns_taken(&self) -> u32 {
        self.sat.cb().count
    }

    /// Visits every assignment without learning, if the problem is mostly choices that exclude each
    /// other. Gives false if it is not, or if that was given up, perhaps after some visits.
    pub fn each_cover(&mut self, visit: &mut Visit) -> Result<bool> {
        let is_packing = |cover: &Cover| {
            let is_plain =
                |need: &&Vec<Lit>| need.len() < 2 || need.iter().all(|lit| lit.0 & 1 == 0);
            2 * cover.needs.iter().filter(is_plain).count() >= cover.needs.len()
        };
        match self.cover.take().filter(|cover| self.theory.has_only_groups() && is_packing(cover)) {
            Some(cover) => cover.each(self.sat.num_vars() as usize, visit),
            None => Ok(false),
        }
    }

    /// Gives whether `judge` accepted an assignment in which the assumptions are true, or `None`
    /// at the end of a turn.
    pub fn solve(
        &mut self,
        assumptions: &[Lit],
        judge: &mut dyn FnMut(&Assignment) -> Result<Verdict>,
    ) -> Result<Option<bool>> {
        let levers = if self.sat.cb().is_guided() { &self.levers[..] } else { &[] };
        let assumptions: Vec<_> =
            assumptions.iter().chain(levers).map(|lit| lit.native()).collect();
        self.theory.catch_up();
        let mut session = Session::new(&mut self.theory, judge);
        let outcome = self.sat.solve_limited_th(&mut session, &assumptions);
        session.finish()?;
        poll()?;
        if outcome == lbool::UNDEF {
            self.sat.cb_mut().begin_next();
            return Ok(None);
        }
        Ok(Some(outcome == lbool::TRUE))
    }
}
