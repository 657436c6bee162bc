//! From a conflict to a clause that rules out its cause, and from a failed assumption to its core.

use super::assignment::{Assignment, Conflict, Reason};
use super::clauses::Clauses;
use super::sums::Sums;
use super::{Lit, Solver};

/// A literal is not followed further back than this to see whether the others imply it.
const MOST_DEPTH: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Seen {
    Not,
    /// It is in the clause, or follows from what is.
    Covered,
    Uncovered,
}

#[derive(Default)]
pub struct Learning {
    /// For each variable.
    seen: Vec<Seen>,
    touched: Vec<usize>,
    /// For each level, whether the clause has a literal from it.
    has_level: Vec<bool>,
    /// The true literals that cannot all hold.
    nogood: Vec<Lit>,
}

/// All that knows why a literal is true.
#[derive(Clone, Copy)]
struct Reasons<'a>(&'a Assignment, &'a Clauses, &'a Sums);

impl Reasons<'_> {
    /// Whether each variable in a reason passes, but for those of facts.
    #[inline]
    fn all(self, reason: Reason, mut passes: impl FnMut(usize) -> bool) -> bool {
        let Reasons(now, clauses, sums) = self;
        let mut passes = |lit: Lit| now.level_of(lit) == 0 || passes(lit.var());
        let lits = match &reason {
            Reason::Decision => return false,
            Reason::Sum(reason) => return sums.all_causes(now, *reason, passes),
            Reason::Lit(lit) => std::slice::from_ref(lit),
            Reason::Clause(clause) => &clauses.lits(*clause)[1..],
            Reason::Stored(start, end) => &now.stored[*start as usize..*end as usize],
        };
        lits.iter().all(|lit| passes(*lit))
    }

    #[inline]
    fn each(self, reason: Reason, mut visit: impl FnMut(usize)) {
        self.all(reason, |var| {
            visit(var);
            true
        });
    }
}

impl Learning {
    fn start(&mut self, now: &Assignment) {
        self.touched.drain(..).for_each(|var| self.seen[var] = Seen::Not);
        self.seen.resize(now.var_count(), Seen::Not);
        self.nogood.clear();
    }

    /// Gives whether it is new.
    #[inline]
    fn mark(&mut self, var: usize, seen: Seen) -> bool {
        let is_new = self.seen[var] == Seen::Not;
        if is_new {
            self.seen[var] = seen;
            self.touched.push(var);
        }
        is_new
    }

    fn follows_from_others(&mut self, reasons: Reasons, var: usize, depth: usize) -> bool {
        reasons.all(reasons.0.reasons[var], |cause| {
            if self.seen[cause] == Seen::Not {
                let follows = depth < MOST_DEPTH
                    && self.has_level[reasons.0.levels[cause] as usize]
                    && self.follows_from_others(reasons, cause, depth + 1);
                self.mark(cause, if follows { Seen::Covered } else { Seen::Uncovered });
            }
            self.seen[cause] == Seen::Covered
        })
    }

    /// Drops what the rest implies, and gives on how many levels the rest lies.
    fn minimize(&mut self, reasons: Reasons) -> u32 {
        let (now, mut nogood) = (reasons.0, std::mem::take(&mut self.nogood));
        self.has_level.resize(self.has_level.len().max(now.level() + 1), false);
        let mut levels = Vec::with_capacity(nogood.len());
        for level in nogood.iter().map(|lit| now.level_of(*lit)) {
            levels.extend((!std::mem::replace(&mut self.has_level[level], true)).then_some(level));
        }
        nogood.retain(|lit| !self.follows_from_others(reasons, lit.var(), 0));
        levels.iter().for_each(|level| self.has_level[*level] = false);
        self.nogood = nogood;
        levels.len() as u32
    }
}

