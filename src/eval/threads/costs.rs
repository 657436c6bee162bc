//! What is worth copying to another thread, and what there is room for.

use std::time::Duration;

use crate::runtime::limits::{memory_limit, memory_used};

/// Copying a value takes up to 100 ns, and should be a small part of the work that needs it.
const NANOS_OF_WORK_A_VALUE: u128 = 1_000;

/// Twice what a value can take on the sending thread. The workers' copies give way by themselves.
const BYTES_A_VALUE: usize = 128;

/// A quicker pass is made sooner than it is handed out and gathered: that over a range of ints,
/// and any other.
const LEAST_COUNTED_PASS: Duration = Duration::from_nanos(40);
const LEAST_PASS: Duration = Duration::from_nanos(250);

const LARGEST_BATCH: usize = 1 << 14;

#[derive(Clone, Copy)]
pub struct Costs {
    /// With none, as in the tests, no work is too small.
    pub patience: Duration,
    /// How many batches are with the workers at a time.
    pub batches: usize,
}

impl Costs {
    pub fn is_pass_worth_it(self, each: Duration, is_counted: bool) -> bool {
        self.patience.is_zero() || each >= if is_counted { LEAST_COUNTED_PASS } else { LEAST_PASS }
    }

    /// How many values may be copied for the sake of so much work.
    pub fn budget(self, work: Duration) -> usize {
        let in_time = (work.as_nanos() / NANOS_OF_WORK_A_VALUE).try_into().ok();
        in_time.filter(|_| !self.patience.is_zero()).unwrap_or(usize::MAX).min(room())
    }

    /// The same for one batch. It is ample, as passing it ends the spreading of a loop for good.
    pub fn batch_budget(self, work: Duration) -> usize {
        self.budget(8 * (work + self.patience)).min(room() / self.batches)
    }

    /// In passes.
    pub fn largest_batch(self) -> usize {
        LARGEST_BATCH.min(room() / self.batches)
    }
}

/// In values.
fn room() -> usize {
    memory_limit().saturating_sub(memory_used()) / BYTES_A_VALUE
}
