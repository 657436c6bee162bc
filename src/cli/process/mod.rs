//! The process itself: its memory, its signals and how it ends.

pub mod allocator;
pub mod child;
pub mod exit;
pub mod interrupts;
pub mod system;
