//! Talking to Advent of Code. Nothing else in puz uses the network.

pub mod client;
pub mod guesses;
mod login;
pub mod puzzle;
pub mod reply;
