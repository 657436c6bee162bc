//! Reading, finding and writing files.

pub mod answers;
pub mod host;
pub mod lines;
pub mod own;
pub mod paths;
pub mod saving;
pub mod search;
