//! Talking to Advent of Code. Nothing else in puz uses the network.

pub mod client;
mod connection;
pub mod guesses;
mod login;
pub mod origins;
pub mod puzzle;
mod records;
pub mod reply;
pub mod waits;
