//! The clauses, each with two watched literals.

use smallvec::SmallVec;

use super::Lit;
use super::assignment::{Assignment, Conflict, Propagated, Reason};

/// A clause lies in the store as these words, and then its literals.
const LEN: usize = 0;
/// On how many levels a learnt clause's literals were set, or 0 for a stated clause.
const GLUE: usize = 1;
/// For how many more clear-outs it is kept, as it has been of use.
const GRACE: usize = 2;
/// Where the last search for a new watch ended.
const SEARCHED: usize = 3;
const HEADER: usize = 4;

/// The place of a clause of two literals, which is only in its watches.
const BINARY: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Watch {
    /// While this is true, the clause needs no look.
    blocker: Lit,
    clause: u32,
}

#[derive(Default)]
pub struct Clauses {
    store: Vec<Lit>,
    /// For each literal, the clauses to look at when it becomes true.
    watches: Vec<SmallVec<[Watch; 2]>>,
    /// How much of the trail has been seen.
    pub seen: usize,
}

fn with_headers(mut store: &[Lit]) -> impl Iterator<Item = &[Lit]> {
    std::iter::from_fn(move || store.split_off(..HEADER + store.get(LEN)?.index()))
}

impl Clauses {
    pub fn all(&self) -> impl Iterator<Item = Vec<Lit>> {
        let pairs = (0..).map(Lit).zip(&self.watches).flat_map(|(lit, watches)| {
            let later = watches.iter().filter(move |it| it.clause == BINARY && it.blocker > lit);
            later.map(move |watch| vec![!lit, watch.blocker])
        });
        pairs.chain(with_headers(&self.store).map(|clause| clause[HEADER..].to_vec()))
    }

    pub fn grow(&mut self, var_count: usize) {
        self.watches.resize_with(2 * var_count, SmallVec::new);
    }

    /// Watches the first two literals. Gives the reason for the first, should all others be false.
    pub fn add(&mut self, lits: &[Lit], glue: u32) -> Reason {
        let clause = if lits.len() == 2 { BINARY } else { self.store.len() as u32 };
        self.watches[(!lits[0]).index()].push(Watch { blocker: lits[1], clause });
        self.watches[(!lits[1]).index()].push(Watch { blocker: lits[0], clause });
        if clause == BINARY {
            return Reason::Lit(!lits[1]);
        }
        self.store.extend([lits.len() as u32, glue, 0, 2].map(Lit));
        self.store.extend_from_slice(lits);
        Reason::Clause(clause)
    }

    #[inline]
    pub fn lits(&self, clause: u32) -> &[Lit] {
        &self.store[clause as usize + HEADER..][..self.store[clause as usize + LEN].index()]
    }

    /// Notes that a clause has had a part in a conflict.
    pub fn reprieve(&mut self, clause: u32) {
        let header = &mut self.store[clause as usize..];
        header[GRACE] = Lit(if header[GLUE].0 <= 6 { 2 } else { 1 });
    }

    pub fn propagate(&mut self, now: &mut Assignment) -> Propagated {
        while let Some(&lit) = now.trail.get(self.seen) {
            self.seen += 1;
            if !self.watches[lit.index()].is_empty() {
                let mut watches = std::mem::take(&mut self.watches[lit.index()]);
                let outcome = self.visit(&mut watches, lit, now);
                self.watches[lit.index()] = watches;
                outcome?;
            }
        }
        Ok(())
    }

    #[inline]
    fn visit(
        &mut self,
        all: &mut SmallVec<[Watch; 2]>,
        lit: Lit,
        now: &mut Assignment,
    ) -> Propagated {
        let (watches, mut outcome) = (all.as_mut_slice(), Ok(()));
        let (mut read, mut kept) = (0, 0);
        while let Some(&Watch { blocker, clause }) = watches.get(read) {
            watches[kept] = Watch { blocker, clause };
            (read, kept) = (read + 1, kept + 1);
            if now.is_true(blocker) {
                continue;
            }
            let (other, reason) = if clause == BINARY {
                (blocker, Reason::Lit(lit))
            } else {
                let (header, rest) = self.store[clause as usize..].split_at_mut(HEADER);
                let lits = &mut rest[..header[LEN].index()];
                let other = Lit(lits[0].0 ^ lits[1].0 ^ (!lit).0);
                watches[kept - 1].blocker = other;
                if now.is_true(other) {
                    continue;
                }
                (lits[0], lits[1]) = (other, !lit);
                let (from, can_hold) =
                    (header[SEARCHED].index(), |at: &usize| !now.is_true(!lits[*at]));
                if let Some(at) =
                    (from..lits.len()).find(can_hold).or_else(|| (2..from).find(can_hold))
                {
                    header[SEARCHED] = Lit(at as u32);
                    lits.swap(1, at);
                    self.watches[(!lits[1]).index()].push(Watch { blocker: other, clause });
                    kept -= 1;
                    continue;
                }
                (other, Reason::Clause(clause))
            };
            if now.is_true(!other) {
                outcome = Err(Conflict(reason, other));
                break;
            }
            now.assign(other, reason);
        }
        if kept < read {
            watches.copy_within(read.., kept);
            let len = watches.len() - (read - kept);
            all.truncate(len);
        }
        outcome
    }

    /// Drops the worse half of the idle learnt clauses, and all that the facts settle. Nothing may
    /// be decided, or left to propagate.
    pub fn clear_out(&mut self, now: &Assignment) {
        let old = std::mem::take(&mut self.store);
        let all: Vec<&[Lit]> = with_headers(&old).collect();
        let is_idle = |clause: &[Lit]| clause[GLUE].0 > 2 && clause[GRACE].0 == 0;
        let badness = |clause: &[Lit]| (clause[GLUE], clause[LEN]);
        let mut idle: Vec<_> = all.iter().filter(|it| is_idle(it)).map(|it| badness(it)).collect();
        idle.sort_unstable();
        let too_bad = idle.get(idle.len() / 3).copied();
        self.watches.iter_mut().for_each(|watches| watches.retain(|it| it.clause == BINARY));
        let mut lits = Vec::new();
        for clause in all {
            let is_met = clause[HEADER..].iter().any(|lit| now.is_true(*lit));
            if is_met || is_idle(clause) && Some(badness(clause)) >= too_bad {
                continue;
            }
            lits.clear();
            lits.extend(clause[HEADER..].iter().filter(|lit| now.is_open(**lit)));
            if let Reason::Clause(at) = self.add(&lits, clause[GLUE].0) {
                self.store[at as usize + GRACE] = Lit(clause[GRACE].0.saturating_sub(1));
            }
        }
    }
}
