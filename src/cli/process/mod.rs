//! The process itself: its memory, its signals and how it ends.

pub mod allocator;
pub mod exit;
pub mod interrupts;
pub mod own;
pub mod system;
