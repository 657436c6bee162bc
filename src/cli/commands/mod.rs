//! One file a command.

pub mod all;
pub mod check;
pub mod completions;
pub mod doc;
#[cfg(feature = "fetch")]
pub mod fetch;
pub mod fmt;
pub mod lsp;
pub mod new;
pub mod run;
pub mod show;
#[cfg(feature = "fetch")]
pub mod submit;
pub mod test;
pub mod watch;
