//! What is true so far and why: the trail of literals, and the bounds of the ints.

use smallvec::SmallVec;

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
struct Ladder {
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

/// What follows when a literal becomes true.
#[derive(Clone, Copy)]
pub enum Wake {
    Bound(View, i64),
    OnlyOne { group: u32, at: u32 },
    Sum(u32),
    Propagator { id: u32, tag: u32 },
}

/// Which true literals a conclusion follows from.
#[derive(Clone, Copy)]
pub enum Reason {
    /// Or a fact.
    Decision,
    Lit(Lit),
    /// The opposites of all but the first literal of the clause at this place.
    Clause(u32),
    /// A range of `Assignment::stored`.
    Stored(u32, u32),
    Sum(SumReason),
}

/// The bounds that a sum's terms had at `time`, but for the one that was narrowed. They may be
/// weakened by `spare` in all.
#[derive(Clone, Copy)]
pub struct SumReason {
    pub sum: u32,
    /// `u32::MAX` if it is the sum's condition that was ruled out.
    pub narrowed: u32,
    pub time: u32,
    pub spare: u32,
}

/// A reason for a literal that is false.
pub struct Conflict(pub Reason, pub Lit);

pub type Propagated = Result<(), Conflict>;

/// A rise of a lower bound.
pub struct Change {
    pub view: View,
    pub rise: i64,
    lit: Lit,
    /// The `Assignment::latest` that the view had before.
    previous: u32,
    /// How many rises it has had before.
    depth: u32,
}

/// How long things were when a decision was made.
pub struct Mark {
    pub trail: usize,
    pub history: usize,
    stored: usize,
}

pub struct Assignment {
    /// For each literal.
    truths: Vec<bool>,
    pub(super) wakes: Vec<SmallVec<[Wake; 1]>>,
    /// For each variable.
    pub(super) reasons: Vec<Reason>,
    pub(super) levels: Vec<u32>,
    pub(super) trail: Vec<Lit>,
    /// One for each level above 0.
    pub(super) marks: Vec<Mark>,
    pub(super) stored: Vec<Lit>,
    /// The lower bound of each view.
    lows: Vec<i64>,
    /// For each view, the length that `history` had just after its last change, or 0.
    latest: Vec<u32>,
    pub(super) history: Vec<Change>,
    ladders: Vec<Ladder>,
    /// For each variable, whether it is *fleeting*: it stands for one rise of a lazy int's bound,
    /// is in no clause, and is used again once that rise is taken back.
    pub(super) is_fleeting: Vec<bool>,
    spare: Vec<Lit>,
    /// Whether something has begun to watch a literal that is true already.
    pub(super) has_late_watch: bool,
    pub(super) is_creeping: bool,
}

impl Default for Assignment {
    fn default() -> Assignment {
        Assignment {
            truths: vec![true, false],
            wakes: Vec::new(),
            reasons: vec![Reason::Decision],
            levels: vec![0],
            trail: vec![TRUE],
            marks: Vec::new(),
            stored: Vec::new(),
            lows: Vec::new(),
            latest: Vec::new(),
            history: Vec::new(),
            ladders: Vec::new(),
            is_fleeting: vec![false],
            spare: Vec::new(),
            has_late_watch: false,
            is_creeping: false,
        }
    }
}

impl Assignment {
    pub(super) fn var_count(&self) -> usize {
        self.levels.len()
    }

    pub(super) fn new_lit(&mut self) -> Lit {
        self.truths.extend([false; 2]);
        self.reasons.push(Reason::Decision);
        self.levels.push(0);
        self.is_fleeting.push(false);
        Lit::of_var(self.var_count() - 1)
    }

    #[inline]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.truths[lit.index()]
    }

    #[inline]
    pub fn is_open(&self, lit: Lit) -> bool {
        !self.is_true(lit) && !self.is_true(!lit)
    }

    #[inline]
    pub(super) fn can_decide(&self, lit: Lit) -> bool {
        self.is_open(lit) && !self.is_fleeting[lit.var()]
    }

    /// Whichever of a settled variable's literals is true.
    pub(super) fn true_lit(&self, var: usize) -> Lit {
        Lit::of_var(var).is(self.is_true(Lit::of_var(var)))
    }

    /// How many decisions are in force.
    pub(super) fn level(&self) -> usize {
        self.marks.len()
    }

    pub(super) fn level_of(&self, lit: Lit) -> usize {
        self.levels[lit.var()] as usize
    }

    /// The literal must be open.
    #[inline]
    pub(super) fn assign(&mut self, lit: Lit, reason: Reason) {
        self.truths[lit.index()] = true;
        self.reasons[lit.var()] = reason;
        self.levels[lit.var()] = self.marks.len() as u32;
        self.trail.push(lit);
    }

    /// Opens a level, on which the literal is true. It must not be false.
    pub(super) fn decide(&mut self, lit: Lit) {
        let (trail, history, stored) = (self.trail.len(), self.history.len(), self.stored.len());
        self.marks.push(Mark { trail, history, stored });
        if !self.is_true(lit) {
            self.assign(lit, Reason::Decision);
        }
    }

    /// Takes back all above `level`, and tells of each literal and each rise.
    #[inline]
    pub(super) fn undo(
        &mut self,
        level: usize,
        mut unassigned: impl FnMut(Lit),
        mut fallen: impl FnMut(&Change),
    ) {
        let Some(mark) = self.marks.drain(level..).next() else { return };
        for lit in self.trail.drain(mark.trail..) {
            self.truths[lit.index()] = false;
            if self.is_fleeting[lit.var()] { self.spare.push(lit) } else { unassigned(lit) }
        }
        for change in self.history.drain(mark.history..).rev() {
            self.latest[change.view.index()] = change.previous;
            self.lows[change.view.index()] -= change.rise;
            fallen(&change);
        }
        self.stored.truncate(mark.stored);
    }

    #[inline]
    pub(super) fn imply(&mut self, lit: Lit, reason: Reason) -> Propagated {
        if self.is_true(!lit) {
            return Err(Conflict(reason, lit));
        }
        if !self.is_true(lit) {
            self.assign(lit, reason);
        }
        Ok(())
    }

    /// Concludes what it can from: if `condition` and the true `causes`, then each of `lits`.
    pub(super) fn imply_if(
        &mut self,
        condition: Lit,
        causes: impl IntoIterator<Item = Lit>,
        lits: &[Lit],
    ) -> Propagated {
        if let Some(refuted) = lits.iter().find(|lit| self.is_true(!**lit)) {
            let reason = self.store(causes.into_iter().chain([!*refuted]));
            return self.imply(!condition, reason);
        }
        if !self.is_true(condition) {
            return Ok(());
        }
        let reason = self.store(causes.into_iter().chain([condition]));
        lits.iter().try_for_each(|lit| self.imply(*lit, reason))
    }

    /// Facts are left out.
    pub(super) fn store(&mut self, lits: impl IntoIterator<Item = Lit>) -> Reason {
        let start = self.stored.len() as u32;
        self.stored.extend(lits.into_iter().filter(|lit| self.levels[lit.var()] > 0));
        Reason::Stored(start, self.stored.len() as u32)
    }

    pub(super) fn watch(&mut self, lit: Lit, wake: Wake) {
        if self.wakes.len() <= lit.index() {
            self.wakes.resize_with(self.truths.len(), SmallVec::new);
        }
        self.wakes[lit.index()].push(wake);
        self.has_late_watch |= self.is_true(lit);
    }
}

/// The ints. Their bounds follow their literals once the theory has read the trail.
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
