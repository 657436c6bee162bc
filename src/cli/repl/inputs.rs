//! The REPL's input, and those that were pasted before it.

use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::diagnostic::Source;
use crate::value::Value;

pub struct Input {
    pub source: Rc<Source>,
    pub origin: Origin,
    /// Whether it was found for a script, rather than chosen by the user.
    pub is_default: bool,
    /// Those of the example that it comes from.
    pub params: Vec<(String, Value)>,
}

#[derive(Clone)]
pub enum Origin {
    File(PathBuf),
    Paste,
    Example,
}

pub struct Paste {
    pub source: Rc<Source>,
    /// What each part last gave for it.
    pub answers: FxHashMap<String, Value>,
}
