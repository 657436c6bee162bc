//! What a running script needs from the world outside.

use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Source};

pub trait Host {
    /// Whether to run in the plain mode, which leaves out every optimisation. It is slow, and is
    /// what the other is checked against.
    fn is_plain(&self) -> bool {
        false
    }

    /// Writes a line of the script's output. An error ends the run.
    fn print(&self, line: &str) -> Result<(), Diagnostic>;

    /// Writes a line where errors go. It may hold any character.
    fn note(&self, line: &str);

    /// The name and the bytes of the file at `path`, which is relative to the script `from`.
    /// However its path is spelt, one file must get one name.
    fn open(&self, path: &str, from: &Rc<Source>) -> Result<(String, Vec<u8>), Diagnostic>;
}
