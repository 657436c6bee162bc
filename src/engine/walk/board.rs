//! The grid as a walker sees it, and what happens in one step.

use std::cell::OnceCell;

use super::rules::{Kind, Outcome, PLAIN, Rules};
use super::{Cell, State, WalkError};
use crate::engine::number::Num;
use crate::runtime::limits::Halt;

pub struct Board {
    width: u32,
    height: u32,
    pub(super) wraps: bool,
    pub(super) start: Cell,
    /// The kind of the cell at a place in reading order.
    kind_at: Box<dyn Fn(usize) -> Kind>,
    /// All of them, once a changed walk needs them. A short walk must not cost as much as the grid.
    kinds: OnceCell<Vec<Kind>>,
    pub(super) rules: Rules,
    /// Each heading, cut down to a size that cannot overflow and moves the walker the same way.
    steps: Vec<(i64, i64)>,
}

/// What one step does to a walker.
pub(super) struct Move<'a> {
    pub to: Cell,
    /// False when a rule for the cell ahead kept the walker in its place.
    pub stepped: bool,
    pub headings: &'a [u8],
}

impl Board {
    /// `start` must be one of the cells.
    pub fn new(
        (width, height): (usize, usize),
        kind_at: Box<dyn Fn(usize) -> Kind>,
        rules: Rules,
        start: Cell,
        wraps: bool,
    ) -> Result<Board, Halt> {
        // States are numbered in 32 bits, with room to spare for marks.
        if (width * height).saturating_mul(rules.headings.len()) > i32::MAX as usize {
            return Err(Halt::OutOfMemory);
        }
        let (width, height) = (width as u32, height as u32);
        let shorten = |step: &Num, side: u32| {
            let side = i64::from(side);
            if wraps {
                step.div_mod(&side.into()).1.saturated()
            } else {
                step.saturated().clamp(-side, side)
            }
        };
        let steps =
            rules.headings.iter().map(|[x, y]| (shorten(x, width), shorten(y, height))).collect();
        Ok(Board { width, height, wraps, start, kind_at, kinds: OnceCell::new(), rules, steps })
    }

    #[inline]
    pub(super) fn cells(&self) -> usize {
        self.width as usize * self.height as usize
    }

    /// In reading order.
    #[inline]
    pub(super) fn kinds(&self) -> &[Kind] {
        self.kinds.get_or_init(|| (0..self.cells()).map(&self.kind_at).collect())
    }

    /// Gives the kind that the cell had.
    pub(super) fn replace(&mut self, cell: Cell, kind: Kind) -> Kind {
        let (index, old) = (self.index(cell), self.kinds()[self.index(cell)]);
        if let Some(kinds) = self.kinds.get_mut() {
            kinds[index] = kind;
        }
        old
    }

