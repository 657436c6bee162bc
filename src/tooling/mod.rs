//! What helps to write scripts, for editors and the playground. Nothing here does any I/O.

pub mod analysis;
pub mod completion;
pub mod cursor;
pub mod format;
pub mod highlight;
pub mod reference;
