//! Linear inequalities, each of which holds if its condition is true.

use std::collections::VecDeque;

use super::assignment::{Assignment, Propagated, Reason, SumReason, Wake};
use super::{Lit, View};

struct Term {
    factor: i64,
    view: View,
    /// The most that it can add to its least.
    reach: i64,
}

struct Sum {
    condition: Lit,
    /// By descending reach.
    terms: Box<[Term]>,
}

/// What changes with every bound, kept apart from the rest for the cache's sake.
struct SumState {
    /// How far below the limit the sum is, with each term at its least.
    slack: i64,
    /// With this much slack or more, nothing follows.
    reach: i64,
    condition: Lit,
    is_queued: bool,
}

#[derive(Default)]
pub struct Sums {
    all: Vec<Sum>,
    states: Vec<SumState>,
    /// For each view, the sums that it is in, with its factor.
    uses: Vec<Vec<(u32, i64)>>,
    queue: VecDeque<u32>,
}

impl Sums {
    pub fn add_int(&mut self) {
        self.uses.extend([Vec::new(), Vec::new()]);
    }

    pub fn add(&mut self, now: &mut Assignment, condition: Lit, terms: &[(i64, View)], limit: i64) {
        let (sum, mut slack) = (self.all.len() as u32, limit);
        let terms = terms.iter().map(|&(factor, view)| {
            slack -= factor * now.low(view);
            self.uses[view.index()].push((sum, factor));
            Term { factor, view, reach: factor * (now.high(view) - now.low(view)) }
        });
        let mut terms: Box<[Term]> = terms.collect();
        terms.sort_by_key(|term| -term.reach);
        let reach = terms.first().map_or(0, |term| term.reach);
        self.states.push(SumState { slack, reach, condition, is_queued: false });
        self.all.push(Sum { condition, terms });
        now.watch(condition, Wake::Sum(sum));
        self.wake(sum);
    }

    pub fn forget(&mut self, condition: Lit) {
        let sums = self.all.iter_mut().enumerate();
        for (at, sum) in sums.filter(|(_, sum)| sum.condition == condition) {
            for term in std::mem::take(&mut sum.terms) {
                self.uses[term.view.index()].retain(|(user, _)| *user as usize != at);
            }
            (self.states[at].slack, self.states[at].reach) = (0, 0);
        }
    }

    #[inline]
    pub fn wake(&mut self, sum: u32) {
        let state = &mut self.states[sum as usize];
        if state.slack < state.reach && !std::mem::replace(&mut state.is_queued, true) {
            self.queue.push_back(sum);
        }
    }

    #[inline]
    pub fn after_rise(&mut self, now: &Assignment, view: View, rise: i64) {
        for &(sum, factor) in &self.uses[view.index()] {
            let state = &mut self.states[sum as usize];
            state.slack -= factor * rise;
            if state.slack < state.reach
                && !state.is_queued
                && if state.slack < 0 {
                    !now.is_true(!state.condition)
                } else {
                    now.is_true(state.condition)
                }
            {
                state.is_queued = true;
                self.queue.push_back(sum);
            }
        }
    }

    #[inline]
    pub fn undo_rise(&mut self, view: View, rise: i64) {
        for &(sum, factor) in &self.uses[view.index()] {
            self.states[sum as usize].slack += factor * rise;
        }
    }

    pub fn clear_queue(&mut self) {
        self.queue.drain(..).for_each(|sum| self.states[sum as usize].is_queued = false);
    }

    /// Draws the conclusions of each sum that waits.
    pub fn propagate(&mut self, now: &mut Assignment) -> Propagated {
        let time = now.history.len() as u32;
        while let Some(sum) = self.queue.pop_front() {
            let state = &mut self.states[sum as usize];
            state.is_queued = false;
            let (slack, condition) = (state.slack, state.condition);
            let reason = |narrowed, spare: i64| {
                let spare = spare.try_into().unwrap_or(u32::MAX);
                Reason::Sum(SumReason { sum, narrowed, time, spare })
            };
            if slack < 0 {
                now.imply(!condition, reason(u32::MAX, -slack - 1))?;
            } else if now.is_true(condition) {
                let terms = self.all[sum as usize].terms.iter();
                for &Term { factor, view, .. } in terms.take_while(|term| term.reach > slack) {
                    let low = now.low(view);
                    if factor * (now.high(view) - low) > slack {
                        let (room, rest) =
                            if factor == 1 { (slack, 0) } else { (slack / factor, slack % factor) };
                        now.raise(-view, -(low + room), reason(view.0, factor - rest - 1))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether each literal of a reason passes.
    #[inline]
    pub fn all_causes(
        &self,
        now: &Assignment,
        SumReason { sum, narrowed, time, spare }: SumReason,
        mut passes: impl FnMut(Lit) -> bool,
    ) -> bool {
        let (sum, mut spare) = (&self.all[sum as usize], i64::from(spare));
        let mut others = sum.terms.iter().rev().filter(|term| term.view.0 != narrowed);
        (narrowed == u32::MAX || passes(sum.condition))
            && others.all(|term| {
                passes(now.lit_at(term.view, time, |rise| {
                    let can_spare = term.factor * rise <= spare;
                    spare -= if can_spare { term.factor * rise } else { 0 };
                    can_spare
                }))
            })
    }
}
