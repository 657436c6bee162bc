//! The search: propagate, learn from a conflict or decide, and now and then start afresh.

use super::assignment::{Propagated, Reason};
use super::{Lit, Solver};
use crate::engine::logic::{Failure, Result};
use crate::runtime::limits::poll;

/// In conflicts, what the runs between restarts are multiples of.
const RESTART_UNIT: u64 = if cfg!(test) { 2 } else { 100 };

/// In conflicts, the first wait for a clear-out of the learnt clauses. The waits grow slowly.
const CLEAR_OUT_UNIT: u64 = if cfg!(test) { 10 } else { 1000 };

#[derive(Default)]
pub struct Schedule {
    pub conflicts: u64,
    /// How many there have been of each, and how many conflicts at the last.
    restarts: (u64, u64),
    clear_outs: (u64, u64),
    /// How many facts there were when the costly propagators last looked at everything.
    facts_examined: usize,
}

/// The term at this place of 1, 1, 2, 1, 1, 2, 4, 1, …, counted from 1.
fn luby(place: u64) -> u64 {
    let half = 1 << place.ilog2();
    if place == 2 * half - 1 { half } else { luby(place + 1 - half) }
}

impl Schedule {
    fn takes_restart(&mut self) -> bool {
        let (count, last) = self.restarts;
        let is_due = self.conflicts >= last + RESTART_UNIT * luby(count + 1);
        self.restarts = if is_due { (count + 1, self.conflicts) } else { self.restarts };
        is_due
    }

    fn takes_clear_out(&mut self) -> bool {
        let (count, last) = self.clear_outs;
        let is_due = self.conflicts >= last + CLEAR_OUT_UNIT * (count + 1).isqrt();
        self.clear_outs = if is_due { (count + 1, self.conflicts) } else { self.clear_outs };
        is_due
    }
}

impl Solver {
    pub fn conflicts(&self) -> u64 {
        self.schedule.conflicts
    }

    #[inline]
    pub(super) fn backtrack(&mut self, level: usize) {
        if level < self.now.level() {
            self.undo(level);
        }
    }

    fn undo(&mut self, level: usize) {
        self.grow();
        let Solver { now, order, theory, clauses, .. } = self;
        now.undo(level, |lit| order.reopen(lit), |it| theory.sums.undo_rise(it.view, it.rise));
        clauses.seen = now.trail.len();
        theory.go_back_to(now.trail.len());
    }

    /// Draws every conclusion, or finds a conflict.
    fn propagate(&mut self) -> Propagated {
        while !self.now.is_creeping {
            self.grow();
            self.clauses.propagate(&mut self.now)?;
            self.theory.propagate(&mut self.now)?;
            if self.clauses.seen == self.now.trail.len() || poll().is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Propagates and learns until nothing is in conflict. Gives false if that cannot be.
    pub(super) fn settle(&mut self) -> Result<bool> {
        while !self.is_impossible
            && let Err(conflict) = self.propagate()
        {
            self.learn(conflict);
        }
        poll()?;
        if self.now.is_creeping { Err(Failure::Creeping) } else { Ok(!self.is_impossible) }
    }

    /// Gives whether all can be met with these assumptions, or `None` once there have been
    /// `until` conflicts. What the last search assumed too is not done again.
    pub fn solve(&mut self, assumptions: &[Lit], until: u64) -> Result<Option<bool>> {
        let shared = self.assumptions.iter().zip(assumptions).take_while(|(a, b)| a == b).count();
        self.backtrack(shared);
        self.assumptions.truncate(shared);
        self.assumptions.extend(&assumptions[shared..]);
        let mut is_examined = false;
        loop {
            let before = (self.now.trail.len(), self.conflicts());
            if !self.settle()? {
                return Ok(Some(false));
            }
            is_examined &= before == (self.now.trail.len(), self.conflicts());
            if self.conflicts() >= until {
                return Ok(None);
            }
            if self.tidy_up()? {
                continue;
            }
            let next = match assumptions.get(self.now.level()) {
                Some(&assumed) if self.now.is_true(!assumed) => return Ok(Some(false)),
                Some(&assumed) => Some(assumed),
                None => self.order.next(&self.now),
            };
            match next {
                Some(lit) => {
                    self.now.decide(lit);
                    is_examined = false;
                }
                None if !is_examined => {
                    self.theory.examine_everything();
                    is_examined = true;
                }
                None if self.now.split_open_ints() => {}
                None => return Ok(Some(true)),
            }
        }
    }

    /// Does the chores that are due. Gives whether there is something to propagate after them.
    fn tidy_up(&mut self) -> Result<bool> {
        if self.schedule.takes_restart() {
            self.backtrack(self.assumptions.len());
            if self.now.level() == 0 && self.now.trail.len() > self.schedule.facts_examined {
                self.schedule.facts_examined = self.now.trail.len();
                self.theory.examine_everything();
            }
            return Ok(true);
        }
        if self.schedule.takes_clear_out() {
            self.backtrack(0);
            if self.settle()? {
                self.clauses.clear_out(&self.now);
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Tries each open literal, and learns from those that fail at once, until so many have been
    /// set. On a large board, that finds what a person would see at a glance.
    pub fn probe(&mut self, mut budget: u64) -> Result<()> {
        self.backtrack(0);
        let mut has_learnt = true;
        while std::mem::take(&mut has_learnt) {
            // What a harmless literal implies is harmless too.
            let mut is_harmless = vec![false; 2 * self.now.var_count()];
            for lit in (0..is_harmless.len() as u32).map(Lit) {
                if budget == 0 || !self.settle()? {
                    return Ok(());
                }
                if is_harmless[lit.index()] || !self.now.can_decide(lit) {
                    continue;
                }
                let facts = self.now.trail.len();
                self.now.decide(lit);
                let outcome = self.propagate();
                budget = budget.saturating_sub((self.now.trail.len() - facts) as u64);
                if let Err(conflict) = outcome {
                    self.learn(conflict);
                    has_learnt = true;
                    continue;
                }
                is_harmless.resize(2 * self.now.var_count(), false);
                self.now.trail[facts..].iter().for_each(|it| is_harmless[it.index()] = true);
                self.backtrack(0);
            }
        }
        Ok(())
    }

    /// After a search has found nothing: how many of its assumptions are enough for that.
    pub fn refuted_depth(&self) -> usize {
        if self.is_impossible { 0 } else { self.now.level() + 1 }
    }

    /// After a search has found something: assumes as many more of these true literals as it takes
    /// for all of them to follow, and gives those.
    pub fn narrow_to(&mut self, mut lits: Vec<Lit>) -> Result<&[Lit]> {
        let depth = self.assumptions.len();
        lits.retain(|lit| self.now.level_of(*lit) > depth);
        let is_decision = |lit: &Lit| matches!(self.now.reasons[lit.var()], Reason::Decision);
        lits.sort_by_key(|lit| (self.now.level_of(*lit), !is_decision(lit)));
        for lit in lits {
            let level = self.assumptions.len();
            if self.now.is_true(lit) && self.now.level_of(lit) <= level {
                continue;
            }
            self.assumptions.push(lit);
            if self.now.marks.get(level).is_none_or(|mark| self.now.trail[mark.trail] != lit) {
                self.backtrack(level);
                self.now.decide(lit);
                self.settle()?;
            }
        }
        Ok(&self.assumptions[depth..])
    }
}
