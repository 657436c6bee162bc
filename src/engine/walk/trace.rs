//! A walk taken step by step, with everything it passed written down.

use super::board::{Board, Move};
use super::{Cell, State, WalkError};
use crate::runtime::limits::poll;

#[derive(Debug, Default)]
pub struct Trace {
    /// Each once, in the order reached.
    pub states: Vec<State>,
    /// For each state, the index of the one it was reached from. A first state names itself.
    pub reached_from: Vec<u32>,
    /// Each once, in the order reached.
    pub visited: Vec<Cell>,
    pub steps: u64,
    pub turns: u64,
    pub(super) splits: bool,
    /// The last state that a walker came to again, if any did.
    pub(super) rejoined: Option<State>,
}

const PAGE_WORDS: usize = 64;
const PAGE_BITS: usize = 64 * PAGE_WORDS;

/// In pages that are made when first written, since most walks touch few.
struct Bits(Vec<Option<Box<[u64; PAGE_WORDS]>>>);

impl Bits {
    fn new(count: usize) -> Bits {
        Bits(vec![None; count.div_ceil(PAGE_BITS)])
    }

    #[inline]
    fn has(&self, index: usize) -> bool {
        let page = self.0[index / PAGE_BITS].as_ref();
        page.is_some_and(|page| page[index / 64 % PAGE_WORDS] >> (index % 64) & 1 == 1)
    }

    /// Gives whether it was new.
    #[inline]
    fn add(&mut self, index: usize) -> bool {
        let page = self.0[index / PAGE_BITS].get_or_insert_with(|| Box::new([0; PAGE_WORDS]));
        let (word, bit) = (&mut page[index / 64 % PAGE_WORDS], 1 << (index % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}

struct Recorder<'a> {
    board: &'a Board,
    trace: Trace,
    seen: Bits,
    stood_on: Bits,
}

impl Recorder<'_> {
    #[inline(always)]
    fn record(&mut self, made: &Move<'_>, heading: u8, from: Option<usize>) {
        let trace = &mut self.trace;
        if self.stood_on.add(self.board.index(made.to)) {
            trace.visited.push(made.to);
        }
        trace.steps += u64::from(made.stepped);
        trace.splits |= made.headings.len() > 1;
        for state in made.states() {
            trace.turns += u64::from(state.heading != heading);
            if self.seen.add(self.board.state_index(state)) {
                trace.reached_from.push(from.unwrap_or(trace.states.len()) as u32);
                trace.states.push(state);
            } else {
                trace.rejoined = Some(state);
            }
        }
    }
}

impl Trace {
    pub(super) fn of(board: &Board) -> Result<Trace, WalkError> {
        let mut recorder = Recorder {
            board,
            trace: Trace::default(),
            seen: Bits::new(board.states()),
            stood_on: Bits::new(board.cells()),
        };
        recorder.record(&board.set_out(board.kind(board.start))?, 0, None);
        let mut index = 0;
        while let Some(&state) = recorder.trace.states.get(index) {
            poll()?;
            if let Some(made) = board.step(state)? {
                recorder.record(&made, state.heading, Some(index));
            }
            index += 1;
        }
        Ok(recorder.trace)
    }

    /// Whether the states hold a cycle, if that is plain without a search: walkers may merge.
    pub(super) fn plainly_loops(&self) -> Option<bool> {
        let rejoins = self.rejoined.is_some();
        (!(self.splits && rejoins)).then_some(rejoins)
    }

    /// The index of the state that a lone walker comes back to.
    pub fn loop_start(&self) -> Option<usize> {
        let rejoined = self.rejoined.filter(|_| !self.splits)?;
        self.states.iter().position(|&state| state == rejoined)
    }
}

/// Searches depth first for a state that leads back to itself.
pub(super) fn has_cycle(board: &Board) -> Result<bool, WalkError> {
    enum Task {
        Enter(State),
        Finish(usize),
    }
    let (mut entered, mut finished) = (Bits::new(board.states()), Bits::new(board.states()));
    let mut tasks: Vec<Task> =
        board.set_out(board.kind(board.start))?.states().map(Task::Enter).collect();
    while let Some(task) = tasks.pop() {
        poll()?;
        match task {
            Task::Finish(index) => drop(finished.add(index)),
            Task::Enter(state) => {
                let index = board.state_index(state);
                if entered.add(index) {
                    tasks.push(Task::Finish(index));
                    if let Some(made) = board.step(state)? {
                        tasks.extend(made.states().map(Task::Enter));
                    }
                } else if !finished.has(index) {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}
