//! The search: propagate, learn from a conflict or decide, and now and then start afresh.

use super::assignment::{Propagated, Reason};
use super::{Lit, Solver};
use crate::engine::logic::{Failure, Result};
use crate::runtime::limits::poll;

pub fn knob(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |it| it.parse().unwrap())
}

/// When to restart and when to clear out the learnt clauses, in conflicts.
pub struct Schedule {
    conflicts: u64,
    restarts: u64,
    next_restart: u64,
    clear_outs: u64,
    next_clear_out: u64,
    fast: f64,
    slow: f64,
    unit: u64,
    clear: u64,
    /// How many facts there were when the costly propagators last looked at everything.
    facts_examined: usize,
}

impl Default for Schedule {
    fn default() -> Schedule {
        let (unit, clear) = (knob("UNIT", 100), knob("CLEAR", 1000));
        Schedule { conflicts: 0, restarts: 0, next_restart: unit, clear_outs: 0, next_clear_out: if cfg!(test) { 10 } else { clear }, fast: 0.0, slow: 0.0, unit, clear, facts_examined: 0 }
    }
}

/// The term at this place of 1, 1, 2, 1, 1, 2, 4, 1, …, counted from 1.
fn luby(place: u64) -> u64 {
    let half = 1 << place.ilog2();
    if place == 2 * half - 1 { half } else { luby(place + 1 - half) }
}

impl Schedule {
    pub fn note_conflict(&mut self, glue: u32) {
        self.conflicts += 1;
        self.fast += (f64::from(glue) - self.fast) / 32.0;
        self.slow += (f64::from(glue) - self.slow) / self.conflicts.min(4096) as f64;
    }

    fn takes_restart(&mut self) -> bool {
        if self.unit < 10 {
            let is_due = self.conflicts >= self.next_restart && self.fast > 1.1 * self.slow;
            if is_due { self.next_restart = self.conflicts + self.unit * 5; }
            return is_due;
        }
        let is_due = self.conflicts >= self.next_restart;
        if is_due {
            self.restarts += 1;
            self.next_restart = self.conflicts + self.unit * luby(self.restarts + 1);
        }
        is_due
    }

    fn takes_clear_out(&mut self) -> bool {
        let is_due = self.conflicts >= self.next_clear_out;
        if is_due {
            self.clear_outs += 1;
            self.next_clear_out = self.conflicts + self.clear * (self.clear_outs + 1).isqrt();
        }
        is_due
    }
}

impl Solver {
    pub fn stats(&self) -> String {
        format!("conflicts {} vars {} facts {} glue {:.1}", self.conflicts(), self.now.var_count(), self.now.marks.first().map_or(self.now.trail.len(), |it| it.trail), self.schedule.slow)
    }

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
    fn settle(&mut self) -> Result<bool> {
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
                None => {
                    let depth = self.now.level() - assumptions.len();
                    self.guide.choice(&self.now, depth).or_else(|| self.order.next(&self.now))
                }
            };
            match next {
                Some(lit) => {
                    self.now.decide(lit);
                    is_examined = false;
                }
                None if self.now.split_open_ints() => {}
                None if is_examined => return Ok(Some(true)),
                None => {
                    self.theory.examine_everything();
                    is_examined = true;
                }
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

    /// Tries each open variable both ways, and learns from what fails at once.
    pub fn probe(&mut self, mut budget: usize) -> Result<()> {
        self.backtrack(0);
        let mut is_implied = Vec::new();
        let mut has_learnt = true;
        while std::mem::take(&mut has_learnt) {
            is_implied.clear();
            is_implied.resize(2 * self.now.var_count(), false);
            for lit in (0..is_implied.len() as u32).map(Lit) {
                if is_implied[lit.index()] || !self.now.is_open(lit) {
                    continue;
                }
                if !self.settle()? || budget == 0 {
                    return Ok(());
                }
                if !self.now.is_open(lit) {
                    continue;
                }
                let facts = self.now.trail.len();
                self.now.decide(lit);
                let outcome = self.propagate();
                budget = budget.saturating_sub(self.now.trail.len() - facts);
                if let Err(conflict) = outcome {
                    self.learn(conflict);
                    has_learnt = true;
                    continue;
                }
                for implied in &self.now.trail[facts..] {
                    is_implied.get_mut(implied.index()).into_iter().for_each(|it| *it = true);
                }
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
