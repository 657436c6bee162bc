//! What holds for a whole run: its limits, its stack and its progress.

pub mod limits;
pub mod profile;
pub mod progress;
pub mod stack;
