//! Tests that run the real program, and see what a user sees.
//!
//! Those in a terminal are left out on Windows, whose pseudo-console rewrites what is printed.

#![expect(clippy::disallowed_methods, clippy::disallowed_types)]

mod all;
mod cases;
mod commands;
// Elsewhere, a test cannot give the system a certificate.
#[cfg(all(feature = "fetch", target_os = "linux"))]
mod connecting;
mod docs;
mod editor;
mod endings;
mod finding_out;
mod folder;
mod formatting;
mod golden;
mod language_server;
mod limits;
mod mistakes;
mod part_inputs;
#[cfg(unix)]
mod player;
mod program;
#[cfg(unix)]
mod prompt;
mod renaming;
mod repl;
mod running;
mod saved_files;
mod saving;
mod saving_at_random;
mod show;
#[cfg(feature = "fetch")]
mod site;
#[cfg(feature = "fetch")]
mod stand_in;
#[cfg(feature = "fetch")]
mod submitting;
#[cfg(unix)]
mod terminal;
mod tutorial;
#[cfg(target_os = "linux")]
mod upgrade;
#[cfg(unix)]
mod watch;
