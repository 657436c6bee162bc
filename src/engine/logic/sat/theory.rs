//! Runs the propagators whenever the clauses have nothing more to say.

use std::collections::VecDeque;

use super::assignment::{Assignment, Propagated, Reason, Wake};
use super::relaxation::Relaxation;
use super::sums::Sums;
use super::{Lit, View};

/// What wakes a propagator: the literal's becoming true, or a change in a bound of the int.
pub enum Watched {
    Lit(Lit),
    Int(View),
}

/// Where a propagator should look.
#[derive(Clone, Copy)]
pub enum Woken<'a> {
    /// It must find a conflict if all is settled and breaks its constraint.
    Everywhere,
    /// The tags of what has changed.
    At(&'a [u32]),
}

/// A tag that wakes its propagator `Woken::Everywhere`.
pub const EVERYWHERE: u32 = u32::MAX;

/// It keeps nothing that would have to be taken back.
pub trait Propagator {
    /// Each with a tag.
    fn watches(&self) -> Vec<(Watched, u32)>;

    fn propagate(&mut self, now: &mut Assignment, woken: Woken) -> Propagated;

    /// A costly one runs last, and may look only near a change. So it is also woken everywhere
    /// before an assignment is accepted.
    fn is_costly(&self) -> bool {
        false
    }
}

#[derive(Default)]
pub struct Theory {
    pub sums: Sums,
    /// In each, at most one literal is true.
    pub groups: Vec<Box<[Lit]>>,
    pub relaxations: Vec<Relaxation>,
    /// If the literal is true, the objective is at most this.
    pub limit: Option<(Lit, i64)>,
    propagators: Vec<Box<dyn Propagator>>,
    costly: Vec<u32>,
    /// For each int, the propagators that watch it, with their tags.
    watchers: Vec<Vec<(u32, u32)>>,
    queue: Queue,
    /// How much of the trail has been seen.
    seen: usize,
}

#[derive(Default)]
struct Queue {
    /// The cheap propagators, and the costly ones.
    waiting: [VecDeque<u32>; 2],
    /// For each propagator, whether it is costly, and the tags that it is still to hear.
    tags: Vec<(bool, Vec<u32>)>,
}

impl Queue {
    #[inline]
    fn push(&mut self, id: u32, tag: u32) {
        let (is_costly, tags) = &mut self.tags[id as usize];
        if tags.is_empty() {
            self.waiting[usize::from(*is_costly)].push_back(id);
        }
        tags.push(tag);
    }

    /// Whoever takes one must clear its tags.
    fn pop(&mut self) -> Option<(usize, &mut Vec<u32>)> {
        let id = self.waiting.iter_mut().find_map(VecDeque::pop_front)? as usize;
        Some((id, &mut self.tags[id].1))
    }
}

impl Theory {
    pub fn add_int(&mut self) {
        self.sums.add_int();
        self.watchers.push(Vec::new());
    }

    pub fn add(&mut self, now: &mut Assignment, propagator: Box<dyn Propagator>) {
        let id = self.propagators.len() as u32;
        for (watched, tag) in propagator.watches() {
            match watched {
                Watched::Lit(lit) if now.is_open(lit) => {
                    now.watch(lit, Wake::Propagator { id, tag });
                }
                Watched::Lit(_) => {}
                Watched::Int(view) => self.watchers[view.index() / 2].push((id, tag)),
            }
        }
        self.costly.extend(propagator.is_costly().then_some(id));
        self.queue.tags.push((propagator.is_costly(), Vec::new()));
        self.propagators.push(propagator);
        self.queue.push(id, EVERYWHERE);
    }

    pub fn has_only_groups(&self) -> bool {
        self.watchers.is_empty() && self.propagators.is_empty()
    }

    pub fn examine_everything(&mut self) {
        self.costly.iter().for_each(|id| self.queue.push(*id, EVERYWHERE));
    }

    /// The trail has been cut to this length.
    pub fn go_back_to(&mut self, len: usize) {
        self.seen = len;
        self.sums.clear_queue();
        while let Some((_, tags)) = self.queue.pop() {
            tags.clear();
        }
    }

    /// Works until something is concluded, which the clauses then hear of first.
    pub fn propagate(&mut self, now: &mut Assignment) -> Propagated {
        let known = now.trail.len();
        self.read_trail(now)?;
        let is_quiet = |now: &Assignment| now.trail.len() == known;
        if is_quiet(now) {
            self.sums.propagate(now)?;
        }
        while is_quiet(now)
            && let Some((id, tags)) = self.queue.pop()
        {
            let woken =
                if tags.contains(&EVERYWHERE) { Woken::Everywhere } else { Woken::At(tags) };
            let outcome = self.propagators[id].propagate(now, woken);
            tags.clear();
            outcome?;
        }
        for relaxation in &mut self.relaxations {
            if is_quiet(now) {
                relaxation.propagate(now, self.limit)?;
            }
        }
        Ok(())
    }

    fn read_trail(&mut self, now: &mut Assignment) -> Propagated {
        if std::mem::take(&mut now.has_late_watch) {
            self.seen = 0;
        }
        let (start, end) = (self.seen, now.trail.len());
        self.seen = end;
        for at in start..end {
            let lit = now.trail[at];
            for wake in 0..now.wakes.get(lit.index()).map_or(0, smallvec::SmallVec::len) {
                match now.wakes[lit.index()][wake] {
                    Wake::Bound(view, value) => {
                        let low = now.low(view);
                        if value > low {
                            now.climb(view, value, lit)?;
                            self.sums.after_rise(now, view, value - low);
                            for &(id, tag) in &self.watchers[view.index() / 2] {
                                self.queue.push(id, tag);
                            }
                        }
                    }
                    Wake::OnlyOne { group, at } => {
                        let (before, after) = self.groups[group as usize].split_at(at as usize);
                        for other in before.iter().chain(&after[1..]) {
                            now.imply(!*other, Reason::Lit(lit))?;
                        }
                    }
                    Wake::Sum(sum) => self.sums.wake(sum),
                    Wake::Propagator { id, tag } => self.queue.push(id, tag),
                }
            }
        }
        Ok(())
    }
}
