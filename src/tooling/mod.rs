//! What helps to write scripts, for editors and the playground. Nothing here does any I/O.

pub mod cursor;
pub mod format;
pub mod reference;
pub mod server;
