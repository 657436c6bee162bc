//! Using every core, with the answers and the errors of one.
//!
//! Each worker thread compiles the script for itself and is sent copies of the values it needs, so
//! nothing is shared and nothing is locked. A worker only ever reports results. Where it fails, or
//! would print, the main thread does that work again, and so words the error as it always does.

mod batches;
mod belongings;
mod costs;
mod crew;
mod parts;
pub mod spreadable;
mod spreading;
#[cfg(test)]
mod tests;

pub use crew::Crew;
pub use parts::PartsAhead;
