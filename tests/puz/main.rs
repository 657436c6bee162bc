//! Tests that run the real program, and see what a user sees.

mod cases;

mod docs;

mod golden;

mod program;
