//! Reading, finding and writing files.

pub mod answers;
pub mod folders;
pub mod host;
pub mod inputs;
pub mod lines;
pub mod paths;
pub mod saving;
pub mod search;
