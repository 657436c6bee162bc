//! What is added once a search has proved hard, since it would slow an easy one down.

use super::Encoder;
use super::relaxing::Detail;
use crate::engine::logic::Result;
use crate::engine::logic::sat::Lit;

/// In conflicts. Most puzzles end within it, but tests should see the later ones.
const FIRST_TURN: u64 = if cfg!(test) { 1 } else { 300 };

/// How many literals probing may set for each conflict of the search, which takes about as long.
const PROBED_A_CONFLICT: u64 = 300;

/// A search goes in turns, each twice as long as the last.
pub(super) struct Turn {
    number: u32,
    /// How many conflicts there will have been at its end.
    end: u64,
}

impl Default for Turn {
    fn default() -> Turn {
        Turn { number: 0, end: FIRST_TURN }
    }
}

impl Encoder {
    /// Gives whether all can be met with these assumptions, or `None` once there have been `until`
    /// conflicts.
    pub fn solve(&mut self, assumptions: &[Lit], until: u64) -> Result<Option<bool>> {
        loop {
            self.flush()?;
            match self.solver.solve(assumptions, until.min(self.turn.end))? {
                None if self.turn.end < until => self.begin_next_turn()?,
                outcome => return Ok(outcome),
            }
        }
    }

    fn begin_next_turn(&mut self) -> Result<()> {
        self.turn.number += 1;
        match self.turn.number {
            1 => self.add_machines(),
            3 => self.relax(Detail::ByValue),
            _ => {}
        }
        self.flush()?;
        let length = FIRST_TURN << self.turn.number.min(32);
        self.solver.probe(PROBED_A_CONFLICT * length)?;
        self.turn.end = self.solver.conflicts() + length;
        Ok(())
    }
}
