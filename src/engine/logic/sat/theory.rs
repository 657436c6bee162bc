//! Runs the propagators whenever the clauses have nothing more to say, and takes back their work.

use batsat::TheoryArg;

use super::guide::Guide;
use super::relaxation::Relaxation;
use super::state::{Assignment, Conflict, Ladder, Propagated, Reason, State, Wake};
use super::sums::Sums;
use super::{ALSO_TRUE, Lit, TRIPWIRES, TRUE, Verdict, View};
use crate::engine::logic::{Failure, Result};

pub trait Propagator {
    /// It runs again when one of these literals becomes true, or a bound of these ints changes.
    fn watches(&self) -> (Vec<Lit>, Vec<View>);

    /// Must find a conflict if all that it watches is settled and breaks its constraint.
    fn propagate(&mut self, now: &mut Assignment) -> Propagated;
}

/// How long things were when a decision was made.
struct Level {
    trail: usize,
    history: usize,
    stored: usize,
}

#[derive(Default)]
pub struct Theory {
    pub state: State,
    pub sums: Sums,
    /// In each, at most one literal is true.
    pub groups: Vec<Box<[Lit]>>,
    pub relaxations: Vec<Relaxation>,
    /// If the literal is true, the objective is at most this.
    pub limit: Option<(Lit, i64)>,
    pub guide: Guide,
    propagators: Vec<Box<dyn Propagator>>,
    /// For each int, the propagators that watch it.
    watchers: Vec<Vec<u32>>,
    queue: Queue,
    levels: Vec<Level>,
    /// How much of the solver's trail has been seen.
    seen: usize,
}

#[derive(Default)]
struct Queue {
    waiting: Vec<u32>,
    is_waiting: Vec<bool>,
}

impl Queue {
    fn push(&mut self, propagator: u32) {
        if !std::mem::replace(&mut self.is_waiting[propagator as usize], true) {
            self.waiting.push(propagator);
        }
    }

    fn pop(&mut self) -> Option<usize> {
        let propagator = self.waiting.pop()? as usize;
        self.is_waiting[propagator] = false;
        Some(propagator)
    }
}

impl Theory {
    pub fn add_int(&mut self, least: i64, greatest: i64, ladder: Ladder) -> View {
        self.sums.add_int();
        self.watchers.push(Vec::new());
        self.state.add_int(least, greatest, ladder)
    }

    pub fn add(&mut self, propagator: Box<dyn Propagator>) {
        let id = self.propagators.len() as u32;
        let (lits, views) = propagator.watches();
        lits.into_iter().for_each(|lit| self.state.watch(lit, Wake::Propagator(id)));
        views.into_iter().for_each(|view| self.watchers[view.index() / 2].push(id));
        self.propagators.push(propagator);
        self.queue.is_waiting.push(false);
        self.queue.push(id);
    }

    pub fn has_only_groups(&self) -> bool {
        self.watchers.is_empty() && self.propagators.is_empty()
    }

    /// Between searches: lets new watchers hear of the literals that are true for good.
    pub fn catch_up(&mut self) {
        if std::mem::take(&mut self.state.has_new_watch) {
            self.seen = 0;
        }
    }

    /// Works until something is concluded, which the clauses then hear of first.
    fn propagate(&mut self, solver: &mut TheoryArg) -> Propagated {
        let known = solver.model().len();
        self.read_trail(solver)?;
        let now = &mut Assignment { state: &mut self.state, solver };
        let is_quiet = |now: &Assignment| now.solver.model().len() == known;
        if is_quiet(now) {
            self.sums.propagate(now)?;
        }
        while is_quiet(now)
            && let Some(propagator) = self.queue.pop()
        {
            self.propagators[propagator].propagate(now)?;
        }
        for relaxation in &mut self.relaxations {
            if is_quiet(now) {
                relaxation.propagate(now, self.limit)?;
            }
        }
        Ok(())
    }

    fn read_trail(&mut self, solver: &mut TheoryArg) -> Propagated {
        let (level, end) = (self.levels.len() as u32, solver.model().len());
        let now = &mut Assignment { state: &mut self.state, solver };
        for at in std::mem::replace(&mut self.seen, end)..end {
            let lit = Lit::of(now.solver.model()[at]);
            now.state.levels[lit.var()] = level;
            for wake in 0..now.state.wakes.get(lit.0 as usize).map_or(0, smallvec::SmallVec::len) {
                match now.state.wakes[lit.0 as usize][wake] {
                    Wake::Bound(view, value) => {
                        let low = now.low(view);
                        if value > low {
                            now.fill_rungs(view, low, value, lit)?;
                            now.state.record(view, value - low, lit);
                            self.sums.after_rise(now, view, value - low);
                            self.watchers[view.index() / 2]
                                .iter()
                                .for_each(|id| self.queue.push(*id));
                        }
                    }
                    Wake::OnlyOne { group, at } => {
                        let (before, after) = self.groups[group as usize].split_at(at as usize);
                        for other in before.iter().chain(&after[1..]) {
                            now.imply(!*other, Reason::Lit(lit))?;
                        }
                    }
                    Wake::Sum(sum) => self.sums.wake(sum),
                    Wake::Propagator(id) => self.queue.push(id),
                    // If the last lever led to nothing, there is nothing left to choose.
                    Wake::Lever if now.solver.model()[at - 1].idx() + 2 == lit.0 => {}
                    Wake::Lever => {
                        if let Some(choice) = self.guide.choice(now) {
                            now.imply(choice, Reason::Lit(lit))?;
                        }
                    }
                }
            }
        }
        if level == 0 {
            self.state.settled = self.state.history.len();
        }
        Ok(())
    }

