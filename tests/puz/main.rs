//! Tests that run the real program, and see what a user sees.

mod cases;
mod commands;
mod docs;
mod folder;
mod golden;
mod limits;
mod mistakes;
mod player;
mod program;
mod repl;
mod running;
mod saved_files;
mod saving;
mod show;
mod terminal;
mod tutorial;
mod watch;
