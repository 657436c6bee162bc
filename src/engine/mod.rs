//! Algorithms in plain Rust that know no script value.

pub mod limits;

pub mod linear;

pub mod number;

pub mod stack;
