//! Tests of the whole, which need more than a run prints.

mod hints;
mod layers;
