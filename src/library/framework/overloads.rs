//! Which overloads of a library function a call may mean.

use super::builtin::{Builtin, Quick};
use super::call::{ParameterType, Role};
use super::kinds::{BOOL, Kinds, NUMBER, TEXT, has_kind};
use super::signature::Mismatch;
use crate::library::overloads;
use crate::value::Value;

/// An overload of a library function that fits a call.
#[derive(Clone)]
pub struct Overload {
    pub builtin: &'static Builtin,
    /// The slot of each argument.
    pub slots: Vec<usize>,
    pub width: usize,
    /// Whether each argument's slot is its place in the call.
    pub is_in_order: bool,
    /// The fast path for these arguments.
    pub quick: Option<Quick>,
    /// The first argument that can only be of one kind, and that kind. It decides between overloads.
    decider: Option<(usize, Kinds)>,
}

/// The overloads of a library function that fit a call, in the order to try them; or why the
/// nearest one does not.
pub fn fitting_overloads(
    function: &str,
    positional: usize,
    names: &[&str],
) -> Result<Vec<Overload>, Mismatch> {
    let mut fitting = Vec::new();
    let mut nearest = Mismatch::TooMany { most: 0 };
    for builtin in overloads(function) {
        let signature = builtin.parameters();
        match (signature.bind(positional, names), &nearest) {
            (Ok((slots, width)), _) => {
                let is_in_order = slots.iter().copied().eq(0..slots.len());
                // What is named after `…` would be taken for one more of those.
                let is_positional = is_in_order && (names.is_empty() || !signature.variadic);
                let quick = builtin.fast_path(slots.len()).filter(|_| is_positional);
                let kinds = slots.iter().map(|&slot| builtin.type_of(slot, width).kinds);
                let decider = kinds.enumerate().find(|(_, kinds)| kinds.is_power_of_two());
                fitting.push(Overload { builtin, slots, width, is_in_order, quick, decider });
            }
            (Err(Mismatch::TooMany { most }), Mismatch::TooMany { most: other })
                if most < *other => {}
            (Err(mismatch), Mismatch::TooMany { .. }) => nearest = mismatch,
            _ => {}
        }
    }
    // The most general comes last, or among equals the first declared.
    fitting.reverse();
    fitting.sort_by_key(|overload| overload.decider.map_or(usize::MAX, |(argument, _)| argument));
    if fitting.is_empty() { Err(nearest) } else { Ok(fitting) }
}

impl Overload {
    /// The overload that these arguments, as written, ask for. If none claims them, the last one's
    /// error says what was expected.
    #[inline(always)]
    pub fn chosen<'f>(overloads: &'f [Overload], args: &[Value]) -> &'f Overload {
        let claims = |overload: &&Overload| {
            overload
                .decider
                .is_none_or(|(at, kind)| args.get(at).is_some_and(|it| has_kind(it, kind)))
        };
        let (last, others) = (&overloads[overloads.len() - 1], &overloads[..overloads.len() - 1]);
        others.iter().find(claims).unwrap_or(last)
    }

    /// That of the parameter which takes the argument at this place.
    pub fn type_of(&self, argument: usize) -> ParameterType {
        self.builtin.type_of(self.slots[argument], self.width)
    }

    /// Whether the argument at this place is a function for it to call, and not to hand on.
    pub fn calls_argument(&self, argument: usize) -> bool {
        self.type_of(argument).role == Role::Called
    }

    /// Whether its first argument is a text, and could be no collection to change in place.
    pub fn reads_text(&self) -> bool {
        let is_text = |kinds| kinds & TEXT != 0 && kinds & !(TEXT | BOOL | NUMBER) == 0;
        !self.slots.is_empty() && is_text(self.type_of(0).kinds)
    }
}
