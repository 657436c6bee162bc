//! Warns of a text that an unknown is compared with but can never be, which is most often a typo.

use std::cell::RefCell;

use crate::diagnostic::{Diagnostic, Span};
use crate::eval::Host;
use crate::ir::{Kind, Node};
use crate::syntax::ast::CompareOp;
use crate::value::Value;
use crate::value::unknown::domain_without;

/// The texts written out in a comparison, until each has been warned of: each with the number of
/// its side, and where that is.
pub struct WrittenTexts(RefCell<Vec<(Value, usize, Span)>>);

impl WrittenTexts {
    pub fn of(op: CompareOp, sides: [&Node; 2]) -> WrittenTexts {
        let mut texts = Vec::new();
        for (at, side) in sides.into_iter().enumerate() {
            let is_compared = match op {
                CompareOp::Equal | CompareOp::NotEqual => true,
                // `c in "aeiou"` is about the text's parts.
                CompareOp::In | CompareOp::NotIn => {
                    at == 0 || !side.constant().is_some_and(Value::is_text)
                }
                _ => false,
            };
            if is_compared {
                texts.extend(texts_in(side).into_iter().map(|text| (text, at, side.span.clone())));
            }
        }
        WrittenTexts(texts.into())
    }

    pub fn warn_of_strays(&self, host: &dyn Host, sides: [&Value; 2]) {
        self.0.borrow_mut().retain(|(text, side, span)| {
            let Some(domain) = domain_without(sides[1 - side], text) else { return true };
            let warning = Diagnostic::warning(format!("this unknown can never be {text:?}"));
            host.warn(&warning.at(span).hint(format!("its domain is {domain:?}")));
            false
        });
    }
}

/// The text that a node is, or those that are items of it.
fn texts_in(node: &Node) -> Vec<Value> {
    let mut items: Vec<Value> = match &node.kind {
        Kind::Const(Value::Set(set)) => set.keys().cloned().collect(),
        Kind::Const(value) => value.stored_items().unwrap_or(std::slice::from_ref(value)).to_vec(),
        Kind::Tuple(items) | Kind::List(items) | Kind::Set(items) => {
            items.iter().filter_map(Node::constant).cloned().collect()
        }
        _ => Vec::new(),
    };
    items.retain(Value::is_text);
    items
}