    /// Makes a literal to decide on for each lazy int that is still open. Gives one of them.
    fn split(&mut self, solver: &mut TheoryArg) -> Option<Lit> {
        let now = &mut Assignment { state: &mut self.state, solver };
        let mut made = None;
        for view in (0..now.state.lows.len() as u32).step_by(2).map(View) {
            let (low, high) = (now.low(view), now.state.high(view));
            if let (Ladder::Lazy { rungs, .. }, true) =
                (&now.state.ladders[view.index() / 2], low < high)
            {
                // The least value often does, and halving makes sure of an end when it does not.
                let last = if rungs.contains_key(&low) && rungs.contains_key(&(low - 1)) {
                    low.midpoint(high - 1)
                } else {
                    low
                };
                made = Some(now.at_least(view, last + 1));
            }
        }
        made
    }
}

/// The theory for the length of one search.
pub struct Session<'a> {
    theory: &'a mut Theory,
    judge: &'a mut dyn FnMut(&Assignment) -> Result<Verdict>,
    failure: Option<Failure>,
    lits: Vec<batsat::Lit>,
}

impl<'a> Session<'a> {
    pub fn new(
        theory: &'a mut Theory,
        judge: &'a mut dyn FnMut(&Assignment) -> Result<Verdict>,
    ) -> Session<'a> {
        Session { theory, judge, failure: None, lits: Vec::new() }
    }

    pub fn finish(self) -> Result<()> {
        self.failure.map_or(Ok(()), Err)
    }

    /// Ends the search, by a conflict that nothing can mend.
    fn give_up(&mut self, solver: &mut TheoryArg, failure: Failure) {
        self.failure = Some(failure);
        self.forbid(solver, &[], false);
    }

    fn forbid(&mut self, solver: &mut TheoryArg, lits: &[Lit], for_good: bool) {
        self.lits.clear();
        self.lits.extend(lits.iter().chain(&[TRUE, ALSO_TRUE]).map(|lit| (!*lit).native()));
        solver.raise_conflict(&self.lits, for_good);
    }

    /// The solver ages its activities, and makes room for what it learns, only on a conflict in a
    /// clause. So a conflict is given as the reason for both tripwires, where it can be.
    fn report(&mut self, solver: &mut TheoryArg, Conflict(reason, lit): Conflict) {
        let Theory { state, sums, levels, .. } = &mut *self.theory;
        let mut lits = vec![!lit];
        sums.explain(state, reason, |lit| lits.push(lit));
        let level = levels.len() as u32;
        if level == 0 || !lits.iter().any(|lit| state.levels[lit.var()] == level) {
            return self.forbid(solver, &lits, false);
        }
        let reason = state.store(lits);
        for tripwire in TRIPWIRES {
            state.reasons[tripwire.var()] = reason;
            solver.propagate(tripwire.native());
        }
    }
}

impl batsat::Theory for Session<'_> {
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        if self.theory.state.is_creeping {
            self.give_up(solver, Failure::Creeping);
        } else if let Err(conflict) = self.theory.propagate(solver) {
            self.report(solver, conflict);
        }
    }

    fn final_check(&mut self, solver: &mut TheoryArg) {
        if let Some(lit) = self.theory.split(solver) {
            // A lemma that says nothing tells the solver that it is not done.
            return solver.add_theory_lemma(&[lit.native(), (!lit).native()]);
        }
        match (self.judge)(&Assignment { state: &mut self.theory.state, solver }) {
            Ok(Verdict::Accept) => {}
            Ok(Verdict::Forbid(lits)) => self.forbid(solver, &lits, true),
            Err(failure) => self.give_up(solver, failure),
        }
    }

    fn create_level(&mut self) {
        let Theory { state, levels, seen, .. } = &mut *self.theory;
        levels.push(Level {
            trail: *seen,
            history: state.history.len(),
            stored: state.stored.len(),
        });
    }

    fn pop_levels(&mut self, count: usize) {
        let Theory { state, sums, levels, seen, queue, .. } = &mut *self.theory;
        let Some(level) = levels.drain(levels.len() - count..).next() else { return };
        while state.history.len() > level.history
            && let Some(change) = state.undo()
        {
            sums.undo_rise(change.view, change.rise);
        }
        *seen = level.trail;
        state.stored.truncate(level.stored);
        sums.clear_queue();
        while queue.pop().is_some() {}
    }

    fn n_levels(&self) -> usize {
        self.theory.levels.len()
    }

    fn explain_propagation(&mut self, lit: batsat::Lit) -> &[batsat::Lit] {
        let Theory { state, sums, .. } = &*self.theory;
        self.lits.clear();
        sums.explain(state, state.reasons[Lit::of(lit).var()], |lit| self.lits.push(lit.native()));
        &self.lits
    }
}
