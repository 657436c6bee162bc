//! Finds where a sequence of states starts to repeat, keeping only a few of them.
//!
//! Evenly spaced states are kept as checkpoints, and every other one is dropped when there are
//! too many (the method of Sedgewick, Szymanski and Yao). So memory stays flat however long the
//! sequence and however large a state, for only a few more steps than keeping them all would take.

#[cfg(test)]
mod tests;

use crate::engine::number::Num;
use crate::runtime::limits::{Halt, poll};

const MAX_CHECKPOINTS: usize = 16;

pub trait State: Clone {
    type Error: From<Halt>;

    /// A word that is quick to get, and that is alike for states that are the same.
    fn sketch(&self) -> u64;

    fn same(&self, other: &Self) -> Result<bool, Self::Error>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// The steps before the stretch that repeats.
    pub start: u64,
    pub length: u64,
}

struct Sequence<S, F> {
    step: F,
    /// The states after 0, 1, 2, … times `spacing` steps.
    checkpoints: Vec<S>,
    sketches: [u64; MAX_CHECKPOINTS],
    spacing: u64,
}

enum Ending<S> {
    Reached(S),
    /// The state after `from` steps comes again `length` steps later.
    Repeats {
        from: u64,
        length: u64,
    },
}

impl<S: State<Error = E>, E: From<Halt>, F: FnMut(S) -> Result<S, E>> Sequence<S, F> {
    fn new(step: F) -> Self {
        Sequence { step, checkpoints: Vec::new(), sketches: [0; MAX_CHECKPOINTS], spacing: 1 }
    }

    fn run(&mut self, mut state: S, limit: Option<u64>) -> Result<Ending<S>, E> {
        let mut steps = 0;
        while Some(steps) != limit {
            let sketch = state.sketch();
            let alike = if self.sketches.contains(&sketch) { &self.checkpoints[..] } else { &[] };
            for (index, checkpoint) in alike.iter().enumerate() {
                if self.sketches[index] == sketch && checkpoint.same(&state)? {
                    let from = index as u64 * self.spacing;
                    return Ok(Ending::Repeats { from, length: steps - from });
                }
            }
            if steps == self.checkpoints.len() as u64 * self.spacing {
                self.keep(state.clone());
            }
            state = self.advance(state)?;
            steps += 1;
        }
        Ok(Ending::Reached(state))
    }

    fn keep(&mut self, state: S) {
        if self.checkpoints.len() == MAX_CHECKPOINTS {
            self.checkpoints = self.checkpoints.drain(..).step_by(2).collect();
            self.spacing *= 2;
        }
        self.checkpoints.push(state);
        self.sketches.iter_mut().zip(&self.checkpoints).for_each(|(it, kept)| *it = kept.sketch());
    }

    fn advance(&mut self, state: S) -> Result<S, E> {
        poll()?;
        (self.step)(state)
    }

    /// The state after that many steps, from the nearest checkpoint.
    fn after(&mut self, steps: u64) -> Result<S, E> {
        let nearest = (steps / self.spacing).min(self.checkpoints.len() as u64 - 1);
        let state = self.checkpoints[nearest as usize].clone();
        (nearest * self.spacing..steps).try_fold(state, |state, _| self.advance(state))
    }
}

/// The state after `steps` steps, a whole number that is not negative.
pub fn iterate<S: State<Error = E>, E: From<Halt>>(
    state: S,
    steps: &Num,
    step: impl FnMut(S) -> Result<S, E>,
) -> Result<S, E> {
    let mut sequence = Sequence::new(step);
    match sequence.run(state, steps.to_i64().map(|steps| steps as u64))? {
        Ending::Reached(state) => Ok(state),
        Ending::Repeats { from, length } => {
            let (_, extra) = (steps - &Num::from(from as i64)).div_mod(&Num::from(length as i64));
            sequence.after(from + extra.saturated() as u64)
        }
    }
}

/// Runs until a state repeats.
pub fn cycle<S: State<Error = E>, E: From<Halt>>(
    state: S,
    step: impl FnMut(S) -> Result<S, E>,
) -> Result<Cycle, E> {
    let mut sequence = Sequence::new(step);
    let Ending::Repeats { from, length } = sequence.run(state, None)? else {
        unreachable!("a run without a limit ends only at a repeat");
    };
    // The checkpoint before `from` is not on the cycle, or it would have come round first.
    let mut start = from.saturating_sub(sequence.spacing);
    let (mut early, mut late) = (sequence.after(start)?, sequence.after(start + length)?);
    while start < from && !early.same(&late)? {
        (early, late) = (sequence.advance(early)?, sequence.advance(late)?);
        start += 1;
    }
    Ok(Cycle { start, length })
}
