//! Jump tables, which take a lone walker from one turn to the next in a single load.
//!
//! A run is a longest straight line of states with no rule between them. Runs are found when a
//! walker first needs them, and each remembers the run that follows it. A trial stamps the runs it
//! enters with its own number, so nothing is cleared between trials. The changed cell is never
//! written into the tables: the few runs that pass it get a stamp that breaks off the hopping.

use super::board::{Board, Move};
use super::rules::{Kind, MAX_HEADINGS, PLAIN};
use super::{Cell, State, WalkError};
use crate::runtime::limits::{Halt, afford, poll};

/// The run of a state that has none yet. It is always retired.
const UNKNOWN: u32 = 0;

/// The stamp of a run that a changed cell has cut or lengthened.
const RETIRED: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    next: u32,
    stamp: u32,
}

#[derive(Default)]
pub(super) struct Jumps {
    /// By state; empty until the first trial.
    run_of: Vec<u32>,
    /// By run.
    links: Vec<Link>,
    /// By run: the state that faces a rule or the edge.
    ends: Vec<State>,
    /// The stamp of the runs entered in this trial. One more marks those that pass the change.
    entered: u32,
}

/// How a lone walker ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Ends,
    Loops,
    Splits,
}

impl Move<'_> {
    /// The state of the walker that goes on alone.
    #[inline]
    pub(super) fn alone(&self) -> Result<State, Ending> {
        match *self.headings {
            [heading] => Ok(State { at: self.to, heading }),
            [] => Err(Ending::Ends),
            _ => Err(Ending::Splits),
        }
    }
}

impl Jumps {
    /// Follows a walker from `state` as if `changed` were of this `kind`. The board must not wrap.
    pub fn trial(
        &mut self,
        board: &Board,
        mut state: State,
        changed: Cell,
        kind: Kind,
    ) -> Result<Ending, WalkError> {
        self.begin(board)?;
        let watched = self.entered + 1;
        for heading in 0..board.headings() as u8 {
            if let Some(before) = board.behind(State { at: changed, heading }) {
                let run = self.run(board, before);
                self.links[run as usize].stamp = watched;
            }
        }
        // A watched run is two: up to the change, and past it. These hold a bit for each heading.
        const { assert!(MAX_HEADINGS <= u64::BITS as usize) };
        let (mut met, mut passed) = (0_u64, 0_u64);
        let mut run = self.run(board, state);
        loop {
            poll()?;
            let stamp = self.links[run as usize].stamp;
            let meets = stamp == watched && board.faces(state, changed);
            if stamp == watched {
                let headings = if meets { &mut met } else { &mut passed };
                if *headings >> state.heading & 1 == 1 {
                    return Ok(Ending::Loops);
                }
                *headings |= 1 << state.heading;
            } else if stamp == self.entered {
                return Ok(Ending::Loops);
            } else {
                self.links[run as usize].stamp = self.entered;
            }

            let made = if meets {
                let before = board.behind(State { at: changed, ..state }).unwrap_or(state);
                Some(board.meet(before, changed, kind)?)
            } else {
                run = self.hop(run);
                board.step(self.ends[run as usize])?
            };
            state = match made.map_or(Err(Ending::Ends), |made| made.alone()) {
                Ok(state) => state,
                Err(ending) => return Ok(ending),
            };
            let next = self.run(board, state);
            if !meets {
                self.links[run as usize].next = next;
            }
            run = next;
        }
    }

    /// Goes on from `run` while the next run is known and needs no look. Gives the last entered.
    #[inline]
    fn hop(&mut self, mut run: u32) -> u32 {
        let (links, entered) = (self.links.as_mut_slice(), self.entered);
        let mut next = links[run as usize].next;
        loop {
            let link = &mut links[next as usize];
            if link.stamp >= entered {
                return run;
            }
            link.stamp = entered;
            (run, next) = (next, link.next);
        }
    }

    /// Takes a fresh stamp, and starts anew if stamps run out or retired runs pile up.
    fn begin(&mut self, board: &Board) -> Result<(), Halt> {
        if self.run_of.is_empty() || self.entered > RETIRED - 4 || self.links.len() > board.states()
        {
            afford::<u32>(board.states())?;
            *self = Jumps {
                run_of: vec![UNKNOWN; board.states()],
                links: vec![Link { next: UNKNOWN, stamp: RETIRED }],
                ends: vec![State { at: board.start, heading: 0 }],
                entered: 0,
            };
        }
        self.entered += 2;
        Ok(())
    }

    #[inline]
    fn run(&mut self, board: &Board, state: State) -> u32 {
        match self.run_of[board.state_index(state)] {
            UNKNOWN => self.find_run(board, state),
            run => run,
        }
    }

    #[inline(never)]
    fn find_run(&mut self, board: &Board, state: State) -> u32 {
        let (run, end) = (self.links.len() as u32, board.slide(state));
        self.links.push(Link { next: UNKNOWN, stamp: 0 });
        self.ends.push(end);
        self.fill(board, end, run);
        run
    }

    /// Gives this number to each state of the run with that `end`.
    fn fill(&mut self, board: &Board, end: State, run: u32) {
        let (stride, mut index) = (board.stride(end.heading), board.index(end.at));
        let kinds = board.kinds();
        let run_of = &mut self.run_of[board.state_index(end) - index..][..kinds.len()];
        run_of[index] = run;
        for _ in 0..board.room(end, -1) {
            if kinds[index] != PLAIN {
                break;
            }
            index = index.wrapping_add_signed(-stride);
            run_of[index] = run;
        }
    }

    /// Forgets the runs that touch `cell`. Called just before its kind changes on the board.
    pub fn retire(&mut self, board: &Board, cell: Cell) {
        if self.run_of.is_empty() {
            return;
        }
        for heading in 0..board.headings() as u8 {
            let on = State { at: cell, heading };
            for state in [Some(on), board.behind(on)].into_iter().flatten() {
                let run = self.run_of[board.state_index(state)];
                if run != UNKNOWN {
                    self.links[run as usize].stamp = RETIRED;
                    self.fill(board, self.ends[run as usize], UNKNOWN);
                }
            }
        }
    }
}
