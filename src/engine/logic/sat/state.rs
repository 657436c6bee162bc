//! The bounds of the ints, how they came about, and the reasons for what was concluded.

use std::collections::BTreeMap;

use batsat::{TheoryArg, Var, lbool};
use smallvec::SmallVec;

use super::{FALSE, Lit, TRUE, View};

/// An int that needs more literals than this is creeping.
pub const MOST_RUNGS: usize = 8192;

/// The literals that say that an int is at least some value.
pub enum Ladder {
    Listed(Vec<(i64, Lit)>),
    Lazy { rungs: BTreeMap<i64, Lit>, may_give_up: bool },
}

impl Ladder {
    pub fn lazy(may_give_up: bool) -> Ladder {
        Ladder::Lazy { rungs: BTreeMap::new(), may_give_up }
    }
}

/// What follows when a literal becomes true.
#[derive(Clone, Copy)]
pub enum Wake {
    Bound(View, i64),
    OnlyOne {
        group: u32,
        at: u32,
    },
    Sum(u32),
    Propagator(u32),
    /// The guide makes its next choice.
    Lever,
}

/// Which true literals a conclusion follows from.
#[derive(Clone, Copy)]
pub enum Reason {
    Lit(Lit),
    /// A range of `State::stored`.
    Stored(u32, u32),
    /// The bounds that a sum's terms had at `time`, but for the one that was narrowed. They may
    /// be weakened by `spare` in all.
    Sum {
        sum: u32,
        narrowed: Option<View>,
        time: u32,
        spare: i64,
    },
}

/// A reason for a literal that is false.
pub struct Conflict(pub Reason, pub Lit);

pub type Propagated = Result<(), Conflict>;

/// A rise of a lower bound.
pub struct Change {
    pub view: View,
    pub rise: i64,
    lit: Lit,
    /// The `State::latest` that the view had before.
    previous: u32,
}

#[derive(Default)]
pub struct State {
    /// The lower bound of each view.
    pub lows: Vec<i64>,
    /// For each view, the length that `history` had just after its last change, or 0.
    latest: Vec<u32>,
    pub history: Vec<Change>,
    /// How much of `history` holds whatever is decided.
    pub settled: usize,
    pub ladders: Vec<Ladder>,
    /// For each literal.
    pub wakes: Vec<SmallVec<[Wake; 1]>>,
    /// For each variable.
    pub reasons: Vec<Reason>,
    pub levels: Vec<u32>,
    pub stored: Vec<Lit>,
    /// Whether something has begun to watch a literal that may be true already.
    pub has_new_watch: bool,
    pub is_creeping: bool,
}

impl State {
    pub fn add_var(&mut self) {
        self.reasons.push(Reason::Lit(TRUE));
        self.levels.push(0);
    }

    pub fn watch(&mut self, lit: Lit, wake: Wake) {
        if self.wakes.len() <= lit.0 as usize {
            self.wakes.resize_with(2 * self.reasons.len(), SmallVec::new);
        }
        self.wakes[lit.0 as usize].push(wake);
        self.has_new_watch = true;
    }

    pub fn add_int(&mut self, least: i64, greatest: i64, ladder: Ladder) -> View {
        let view = View(self.lows.len() as u32);
        self.lows.extend([least, -greatest]);
        self.latest.extend([0, 0]);
        if let Ladder::Listed(steps) = &ladder {
            for pair in steps.windows(2) {
                let [(below, _), (value, lit)] = [pair[0], pair[1]];
                self.watch(lit, Wake::Bound(view, value));
                self.watch(!lit, Wake::Bound(-view, -below));
            }
        }
        self.ladders.push(ladder);
        view
    }

    #[inline]
    pub fn low(&self, view: View) -> i64 {
        self.lows[view.index()]
    }

    #[inline]
    pub fn high(&self, view: View) -> i64 {
        -self.low(-view)
    }

