//! Changed cells, and the one board that all the walks of a family take turns to use.

use std::rc::Rc;

use super::Cell;
use super::board::Board;
use super::jumps::Jumps;
use super::rules::Kind;

/// One changed cell, on top of those changed before it.
pub(super) struct Change {
    pub cell: Cell,
    pub kind: Kind,
    pub earlier: Option<Rc<Change>>,
    /// How many changes lie under this one.
    pub depth: usize,
    /// How many states of the first walk stay as they are with this and all earlier changes.
    pub unaffected: u32,
}

/// A long chain is freed in a loop, not by recursion.
impl Drop for Change {
    fn drop(&mut self) {
        let mut earlier = self.earlier.take();
        while let Some(mut change) = earlier.and_then(Rc::into_inner) {
            earlier = change.earlier.take();
        }
    }
}

pub(super) struct ScratchBoard {
    pub board: Board,
    pub jumps: Jumps,
    /// The chain now on the board, oldest first, each with the kind that it replaced.
    applied: Vec<(Rc<Change>, Kind)>,
}

impl ScratchBoard {
    pub fn new(board: Board) -> ScratchBoard {
        ScratchBoard { board, jumps: Jumps::default(), applied: Vec::new() }
    }

    /// Puts the chain that ends in `last` on the board, touching only the cells that differ.
    #[inline]
    pub fn switch_to(&mut self, last: Option<&Rc<Change>>) {
        if last.map(Rc::as_ptr) != self.applied.last().map(|(change, _)| Rc::as_ptr(change)) {
            self.rearrange(last);
        }
    }

    fn rearrange(&mut self, last: Option<&Rc<Change>>) {
        let is_applied = |change: &Rc<Change>| {
            self.applied.get(change.depth).is_some_and(|(there, _)| Rc::ptr_eq(there, change))
        };
        let missing: Vec<&Rc<Change>> =
            std::iter::successors(last, |change| change.earlier.as_ref())
                .take_while(|change| !is_applied(change))
                .collect();
        let kept = last.map_or(0, |change| change.depth + 1) - missing.len();
        for (change, replaced) in self.applied.split_off(kept).into_iter().rev() {
            self.replace(change.cell, replaced);
        }
        for change in missing.into_iter().rev() {
            let replaced = self.replace(change.cell, change.kind);
            self.applied.push((Rc::clone(change), replaced));
        }
    }

    fn replace(&mut self, cell: Cell, kind: Kind) -> Kind {
        self.jumps.retire(&self.board, cell);
        self.board.replace(cell, kind)
    }
}
