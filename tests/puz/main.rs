//! Tests that run the real program, and see what a user sees.

mod all;
mod cases;
mod commands;
mod docs;
mod editor;
mod endings;
mod folder;
mod formatting;
mod golden;
mod language_server;
mod limits;
mod mistakes;
mod player;
mod program;
mod repl;
mod running;
mod saved_files;
mod saving;
mod show;
#[cfg(feature = "fetch")]
mod site;
#[cfg(feature = "fetch")]
mod stand_in;
mod terminal;
mod tutorial;
mod watch;
