//! The ints of an assignment. Their bounds follow their literals once the theory has read the trail.

use smallvec::SmallVec;

use super::assignment::{Assignment, Conflict, Propagated, Reason, Wake};
use super::{Lit, TRUE, View};

/// An int that needs more literals than this is creeping.
pub const MOST_RUNGS: usize = 8192;

/// Whether an int gets new literals as they are needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Growth {
    None,
    /// Up to `MOST_RUNGS`.
    Limited,
    Unlimited,
}

/// Ascending values, each with the literal that says that an int is at least that.
pub struct Ladder {
    rungs: Vec<(i64, Lit)>,
    growth: Growth,
}

impl Ladder {
    /// How many rungs are below `value`.
    #[inline]
    fn below(&self, value: i64) -> usize {
        self.rungs.partition_point(|rung| rung.0 < value)
    }
}

/// A rise of a lower bound.
pub struct Change {
    pub view: View,
    pub rise: i64,
    lit: Lit,
    /// The `Assignment::latest` that the view had before.
    pub previous: u32,
    /// How many rises it has had before.
    depth: u32,
}

impl Assignment {
    pub(super) fn add_int(
        &mut self,
        (least, greatest): (i64, i64),
        rungs: Vec<(i64, Lit)>,
        growth: Growth,
    ) -> View {
        let view = View(self.lows.len() as u32);
        self.lows.extend([least, -greatest]);
        self.latest.extend([0, 0]);
        for pair in rungs.windows(2) {
            self.watch_rung(view, pair[0].0, pair[1]);
        }
        self.ladders.push(Ladder { rungs, growth });
        view
    }

    fn watch_rung(&mut self, int: View, below: i64, (value, lit): (i64, Lit)) {
        self.watch(lit, Wake::Bound(int, value));
        self.watch(!lit, Wake::Bound(-int, -below));
    }

    #[inline]
    pub fn low(&self, view: View) -> i64 {
        self.lows[view.index()]
    }

    #[inline]
    pub(super) fn high(&self, view: View) -> i64 {
        -self.low(-view)
    }

    /// The literal for `view >= value`; `TRUE` or `FALSE` if the present bounds decide that.
    #[inline]
    pub(super) fn at_least(&mut self, view: View, value: i64) -> Lit {
        if value <= self.low(view) || value > self.high(view) {
            return TRUE.is(value <= self.low(view));
        }
        self.rung(view, value).unwrap_or_else(|| {
            let lit = self.new_lit();
            self.add_rung(view, value, lit);
            lit
        })
    }

    /// The literal for `view >= value`, if there is one. The bounds must not decide it.
    #[inline]
    fn rung(&self, view: View, value: i64) -> Option<Lit> {
        let ladder = &self.ladders[view.index() / 2];
        let value = if view.is_negative() { 1 - value } else { value };
        let (next, lit) = *ladder.rungs.get(ladder.below(value))?;
        (next == value || ladder.growth == Growth::None).then_some(lit.is(!view.is_negative()))
    }

    fn add_rung(&mut self, view: View, value: i64, lit: Lit) {
        let (int, value, lit) =
            if view.is_negative() { (-view, 1 - value, !lit) } else { (view, value, lit) };
        let ladder = &mut self.ladders[int.index() / 2];
        ladder.rungs.insert(ladder.below(value), (value, lit));
        self.is_creeping |= ladder.growth == Growth::Limited && ladder.rungs.len() > MOST_RUNGS;
        let had_late_watch = self.has_late_watch;
        self.watch_rung(int, value - 1, (value, lit));
        self.has_late_watch = had_late_watch;
    }

    /// Makes a true literal fit for a clause: if it is fleeting, it becomes a rung.
    pub(super) fn keep(&mut self, lit: Lit) {
        if std::mem::take(&mut self.is_fleeting[lit.var()])
            && let Some(Wake::Bound(view, value)) = self.wakes[lit.index()].pop()
        {
            self.add_rung(view, value, lit);
        }
    }

    pub(super) fn keep_bounds(&mut self) {
        (0..self.lows.len() as u32).for_each(|view| self.keep(self.low_lit(View(view))));
    }