    pub(super) fn headings(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn states(&self) -> usize {
        self.cells() * self.headings()
    }

    #[inline]
    pub(super) fn index(&self, cell: Cell) -> usize {
        cell.y as usize * self.width as usize + cell.x as usize
    }

    #[inline]
    pub(super) fn state_index(&self, state: State) -> usize {
        usize::from(state.heading) * self.cells() + self.index(state.at)
    }

    #[inline]
    pub(super) fn kind(&self, cell: Cell) -> Kind {
        let index = self.index(cell);
        self.kinds.get().map_or_else(|| (self.kind_at)(index), |kinds| kinds[index])
    }

    #[inline]
    pub(super) fn ahead(&self, state: State) -> Option<Cell> {
        let (dx, dy) = self.steps[usize::from(state.heading)];
        let (mut x, mut y) = (i64::from(state.at.x) + dx, i64::from(state.at.y) + dy);
        if self.wraps {
            (x, y) = (x % i64::from(self.width), y % i64::from(self.height));
        }
        self.cell(x, y)
    }

    /// The state one step back, on a board that does not wrap.
    #[inline]
    pub(super) fn behind(&self, state: State) -> Option<State> {
        let (dx, dy) = self.steps[usize::from(state.heading)];
        let at = self.cell(i64::from(state.at.x) - dx, i64::from(state.at.y) - dy)?;
        Some(State { at, ..state })
    }

    /// How far apart in `kinds` the cells of one step lie, on a board that does not wrap.
    pub(super) fn stride(&self, heading: u8) -> isize {
        let (dx, dy) = self.steps[usize::from(heading)];
        (dy * i64::from(self.width) + dx) as isize
    }

    /// How many steps lead to the edge: forwards for a `sign` of 1, backwards for -1.
    pub(super) fn room(&self, state: State, sign: i64) -> u32 {
        let (dx, dy) = self.steps[usize::from(state.heading)];
        let along = |at: u32, step: i64, side: u32| {
            let left = if step < 0 { at } else { side - 1 - at };
            left.checked_div(step.unsigned_abs() as u32).unwrap_or(u32::MAX)
        };
        along(state.at.x, dx * sign, self.width).min(along(state.at.y, dy * sign, self.height))
    }

    /// The last state that the walker reaches over plain cells, on a board that does not wrap.
    #[inline]
    pub(super) fn slide(&self, state: State) -> State {
        let (stride, mut index) = (self.stride(state.heading), self.index(state.at));
        let kinds = self.kinds();
        let is_plain = |_: &u32| {
            index = index.wrapping_add_signed(stride);
            kinds[index] == PLAIN
        };
        let count = (0..self.room(state, 1)).take_while(is_plain).count() as i64;
        let (dx, dy) = self.steps[usize::from(state.heading)];
        let moved = |from: u32, step: i64| (i64::from(from) + count * step) as u32;
        State { at: Cell { x: moved(state.at.x, dx), y: moved(state.at.y, dy) }, ..state }
    }

    /// Whether `cell` is still to come for a walker whose line it lies on.
    #[inline]
    pub(super) fn faces(&self, state: State, cell: Cell) -> bool {
        let (dx, dy) = self.steps[usize::from(state.heading)];
        let towards = |from: u32, to: u32, step: i64| (i64::from(to) - i64::from(from)) * step > 0;
        towards(state.at.x, cell.x, dx) || towards(state.at.y, cell.y, dy)
    }

    #[inline]
    fn cell(&self, x: i64, y: i64) -> Option<Cell> {
        ((x as u64) < u64::from(self.width) && (y as u64) < u64::from(self.height))
            .then_some(Cell { x: x as u32, y: y as u32 })
    }

    /// The walker is put on the start, a cell of this kind.
    pub(super) fn set_out(&self, kind: Kind) -> Result<Move<'_>, WalkError> {
        Move::new(self.start, false, &self.rules.of(kind, 0).on)
    }

    /// The walker meets the cell `ahead`, which is of this kind.
    #[inline]
    pub(super) fn meet(
        &self,
        state: State,
        ahead: Cell,
        kind: Kind,
    ) -> Result<Move<'_>, WalkError> {
        let rule = self.rules.of(kind, state.heading);
        match &rule.ahead {
            Some(outcome) => Move::new(state.at, false, outcome),
            None => Move::new(ahead, true, &rule.on),
        }
    }

    /// `None` when the walker leaves.
    #[inline(always)]
    pub(super) fn step(&self, state: State) -> Result<Option<Move<'_>>, WalkError> {
        self.ahead(state).map(|ahead| self.meet(state, ahead, self.kind(ahead))).transpose()
    }
}

impl<'a> Move<'a> {
    #[inline]
    fn new(to: Cell, stepped: bool, outcome: &'a Outcome) -> Result<Move<'a>, WalkError> {
        match outcome {
            Outcome::Headings(headings) => Ok(Move { to, stepped, headings }),
            Outcome::Fails(failure) => Err(WalkError::Rule(*failure)),
        }
    }

    pub fn states(&self) -> impl Iterator<Item = State> + use<'a> {
        let at = self.to;
        self.headings.iter().map(move |&heading| State { at, heading })
    }
}
