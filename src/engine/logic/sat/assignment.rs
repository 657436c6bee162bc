//! What is true so far and why: the trail of literals, and the reason for each.

use smallvec::SmallVec;

use super::bounds::{Change, Ladder};
use super::{Lit, TRUE, View};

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
    pub(super) lows: Vec<i64>,
    /// For each view, the length that `history` had just after its last change, or 0.
    pub(super) latest: Vec<u32>,
    pub(super) history: Vec<Change>,
    pub(super) ladders: Vec<Ladder>,
    /// For each variable, whether it is *fleeting*: it stands for one rise of a lazy int's bound,
    /// is in no clause, and is used again once that rise is taken back.
    pub(super) is_fleeting: Vec<bool>,
    pub(super) spare: Vec<Lit>,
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