    /// The highest lower bound up to `value` for which an int needs no new literal.
    pub(super) fn rung_up_to(&self, int: View, value: i64) -> i64 {
        if value > self.high(int) {
            return self.high(int) + 1;
        }
        let ladder = &self.ladders[int.index() / 2];
        ladder.rungs[..ladder.below(value + 1)].last().map_or(self.low(int), |rung| rung.0)
    }

    /// Concludes that `view >= value`.
    #[inline]
    pub(super) fn raise(&mut self, view: View, value: i64, reason: Reason) -> Propagated {
        if value <= self.low(view) {
            return Ok(());
        }
        if value > self.high(view) {
            return Err(Conflict(reason, !self.lit_for(-view, 1 - value)));
        }
        let lit = self.rung(view, value).unwrap_or_else(|| {
            let lit = self.spare.pop().unwrap_or_else(|| self.new_lit());
            self.is_fleeting[lit.var()] = true;
            self.wakes.get_mut(lit.index()).into_iter().for_each(SmallVec::clear);
            self.watch(lit, Wake::Bound(view, value));
            lit
        });
        self.imply(lit, reason)
    }

    /// Moves a bound up for a literal. A lazy int's literals on the way become true.
    #[inline]
    pub(super) fn climb(&mut self, view: View, to: i64, lit: Lit) -> Propagated {
        let (from, int) = (self.low(view), view.index() / 2);
        let previous = self.latest[view.index()];
        let depth =
            self.history.get((previous as usize).wrapping_sub(1)).map_or(0, |it| it.depth + 1);
        if self.ladders[int].growth != Growth::None {
            if to > self.high(view) {
                return Err(Conflict(Reason::Lit(lit), !self.lit_for(-view, 1 - to)));
            }
            self.is_creeping |=
                self.ladders[int].growth == Growth::Limited && depth as usize > MOST_RUNGS;
            let passed = if view.is_negative() { [1 - to, 1 - from] } else { [from + 1, to + 1] };
            let [first, end] = passed.map(|value| self.ladders[int].below(value));
            for at in first..end {
                let rung = self.ladders[int].rungs[at].1.is(!view.is_negative());
                self.imply(rung, Reason::Lit(lit))?;
            }
        }
        self.history.push(Change { view, rise: to - from, lit, previous, depth });
        self.latest[view.index()] = self.history.len() as u32;
        self.lows[view.index()] = to;
        Ok(())
    }

    /// The literal that gave a view its lower bound.
    pub fn low_lit(&self, view: View) -> Lit {
        self.lit_at(view, u32::MAX, |_| false)
    }

    /// The earliest literal by which a view is at least `value`, as it is.
    pub(super) fn lit_for(&self, view: View, value: i64) -> Lit {
        let mut low = self.low(view);
        self.lit_at(view, u32::MAX, |rise| {
            low -= rise;
            low >= value
        })
    }

    /// What gave a view its lower bound at `time`, or an earlier literal as long as `can_spare` each rise since.
    #[inline]
    pub(super) fn lit_at(
        &self,
        view: View,
        time: u32,
        mut can_spare: impl FnMut(i64) -> bool,
    ) -> Lit {
        let settled = self.marks.first().map_or(usize::MAX, |mark| mark.history);
        let mut at = self.latest[view.index()];
        while at as usize > settled {
            let change = &self.history[at as usize - 1];
            if at <= time && !can_spare(change.rise) {
                return change.lit;
            }
            at = change.previous;
        }
        TRUE
    }

    /// Makes a literal to decide on for each lazy int that is still open. Gives whether any is.
    pub(super) fn split_open_ints(&mut self) -> bool {
        let known = self.var_count();
        for view in (0..self.lows.len() as u32).step_by(2).map(View) {
            let (low, high) = (self.low(view), self.high(view));
            if low < high {
                // The least value often does, and halving makes sure of an end when it does not.
                let ladder = &self.ladders[view.index() / 2];
                let has_crept = ladder.below(low + 1) - ladder.below(low - 1) == 2;
                self.at_least(view, if has_crept { low.midpoint(high - 1) } else { low } + 1);
            }
        }
        self.var_count() > known
    }
}
