//! What a run may not go past, and how it is stopped when it does.

mod alarm;
mod cancel;
mod memory;

pub use alarm::{Halt, clear_alarm, cure_for_alarm, on_long_fraction, poll, raise_alarm};
pub use cancel::{CancelOnDrop, give_up_task};
pub use memory::{
    WorkerMemory, afford, count_allocated, count_freed, memory_limit, memory_used, set_memory_limit,
};

pub const MAX_CALL_DEPTH: usize = 200_000;
pub const MAX_NESTING: usize = 200;
pub const MAX_CHAIN: usize = 10_000;
pub const MAX_NUMBER_BITS: usize = 1 << 26;
pub const MAX_PICTURE_CELLS: u64 = 100_000_000;
