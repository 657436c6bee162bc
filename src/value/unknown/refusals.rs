//! The errors for what cannot be done with an unknown, each with a way round it.

use crate::diagnostic::Cause;
use crate::value::{Fault, Value};

/// What needs a value.
#[derive(Clone, Copy)]
pub enum Need {
    Other,
    Key,
    Pattern,
    Text,
}

#[cold]
pub fn not_known_yet(need: Need) -> Fault {
    let hint = match need {
        Need::Other => {
            "work out the known cases first and pick among them, as in \
             `x in (2..100).filter(is_prime)` or `table[x]`"
        }
        Need::Key => {
            "keep unknowns in a list, not in a set or as keys; `distinct`, `count` and `in` work on that"
        }
        Need::Pattern => "compare it in an `if` instead, as in `if x == 1 { … } else { … }`",
        Need::Text => {
            "show the solution after the block, and state rules about a list of characters"
        }
    };
    let message = "this needs the value of an unknown, which is not known until `solve` is done";
    Fault::new(message).hint(hint).because(Cause::NotKnownYet)
}

/// For something that holds an unknown, where a known value is needed.
#[cold]
pub fn refused(found: &Value) -> Fault {
    if found.guarded_items().is_none() {
        return not_known_yet(Need::Other);
    }
    Fault::new("the length of this list is not known until `solve` is done").hint(
        "such a list works with `for`, `in`, slices, `filter`, `take_while`, `map`, `len`, `is_empty`, \
         `sum`, `count`, `any`, `all`, `min`, `max`, `distinct`, `first` and `index_of`",
    )
}
