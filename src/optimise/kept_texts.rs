//! Takes back the moves of a text that is only read, so that an error can still show it.
//!
//! It is most often the line of input that the error is about, and nothing is gained by moving it.

use crate::ir::{Clause, Kind, Node};
use crate::library::Form;

pub fn keep(node: &mut Node) {
    let text = match &mut node.kind {
        Kind::CallLibrary { forms, args } if forms.iter().all(reads_text) => args.first_mut(),
        Kind::Let(pattern, text) | Kind::Is(text, pattern) if pattern.is_template() => {
            Some(&mut **text)
        }
        Kind::For { pattern, items, .. } if pattern.is_template() => Some(&mut **items),
        Kind::Match { subject, arms } if arms.iter().any(|arm| arm.pattern.is_template()) => {
            Some(&mut **subject)
        }
        Kind::Comprehension(inner) => inner.clauses.iter_mut().find_map(|clause| match clause {
            Clause::Let(pattern, text) | Clause::For(pattern, text) if pattern.is_template() => {
                Some(text)
            }
            _ => None,
        }),
        _ => None,
    };
    if let Some(Node { kind: Kind::Read(place), .. }) = text {
        place.is_last_use = false;
    }
}

fn reads_text(form: &Form) -> bool {
    let signature = form.builtin.signature;
    form.is_in_order
        && (signature.starts_with("int(")
            || signature.split_once('(').is_some_and(|it| it.1.starts_with("text")))
}
