//! What the operators do with values.

pub mod access;
pub mod arithmetic;
pub mod decimals;
pub mod equality;
pub mod hash;
pub mod mismatch;
pub mod order;
pub mod parts;
pub mod print;
pub mod slips;