impl Solver {
    /// Learns the clause at the first unique implication point, and goes back to where it applies.
    pub(super) fn learn(&mut self, Conflict(reason, lit): Conflict) {
        self.grow();
        let mut causes = std::mem::take(&mut self.scratch);
        causes.clear();
        causes.extend(Some(!lit).filter(|lit| self.now.level_of(*lit) > 0));
        self.reasons().each(reason, |var| causes.push(Lit::of_var(var)));
        // A propagator may find a conflict some levels late.
        let level = causes.iter().map(|lit| self.now.level_of(*lit)).max().unwrap_or(0);
        if level == 0 {
            self.is_impossible = true;
            return;
        }
        let last = self.resolve(&mut causes, reason, level);
        let reasons = Reasons(&self.now, &self.clauses, &self.theory.sums);
        let glue = self.learning.minimize(reasons) + 1;
        self.now.keep(last);
        causes.push(!last);
        causes.extend(self.learning.nogood.iter().map(|lit| !*lit));
        if let Some(latest) = (1..causes.len()).max_by_key(|at| self.now.level_of(causes[*at])) {
            causes.swap(1, latest);
        }
        self.backtrack(causes.get(1).map_or(0, |lit| self.now.level_of(*lit)));
        let reason =
            if causes.len() > 1 { self.clauses.add(&causes, glue) } else { Reason::Decision };
        self.now.assign(!last, reason);
        self.scratch = causes;
        self.order.age();
        self.schedule.conflicts += 1;
    }

    fn reasons(&self) -> Reasons<'_> {
        Reasons(&self.now, &self.clauses, &self.theory.sums)
    }

    /// Replaces causes by their reasons until one is left on `level`, and gives that one. Fleeting
    /// literals are always replaced, unless nothing on `level` would then be left.
    fn resolve(&mut self, causes: &mut Vec<Lit>, mut reason: Reason, level: usize) -> Lit {
        self.learning.start(&self.now);
        let (mut on_level, mut at) = (0, self.now.trail.len());
        loop {
            if let Reason::Clause(clause) = reason {
                self.clauses.reprieve(clause);
            }
            while let Some(var) = causes.pop().map(Lit::var) {
                if !self.learning.mark(var, Seen::Covered) {
                    continue;
                }
                self.order.bump(var);
                if self.now.levels[var] as usize == level {
                    on_level += 1;
                } else if self.now.is_fleeting[var] {
                    self.reasons().each(self.now.reasons[var], |var| causes.push(Lit::of_var(var)));
                } else {
                    self.learning.nogood.push(self.now.true_lit(var));
                }
            }
            let is_seen = |lit: &Lit| self.learning.seen[lit.var()] != Seen::Not;
            at = self.now.trail[..at].iter().rposition(is_seen).unwrap_or(0);
            on_level -= 1;
            let lit = self.now.trail[at];
            reason = self.now.reasons[lit.var()];
            let has_cause_here =
                || !self.reasons().all(reason, |var| (self.now.levels[var] as usize) < level);
            if on_level == 0 && !(self.now.is_fleeting[lit.var()] && has_cause_here()) {
                return lit;
            }
            self.reasons().each(reason, |var| causes.push(Lit::of_var(var)));
        }
    }

    /// After a search has found nothing: some of its assumptions that cannot all hold.
    pub fn core(&mut self) -> Vec<Lit> {
        let Some(&failed) = self.assumptions.get(self.now.level()).filter(|_| !self.is_impossible)
        else {
            return Vec::new();
        };
        self.learning.start(&self.now);
        let reasons = Reasons(&self.now, &self.clauses, &self.theory.sums);
        let (mut core, mut pending) = (vec![failed], vec![failed.var()]);
        while let Some(var) = pending.pop() {
            if self.now.levels[var] > 0 && self.learning.mark(var, Seen::Covered) {
                match self.now.reasons[var] {
                    Reason::Decision => core.push(self.now.true_lit(var)),
                    reason => reasons.each(reason, |cause| pending.push(cause)),
                }
            }
        }
        core
    }
}