    /// The literal for `view >= value`; `TRUE` or `FALSE` if the present bounds decide that.
    #[inline]
    pub fn at_least(&mut self, view: View, value: i64, new_lit: impl FnOnce() -> Lit) -> Lit {
        if value <= self.low(view) || value > self.high(view) {
            return if value <= self.low(view) { TRUE } else { FALSE };
        }
        let (int, value) = if view.is_negative() { (-view, 1 - value) } else { (view, value) };
        let lit = match &mut self.ladders[int.index() / 2] {
            Ladder::Listed(steps) => steps[steps.partition_point(|step| step.0 < value)].1,
            Ladder::Lazy { rungs, .. } if let Some(lit) = rungs.get(&value) => *lit,
            Ladder::Lazy { rungs, may_give_up } => {
                let lit = new_lit();
                rungs.insert(value, lit);
                self.is_creeping |= *may_give_up && rungs.len() > MOST_RUNGS;
                let had_new_watch = self.has_new_watch;
                self.add_var();
                self.watch(lit, Wake::Bound(int, value));
                self.watch(!lit, Wake::Bound(-int, 1 - value));
                self.has_new_watch = had_new_watch;
                lit
            }
        };
        lit.is(!view.is_negative())
    }

    #[inline]
    pub fn record(&mut self, view: View, rise: i64, lit: Lit) {
        self.history.push(Change { view, rise, lit, previous: self.latest[view.index()] });
        self.latest[view.index()] = self.history.len() as u32;
        self.lows[view.index()] += rise;
    }

    #[inline]
    pub fn undo(&mut self) -> Option<Change> {
        let change = self.history.pop()?;
        self.latest[change.view.index()] = change.previous;
        self.lows[change.view.index()] -= change.rise;
        Some(change)
    }

    /// The literal that gave a view its lower bound.
    pub fn low_lit(&self, view: View) -> Lit {
        self.lit_at(view, u32::MAX, |_| false)
    }

    /// The same at `time`, or an earlier literal as long as `can_spare` each rise since.
    #[inline]
    pub fn lit_at(&self, view: View, time: u32, mut can_spare: impl FnMut(i64) -> bool) -> Lit {
        let mut at = self.latest[view.index()];
        while at as usize > self.settled {
            let change = &self.history[at as usize - 1];
            if at <= time && !can_spare(change.rise) {
                return change.lit;
            }
            at = change.previous;
        }
        TRUE
    }

    pub fn store(&mut self, lits: impl IntoIterator<Item = Lit>) -> Reason {
        let start = self.stored.len() as u32;
        self.stored.extend(lits.into_iter().filter(|lit| *lit != TRUE));
        Reason::Stored(start, self.stored.len() as u32)
    }
}

/// The search as a propagator sees it.
pub struct Assignment<'a, 'b> {
    pub(super) state: &'a mut State,
    pub(super) solver: &'a mut TheoryArg<'b>,
}

impl Assignment<'_, '_> {
    #[inline]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.solver.value(Var::unsafe_from_idx(lit.0 / 2)) == lbool::new(lit.0 & 1 == 0)
    }

    pub fn low(&self, view: View) -> i64 {
        self.state.low(view)
    }

    pub fn low_lit(&self, view: View) -> Lit {
        self.state.low_lit(view)
    }

    #[inline]
    pub(super) fn imply(&mut self, lit: Lit, reason: Reason) -> Propagated {
        if self.is_true(!lit) {
            return Err(Conflict(reason, lit));
        }
        if !self.is_true(lit) {
            self.state.reasons[lit.var()] = reason;
            self.solver.propagate(lit.native());
        }
        Ok(())
    }

    #[inline]
    pub(super) fn at_least(&mut self, view: View, value: i64) -> Lit {
        self.state.at_least(view, value, || Lit::of(self.solver.mk_new_lit()))
    }

    /// Concludes that `view >= value`.
    #[inline]
    pub(super) fn raise(&mut self, view: View, value: i64, reason: Reason) -> Propagated {
        match self.at_least(view, value) {
            FALSE => Err(Conflict(reason, !self.low_lit(-view))),
            lit => self.imply(lit, reason),
        }
    }

    /// For a lazy int, makes true the literals that `lit` has just climbed past.
    #[inline]
    pub(super) fn fill_rungs(&mut self, view: View, from: i64, to: i64, lit: Lit) -> Propagated {
        let Ladder::Lazy { rungs, .. } = &self.state.ladders[view.index() / 2] else {
            return Ok(());
        };
        let between = if view.is_negative() { 2 - to..1 - from } else { from + 1..to };
        let passed = rungs.range(between).map(|(_, rung)| rung.is(!view.is_negative()));
        let passed: SmallVec<[Lit; 32]> = passed.collect();
        passed.into_iter().try_for_each(|rung| self.imply(rung, Reason::Lit(lit)))
    }
}
