//! Tests that run the real program, and see what a user sees.

mod cases;

mod docs;

mod golden;

mod limits;
mod mistakes;
mod program;
mod saved_files;

mod terminal;
