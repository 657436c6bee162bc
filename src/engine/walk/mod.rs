//! A walker on a grid, led by rules, and the same walk with some cells changed.

mod board;
mod changes;
mod jumps;
mod rules;
#[cfg(test)]
mod tests;
mod trace;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

pub use board::Board;
use changes::{Change, ScratchBoard};
use jumps::Ending;
pub use rules::{Answer, Heading, Kind, MAX_HEADINGS, PLAIN, Rules, TooManyHeadings, When};
pub use trace::Trace;

use crate::runtime::limits::Halt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub x: u32,
    pub y: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub at: Cell,
    /// An index into `Walk::headings`.
    pub heading: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WalkError {
    Halted(Halt),
    /// A walker got to a rule that had given `Answer::Fails` with this number.
    Rule(usize),
}

impl From<Halt> for WalkError {
    fn from(halt: Halt) -> WalkError {
        WalkError::Halted(halt)
    }
}

/// In place of a count of unaffected states: the first walk never met the cell.
const NEVER_MET: u32 = u32::MAX;

/// What a walk shares with every `what_if` that comes from it.
struct Family {
    first: Trace,
    headings: Vec<Heading>,
    /// By cell: how many states the first walk had reached when that cell first mattered.
    first_met: OnceCell<Vec<u32>>,
    scratch: RefCell<ScratchBoard>,
}

pub struct Walk {
    family: Rc<Family>,
    last_change: Option<Rc<Change>>,
    /// Of a changed walk, once asked for.
    trace: OnceCell<Box<Trace>>,
}

impl Walk {
    pub fn new(board: Board) -> Result<Walk, WalkError> {
        let family = Family {
            first: Trace::of(&board)?,
            headings: board.rules.headings.clone(),
            first_met: OnceCell::new(),
            scratch: RefCell::new(ScratchBoard::new(board)),
        };
        Ok(Walk { family: Rc::new(family), last_change: None, trace: OnceCell::new() })
    }

    /// The walk with one more cell changed. Nobody walks it until it is asked about.
    pub fn what_if(&self, cell: Cell, kind: Kind) -> Walk {
        let earlier = self.last_change.clone();
        let depth = earlier.as_ref().map_or(0, |change| change.depth + 1);
        let unaffected = self.unaffected().min(self.family.first_met(cell));
        Walk {
            family: Rc::clone(&self.family),
            last_change: Some(Rc::new(Change { cell, kind, earlier, depth, unaffected })),
            trace: OnceCell::new(),
        }
    }

    pub fn headings(&self) -> &[Heading] {
        &self.family.headings
    }

    pub fn start(&self) -> Cell {
        self.family.first.visited[0]
    }

    /// The cells given to `what_if`, latest first.
    pub fn changed_cells(&self) -> impl Iterator<Item = Cell> {
        std::iter::successors(self.last_change.as_deref(), |change| change.earlier.as_deref())
            .map(|change| change.cell)
    }

    /// For each cell in reading order, whether it has a rule.
    pub fn cells_with_rules(&self) -> Vec<bool> {
        self.on_board(|board| board.kinds().iter().map(|&kind| kind != PLAIN).collect())
    }

    pub fn trace(&self) -> Result<&Trace, WalkError> {
        if self.unaffected() == NEVER_MET {
            return Ok(&self.family.first);
        }
        if let Some(trace) = self.trace.get() {
            return Ok(trace);
        }
        let trace = self.on_board(Trace::of)?;
        Ok(self.trace.get_or_init(|| Box::new(trace)))
    }

    pub fn loops(&self) -> Result<bool, WalkError> {
        if let Some(change) = &self.last_change
            && change.unaffected != NEVER_MET
            && let Some(loops) = self.loops_by_jumps(change)?
        {
            return Ok(loops);
        }
        self.trace()?.plainly_loops().map_or_else(|| self.on_board(trace::has_cycle), Ok)
    }

    /// `None` if the walk wraps or splits.
    fn loops_by_jumps(&self, change: &Change) -> Result<Option<bool>, WalkError> {
        let scratch = &mut *self.family.scratch.borrow_mut();
        if scratch.board.wraps {
            return Ok(None);
        }
        scratch.switch_to(change.earlier.as_ref());
        let ScratchBoard { board, jumps, .. } = scratch;
        let first = &self.family.first;
        let resumed = if change.unaffected > 0 && !first.splits {
            Ok(first.states[change.unaffected as usize - 1])
        } else {
            let changes_start = change.cell == board.start;
            board
                .set_out(if changes_start { change.kind } else { board.kind(board.start) })?
                .alone()
        };
        let ending = match resumed {
            Ok(state) => jumps.trial(board, state, change.cell, change.kind)?,
            Err(ending) => ending,
        };
        Ok((ending != Ending::Splits).then_some(ending == Ending::Loops))
    }

    fn unaffected(&self) -> u32 {
        self.last_change.as_ref().map_or(NEVER_MET, |change| change.unaffected)
    }

    fn on_board<T>(&self, look: impl FnOnce(&Board) -> T) -> T {
        let mut scratch = self.family.scratch.borrow_mut();
        scratch.switch_to(self.last_change.as_ref());
        look(&scratch.board)
    }
}

impl Family {
    fn first_met(&self, cell: Cell) -> u32 {
        let board = &self.scratch.borrow().board;
        let first_met = self.first_met.get_or_init(|| {
            let mut first_met = vec![NEVER_MET; board.cells()];
            for (index, &state) in self.first.states.iter().enumerate().rev() {
                if let Some(ahead) = board.ahead(state) {
                    first_met[board.index(ahead)] = index as u32 + 1;
                }
            }
            first_met[board.index(board.start)] = 0;
            first_met
        });
        first_met[board.index(cell)]
    }
}
