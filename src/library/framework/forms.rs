//! Which forms of a library function a call may mean.

use crate::library::{Builtin, Mismatch, forms};

/// A form of a library function that fits a call.
#[derive(Clone)]
pub struct Form {
    pub builtin: &'static Builtin,
    /// The slot of each argument.
    pub slots: Vec<usize>,
    pub width: usize,
    /// Whether each argument's slot is its place in the call.
    pub is_in_order: bool,
}

/// The forms of a library function that fit a call, in the order to try them; or why the
/// nearest one does not.
pub fn fitting_forms(
    function: &str,
    positional: usize,
    names: &[&str],
) -> Result<Vec<Form>, Mismatch> {
    let mut fitting = Vec::new();
    let mut nearest = Mismatch::TooMany { most: 0 };
    for builtin in forms(function) {
        match (builtin.parameters().bind(positional, names), &nearest) {
            (Ok((slots, width)), _) => {
                let is_in_order = slots.iter().copied().eq(0..slots.len());
                fitting.push(Form { builtin, slots, width, is_in_order });
            }
            (Err(Mismatch::TooMany { most }), Mismatch::TooMany { most: other })
                if most < *other => {}
            (Err(mismatch), Mismatch::TooMany { .. }) => nearest = mismatch,
            _ => {}
        }
    }
    fitting.sort_by_key(|form| form.builtin.when.is_none());
    if fitting.is_empty() { Err(nearest) } else { Ok(fitting) }
}

impl Form {
    /// Whether the argument at this place is a function for it to call, and not to hand on.
    pub fn calls_argument(&self, argument: usize) -> bool {
        let signature = self.builtin.parameters();
        let parameter =
            signature.parameters.get(self.slots[argument]).filter(|_| !signature.variadic);
        parameter.is_some_and(|parameter| match parameter.name {
            "f" | "key" | "compare" => true,
            name => name == "what" && self.builtin.streams,
        })
    }
}
