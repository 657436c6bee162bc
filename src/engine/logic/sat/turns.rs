//! A search goes in ever longer turns. The solver's own decisions and the guide's each win by far
//! on some problems, so they alternate, and share what they learn.

use batsat::{Callbacks, ClauseKind};

use crate::runtime::limits::poll;

/// In conflicts. Most puzzles end within it, but tests should see the later ones.
const FIRST_TURN: u64 = if cfg!(test) { 1 } else { 300 };

#[derive(Default)]
pub struct Turns {
    /// How many are over.
    pub count: u32,
    /// Whether the guide has little to go by, so that its turns are short.
    pub is_guide_weak: bool,
    conflicts: u64,
}

impl Turns {
    pub fn is_guided(&self) -> bool {
        self.count % 2 == 1
    }

    pub fn begin_next(&mut self) {
        (self.count, self.conflicts) = (self.count + 1, 0);
    }
}

impl Callbacks for Turns {
    fn on_new_clause(&mut self, _: &[batsat::Lit], _: ClauseKind) {
        self.conflicts += 1;
    }

    fn stop(&self) -> bool {
        let length = FIRST_TURN << self.count.div_ceil(2).min(32);
        let length = if self.is_guided() && self.is_guide_weak { length / 4 } else { length };
        self.conflicts >= length || poll().is_err()
    }
}
