//! Keeps intervals from overlapping, by edge finding. With lengths of 1, that is `distinct` on bounds.

use super::assignment::{Assignment, Propagated};
use super::theory::{Propagator, Watched, Woken};
use super::{Lit, View};

/// It starts at `view + offset`.
#[derive(Clone, Copy)]
pub struct Interval {
    pub view: View,
    pub offset: i64,
    pub length: i64,
}

/// An interval with its earliest start and its latest end.
#[derive(Clone, Copy)]
struct Placed {
    interval: Interval,
    start: i64,
    end: i64,
}

pub struct Disjoint {
    /// The intervals and their mirror images, each by earliest start.
    sides: [Vec<Placed>; 2],
    deadlines: Vec<i64>,
}

impl Interval {
    fn mirrored(self) -> Interval {
        Interval { view: -self.view, offset: -self.offset - self.length, ..self }
    }

    /// The earliest literal by which it starts no sooner than `time`.
    fn starts_from(self, now: &Assignment, time: i64) -> Lit {
        now.lit_for(self.view, time - self.offset)
    }
}

impl Disjoint {
    pub fn new(intervals: &[Interval]) -> Disjoint {
        let placed = |interval| Placed { interval, start: 0, end: 0 };
        let mirrored = intervals.iter().map(|it| placed(it.mirrored())).collect();
        Disjoint {
            sides: [intervals.iter().copied().map(placed).collect(), mirrored],
            deadlines: Vec::new(),
        }
    }
}

/// Why the intervals that must end by `deadline`, and start at one of `times` or later, do so.
fn causes(now: &Assignment, all: &[Placed], times: [i64; 2], deadline: i64) -> Vec<Lit> {
    let due = all.iter().filter(|it| it.end <= deadline);
    let causes = due.filter_map(|it| {
        let time = times.into_iter().filter(|time| *time <= it.start).max()?;
        Some([
            it.interval.starts_from(now, time),
            it.interval.mirrored().starts_from(now, -deadline),
        ])
    });
    causes.flatten().collect()
}

/// An interval for which those that are due by `deadline` leave no room comes after them all.
fn find_edges(now: &mut Assignment, all: &[Placed], deadline: i64) -> Propagated {
    // The soonest that all which are due can be done, and from which start that is reckoned.
    let (mut work, mut done) = (0, (i64::MIN, 0));
    for it in all.iter().rev().filter(|it| it.end <= deadline) {
        work += it.interval.length;
        done = done.max((it.start + work, it.start));
        if done.0 > deadline {
            let reason = now.store(causes(now, all, [done.1; 2], deadline));
            return now.imply(super::FALSE, reason);
        }
    }
    let mut busiest = (i64::MIN, 0);
    for &Placed { interval, start, end } in all.iter().take_while(|it| it.start < done.0) {
        let here = busiest.max((start + work, start));
        if end <= deadline {
            (busiest, work) = (here, work - interval.length);
        } else if here.0 + interval.length > deadline {
            let mut causes = causes(now, all, [here.1, done.1], deadline);
            causes.push(interval.starts_from(now, here.1));
            let reason = now.store(causes);
            now.raise(interval.view, done.0 - interval.offset, reason)?;
        }
    }
    Ok(())
}

impl Propagator for Disjoint {
    fn watches(&self) -> Vec<(Watched, u32)> {
        self.sides[0].iter().map(|it| (Watched::Int(it.interval.view), 0)).collect()
    }

    fn propagate(&mut self, now: &mut Assignment, _: Woken) -> Propagated {
        for all in &mut self.sides {
            for Placed { interval, start, end } in all.iter_mut() {
                *start = now.low(interval.view) + interval.offset;
                *end = now.high(interval.view) + interval.offset + interval.length;
            }
            all.sort_by_key(|it| it.start);
            self.deadlines.clear();
            self.deadlines.extend(all.iter().map(|it| it.end));
            self.deadlines.sort_unstable();
            self.deadlines.dedup();
            self.deadlines.iter().try_for_each(|deadline| find_edges(now, all, *deadline))?;
        }
        Ok(())
    }

    fn is_costly(&self) -> bool {
        true
    }
}
