//! One file a command.

pub mod check;
pub mod completions;
pub mod doc;
pub mod new;
pub mod run;
pub mod show;
pub mod test;
pub mod watch;
