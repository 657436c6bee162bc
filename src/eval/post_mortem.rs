//! What `--inspect` gets of the place that failed.

use std::rc::Rc;

use crate::value::Value;

#[derive(Default)]
pub struct PostMortem {
    /// The names of the innermost `fn` and of the lambdas in it, those that hide others first.
    pub names: Vec<(Rc<str>, Value)>,
    /// As they were before a part's changes were taken back.
    pub globals: Vec<Value>,
    /// Whether the error has left that `fn`.
    pub(super) is_whole: bool,
}
